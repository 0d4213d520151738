//! `llvm.vp.*`: operations with a mask and a count of lanes. The lanes that those switch off are
//! poison, so most of them simply compute every lane.

use super::{Call, Context, lanewise, masked, vector};
use crate::error::Result;
use crate::ir::BinaryOp::{And, SDiv, SRem, UDiv, URem};
use crate::ir::intrinsics::{Lanewise, PredicatedOp, Spacing};
use crate::ir::{Builder, IntPredicate, Op, Value};

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    op: PredicatedOp,
    mut call: Call,
) -> Result<Option<Value>> {
    let count = call.arguments.remove(call.arguments.len() - 1);
    let mask = match op {
        PredicatedOp::Select => call.arguments.remove(0),
        _ => call.arguments.remove(call.arguments.len() - 1),
    };
    let is_on = active_lanes(b, mask, count);
    Ok(Some(match op {
        PredicatedOp::Lanewise(op) => {
            // A lane that is off must not divide by zero.
            if let Lanewise::Instruction(Op::Binary(SDiv | UDiv | SRem | URem)) = op {
                let one = b.number(call.ty, 1);
                call.arguments[1] = b.select(is_on, call[1], one);
            }
            lanewise::expand(b, context, op, &call)?
        }
        PredicatedOp::Reduce(op) => {
            let mut total = call[0];
            for (lane, is_on) in b.lanes_of(call[1]).into_iter().zip(b.lanes_of(is_on)) {
                let joined = lanewise::join(b, context, op, [total, lane], call.flags)?;
                total = b.select(is_on, joined, total);
            }
            total
        }
        PredicatedOp::Select => b.select(is_on, call[0], call[1]),
        PredicatedOp::Load => {
            call.arguments.extend([is_on, b.zero(call.ty)]);
            masked::load(b, Spacing::EveryLane, &call)?
        }
        PredicatedOp::Store => {
            call.arguments.push(is_on);
            masked::store(b, Spacing::EveryLane, &call)?;
            return Ok(None);
        }
    }))
}

/// The mask, without the lanes from `count` on.
fn active_lanes(b: &mut Builder, mask: Value, count: Value) -> Value {
    let counts = b.splat(count, b.type_of(mask));
    let numbers = b.integers_like(mask, 32);
    let steps = vector::steps(b, numbers);
    let is_counted = b.icmp(IntPredicate::Ult, steps, counts);
    b.binary(And, mask, is_counted)
}
