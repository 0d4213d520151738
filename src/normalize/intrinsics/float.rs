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
use crate::options::{FpContract, Options};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: FloatOp,
    call: &Call,
) -> Result<Value> {
    Ok(match op {
        FloatOp::MultiplyAdd => multiply_add(builder, context.options, call),
        FloatOp::Extreme(which) => extreme(builder, which, call[0], call[1], call.flags),
        FloatOp::ExtremeNumber(which) => {
            extreme_number(builder, which, call[0], call[1], call.flags)
        }
        FloatOp::RoundToInteger(rounding) => round_to_integer(builder, rounding, call),
        FloatOp::SaturateToInteger(sign) => builder.saturate_to_integer(call[0], call.ty, sign),
        FloatOp::Convert(op) => constrained::convert(builder, op, call)?,
        FloatOp::WithExponent(op) => with_exponent(builder, op, call),
        FloatOp::Split(op) => split(builder, op, call),
        FloatOp::Both(first, second) => both(builder, [first, second], call),
        FloatOp::IsClass => is_class(builder, call)?,
        FloatOp::Canonicalize => canonicalize(builder, call),
        FloatOp::Fence => allocas::opaque_copy(builder, call[0]),
        FloatOp::ToHalfBits => {
            let half = builder.cast(CastOp::FpResize, call[0], TypeId::F16);
            builder.bits_of(half)
        }
        FloatOp::FromHalfBits => {
            let half = builder.bits_as(call[0], TypeId::F16);
            builder.cast(CastOp::FpResize, half, call.ty)
        }
    })
}

fn multiply_add(builder: &mut Builder, options: &Options, call: &Call) -> Value {
    let ty = call.ty;
    if options.fp_contract != FpContract::Off && !options.avoids_mad {
        return builder.push_flagged(Op::OpenCl(Cl::mad), ty, &call.arguments, call.flags);
    }
    let flags = call.flags - Flags::CONTRACT;
    let product = builder.push_flagged(Op::Binary(BinaryOp::FMul), ty, &[call[0], call[1]], flags);
    builder.push_flagged(Op::Binary(BinaryOp::FAdd), ty, &[product, call[2]], flags)
}

/// The minimum or maximum that prefers a number to NaN, and takes -0 to be less than +0.
pub fn extreme_number(
    builder: &mut Builder,
    which: Extreme,
    left: Value,
    right: Value,
    flags: Flags,
) -> Value {
    let (op, merge) = match which {
        Extreme::Min => (Cl::fmin, BinaryOp::Or),
        Extreme::Max => (Cl::fmax, BinaryOp::And),
    };
    let ty = builder.type_of(left);
    let result = builder.push_flagged(Op::OpenCl(op), ty, &[left, right], flags);
    let is_nonzero = |value: Value| {
        let without_sign = |bits: u64| bits << (65 - builder.width(value));
        let bits = builder.module.constants.bits(value);
        bits.is_some_and(|bits| without_sign(bits) != 0)
    };
    if flags.contains(Flags::NO_SIGNED_ZEROS) || is_nonzero(left) || is_nonzero(right) {
        return result;
    }
    // OpenCL may give either zero. Operands that compare equal differ at most in their sign.
    let left_bits = builder.bits_of(left);
    let right_bits = builder.bits_of(right);
    let merged = builder.binary(merge, left_bits, right_bits);
    let merged = builder.bits_as(merged, ty);
    let are_equal = builder.fcmp(FloatPredicate::Oeq, left, right);
    builder.select(are_equal, merged, result)
}

/// The minimum or maximum that is NaN if an operand is.
pub fn extreme(
    builder: &mut Builder,
    which: Extreme,
    left: Value,
    right: Value,
    flags: Flags,
) -> Value {
    let number = extreme_number(builder, which, left, right, flags);
    if flags.contains(Flags::NO_NANS) {
        return number;
    }
    let has_nan = builder.fcmp(FloatPredicate::Uno, left, right);
    let nan = builder.binary(BinaryOp::FAdd, left, right);
    builder.select(has_nan, nan, number)
}

fn round_to_integer(builder: &mut Builder, rounding: Cl, call: &Call) -> Value {
    let rounded = builder.opencl(rounding, &[call[0]]);
    builder.cast(CastOp::FpToSi, rounded, call.ty)
}

