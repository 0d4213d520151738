//! Gives functions distinct debug names. OpenCL runtimes find a function by its `OpName`, and silently call the wrong
//! one if two share it, or miss a kernel if anything else has its name.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, Decoration, ExecutionModel, Op};

use super::Symbols;
use crate::limits;
use crate::spirv::module::{Id, Inst, Module, Word, string_operand, used};
use crate::spirv::words::shortened;

pub fn make_distinct(module: &mut Module, symbols: &Symbols) {
    let mut taken = Taken::default();
    let fixed = fixed_names(module, &mut taken);
    let symbol_ids = named_symbols(module);
    let code = &mut module.code;
    let mut names: Vec<&mut Inst> = module
        .names
        .iter_mut()
        .filter(|name| name.op == Op::Name && symbol_ids.contains(&code[**name][1]))
        .collect();
    // What the source made visible has the better claim to its name.
    let exported: HashSet<Id> = symbols.ids().collect();
    names.sort_by_cached_key(|name| {
        let id = code[**name][1];
        (!fixed.contains_key(&id), !exported.contains(&id))
    });

    let mut renamed = Vec::new();
    for name in names {
        let id = code[*name][1];
        let text = code.string(*name, 2);
        let is_first = text.is_empty() || taken.reserve(text.clone());
        match fixed.get(&id) {
            Some(Fixed::Kernel(required)) if *required != text => {
                *name = code.add(Op::Name, name_operands(id, required))
            }
            None if is_special(&text) => renamed.push((name, id, [b"_", text.as_slice()].concat())),
            None if !is_first => renamed.push((name, id, text)),
            _ => {}
        }
    }
    for (name, id, text) in renamed {
        *name = code.add(Op::Name, name_operands(id, &taken.variant_of(text)));
    }
}

/// The functions and, in a module of kernels, the global variables.
fn named_symbols(module: &Module) -> HashSet<Id> {
    let functions = module.functions.iter();
    let mut ids: HashSet<Id> = functions.map(|function| function.id).collect();
    if module.declares(Capability::Kernel) {
        for &inst in module.globals.iter().filter(|inst| inst.is_variable()) {
            ids.insert(module.code[inst][2]);
        }
    }
    ids
}

/// Runtimes take a function of such a name for their own, and drop its body.
fn is_special(name: &[u8]) -> bool {
    name.starts_with(b"llvm.") || name.starts_with(b"spirv.llvm_") || name == b"printf"
}

fn name_operands(id: Id, text: &[u8]) -> impl Iterator<Item = Word> + use<> {
    [used(id)].into_iter().chain(string_operand(text))
}

/// An id that is found from outside, and so is never given a suffix.
enum Fixed {
    /// Its `OpName` must be the name of its entry point.
    Kernel(Vec<u8>),
    Other,
}

fn fixed_names(module: &Module, taken: &mut Taken) -> HashMap<Id, Fixed> {
    let code = &module.code;
    let mut fixed = HashMap::new();
    for &entry in &module.entry_points {
        let name = code.string(entry, 3);
        let kind = if code[entry][1] == ExecutionModel::Kernel as u32 {
            Fixed::Kernel(name.clone())
        } else {
            Fixed::Other
        };
        fixed.entry(code[entry][2]).or_insert(kind);
        taken.reserve(name);
    }
    for linkage in module.decorated(Decoration::LinkageAttributes) {
        fixed.entry(code[linkage][1]).or_insert(Fixed::Other);
        taken.reserve(code.string(linkage, 3));
    }
    fixed
}

/// Each name in use, with the last suffix that was tried on it.
#[derive(Default)]
struct Taken(HashMap<Vec<u8>, u32>);

impl Taken {
    fn reserve(&mut self, name: Vec<u8>) -> bool {
        self.0.try_insert(name, 0).is_ok()
    }

    fn variant_of(&mut self, name: Vec<u8>) -> Vec<u8> {
        loop {
            let suffix = self.0.entry_ref(name.as_slice()).or_default();
            *suffix += 1;
            let suffix = format!(".{suffix}");
            let stem = shortened(&name, limits::NAME_BYTES - suffix.len());
            let variant = [stem, suffix.as_bytes()].concat();
            if self.reserve(variant.clone()) {
                return variant;
            }
        }
    }
}
