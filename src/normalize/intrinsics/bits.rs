//! Counting, reversing and shifting the bits of integers of any width.

use rspirv::spirv::{self, Capability, OpenclStd100Op as Cl};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::BinaryOp::{self, Add, And, LShr, Mul, Or, Shl, Sub, URem, Xor};
use crate::ir::legality::{Legal, is_native_width};
use crate::ir::{Builder, Constant, IntPredicate, Op, Operands, Value};
use crate::normalize::type_map::limb_type;

/// An integer as native ones, the lowest first, with zeros above it.
fn limbs(b: &mut Builder, value: Value) -> Operands {
    let bits = b.width(value);
    let limb_bits = b.module.types.bits(limb_type(bits));
    let limb = |start: u32| {
        let shifted = b.shift(LShr, value, start);
        b.with_width(shifted, limb_bits, false)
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
    b.resize(total, b.type_of(value), false)
}

/// Counts the zeros from the end of the last limb, going on through each limb that is zero.
fn count_zeros(b: &mut Builder, op: Cl, limbs: &[Value]) -> Value {
    let farthest = b.opencl(op, &limbs[..1]);
    limbs[1..].iter().fold(farthest, |beyond, &limb| {
        let (within, through) = (b.opencl(op, &[limb]), b.binary_with(Add, beyond, 64));
        let is_zero = b.icmp_with(IntPredicate::Eq, limb, 0);
        b.select(is_zero, through, within)
    })
}

pub fn leading_zeros(b: &mut Builder, value: Value) -> Value {
    let limbs = limbs(b, value);
    let count = count_zeros(b, Cl::clz, &limbs);
    let unused = b.width(count) * limbs.len() as u32 - b.width(value);
    let count = if unused > 0 {
        b.binary_with(Sub, count, unused.into())
    } else {
        count
    };
    b.resize(count, b.type_of(value), false)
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
    b.resize(count, b.type_of(value), false)
}

pub(super) fn reverse_bits(
    b: &mut Builder,
    context: &mut Context,
    call: &Call,
) -> Result<Option<Value>> {
    let is_native = context.types.legal(&b.module.types, call.ty) == Legal::Everywhere
        && context
            .requirements
            .try_capability(Capability::BitInstructions);
    Ok(Some(if is_native {
        b.push(Op::Core(spirv::Op::BitReverse), call.ty, &[call[0]])
    } else {
        reverse(b, call[0], 1)
    }))
}

/// Reverses the order of the groups of `unit` bits.
pub fn reverse(b: &mut Builder, value: Value, unit: u32) -> Value {
    let limbs = limbs(b, value);
    let (bits, total) = (b.width(value), b.width(limbs[0]) * limbs.len() as u32);
    let mut whole = None;
    for (index, &limb) in limbs.iter().rev().enumerate() {
        let reversed = reverse_native(b, limb, unit);
        let widened = b.with_width(reversed, total, false);
        let placed = b.shift(Shl, widened, 64 * index as u32);
        whole = Some(whole.map_or(placed, |lower| b.binary(Or, lower, placed)));
    }
    let aligned = b.shift(LShr, whole.unwrap_or(value), total - bits);
    b.with_width(aligned, bits, false)
}

/// Swaps neighbouring groups, doubling their size. Drivers know this as a byte or bit swap.
fn reverse_native(b: &mut Builder, value: Value, unit: u32) -> Value {
    (unit.ilog2()..b.width(value).ilog2())
        .map(|step| 1 << step)
        .fold(value, |value, group| {
            let lower_groups = b.pattern(b.type_of(value), |bit| bit & group == 0);
            let (lower, upper) = (
                b.binary(And, value, lower_groups),
                b.shift(LShr, value, group),
            );
            let (lower, upper) = (
                b.shift(Shl, lower, group),
                b.binary(And, upper, lower_groups),
            );
            b.binary(Or, lower, upper)
        })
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

pub(super) fn funnel_shift(b: &mut Builder, direction: BinaryOp, call: &Call) -> Value {
    let (high, low, bits) = (call[0], call[1], b.width(call[0]));
    let constant = if bits == 1 {
        Some(0)
    } else {
        uniform_constant(b, call[2]).map(|n| (n % u64::from(bits)) as u32)
    };
    let rotates = high == low && is_native_width(bits);
    let (upper, lower) = match constant {
        Some(0) => return if direction == Shl { high } else { low },
        Some(amount) => {
            let leftward = if direction == Shl {
                amount
            } else {
                bits - amount
            };
            if rotates {
                let amount = b.number(call.ty, leftward.into());
                return b.opencl(Cl::rotate, &[high, amount]);
            }
            (
                b.shift(Shl, high, leftward),
                b.shift(LShr, low, bits - leftward),
            )
        }
        None if rotates => {
            let zero = b.zero(call.ty);
            let amount = if direction == Shl {
                call[2]
            } else {
                b.binary(Sub, zero, call[2])
            };
            return b.opencl(Cl::rotate, &[high, amount]);
        }
        None => {
            let (width, last) = (
                b.number(call.ty, bits.into()),
                b.number(call.ty, (bits - 1).into()),
            );
            let amount = if bits.is_power_of_two() {
                b.binary(And, call[2], last)
            } else {
                b.binary(URem, call[2], width)
            };
            // The other side moves in two steps, since a shift by the whole width is undefined.
            let rest = b.binary(Sub, last, amount);
            let (near, far, opposite) = if direction == Shl {
                (high, low, LShr)
            } else {
                (low, high, Shl)
            };
            let far = b.shift(opposite, far, 1);
            (
                b.binary(direction, near, amount),
                b.binary(opposite, far, rest),
            )
        }
    };
    b.binary(Or, upper, lower)
}

pub(super) fn carryless_product(b: &mut Builder, call: &Call) -> Result<Value> {
    (0..b.width(call[0])).try_fold(b.zero(call.ty), |sum, position| {
        b.check_growth()?;
        let mask = b.pattern(call.ty, |bit| bit == position);
        let power = b.binary(And, call[1], mask);
        let term = b.binary(Mul, call[0], power);
        Ok(b.binary(Xor, sum, term))
    })
}
