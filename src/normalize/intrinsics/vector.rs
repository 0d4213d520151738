//! Reductions, and intrinsics that rearrange lanes.

use super::{Call, Context, integer, lanewise};
use crate::error::{Error, Result};
use crate::ir::intrinsics::{Lanewise, Sign, VectorOp};
use crate::ir::{BinaryOp, Builder, IntPredicate, Op, Operands, TypeId, Value};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: VectorOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        VectorOp::Reduce(op) => reduce(builder, context, op, call)?,
        VectorOp::ReducePartly(op) => reduce_partly(builder, op, call),
        VectorOp::Reverse => reverse(builder, call),
        VectorOp::SpliceLeft => splice(builder, call.immediate(builder, 2)?, call)?,
        VectorOp::SpliceRight => {
            let len = builder.module.types.part_count(call.ty);
            splice(builder, len.wrapping_sub(call.immediate(builder, 2)?), call)?
        }
        VectorOp::Extract => extract(builder, call)?,
        VectorOp::Insert => insert(builder, call)?,
        VectorOp::Interleave => interleave(builder, call),
        VectorOp::Deinterleave => deinterleave(builder, call),
        VectorOp::Steps => steps(builder, call.ty),
        VectorOp::ActiveLanes => active_lanes(builder, call),
        VectorOp::FirstSetLane => first_set_lane(builder, call),
        VectorOp::LastActive => last_active(builder, call),
        VectorOp::Compress => compress(builder, call),
        VectorOp::Match => matches(builder, call),
    })
}

/// The lanes of the first `count` arguments, one after the other.
fn joined_lanes(builder: &mut Builder, call: &Call, count: usize) -> Operands {
    call.arguments[..count]
        .iter()
        .flat_map(|&argument| builder.lanes_of(argument))
        .collect()
}

/// Joins the start value, if there is one, and the lanes from left to right.
fn reduce(
    builder: &mut Builder,
    context: &mut Context,
    op: Lanewise,
    call: &Call,
) -> Result<Value> {
    let lanes = joined_lanes(builder, call, call.arguments.len());
    let mut total = lanes[0];
    for &lane in &lanes[1..] {
        total = lanewise::join(builder, context, op, [total, lane], call.flags)?;
    }
    Ok(total)
}

fn reduce_partly(builder: &mut Builder, op: BinaryOp, call: &Call) -> Value {
    let count = builder.module.types.part_count(call.ty) as usize;
    let mut total = call[0];
    for lanes in builder.lanes_of(call[1]).chunks(count) {
        let part = builder.construct(call.ty, lanes);
        total = builder.binary(op, total, part);
    }
    total
}

fn reverse(builder: &mut Builder, call: &Call) -> Value {
    let mut lanes = builder.lanes_of(call[0]);
    lanes.reverse();
    builder.construct(call.ty, &lanes)
}

/// The lanes from `start` on, as many as `ty` has.
fn window<'a>(
    builder: &Builder,
    lanes: &'a mut [Value],
    start: u64,
    ty: TypeId,
) -> Result<&'a mut [Value]> {
    let window = lanes
        .get_mut(start as usize..)
        .and_then(|rest| rest.get_mut(..builder.module.types.part_count(ty) as usize));
    window.ok_or_else(|| Error::invalid("the intrinsic names lanes beyond the end of its vector"))
}

/// The lanes of two vectors, from `start` on.
fn splice(builder: &mut Builder, start: u64, call: &Call) -> Result<Value> {
    let mut lanes = joined_lanes(builder, call, 2);
    let lanes = window(builder, &mut lanes, start, call.ty)?;
    Ok(builder.construct(call.ty, lanes))
}

fn extract(builder: &mut Builder, call: &Call) -> Result<Value> {
    let mut lanes = builder.lanes_of(call[0]);
    let lanes = window(builder, &mut lanes, call.immediate(builder, 1)?, call.ty)?;
    Ok(builder.construct(call.ty, lanes))
}

