//! Counting, reversing and shifting the bits of integers of any width.

use rspirv::spirv::{self, Capability, OpenclStd100Op as Cl};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::BinaryOp::{self, Add, And, LShr, Mul, Or, Shl, Sub, URem, Xor};
use crate::ir::intrinsics::{BitOp, Sign};
use crate::ir::legality::{Legal, is_native_width};
use crate::ir::{Builder, Constant, IntPredicate, Op, Operands, Value};
use crate::normalize::stand_ins::limb_type;

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    op: BitOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        BitOp::CountOnes => count_ones(b, call[0]),
        BitOp::LeadingZeros => leading_zeros(b, call[0]),
        BitOp::TrailingZeros => trailing_zeros(b, call[0]),
        BitOp::ReverseBytes => reverse(b, call[0], 8),
        BitOp::ReverseBits => reverse_bits(b, context, call[0]),
        BitOp::FunnelShift(direction) => funnel_shift(b, direction, call),
        BitOp::CarrylessProduct => carryless_product(b, call[0], call[1])?,
    })
}

/// An integer as native ones, the lowest first, with zeros above it.

fn limbs(b: &mut Builder, value: Value) -> Operands {
    let bits = b.width(value);
    let limb_bits = b.module.types.bits(limb_type(bits));
    let limb = |start: u32| {
        let shifted = b.shift(LShr, value, start);
        b.with_width(shifted, limb_bits, Sign::Unsigned)
    };
    (0..bits).step_by(64).map(limb).collect()
}

pub fn count_ones(b: &mut Builder, value: Value) -> Value {
    let counts: Operands = limbs(b, value)
        .iter()
        .map(|&limb| b.opencl(Cl::popcount, &[limb]))
        .collect();
    let total = counts[1..]
        .iter()
        .fold(counts[0], |total, &count| b.binary(Add, total, count));
    b.resize_as(total, b.type_of(value), Sign::Unsigned)
}

/// Counts the zeros from the end of the last limb, going on through each limb that is zero.
fn count_zeros(b: &mut Builder, op: Cl, limbs: &[Value]) -> Value {
    let mut count = b.opencl(op, &limbs[..1]);
    for &limb in &limbs[1..] {
        let within = b.opencl(op, &[limb]);
        let through = b.binary_with(Add, count, 64);
        let is_zero = b.icmp_with(IntPredicate::Eq, limb, 0);
        count = b.select(is_zero, through, within);
    }
    count
}

pub fn leading_zeros(b: &mut Builder, value: Value) -> Value {
    let limbs = limbs(b, value);
    let mut count = count_zeros(b, Cl::clz, &limbs);
    let unused = b.width(count) * limbs.len() as u32 - b.width(value);
    if unused > 0 {
        count = b.binary_with(Sub, count, unused.into());
    }
    b.resize_as(count, b.type_of(value), Sign::Unsigned)
}

pub fn trailing_zeros(b: &mut Builder, value: Value) -> Value {
    let mut limbs = limbs(b, value);
    limbs.reverse();
    let used = b.width(value) % b.width(limbs[0]);
    if used > 0 {
        // A one just above the value stops the count at its width.
        limbs[0] = b.binary_with(Or, limbs[0], 1 << used);
    }
    let count = count_zeros(b, Cl::ctz, &limbs);
    b.resize_as(count, b.type_of(value), Sign::Unsigned)
}

fn reverse_bits(b: &mut Builder, context: &mut Context, value: Value) -> Value {
    let ty = b.type_of(value);
    let is_legal = context.stand_ins.legal(&b.module.types, ty) == Legal::Everywhere;
    if is_legal
        && context
            .requirements
            .try_capability(Capability::BitInstructions)
    {
        b.push(Op::Core(spirv::Op::BitReverse), ty, &[value])
    } else {
        reverse(b, value, 1)
    }
}

/// Reverses the order of the groups of `unit` bits.
pub fn reverse(b: &mut Builder, value: Value, unit: u32) -> Value {
    let limbs = limbs(b, value);
    let (bits, total) = (b.width(value), b.width(limbs[0]) * limbs.len() as u32);
    let mut whole = None;
    for (index, &limb) in limbs.iter().rev().enumerate() {
        let reversed = reverse_native(b, limb, unit);
        let widened = b.with_width(reversed, total, Sign::Unsigned);
        let placed = b.shift(Shl, widened, 64 * index as u32);
        whole = Some(whole.map_or(placed, |lower| b.binary(Or, lower, placed)));
    }
    let aligned = b.shift(LShr, whole.unwrap_or(value), total - bits);
    b.with_width(aligned, bits, Sign::Unsigned)
}

