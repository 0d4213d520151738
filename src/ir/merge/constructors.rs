//! Joins the inputs' lists of constructors, and of destructors.

use super::renumber::Renumbering;
use crate::ir::{Attachments, Constant, Global, Linkage, Module, Space, TypeId, Value};

const NAMES: [&[u8]; 2] = [b"llvm.global_ctors", b"llvm.global_dtors"];
/// The member of an entry that may name the variable that it initializes.
const KEY_MEMBER: usize = 2;

/// The entries so far, for each of [`NAMES`].
#[derive(Default)]
pub struct Lists([Vec<Value>; 2]);

pub fn is_list(global: &Global) -> bool {
    NAMES.contains(&&*global.name)
}

impl Lists {
    pub fn gather(&mut self, input: &Module, renumbering: &Renumbering) {
        for global in input.globals.values() {
            let Some(list) = NAMES.iter().position(|&name| name == &*global.name) else {
                continue;
            };
            let entries = global
                .initializer
                .and_then(|entries| input.constants.get(entries));
            for entry in entries.into_iter().flat_map(Constant::operands) {
                if !is_for_overridden(input, renumbering, entry) {
                    self.0[list].push(renumbering.ids.value(entry));
                }
            }
        }
    }

    /// Inputs differ in the address spaces of an entry's pointers, so a list is a struct of its entries.
    pub fn add_to(self, merged: &mut Module) {
        for (name, entries) in NAMES.into_iter().zip(self.0) {
            if entries.is_empty() {
                continue;
            }
            let ids = entries.iter().filter_map(|entry| entry.as_constant());
            let types: Vec<TypeId> = ids.map(|id| merged.constants.type_of(id)).collect();
            let storage = merged.types.tuple(&types);
            let list = Constant::Composite(entries.into());
            let initializer = merged.constants.intern(storage, list);
            merged.globals.push(Global {
                name: name.into(),
                storage,
                space: Space::Global,
                initializer: Some(initializer),
                linkage: Linkage::Internal,
                read_only: false,
                align: 0,
                metadata: Attachments::default(),
                decorations: Vec::new(),
            });
        }
    }
}

/// Each input initializes its own copy of a template's variable, and only one copy stays.
fn is_for_overridden(input: &Module, renumbering: &Renumbering, entry: Value) -> bool {
    let Some(Constant::Composite(members)) = input.constants.get(entry) else {
        return false;
    };
    let mut key = members
        .get(KEY_MEMBER)
        .and_then(|&key| input.constants.get(key));
    while let Some(&Constant::Cast(_, inner)) = key {
        key = input.constants.get(inner);
    }
    matches!(key, Some(&Constant::Global(id)) if renumbering.targets.staying_global(id).is_none())
}
