//! The ids that the inputs' functions and variables have in the merged module.

use hashbrown::HashMap;

use super::Provenance;
use super::resolve::{Item, Symbol, linkage};
use crate::ir::{FunctionId, GlobalId, IdVec, Linkage, Module, Space};

/// What a function of an input has become.
#[derive(Clone, Copy)]
pub struct FunctionTarget {
    pub id: FunctionId,
    /// The merged module has this very function, rather than another of its name.
    pub stays: bool,
}

/// What a variable of an input has become. Through an alias, it can be a part of another.
#[derive(Clone, Copy)]
pub struct GlobalTarget {
    pub id: GlobalId,
    pub bytes: i64,
    /// That of the merged variable.
    pub space: Space,
    pub stays: bool,
}

/// For one input. Ids of what stays follow the order of the inputs.
#[derive(Default)]
pub struct Targets {
    pub functions: IdVec<FunctionId, FunctionTarget>,
    /// None for a list of constructors or destructors.
    pub globals: IdVec<GlobalId, Option<GlobalTarget>>,
}

impl Targets {
    /// The merged id of a variable that nothing overrides.
    pub fn staying_global(&self, id: GlobalId) -> Option<GlobalId> {
        let target = (*self.globals.get(id)?)?;
        target.stays.then_some(target.id)
    }
}

pub struct Resolution {
    pub targets: Vec<Targets>,
    pub provenance: Provenance,
    /// What the declarations and definitions that are gone have said of those that stay.
    alignments: Vec<(GlobalId, u32)>,
    linkages: Vec<(Item, Linkage)>,
}

impl Resolution {
    /// Gives ids to the symbols that are bound to themselves.
    pub fn new(inputs: &[Module], bindings: &[(Symbol, Symbol)]) -> Self {
        let mut provenance = Provenance::default();
        let mut merged = HashMap::new();
        for &(Symbol { input, item, .. }, _) in bindings.iter().filter(|(from, to)| from == to) {
            let new = match item {
                Item::Function(id) => Item::Function(provenance.functions.push((input, id))),
                Item::Global(id) => Item::Global(provenance.globals.push((input, id))),
            };
            merged.insert((input, item), new);
        }
        let mut resolution = Self {
            targets: inputs.iter().map(|_| Targets::default()).collect(),
            provenance,
            alignments: Vec::new(),
            linkages: Vec::new(),
        };
        for &(from, to) in bindings {
            let new = merged[&(to.input, to.item)];
            let targets = &mut resolution.targets[from.input];
            let stays = from == to;
            match (from.item, to.item, new) {
                (Item::Function(_), _, Item::Function(id)) => {
                    targets.functions.push(FunctionTarget { id, stays });
                }
                (Item::Global(own), Item::Global(chosen), Item::Global(id)) => {
                    *targets.globals.entry(own) = Some(GlobalTarget {
                        id,
                        bytes: to.bytes,
                        space: inputs[to.input].globals[chosen].space,
                        stays,
                    });
                    let variable = &inputs[from.input].globals[own];
                    if variable.initializer.is_some() && to.bytes == 0 {
                        resolution.alignments.push((id, variable.align));
                    }
                }
                _ => unreachable!("a function is never bound to a variable"),
            }
            resolution.linkages.push((new, linkage(inputs, from)));
        }
        resolution
    }

    /// Code that was compiled with an overridden variable counts on its alignment. And an import is
    /// weak only if it is in all inputs.
    pub fn share_facts(&self, merged: &mut Module) {
        for &(id, align) in &self.alignments {
            let global = &mut merged.globals[id];
            let natural = merged.types.align(global.storage) as u32;
            if align > global.align && (global.align != 0 || align > natural) {
                global.align = align;
            }
        }
        for &(item, stated) in &self.linkages {
            let linkage = match item {
                Item::Function(id) => &mut merged.functions[id].linkage,
                Item::Global(id) => &mut merged.globals[id].linkage,
            };
            if *linkage == Linkage::ExternWeak && stated == Linkage::External {
                *linkage = Linkage::External;
            }
        }
    }
}
