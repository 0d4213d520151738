//! Floating-point intrinsics that are not simply one OpenCL.std instruction.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::{Call, Context, constrained, integer};
use crate::error::Result;
use crate::ir::intrinsics::{Extreme, FloatOp, Sign};
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{
    BinaryOp, Builder, CastOp, Flags, FloatPredicate, IntPredicate, Op, Operands, TypeId, Value,
};
use crate::normalize::allocas;
use crate::options::FpContract;

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    op: FloatOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        FloatOp::MultiplyAdd => multiply_add(b, context.options.fp_contract, call),
        FloatOp::Extreme(which) => extreme(b, which, call[0], call[1], call.flags),
        FloatOp::ExtremeNumber(which) => extreme_number(b, which, call[0], call[1], call.flags),
        FloatOp::RoundToInteger(rounding) => round_to_integer(b, rounding, call),
        FloatOp::SaturateToInteger(sign) => saturate_to_integer(b, sign, call),
        FloatOp::Convert(op) => constrained::convert(b, op, call)?,
        FloatOp::WithExponent(op) => with_exponent(b, op, call),
        FloatOp::Split(op) => split(b, op, call),
        FloatOp::Both(first, second) => both(b, [first, second], call),
        FloatOp::IsClass => is_class(b, call)?,
        FloatOp::Canonicalize => canonicalize(b, call),
        FloatOp::Fence => fence(b, call),
        FloatOp::ToHalfBits => {
            let half = b.cast(CastOp::FpResize, call[0], TypeId::F16);
            b.bits_of(half)
        }
        FloatOp::FromHalfBits => {
            let half = b.bits_as(call[0], TypeId::F16);
            b.cast(CastOp::FpResize, half, call.ty)
        }
    })
}

fn multiply_add(b: &mut Builder, contract: FpContract, call: &Call) -> Value {
    let ty = call.ty;
    if contract != FpContract::Off {
        return b.push_flagged(Op::OpenCl(Cl::mad), ty, &call.arguments, call.flags);
    }
    let flags = call.flags - Flags::CONTRACT;
    let product = b.push_flagged(Op::Binary(BinaryOp::FMul), ty, &[call[0], call[1]], flags);
    b.push_flagged(Op::Binary(BinaryOp::FAdd), ty, &[product, call[2]], flags)
}

/// The minimum or maximum that prefers a number to NaN, and takes -0 to be less than +0.
pub fn extreme_number(
    b: &mut Builder,
    which: Extreme,
    left: Value,
    right: Value,
    flags: Flags,
) -> Value {
    let (op, merge) = match which {
        Extreme::Min => (Cl::fmin, BinaryOp::Or),
        Extreme::Max => (Cl::fmax, BinaryOp::And),
    };
    let ty = b.type_of(left);
    let result = b.push_flagged(Op::OpenCl(op), ty, &[left, right], flags);
    let is_nonzero = |value: Value| {
        let without_sign = |bits: u64| bits << (65 - b.width(value));
        let bits = b.module.constants.bits(value);
        bits.is_some_and(|bits| without_sign(bits) != 0)
    };
    if flags.contains(Flags::NO_SIGNED_ZEROS) || is_nonzero(left) || is_nonzero(right) {
        return result;
    }
    // OpenCL may give either zero. Operands that compare equal differ at most in their sign.
    let (left_bits, right_bits) = (b.bits_of(left), b.bits_of(right));
    let merged = b.binary(merge, left_bits, right_bits);
    let (merged, are_equal) = (
        b.bits_as(merged, ty),
        b.fcmp(FloatPredicate::Oeq, left, right),
    );
    b.select(are_equal, merged, result)
}

/// The minimum or maximum that is NaN if an operand is.
pub fn extreme(b: &mut Builder, which: Extreme, left: Value, right: Value, flags: Flags) -> Value {
    let number = extreme_number(b, which, left, right, flags);
    if flags.contains(Flags::NO_NANS) {
        return number;
    }
    let (has_nan, nan) = (
        b.fcmp(FloatPredicate::Uno, left, right),
        b.binary(BinaryOp::FAdd, left, right),
    );
    b.select(has_nan, nan, number)
}

fn round_to_integer(b: &mut Builder, rounding: Cl, call: &Call) -> Value {
    let rounded = b.opencl(rounding, &[call[0]]);
    b.cast(CastOp::FpToSi, rounded, call.ty)
}

fn saturate_to_integer(b: &mut Builder, sign: Sign, call: &Call) -> Value {
    let value = call[0];
    let float = b.type_of(value);
    let bits = b.module.types.bits(b.module.types.scalar(call.ty));
    let (least, greatest) = b.bounds(call.ty, bits, sign);
    let (upper, lower, op) = match sign {
        Sign::Signed => (
            b.power_of_two(float, bits - 1),
            b.minus_power_of_two(float, bits - 1),
            CastOp::FpToSi,
        ),
        Sign::Unsigned => (b.power_of_two(float, bits), b.zero(float), CastOp::FpToUi),
    };
    let is_above = b.fcmp(FloatPredicate::Oge, value, upper);
    let is_below = b.fcmp(FloatPredicate::Ole, value, lower);
    let is_nan = b.fcmp(FloatPredicate::Uno, value, value);
    let zero = b.zero(call.ty);
    let result = b.cast(op, value, call.ty);
    let result = b.select(is_above, greatest, result);
    let result = b.select(is_below, least, result);
    b.select(is_nan, zero, result)
}

