//! Reductions, and intrinsics that rearrange lanes.

use super::{Call, Context, integer, lanewise};
use crate::error::{Error, Result};
use crate::ir::intrinsics::{Lanewise, Sign, VectorOp};
use crate::ir::{BinaryOp, Builder, IntPredicate, Op, Operands, TypeId, Value};

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    op: VectorOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        VectorOp::Reduce(op) => reduce(b, context, op, call)?,
        VectorOp::ReducePartly(op) => reduce_partly(b, op, call),
        VectorOp::Reverse => reverse(b, call),
        VectorOp::SpliceLeft => splice(b, call.immediate(b, 2)?, call)?,
        VectorOp::SpliceRight => {
            let len = b.module.types.part_count(call.ty);
            splice(b, len.wrapping_sub(call.immediate(b, 2)?), call)?
        }
        VectorOp::Extract => extract(b, call)?,
        VectorOp::Insert => insert(b, call)?,
        VectorOp::Interleave => interleave(b, call),
        VectorOp::Deinterleave => deinterleave(b, call),
        VectorOp::Steps => steps(b, call.ty),
        VectorOp::ActiveLanes => active_lanes(b, call),
        VectorOp::FirstSetLane => first_set_lane(b, call),
        VectorOp::LastActive => last_active(b, call),
        VectorOp::Compress => compress(b, call),
        VectorOp::Match => matches(b, call),
    })
}

/// The lanes of the first `count` arguments, one after the other.
fn joined_lanes(b: &mut Builder, call: &Call, count: usize) -> Operands {
    call.arguments[..count]
        .iter()
        .flat_map(|&argument| b.lanes_of(argument))
        .collect()
}

/// Joins the start value, if there is one, and the lanes from left to right.
fn reduce(b: &mut Builder, context: &mut Context, op: Lanewise, call: &Call) -> Result<Value> {
    let lanes = joined_lanes(b, call, call.arguments.len());
    let mut total = lanes[0];
    for &lane in &lanes[1..] {
        total = lanewise::join(b, context, op, [total, lane], call.flags)?;
    }
    Ok(total)
}

fn reduce_partly(b: &mut Builder, op: BinaryOp, call: &Call) -> Value {
    let count = b.module.types.part_count(call.ty) as usize;
    let mut total = call[0];
    for lanes in b.lanes_of(call[1]).chunks(count) {
        let part = b.construct(call.ty, lanes);
        total = b.binary(op, total, part);
    }
    total
}

fn reverse(b: &mut Builder, call: &Call) -> Value {
    let mut lanes = b.lanes_of(call[0]);
    lanes.reverse();
    b.construct(call.ty, &lanes)
}

/// The lanes from `start` on, as many as `ty` has.
fn window<'a>(
    b: &Builder,
    lanes: &'a mut [Value],
    start: u64,
    ty: TypeId,
) -> Result<&'a mut [Value]> {
    let window = lanes
        .get_mut(start as usize..)
        .and_then(|rest| rest.get_mut(..b.module.types.part_count(ty) as usize));
    window.ok_or_else(|| Error::invalid("the intrinsic names lanes beyond the end of its vector"))
}

/// The lanes of two vectors, from `start` on.
fn splice(b: &mut Builder, start: u64, call: &Call) -> Result<Value> {
    let mut lanes = joined_lanes(b, call, 2);
    let lanes = window(b, &mut lanes, start, call.ty)?;
    Ok(b.construct(call.ty, lanes))
}

fn extract(b: &mut Builder, call: &Call) -> Result<Value> {
    let mut lanes = b.lanes_of(call[0]);
    let lanes = window(b, &mut lanes, call.immediate(b, 1)?, call.ty)?;
    Ok(b.construct(call.ty, lanes))
}

