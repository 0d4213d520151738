//! What Vulkan asks of pointers to global and constant memory: none is a null constant, an address
//! has 64 bits, and each access is of an aligned scalar, vector or pointer. An aggregate there has another
//! type than a value has.

use super::constants::replace_pointers;
use crate::error::Result;
use crate::ir::intrinsics::Sign;
use crate::ir::pieces::{self, Aggregates};
use crate::ir::{Body, CastOp, Constant, FunctionId, InstId, Module, Op, Rewrite, Space, TypeId};

pub fn legalize(module: &mut Module, function: FunctionId) -> Result<()> {
    replace_pointers(module, function, &mut |builder, constant| {
        // Mesa refuses a module with an access through an undefined pointer, even one that never runs.
        let Some(Constant::Null | Constant::Undef) = builder.module.constants.get(constant) else {
            return Ok(None);
        };
        let (zero, ty) = (builder.zero(TypeId::I64), builder.type_of(constant));
        Ok(Some(builder.cast(CastOp::IntToPtr, zero, ty)))
    })?;
    widen_addresses(module, function)?;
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

fn widen_addresses(module: &mut Module, function: FunctionId) -> Result<()> {
    let is_narrow = |module: &Module, body: &Body, id: InstId| match body[id].op {
        Op::Cast(CastOp::PtrToInt) => body[id].ty != TypeId::I64,
        Op::Cast(CastOp::IntToPtr) => {
            body.type_of(&module.constants, body.operands(id)[0]) != TypeId::I64
        }
        _ => false,
    };
    let body = &module.functions[function].body;
    if !body.live().any(|id| is_narrow(module, body, id)) {
        return Ok(());
    }
    module.rewrite(function, |builder, id| {
        if !is_narrow(builder.module, &builder.body, id) {
            return Ok(Rewrite::Keep);
        }
        let bits = builder.bits_of(builder.body.operands(id)[0]);
        let ty = builder.body[id].ty;
        let resized = builder.with_width(bits, builder.module.types.bits(ty), Sign::Unsigned);
        Ok(Rewrite::Replace(builder.bits_as(resized, ty)))
    })
}
