//! Mesa copies an argument that is passed by value member by member, and so loses what a union holds in the gaps of its
//! type. Such a parameter gets a type without gaps.

use crate::ir::{Attributes, Module};

pub fn pass_all_bytes(module: &mut Module) {
    for function in module.functions.values_mut() {
        for parameter in &mut function.parameters {
            if parameter.attributes.contains(Attributes::BY_VALUE) {
                parameter.storage = parameter.storage.map(|ty| module.types.for_copying(ty));
            }
        }
    }
}