fn insert(b: &mut Builder, call: &Call) -> Result<Value> {
    let (mut lanes, inserted) = (b.lanes_of(call[0]), b.lanes_of(call[1]));
    let start = call.immediate(b, 2)?;
    window(b, &mut lanes, start, b.type_of(call[1]))?.copy_from_slice(&inserted);
    Ok(b.construct(call.ty, &lanes))
}

/// Reads a table of `rows` rows, stored row by row, column by column.
pub(super) fn transposed(lanes: &[Value], rows: usize) -> Operands {
    (0..lanes.len())
        .map(|index| lanes[index % rows * (lanes.len() / rows) + index / rows])
        .collect()
}

fn interleave(b: &mut Builder, call: &Call) -> Value {
    let lanes = joined_lanes(b, call, call.arguments.len());
    b.construct(call.ty, &transposed(&lanes, call.arguments.len()))
}

fn deinterleave(b: &mut Builder, call: &Call) -> Value {
    let lanes = b.lanes_of(call[0]);
    let count = lanes.len() / b.module.types.part_count(call.ty) as usize;
    let ty = b.module.types.vector(b.type_of(lanes[0]), count as u32);
    let parts: Operands = transposed(&lanes, count)
        .chunks(count)
        .map(|lanes| b.construct(ty, lanes))
        .collect();
    b.construct(call.ty, &parts)
}

/// The vector 0, 1, 2...
pub(super) fn steps(b: &mut Builder, ty: TypeId) -> Value {
    let element = b.module.types.scalar(ty);
    let lanes: Operands = (0..b.module.types.part_count(ty))
        .map(|lane| b.number(element, lane as i64))
        .collect();
    b.construct(ty, &lanes)
}

fn active_lanes(b: &mut Builder, call: &Call) -> Value {
    // `base + lane < count` must not wrap, so the lane is compared with what is left.
    let left = integer::saturating(b, BinaryOp::Sub, Sign::Unsigned, call[1], call[0]);
    let left = b.with_width(left, b.width(left).max(32), Sign::Unsigned);
    let left = b.splat(left, call.ty);
    let steps = steps(b, b.type_of(left));
    b.icmp(IntPredicate::Ult, steps, left)
}

fn first_set_lane(b: &mut Builder, call: &Call) -> Value {
    let is_set = if b.width(call[0]) == 1 {
        call[0]
    } else {
        b.icmp_with(IntPredicate::Ne, call[0], 0)
    };
    let lanes = b.lanes_of(is_set);
    let mut first = b.number(call.ty, lanes.len() as i64);
    for (lane, &is_set) in lanes.iter().enumerate().rev() {
        let lane = b.number(call.ty, lane as i64);
        first = b.select(is_set, lane, first);
    }
    first
}

fn last_active(b: &mut Builder, call: &Call) -> Value {
    let mut last = call[2];
    for (lane, is_on) in b.lanes_of(call[0]).into_iter().zip(b.lanes_of(call[1])) {
        last = b.select(is_on, lane, last);
    }
    last
}

fn compress(b: &mut Builder, call: &Call) -> Value {
    let (mut packed, mut count) = (call[2], b.zero(TypeId::I32));
    for (lane, is_on) in b.lanes_of(call[0]).into_iter().zip(b.lanes_of(call[1])) {
        let extended = b.push(Op::InsertElement, call.ty, &[packed, lane, count]);
        let step = b.resize_as(is_on, TypeId::I32, Sign::Unsigned);
        (packed, count) = (
            b.select(is_on, extended, packed),
            b.binary(BinaryOp::Add, count, step),
        );
    }
    packed
}

fn matches(b: &mut Builder, call: &Call) -> Value {
    let none = b.zero(call.ty);
    let mut found = none;
    for needle in b.lanes_of(call[1]) {
        let needle = b.splat(needle, call.ty);
        let is_equal = b.icmp(IntPredicate::Eq, call[0], needle);
        found = b.binary(BinaryOp::Or, found, is_equal);
    }
    b.select(call[2], found, none)
}