/// `pown` or `ldexp`, which take a 32-bit exponent for each lane.
fn with_exponent(builder: &mut Builder, op: Cl, call: &Call) -> Value {
    let mut exponent = builder.with_width(call[1], 32, Sign::Signed);
    if builder.width(call[1]) > 32 {
        // A negative base still needs to know whether the exponent is odd.
        let clamped = integer::clamp_to_width(builder, call[1], 32, Sign::Signed);
        let parity = builder.binary_with(BinaryOp::And, exponent, 1);
        let even = builder.binary_with(BinaryOp::And, clamped, -2);
        exponent = builder.binary(BinaryOp::Or, even, parity);
    }
    let exponent = builder.splat(exponent, call.ty);
    builder.push_flagged(Op::OpenCl(op), call.ty, &[call[0], exponent], call.flags)
}

/// `frexp` or `modf`, which in OpenCL give their second result through a pointer.
fn split(builder: &mut Builder, op: Cl, call: &Call) -> Value {
    let float = builder.type_of(call[0]);
    let second = if op == Cl::frexp {
        TypeId::I32
    } else {
        builder.module.types.scalar(float)
    };
    let variable = allocas::temporary(builder, second, 1);
    let align = builder.module.types.align(second) as u32;
    let mut firsts = Operands::new();
    let mut seconds = Operands::new();
    for lane in builder.lanes_of(call[0]) {
        let pointer = builder.view(variable, second);
        firsts.push(builder.opencl(op, &[lane, pointer]));
        seconds.push(builder.load(second, variable, align, Flags::empty()));
    }
    let second_type = builder.module.types.shaped_like(float, second);
    let first = builder.of_lanes(float, &firsts);
    let second = builder.of_lanes(second_type, &seconds);
    let wanted = builder
        .module
        .types
        .part(call.ty, 1)
        .map_or(second_type, |member| member.ty);
    let second = builder.resize_as(second, wanted, Sign::Signed);
    builder.construct(call.ty, &[first, second])
}

fn both(builder: &mut Builder, ops: [Cl; 2], call: &Call) -> Value {
    let results = ops.map(|op| builder.opencl(op, &[call[0]]));
    builder.construct(call.ty, &results)
}

pub(super) fn store_sine_and_cosine(builder: &mut Builder, call: &Call) {
    let ty = builder.type_of(call[0]);
    let align = builder.module.types.align(builder.module.types.scalar(ty)) as u32;
    for (op, target) in [(Cl::sin, call[1]), (Cl::cos, call[2])] {
        let result = builder.push_flagged(Op::OpenCl(op), ty, &[call[0]], call.flags);
        builder.store(target, result, align, Flags::empty());
    }
}

fn canonicalize(builder: &mut Builder, call: &Call) -> Value {
    // Drivers fold a multiplication by one away, so a signalling NaN is made quiet by hand.
    let bits = builder.bits_of(call[0]);
    let is_nan = builder.fcmp(FloatPredicate::Uno, call[0], call[0]);
    let quiet = builder.binary_with(
        BinaryOp::Or,
        bits,
        1 << (fraction_bits(builder.module.types.scalar(call.ty)) - 1),
    );
    let quiet = builder.bits_as(quiet, call.ty);
    let one = builder.power_of_two(call.ty, 0);
    let number = builder.binary(BinaryOp::FMul, call[0], one);
    builder.select(is_nan, quiet, number)
}

/// Tests the bits, so that a device that flushes subnormal numbers still tells them from zero.
fn is_class(builder: &mut Builder, call: &Call) -> Result<Value> {
    let classes = call.immediate(builder, 1)?;
    let bits = builder.bits_of(call[0]);
    let width = builder.width(call[0]);
    let float = builder.module.types.scalar(builder.type_of(call[0]));
    let sign = 1i64 << (width - 1);
    let normal = 1i64 << fraction_bits(float);
    let infinity = (2 * i64::from(exponent_bias(float)) + 1) * normal;
    let quiet = infinity + normal / 2;
    let greatest = sign.wrapping_sub(1);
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
            _ => (builder.binary_with(BinaryOp::And, bits, greatest), first),
        };
        let distance = builder.binary_with(BinaryOp::Sub, tested, start);
        let is_within = builder.icmp_with(IntPredicate::Ule, distance, last - first);
        result = Some(match result {
            Some(earlier) => builder.binary(BinaryOp::Or, earlier, is_within),
            None => is_within,
        });
    }
    Ok(result.unwrap_or_else(|| builder.zero(call.ty)))
}
