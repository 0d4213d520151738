//! `llvm.vp.*`: operations with a mask and a count of lanes. The lanes that those switch off are
//! poison, so most of them simply compute every lane.

use super::{Call, Context, lanewise, masked, vector};
use crate::error::Result;
use crate::ir::BinaryOp::{And, SDiv, SRem, UDiv, URem};
use crate::ir::intrinsics::{Lanewise, PredicatedOp, Spacing};
use crate::ir::{Builder, IntPredicate, Op, Value};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: PredicatedOp,
    mut call: Call,
) -> Result<Option<Value>> {
    let count = call.arguments.remove(call.arguments.len() - 1);
    let mask = match op {
        PredicatedOp::Select => call.arguments.remove(0),
        _ => call.arguments.remove(call.arguments.len() - 1),
    };
    let is_on = active_lanes(builder, mask, count);
    Ok(Some(match op {
        PredicatedOp::Lanewise(op) => {
            // A lane that is off must not divide by zero.
            if let Lanewise::Instruction(Op::Binary(SDiv | UDiv | SRem | URem)) = op {
                let one = builder.number(call.ty, 1);
                call.arguments[1] = builder.select(is_on, call[1], one);
            }
            lanewise::expand(builder, context, op, &call)?
        }
        PredicatedOp::Reduce(op) => {
            let mut total = call[0];
            for (lane, is_on) in builder
                .lanes_of(call[1])
                .into_iter()
                .zip(builder.lanes_of(is_on))
            {
                let joined = lanewise::join(builder, context, op, [total, lane], call.flags)?;
                total = builder.select(is_on, joined, total);
            }
            total
        }
        PredicatedOp::Select => builder.select(is_on, call[0], call[1]),
        PredicatedOp::Load => {
            call.arguments.extend([is_on, builder.zero(call.ty)]);
            masked::load(builder, Spacing::EveryLane, &call)?
        }
        PredicatedOp::Store => {
            call.arguments.push(is_on);
            masked::store(builder, Spacing::EveryLane, &call)?;
            return Ok(None);
        }
    }))
}

/// The mask, without the lanes from `count` on.
fn active_lanes(builder: &mut Builder, mask: Value, count: Value) -> Value {
    let counts = builder.splat(count, builder.type_of(mask));
    let numbers = builder.integers_like(mask, 32);
    let steps = vector::steps(builder, numbers);
    let is_counted = builder.icmp(IntPredicate::Ult, steps, counts);
    builder.binary(And, mask, is_counted)
}
