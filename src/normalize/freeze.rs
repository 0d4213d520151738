//! SPIR-V has no `freeze`, yet drivers turn it back into LLVM IR, where poison has its full force.
//! So the computation of a frozen value is stripped of whatever could give poison or undef.

use crate::error::Result;
use crate::ir::{
    BinaryOp, Builder, Constant, Flags, FunctionId, IdVec, InstId, Module, Op, Rewrite, Value,
};

const POISON_FLAGS: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::IN_BOUNDS)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES);

pub fn pin_operands(module: &mut Module, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    let mut is_frozen = IdVec::<InstId, bool>::filled(body.insts.len(), false);
    let mut pending: Vec<InstId> = body
        .live()
        .filter(|&id| body[id].op == Op::Freeze)
        .collect();
    while let Some(id) = pending.pop() {
        let is_opaque = matches!(body[id].op, Op::Load(_) | Op::Call | Op::Core(_));
        if !is_opaque && !std::mem::replace(&mut is_frozen[id], true) {
            pending.extend(
                body.operands(id)
                    .iter()
                    .filter_map(|operand| operand.as_inst()),
            );
        }
    }
    module.rewrite(function, |b, id| {
        if is_frozen[id] {
            pin(b, id);
        }
        Ok(Rewrite::Keep)
    })
}

fn pin(b: &mut Builder, id: InstId) {
    b.body[id].flags.remove(POISON_FLAGS);
    let mut operands = b.operands(id);
    operands
        .iter_mut()
        .for_each(|operand| *operand = defined(b, *operand));
    match b.body[id].op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            let width = b.width(operands[0]);
            if b.module
                .constants
                .bits(operands[1])
                .is_none_or(|amount| amount >= width.into())
            {
                operands[1] = b.binary_with(BinaryOp::And, operands[1], (width - 1).into());
            }
        }
        Op::Shuffle => {
            let undefined_lanes = operands
                .iter_mut()
                .filter(|lane| lane.as_literal() == Some(u32::MAX));
            undefined_lanes.for_each(|lane| *lane = Value::literal(0));
        }
        _ => {}
    }
    b.body.operands_mut(id).copy_from_slice(&operands);
}

/// A constant with zeros for its undefined parts.
fn defined(b: &mut Builder, value: Value) -> Value {
    match b.module.constants.get(value) {
        Some(Constant::Undef) => b.zero(b.type_of(value)),
        Some(Constant::Composite(parts)) => {
            let parts = parts.clone().iter().map(|&part| defined(b, part)).collect();
            b.module
                .constants
                .intern(b.type_of(value), Constant::Composite(parts))
        }
        _ => value,
    }
}
