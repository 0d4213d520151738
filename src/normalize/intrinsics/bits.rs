//! Counting, reversing and shifting the bits of integers of any width.

use rspirv::spirv::{self, OpenclStd100Op as Cl};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::BinaryOp::{self, Add, And, LShr, Mul, Or, Shl, Sub, URem, Xor};
use crate::ir::intrinsics::{BitOp, Sign};
use crate::ir::legality::{Legal, is_native_width};
use crate::ir::{Builder, Constant, IntPredicate, Op, Operands, Value};
use crate::normalize::stand_ins::limb_type;
use crate::operations::bits::reverse_groups;
use crate::operations::{self, Request};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: BitOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        BitOp::CountOnes => count_ones(builder, call[0]),
        BitOp::LeadingZeros => leading_zeros(builder, call[0]),
        BitOp::TrailingZeros => trailing_zeros(builder, call[0]),
        BitOp::ReverseBytes => reverse(builder, call[0], 8),
        BitOp::ReverseBits => reverse_bits(builder, context, call[0])?,
        BitOp::FunnelShift(direction) => funnel_shift(builder, direction, call),
        BitOp::CarrylessProduct => carryless_product(builder, call[0], call[1])?,
    })
}

/// An integer as native ones, the lowest first, with zeros above it.
fn limbs(builder: &mut Builder, value: Value) -> Operands {
    let bits = builder.width(value);
    let limb_bits = builder.module.types.bits(limb_type(bits));
    let limb = |start: u32| {
        let shifted = builder.shift(LShr, value, start);
        builder.with_width(shifted, limb_bits, Sign::Unsigned)
    };
    (0..bits).step_by(64).map(limb).collect()
}

pub fn count_ones(builder: &mut Builder, value: Value) -> Value {
    let counts: Operands = limbs(builder, value)
        .iter()
        .map(|&limb| builder.opencl(Cl::popcount, &[limb]))
        .collect();
    let mut total = counts[0];
    for &count in &counts[1..] {
        total = builder.binary(Add, total, count);
    }
    builder.resize_as(total, builder.type_of(value), Sign::Unsigned)
}

/// Counts the zeros from the end of the last limb, going on through each limb that is zero.
fn count_zeros(builder: &mut Builder, op: Cl, limbs: &[Value]) -> Value {
    let mut count = builder.opencl(op, &limbs[..1]);
    for &limb in &limbs[1..] {
        let within = builder.opencl(op, &[limb]);
        let through = builder.binary_with(Add, count, 64);
        let is_zero = builder.icmp_with(IntPredicate::Eq, limb, 0);
        count = builder.select(is_zero, through, within);
    }
    count
}

pub fn leading_zeros(builder: &mut Builder, value: Value) -> Value {
    let limbs = limbs(builder, value);
    let mut count = count_zeros(builder, Cl::clz, &limbs);
    let unused = builder.width(count) * limbs.len() as u32 - builder.width(value);
    if unused > 0 {
        count = builder.binary_with(Sub, count, unused.into());
    }
    builder.resize_as(count, builder.type_of(value), Sign::Unsigned)
}

pub fn trailing_zeros(builder: &mut Builder, value: Value) -> Value {
    let mut limbs = limbs(builder, value);
    limbs.reverse();
    let used = builder.width(value) % builder.width(limbs[0]);
    if used > 0 {
        // A one just above the value stops the count at its width.
        limbs[0] = builder.binary_with(Or, limbs[0], 1 << used);
    }
    let count = count_zeros(builder, Cl::ctz, &limbs);
    builder.resize_as(count, builder.type_of(value), Sign::Unsigned)
}

fn reverse_bits(builder: &mut Builder, context: &mut Context, value: Value) -> Result<Value> {
    let ty = builder.type_of(value);
    if context.stand_ins.legal(&builder.module.types, ty) != Legal::Everywhere {
        return Ok(reverse(builder, value, 1));
    }
    let request = Request::new(Op::Core(spirv::Op::BitReverse), ty, &[value]);
    operations::write(builder, context.requirements, request)
}

