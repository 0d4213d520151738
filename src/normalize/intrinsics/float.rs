//! Floating-point intrinsics that are not simply one OpenCL.std instruction.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::{Call, Context, Extreme, integer};
use crate::error::Result;
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{
    BinaryOp, Builder, CastOp, Flags, FloatPredicate, IntPredicate, Op, Operands, TypeId, Value,
};
use crate::normalize::allocas;
use crate::options::FpContract;

pub(super) fn multiply_add(
    b: &mut Builder,
    context: &mut Context,
    call: &Call,
) -> Result<Option<Value>> {
    if context.options.fp_contract != FpContract::Off {
        return Ok(Some(b.push_flagged(
            Op::OpenCl(Cl::mad),
            call.ty,
            &call.arguments,
            call.flags,
        )));
    }
    let flags = call.flags - Flags::CONTRACT;
    let product = b.push_flagged(
        Op::Binary(BinaryOp::FMul),
        call.ty,
        &[call[0], call[1]],
        flags,
    );
    Ok(Some(b.push_flagged(
        Op::Binary(BinaryOp::FAdd),
        call.ty,
        &[product, call[2]],
        flags,
    )))
}

/// The minimum or maximum that prefers a number to NaN, and takes -0 to be less than +0.
pub fn extreme_number(
    b: &mut Builder,
    extreme: Extreme,
    left: Value,
    right: Value,
    flags: Flags,
) -> Value {
    let (op, merge) = if extreme == Extreme::Min {
        (Cl::fmin, BinaryOp::Or)
    } else {
        (Cl::fmax, BinaryOp::And)
    };
    let ty = b.type_of(left);
    let result = b.push_flagged(Op::OpenCl(op), ty, &[left, right], flags);
    let is_nonzero = |value: Value| {
        b.module
            .constants
            .bits(value)
            .is_some_and(|bits| bits << (65 - b.width(value)) != 0)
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
pub fn extreme(
    b: &mut Builder,
    extreme: Extreme,
    left: Value,
    right: Value,
    flags: Flags,
) -> Value {
    let number = extreme_number(b, extreme, left, right, flags);
    if flags.contains(Flags::NO_NANS) {
        return number;
    }
    let (has_nan, nan) = (
        b.fcmp(FloatPredicate::Uno, left, right),
        b.binary(BinaryOp::FAdd, left, right),
    );
    b.select(has_nan, nan, number)
}

pub(super) fn round_to_integer(b: &mut Builder, rounding: Cl, call: &Call) -> Value {
    let rounded = b.opencl(rounding, &[call[0]]);
    b.cast(CastOp::FpToSi, rounded, call.ty)
}

pub(super) fn saturate_to_integer(b: &mut Builder, signed: bool, call: &Call) -> Value {
    let (value, float) = (call[0], b.type_of(call[0]));
    let bits = b.module.types.bits(b.module.types.scalar(call.ty));
    let (least, greatest) = b.bounds(call.ty, bits, signed);
    let upper = b.power_of_two(float, bits - u32::from(signed), false);
    let lower = if signed {
        b.power_of_two(float, bits - 1, true)
    } else {
        b.zero(float)
    };
    let (is_above, is_below) = (
        b.fcmp(FloatPredicate::Oge, value, upper),
        b.fcmp(FloatPredicate::Ole, value, lower),
    );
    let (is_nan, zero) = (b.fcmp(FloatPredicate::Uno, value, value), b.zero(call.ty));
    let converted = b.cast(
        if signed {
            CastOp::FpToSi
        } else {
            CastOp::FpToUi
        },
        value,
        call.ty,
    );
    let exceptions = [(is_above, greatest), (is_below, least), (is_nan, zero)];
    exceptions
        .into_iter()
        .fold(converted, |otherwise, (condition, result)| {
            b.select(condition, result, otherwise)
        })
}

/// `pown` or `ldexp`, which take a 32-bit exponent for each lane.
pub(super) fn with_exponent(b: &mut Builder, op: Cl, call: &Call) -> Value {
    let mut exponent = b.with_width(call[1], 32, true);
    if b.width(call[1]) > 32 {
        // A negative base still needs to know whether the exponent is odd.
        let (clamped, parity) = (
            integer::clamp_to_width(b, call[1], 32, true),
            b.binary_with(BinaryOp::And, exponent, 1),
        );
        let even = b.binary_with(BinaryOp::And, clamped, -2);
        exponent = b.binary(BinaryOp::Or, even, parity);
    }
    let exponent = b.splat(exponent, call.ty);
    b.push_flagged(Op::OpenCl(op), call.ty, &[call[0], exponent], call.flags)
}

/// `frexp` or `modf`, which in OpenCL give their second result through a pointer.
pub(super) fn split(b: &mut Builder, op: Cl, call: &Call) -> Value {
    let float = b.type_of(call[0]);
    let second = if op == Cl::frexp {
        TypeId::I32
    } else {
        b.module.types.scalar(float)
    };
    let slot = allocas::temporary(b, second, 1);
    let lanes = b.lanes_of(call[0]);
    let split_lane = |lane: Value| {
        let pointer = b.view(slot, second);
        (
            b.opencl(op, &[lane, pointer]),
            b.load(
                second,
                slot,
                b.module.types.align(second) as u32,
                Flags::empty(),
            ),
        )
    };
    let (firsts, seconds): (Operands, Operands) = lanes.into_iter().map(split_lane).unzip();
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
    let second = b.resize(second, wanted, true);
    b.construct(call.ty, &[first, second])
}

pub(super) fn pair(b: &mut Builder, ops: [Cl; 2], call: &Call) -> Value {
    let results = ops.map(|op| b.opencl(op, &[call[0]]));
    b.construct(call.ty, &results)
}

pub(super) fn canonicalize(b: &mut Builder, call: &Call) -> Value {
    // Drivers fold a multiplication by one away, so a signalling NaN is made quiet by hand.
    let (bits, is_nan) = (
        b.bits_of(call[0]),
        b.fcmp(FloatPredicate::Uno, call[0], call[0]),
    );
    let quiet = b.binary_with(BinaryOp::Or, bits, 1 << (fraction_bits(b.width(bits)) - 1));
    let (quiet, one) = (b.bits_as(quiet, call.ty), b.power_of_two(call.ty, 0, false));
    let number = b.binary(BinaryOp::FMul, call[0], one);
    b.select(is_nan, quiet, number)
}

/// A driver cannot fuse or regroup across an operation that permits neither.
pub(super) fn fence(b: &mut Builder, call: &Call) -> Value {
    if let Some(id) = call[0].as_inst() {
        b.body[id]
            .flags
            .remove(Flags::REASSOCIATE | Flags::CONTRACT);
    }
    call[0]
}

/// Tests the bits, so that a device that flushes subnormal numbers still tells them from zero.
pub(super) fn is_class(b: &mut Builder, call: &Call) -> Result<Value> {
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
