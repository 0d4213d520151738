//! What Vulkan asks of pointers to global and constant memory: none is a null constant, and each
//! access is of an aligned scalar, vector or pointer. An aggregate there has another type than a value has.

use super::constants::replace_pointers;
use crate::error::Result;
use crate::ir::pieces::{self, Aggregates};
use crate::ir::{CastOp, Constant, FunctionId, InstId, Module, Op, Rewrite, Space, TypeId};

pub fn legalize(module: &mut Module, function: FunctionId) -> Result<()> {
    replace_pointers(module, function, &mut |builder, constant| {
        if builder.module.constants.get(constant) != Some(&Constant::Null) {
            return Ok(None);
        }
        let (zero, ty) = (builder.zero(TypeId::I64), builder.type_of(constant));
        Ok(Some(builder.cast(CastOp::IntToPtr, zero, ty)))
    })?;
    let body = &module.functions[function].body;
    let must_split = |id: InstId| {
        let (Op::Load(_) | Op::Store(_)) = body[id].op else {
            return false;
        };
        let pointer = body.type_of(&module.constants, body.operands(id)[0]);
        module.types.space(pointer).is_some_and(Space::is_physical)
            && !pieces::is_one_piece(module, body, id, Aggregates::Split)
    };
    let accesses: Vec<InstId> = body.live().filter(|&id| must_split(id)).collect();
    if accesses.is_empty() {
        return Ok(());
    }
    let mut accesses = accesses.into_iter().peekable();
    module.rewrite(function, |builder, id| match accesses.next_if_eq(&id) {
        Some(id) => pieces::split(builder, id, Aggregates::Split),
        None => Ok(Rewrite::Keep),
    })
}