/// Reverses the order of the groups of `unit` bits.
pub fn reverse(builder: &mut Builder, value: Value, unit: u32) -> Value {
    let limbs = limbs(builder, value);
    let bits = builder.width(value);
    let total = builder.width(limbs[0]) * limbs.len() as u32;
    let mut whole = None;
    for (index, &limb) in limbs.iter().rev().enumerate() {
        let reversed = reverse_groups(builder, limb, unit);
        let widened = builder.with_width(reversed, total, Sign::Unsigned);
        let placed = builder.shift(Shl, widened, 64 * index as u32);
        whole = Some(match whole {
            Some(lower) => builder.binary(Or, lower, placed),
            None => placed,
        });
    }
    let aligned = builder.shift(LShr, whole.unwrap_or(value), total - bits);
    builder.with_width(aligned, bits, Sign::Unsigned)
}

/// The number in every lane of a constant.
pub fn uniform_constant(builder: &Builder, value: Value) -> Option<u64> {
    match builder.module.constants.get(value)? {
        Constant::Composite(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
            builder.module.constants.bits(lanes[0])
        }
        _ => builder.module.constants.bits(value),
    }
}

/// Shifts two integers that stand side by side, and gives the half that the shift moves toward.
fn funnel_shift(builder: &mut Builder, direction: BinaryOp, call: &Call) -> Value {
    let halves = [call[0], call[1]];
    let bits = builder.width(call[0]);
    if bits == 1 {
        return funnel_shift_by_constant(builder, direction, halves, 0);
    }
    match uniform_constant(builder, call[2]) {
        Some(amount) => {
            let amount = (amount % u64::from(bits)) as u32;
            funnel_shift_by_constant(builder, direction, halves, amount)
        }
        None => funnel_shift_by_variable(builder, direction, halves, call[2]),
    }
}

fn funnel_shift_by_constant(
    builder: &mut Builder,
    direction: BinaryOp,
    [high, low]: [Value; 2],
    amount: u32,
) -> Value {
    let bits = builder.width(high);
    let leftward = match (direction, amount) {
        (Shl, 0) => return high,
        (_, 0) => return low,
        (Shl, _) => amount,
        _ => bits - amount,
    };
    if high == low && is_native_width(bits) {
        let amount = builder.number(builder.type_of(high), leftward.into());
        return builder.opencl(Cl::rotate, &[high, amount]);
    }
    let upper = builder.shift(Shl, high, leftward);
    let lower = builder.shift(LShr, low, bits - leftward);
    builder.binary(Or, upper, lower)
}

fn funnel_shift_by_variable(
    builder: &mut Builder,
    direction: BinaryOp,
    [high, low]: [Value; 2],
    amount: Value,
) -> Value {
    let ty = builder.type_of(high);
    let bits = builder.width(high);
    if high == low && is_native_width(bits) {
        let zero = builder.zero(ty);
        let leftward = match direction {
            Shl => amount,
            _ => builder.binary(Sub, zero, amount),
        };
        return builder.opencl(Cl::rotate, &[high, leftward]);
    }
    let width = builder.number(ty, bits.into());
    let last = builder.number(ty, (bits - 1).into());
    let amount = if bits.is_power_of_two() {
        builder.binary(And, amount, last)
    } else {
        builder.binary(URem, amount, width)
    };
    let (near, far, opposite) = match direction {
        Shl => (high, low, LShr),
        _ => (low, high, Shl),
    };
    // The far side moves in two steps, since a shift by the whole width is undefined.
    let rest = builder.binary(Sub, last, amount);
    let far = builder.shift(opposite, far, 1);
    let near = builder.binary(direction, near, amount);
    let far = builder.binary(opposite, far, rest);
    builder.binary(Or, near, far)
}

fn carryless_product(builder: &mut Builder, left: Value, right: Value) -> Result<Value> {
    let ty = builder.type_of(left);
    let mut sum = builder.zero(ty);
    for position in 0..builder.width(left) {
        builder.check_growth()?;
        let mask = builder.pattern(ty, |bit| bit == position);
        let power = builder.binary(And, right, mask);
        let term = builder.binary(Mul, left, power);
        sum = builder.binary(Xor, sum, term);
    }
    Ok(sum)
}