fn insert(builder: &mut Builder, call: &Call) -> Result<Value> {
    let mut lanes = builder.lanes_of(call[0]);
    let inserted = builder.lanes_of(call[1]);
    let start = call.immediate(builder, 2)?;
    window(builder, &mut lanes, start, builder.type_of(call[1]))?.copy_from_slice(&inserted);
    Ok(builder.construct(call.ty, &lanes))
}

/// Reads a table of `rows` rows, stored row by row, column by column.
pub(super) fn transposed(lanes: &[Value], rows: usize) -> Operands {
    (0..lanes.len())
        .map(|index| lanes[index % rows * (lanes.len() / rows) + index / rows])
        .collect()
}

fn interleave(builder: &mut Builder, call: &Call) -> Value {
    let lanes = joined_lanes(builder, call, call.arguments.len());
    builder.construct(call.ty, &transposed(&lanes, call.arguments.len()))
}

fn deinterleave(builder: &mut Builder, call: &Call) -> Value {
    let lanes = builder.lanes_of(call[0]);
    let count = lanes.len() / builder.module.types.part_count(call.ty) as usize;
    let ty = builder
        .module
        .types
        .vector(builder.type_of(lanes[0]), count as u32);
    let parts: Operands = transposed(&lanes, count)
        .chunks(count)
        .map(|lanes| builder.construct(ty, lanes))
        .collect();
    builder.construct(call.ty, &parts)
}

/// The vector 0, 1, 2...
pub(super) fn steps(builder: &mut Builder, ty: TypeId) -> Value {
    let element = builder.module.types.scalar(ty);
    let lanes: Operands = (0..builder.module.types.part_count(ty))
        .map(|lane| builder.number(element, lane as i64))
        .collect();
    builder.construct(ty, &lanes)
}

fn active_lanes(builder: &mut Builder, call: &Call) -> Value {
    // `base + lane < count` must not wrap, so the lane is compared with what is left.
    let left = integer::saturating(builder, BinaryOp::Sub, Sign::Unsigned, call[1], call[0]);
    let left = builder.with_width(left, builder.width(left).max(32), Sign::Unsigned);
    let left = builder.splat(left, call.ty);
    let steps = steps(builder, builder.type_of(left));
    builder.icmp(IntPredicate::Ult, steps, left)
}

fn first_set_lane(builder: &mut Builder, call: &Call) -> Value {
    let is_set = if builder.width(call[0]) == 1 {
        call[0]
    } else {
        builder.icmp_with(IntPredicate::Ne, call[0], 0)
    };
    let lanes = builder.lanes_of(is_set);
    let mut first = builder.number(call.ty, lanes.len() as i64);
    for (lane, &is_set) in lanes.iter().enumerate().rev() {
        let lane = builder.number(call.ty, lane as i64);
        first = builder.select(is_set, lane, first);
    }
    first
}

fn last_active(builder: &mut Builder, call: &Call) -> Value {
    let mut last = call[2];
    for (lane, is_on) in builder
        .lanes_of(call[0])
        .into_iter()
        .zip(builder.lanes_of(call[1]))
    {
        last = builder.select(is_on, lane, last);
    }
    last
}

fn compress(builder: &mut Builder, call: &Call) -> Value {
    let mut packed = call[2];
    let mut count = builder.zero(TypeId::I32);
    for (lane, is_on) in builder
        .lanes_of(call[0])
        .into_iter()
        .zip(builder.lanes_of(call[1]))
    {
        let extended = builder.push(Op::InsertElement, call.ty, &[packed, lane, count]);
        let step = builder.resize_as(is_on, TypeId::I32, Sign::Unsigned);
        packed = builder.select(is_on, extended, packed);
        count = builder.binary(BinaryOp::Add, count, step);
    }
    packed
}

fn matches(builder: &mut Builder, call: &Call) -> Value {
    let none = builder.zero(call.ty);
    let mut found = none;
    for needle in builder.lanes_of(call[1]) {
        let needle = builder.splat(needle, call.ty);
        let is_equal = builder.icmp(IntPredicate::Eq, call[0], needle);
        found = builder.binary(BinaryOp::Or, found, is_equal);
    }
    builder.select(call[2], found, none)
}
