//! Puts `i16` in the place of `bfloat`, in a module that no longer computes with it.

use crate::error::Result;
use crate::ir::{CastOp, Module, Op, Rewrite, TypeId};
use crate::spirv::requirements::Requirements;

pub fn store_as_integers(module: &mut Module, requirements: &Requirements) -> Result<()> {
    if super::is_native(&module.types, requirements) {
        return Ok(());
    }
    module.replace_type(TypeId::BF16, TypeId::I16);
    for function in module.functions.ids() {
        module.rewrite(function, |builder, id| {
            let inst = builder.body[id];
            Ok(match (inst.op, builder.body.operands(id)) {
                (Op::Cast(CastOp::Bitcast), &[bits]) if builder.type_of(bits) == inst.ty => {
                    Rewrite::Replace(bits)
                }
                _ => Rewrite::Keep,
            })
        })?;
    }
    Ok(())
}