/// `pown` or `ldexp`, which take a 32-bit exponent for each lane.
fn with_exponent(b: &mut Builder, op: Cl, call: &Call) -> Value {
    let mut exponent = b.with_width(call[1], 32, Sign::Signed);
    if b.width(call[1]) > 32 {
        // A negative base still needs to know whether the exponent is odd.
        let (clamped, parity) = (
            integer::clamp_to_width(b, call[1], 32, Sign::Signed),
            b.binary_with(BinaryOp::And, exponent, 1),
        );
        let even = b.binary_with(BinaryOp::And, clamped, -2);
        exponent = b.binary(BinaryOp::Or, even, parity);
    }
    let exponent = b.splat(exponent, call.ty);
    b.push_flagged(Op::OpenCl(op), call.ty, &[call[0], exponent], call.flags)
}

/// `frexp` or `modf`, which in OpenCL give their second result through a pointer.
fn split(b: &mut Builder, op: Cl, call: &Call) -> Value {
    let float = b.type_of(call[0]);
    let second = if op == Cl::frexp {
        TypeId::I32
    } else {
        b.module.types.scalar(float)
    };
    let variable = allocas::temporary(b, second, 1);
    let align = b.module.types.align(second) as u32;
    let mut firsts = Operands::new();
    let mut seconds = Operands::new();
    for lane in b.lanes_of(call[0]) {
        let pointer = b.view(variable, second);
        firsts.push(b.opencl(op, &[lane, pointer]));
        seconds.push(b.load(second, variable, align, Flags::empty()));
    }
    let second_type = b.module.types.shaped_like(float, second);
    let (first, second) = (
        b.of_lanes(float, &firsts),
        b.of_lanes(second_type, &seconds),
    );
    let wanted = b
        .module
        .types
        .part(call.ty, 1)
        .map_or(second_type, |member| member.ty);
    let second = b.resize_as(second, wanted, Sign::Signed);
    b.construct(call.ty, &[first, second])
}

fn both(b: &mut Builder, ops: [Cl; 2], call: &Call) -> Value {
    let results = ops.map(|op| b.opencl(op, &[call[0]]));
    b.construct(call.ty, &results)
}

fn canonicalize(b: &mut Builder, call: &Call) -> Value {
    // Drivers fold a multiplication by one away, so a signalling NaN is made quiet by hand.
    let (bits, is_nan) = (
        b.bits_of(call[0]),
        b.fcmp(FloatPredicate::Uno, call[0], call[0]),
    );
    let quiet = b.binary_with(BinaryOp::Or, bits, 1 << (fraction_bits(b.width(bits)) - 1));
    let (quiet, one) = (b.bits_as(quiet, call.ty), b.power_of_two(call.ty, 0));
    let number = b.binary(BinaryOp::FMul, call[0], one);
    b.select(is_nan, quiet, number)
}

/// A driver cannot fuse or regroup across an operation that permits neither.
fn fence(b: &mut Builder, call: &Call) -> Value {
    if let Some(id) = call[0].as_inst() {
        b.body[id]
            .flags
            .remove(Flags::REASSOCIATE | Flags::CONTRACT);
    }
    call[0]
}

/// Tests the bits, so that a device that flushes subnormal numbers still tells them from zero.
fn is_class(b: &mut Builder, call: &Call) -> Result<Value> {
    let classes = call.immediate(b, 1)?;
    let (bits, width) = (b.bits_of(call[0]), b.width(call[0]));
    let (sign, normal) = (1i64 << (width - 1), 1i64 << fraction_bits(width));
    let infinity = (2 * i64::from(exponent_bias(width)) + 1) * normal;
    let (quiet, greatest) = (infinity + normal / 2, sign.wrapping_sub(1));
    // The magnitudes of a class, with its bit in the mask for a positive and for a negative value.
    let ranges = [
        (infinity + 1, quiet - 1, 0, 0),
        (quiet, greatest, 1, 1),
        (infinity, infinity, 9, 2),
        (normal, infinity - 1, 8, 3),
        (1, normal - 1, 7, 4),
        (0, 0, 6, 5),
    ];
    let mut result = None;
    for (first, last, positive, negative) in ranges {
        let (tested, start) = match (classes >> positive & 1, classes >> negative & 1) {
            (0, 0) => continue,
            (_, 0) => (bits, first),
            (0, _) => (bits, first | sign),
            _ => (b.binary_with(BinaryOp::And, bits, greatest), first),
        };
        let distance = b.binary_with(BinaryOp::Sub, tested, start);
        let is_within = b.icmp_with(IntPredicate::Ule, distance, last - first);
        result = Some(result.map_or(is_within, |earlier| {
            b.binary(BinaryOp::Or, earlier, is_within)
        }));
    }
    Ok(result.unwrap_or_else(|| b.zero(call.ty)))
}
