//! Makes one module of several that have just been read, as `llvm-link` would.
//!
//! The stages then see the whole program, so its parts cannot disagree about what only the whole
//! decides: pointees, the meaning of address space 0, and which calls may trap.

mod constructors;
mod debug;
mod names;
mod renumber;
mod resolve;
mod targets;
mod types;
mod weak_imports;

use super::{Attachments, FunctionId, GlobalId, IdVec, Metadata, Module, Site};
use crate::error::{Error, Result};

use self::renumber::Renumbering;
use self::targets::Resolution;

/// Named metadata that allows something, and so holds of the whole only if it does of each part.
const PERMISSIONS: [&str; 1] = ["opencl.enable.FP_CONTRACT"];

/// Where each function and variable of a merged module comes from: an input's position, and its id there.
#[derive(Default)]
pub struct Provenance {
    functions: IdVec<FunctionId, (usize, FunctionId)>,
    globals: IdVec<GlobalId, (usize, GlobalId)>,
}

impl Provenance {
    /// None for a site in what a stage has added.
    pub fn site_in_input(&self, site: Site) -> Option<(usize, Site)> {
        Some(match site {
            Site::Global(id) => {
                let &(input, id) = self.globals.get(id)?;
                (input, Site::Global(id))
            }
            Site::Function(id, origin) => {
                let &(input, id) = self.functions.get(id)?;
                (input, Site::Function(id, origin))
            }
        })
    }
}

/// The inputs are well-formed, and there is at least one. An error has the positions of those at fault.
pub fn merge(mut inputs: Vec<Module>) -> Result<(Module, Provenance)> {
    let mut merged = Module::new(common_pointer_bits(&inputs)?);
    merged.has_bfloat = inputs.iter().any(|input| input.has_bfloat);
    merged.has_landing_pads = inputs.iter().any(|input| input.has_landing_pads);
    merged.had_typed_pointers = inputs.iter().any(|input| input.had_typed_pointers);
    merged.version_ceiling = inputs
        .iter()
        .filter_map(|input| input.version_ceiling)
        .min();
    let type_ids = types::unify(&mut merged.types, &inputs);
    let resolution = Resolution::new(&inputs, &resolve::bindings(&inputs, &type_ids)?);
    let mut debug_info = debug::Merger::default();
    let mut constructors = constructors::Lists::default();
    let mut named_metadata = Vec::new();

    for ((input, type_ids), targets) in inputs.iter_mut().zip(type_ids).zip(&resolution.targets) {
        let renumbering = Renumbering::new(&mut merged, input, type_ids, targets);
        constructors.gather(input, &renumbering);
        renumbering.add_claims(&mut merged, input);
        renumbering.move_symbols(&mut merged, input);
        named_metadata.push(renumbering.ids.attachments(&input.metadata));
        debug_info.append(&mut merged.debug, std::mem::take(&mut input.debug), targets);
    }
    merged.metadata = joined(named_metadata);
    resolution.share_facts(&mut merged);
    constructors.add_to(&mut merged);
    names::make_distinct(&mut merged);
    weak_imports::settle(&mut merged);
    Ok((merged, resolution.provenance))
}

fn common_pointer_bits(inputs: &[Module]) -> Result<u32> {
    let first = inputs[0].types.pointer_bits();
    for (position, input) in inputs.iter().enumerate() {
        let bits = input.types.pointer_bits();
        if bits != first {
            let message = format!("one has pointers of {first} bits, and the other of {bits}");
            return Err(Error::invalid(message).in_input(0).in_input(position));
        }
    }
    Ok(first)
}

/// The lists of one name are joined, in the order of the inputs.
fn joined(of_inputs: Vec<Attachments>) -> Attachments {
    let is_withheld = |name: &str| of_inputs.iter().any(|input| input.get(name).is_none());
    let mut all = Attachments::default();
    for &(name, _) in of_inputs.iter().flat_map(|input| &input.0) {
        if all.get(name).is_some() || (PERMISSIONS.contains(&name) && is_withheld(name)) {
            continue;
        }
        let lists = of_inputs.iter().filter_map(|input| input.get(name));
        let entries = lists.flatten().cloned().collect();
        all.0.push((name, Metadata::Node(entries)));
    }
    all
}
