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
        if is_opaque || is_frozen[id] {
            continue;
        }
        is_frozen[id] = true;
        pending.extend(body.operands(id).iter().filter_map(|value| value.as_inst()));
    }
    module.rewrite(function, |builder, id| {
        if is_frozen[id] {
            pin(builder, id);
        }
        Ok(Rewrite::Keep)
    })
}

fn pin(builder: &mut Builder, id: InstId) {
    builder.body[id].flags.remove(POISON_FLAGS);
    let mut operands = builder.operands(id);
    for operand in operands.iter_mut() {
        *operand = defined(builder, *operand);
    }
    match builder.body[id].op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            let width = builder.width(operands[0]);
            let amount = builder.module.constants.bits(operands[1]);
            if amount.is_none_or(|amount| amount >= width.into()) {
                operands[1] = builder.binary_with(BinaryOp::And, operands[1], (width - 1).into());
            }
        }
        Op::Shuffle => {
            for lane in &mut operands {
                if lane.as_literal() == Some(u32::MAX) {
                    *lane = Value::literal(0);
                }
            }
        }
        _ => {}
    }
    builder.body.operands_mut(id).copy_from_slice(&operands);
}

/// A constant with zeros for its undefined parts.
fn defined(builder: &mut Builder, value: Value) -> Value {
    match builder.module.constants.get(value) {
        Some(Constant::Undef) => builder.zero(builder.type_of(value)),
        Some(Constant::Composite(parts)) => {
            let parts = parts
                .clone()
                .iter()
                .map(|&part| defined(builder, part))
                .collect();
            builder
                .module
                .constants
                .intern(builder.type_of(value), Constant::Composite(parts))
        }
        _ => value,
    }
}