/// Swaps neighbouring groups, doubling their size. Drivers know this as a byte or bit swap.
fn reverse_native(b: &mut Builder, mut value: Value, unit: u32) -> Value {
    for step in unit.ilog2()..b.width(value).ilog2() {
        let group = 1 << step;
        let lower_groups = b.pattern(b.type_of(value), |bit| bit & group == 0);
        let lower = b.binary(And, value, lower_groups);
        let upper = b.shift(LShr, value, group);
        let raised = b.shift(Shl, lower, group);
        let lowered = b.binary(And, upper, lower_groups);
        value = b.binary(Or, raised, lowered);
    }
    value
}

/// The number in every lane of a constant.
fn uniform_constant(b: &Builder, value: Value) -> Option<u64> {
    match b.module.constants.get(value)? {
        Constant::Composite(lanes) if lanes.iter().all(|&lane| lane == lanes[0]) => {
            b.module.constants.bits(lanes[0])
        }
        _ => b.module.constants.bits(value),
    }
}

/// Shifts two integers that stand side by side, and gives the half that the shift moves toward.
fn funnel_shift(b: &mut Builder, direction: BinaryOp, call: &Call) -> Value {
    let halves = [call[0], call[1]];
    let bits = b.width(call[0]);
    if bits == 1 {
        return funnel_shift_by_constant(b, direction, halves, 0);
    }
    match uniform_constant(b, call[2]) {
        Some(amount) => {
            let amount = (amount % u64::from(bits)) as u32;
            funnel_shift_by_constant(b, direction, halves, amount)
        }
        None => funnel_shift_by_variable(b, direction, halves, call[2]),
    }
}

fn funnel_shift_by_constant(
    b: &mut Builder,
    direction: BinaryOp,
    [high, low]: [Value; 2],
    amount: u32,
) -> Value {
    let bits = b.width(high);
    let leftward = match (direction, amount) {
        (Shl, 0) => return high,
        (_, 0) => return low,
        (Shl, _) => amount,
        _ => bits - amount,
    };
    if high == low && is_native_width(bits) {
        let amount = b.number(b.type_of(high), leftward.into());
        return b.opencl(Cl::rotate, &[high, amount]);
    }
    let upper = b.shift(Shl, high, leftward);
    let lower = b.shift(LShr, low, bits - leftward);
    b.binary(Or, upper, lower)
}

fn funnel_shift_by_variable(
    b: &mut Builder,
    direction: BinaryOp,
    [high, low]: [Value; 2],
    amount: Value,
) -> Value {
    let ty = b.type_of(high);
    let bits = b.width(high);
    if high == low && is_native_width(bits) {
        let zero = b.zero(ty);
        let leftward = match direction {
            Shl => amount,
            _ => b.binary(Sub, zero, amount),
        };
        return b.opencl(Cl::rotate, &[high, leftward]);
    }
    let width = b.number(ty, bits.into());
    let last = b.number(ty, (bits - 1).into());
    let amount = if bits.is_power_of_two() {
        b.binary(And, amount, last)
    } else {
        b.binary(URem, amount, width)
    };
    let (near, far, opposite) = match direction {
        Shl => (high, low, LShr),
        _ => (low, high, Shl),
    };
    // The far side moves in two steps, since a shift by the whole width is undefined.
    let rest = b.binary(Sub, last, amount);
    let far = b.shift(opposite, far, 1);
    let near = b.binary(direction, near, amount);
    let far = b.binary(opposite, far, rest);
    b.binary(Or, near, far)
}

fn carryless_product(b: &mut Builder, left: Value, right: Value) -> Result<Value> {
    let ty = b.type_of(left);
    let mut sum = b.zero(ty);
    for position in 0..b.width(left) {
        b.check_growth()?;
        let mask = b.pattern(ty, |bit| bit == position);
        let power = b.binary(And, right, mask);
        let term = b.binary(Mul, left, power);
        sum = b.binary(Xor, sum, term);
    }
    Ok(sum)
}
