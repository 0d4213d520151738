//! Makes one of equal pointer types, and of the types that must then be declared only once.

use rspirv::spirv::Op;

use crate::spirv::module::{Compare, Decorations, Module};

pub fn merge(module: &mut Module, changes: &mut Vec<String>) {
    let replacements = module.equal_definitions(&Decorations::of(module), |inst| match inst.op {
        Op::TypePointer | Op::TypeUntypedPointerKHR | Op::TypeFunction | Op::TypeVector => {
            Compare::Whole
        }
        _ => Compare::Identity,
    });
    for &inst in &module.globals {
        if let Some(id) = module.code.result(inst)
            && !replacements.keeps(id)
        {
            changes.push(format!(
                "merge the duplicate Op{:?} %{id} into %{}",
                inst.op,
                replacements.get(id)
            ));
        }
    }
    module.replace(replacements);
}
