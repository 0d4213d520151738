//! Makes one of equal pointer types, and of the types that must then be declared only once.

use rspirv::spirv::Op;

use crate::error::Result;
use crate::spirv::module::{Compare, Decorations, Module};

pub fn merge(module: &mut Module, changes: &mut Vec<String>) -> Result<()> {
    let replacements = module.equal_definitions(&Decorations::of(module), |inst| match inst.op {
        Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeFunction | Op::TypeVector => Compare::Whole,
        _ => Compare::Identity,
    });
    let before = changes.len();
    for &inst in &module.globals {
        if let Some(id) = module.code.result(inst).filter(|&id| !replacements.keeps(id)) {
            changes.push(format!("merge the duplicate Op{:?} %{id} into %{}", inst.op, replacements.get(id)));
        }
    }
    if changes.len() > before { module.replace(replacements) } else { Ok(()) }
}
