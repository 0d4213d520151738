//! Reductions, and intrinsics that rearrange lanes.

use super::Call;
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, Builder, IntPredicate, Op, Operands, TypeId, Value};

/// The lanes of the first `count` arguments, one after the other.
fn joined_lanes(b: &mut Builder, call: &Call, count: usize) -> Operands {
    call.arguments[..count]
        .iter()
        .flat_map(|&argument| b.lanes_of(argument))
        .collect()
}

/// Joins the start value, if there is one, and the lanes from left to right.
pub(super) fn reduce(
    b: &mut Builder,
    call: &Call,
    join: impl Fn(&mut Builder, Value, Value) -> Value,
) -> Value {
    let lanes = joined_lanes(b, call, call.arguments.len());
    lanes[1..]
        .iter()
        .fold(lanes[0], |total, &lane| join(b, total, lane))
}

pub(super) fn reduce_with(b: &mut Builder, op: BinaryOp, call: &Call) -> Value {
    reduce(b, call, |b, total, lane| {
        b.push_flagged(Op::Binary(op), call.ty, &[total, lane], call.flags)
    })
}

pub(super) fn reduce_partly(b: &mut Builder, op: BinaryOp, call: &Call) -> Value {
    let count = b.module.types.part_count(call.ty) as usize;
    b.lanes_of(call[1])
        .chunks(count)
        .fold(call[0], |total, lanes| {
            let part = b.construct(call.ty, lanes);
            b.binary(op, total, part)
        })
}

pub(super) fn reverse(b: &mut Builder, call: &Call) -> Value {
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

pub(super) fn splice(b: &mut Builder, from_end: bool, call: &Call) -> Result<Value> {
    let (mut lanes, offset) = (joined_lanes(b, call, 2), call.immediate(b, 2)?);
    let start = if from_end {
        (lanes.len() as u64 / 2).wrapping_sub(offset)
    } else {
        offset
    };
    let lanes = window(b, &mut lanes, start, call.ty)?;
    Ok(b.construct(call.ty, lanes))
}

pub(super) fn extract(b: &mut Builder, call: &Call) -> Result<Value> {
    let mut lanes = b.lanes_of(call[0]);
    let lanes = window(b, &mut lanes, call.immediate(b, 1)?, call.ty)?;
    Ok(b.construct(call.ty, lanes))
}

pub(super) fn insert(b: &mut Builder, call: &Call) -> Result<Value> {
    let (mut lanes, inserted) = (b.lanes_of(call[0]), b.lanes_of(call[1]));
    window(b, &mut lanes, call.immediate(b, 2)?, b.type_of(call[1]))?.copy_from_slice(&inserted);
    Ok(b.construct(call.ty, &lanes))
}

/// Reads a table of `rows` rows, stored row by row, column by column.
pub(super) fn transposed(lanes: &[Value], rows: usize) -> Operands {
    (0..lanes.len())
        .map(|index| lanes[index % rows * (lanes.len() / rows) + index / rows])
        .collect()
}

pub(super) fn interleave(b: &mut Builder, call: &Call) -> Value {
    let lanes = joined_lanes(b, call, call.arguments.len());
    b.construct(call.ty, &transposed(&lanes, call.arguments.len()))
}

pub(super) fn deinterleave(b: &mut Builder, call: &Call) -> Value {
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

pub(super) fn active_lanes(b: &mut Builder, call: &Call) -> Value {
    // `base + lane < count` must not wrap, so the lane is compared with what is left.
    let left = super::integer::saturating(b, BinaryOp::Sub, false, call[1], call[0]);
    let left = b.with_width(left, b.width(left).max(32), false);
    let left = b.splat(left, call.ty);
    let steps = steps(b, b.type_of(left));
    b.icmp(IntPredicate::Ult, steps, left)
}

pub(super) fn first_set_lane(b: &mut Builder, call: &Call) -> Value {
    let is_set = if b.width(call[0]) == 1 {
        call[0]
    } else {
        b.icmp_with(IntPredicate::Ne, call[0], 0)
    };
    let lanes = b.lanes_of(is_set);
    let none = b.number(call.ty, lanes.len() as i64);
    lanes
        .iter()
        .enumerate()
        .rfold(none, |later, (lane, &is_set)| {
            let lane = b.number(call.ty, lane as i64);
            b.select(is_set, lane, later)
        })
}

pub(super) fn last_active(b: &mut Builder, call: &Call) -> Value {
    let lanes = b.lanes_of(call[0]).into_iter().zip(b.lanes_of(call[1]));
    lanes.fold(call[2], |earlier, (lane, is_on)| {
        b.select(is_on, lane, earlier)
    })
}

pub(super) fn compress(b: &mut Builder, call: &Call) -> Value {
    let (mut packed, mut count) = (call[2], b.zero(TypeId::I32));
    for (lane, is_on) in b.lanes_of(call[0]).into_iter().zip(b.lanes_of(call[1])) {
        let extended = b.push(Op::InsertElement, call.ty, &[packed, lane, count]);
        let step = b.resize(is_on, TypeId::I32, false);
        (packed, count) = (
            b.select(is_on, extended, packed),
            b.binary(BinaryOp::Add, count, step),
        );
    }
    packed
}

pub(super) fn matches(b: &mut Builder, call: &Call) -> Value {
    let none = b.zero(call.ty);
    let found = b.lanes_of(call[1]).into_iter().fold(none, |found, needle| {
        let needle = b.splat(needle, call.ty);
        let is_equal = b.icmp(IntPredicate::Eq, call[0], needle);
        b.binary(BinaryOp::Or, found, is_equal)
    });
    b.select(call[2], found, none)
}
