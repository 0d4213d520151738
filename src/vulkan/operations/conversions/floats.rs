//! Conversions to floats, in integer arithmetic. That neither depends on how a device rounds, nor
//! loses denormals. All work lane by lane.

use rspirv::spirv::FPRoundingMode::{self, RTE, RTN, RTP, RTZ};
use rspirv::spirv::GlslStd450Op::{UClamp, UMin};

use crate::ir::BinaryOp::{Add, And, FMul, LShr, Or, Shl, Sub};
use crate::ir::IntPredicate::{Eq, Ne, Sge, Slt, Uge, Ugt, Ult};
use crate::ir::intrinsics::Sign::{self, Signed, Unsigned};
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{Builder, CastOp, Op, TypeId, Value};
use crate::vulkan::operations::{bits, glsl};

const GREATEST_HALF: i64 = 65_504;

fn infinity(float: TypeId) -> i64 {
    i64::from(2 * exponent_bias(float) + 1) << fraction_bits(float)
}

/// A constant of the type that `like` has.
fn number_like(builder: &mut Builder, like: Value, number: i64) -> Value {
    builder.number(builder.type_of(like), number)
}

/// Whether a mode rounds a number away from zero, given as an integer or as the bits of a float.
/// None if that does not depend on its sign.
fn rounds_outward(builder: &mut Builder, signed: Value, mode: FPRoundingMode) -> Option<Value> {
    match mode {
        RTP => Some(builder.icmp_with(Sge, signed, 0)),
        RTN => Some(builder.icmp_with(Slt, signed, 0)),
        RTE | RTZ => None,
    }
}

/// The magnitude is cut to what the float holds exactly, and then moved out by one step if need be.
pub fn of_integer(
    builder: &mut Builder,
    value: Value,
    sign: Sign,
    ty: TypeId,
    mode: FPRoundingMode,
) -> Value {
    let (from, to) = (builder.width(value), builder.module.types.scalar(ty));
    let digits = fraction_bits(to) + 1;
    if mode == RTE || from <= digits {
        return match sign {
            Signed => builder.cast(CastOp::SiToFp, value, ty),
            Unsigned => builder.cast(CastOp::UiToFp, value, ty),
        };
    }
    let is_negative = (sign == Signed).then(|| builder.is_negative(value));
    let magnitude = is_negative.map_or(value, |negative| builder.negate_if(negative, value));
    let mut kept = magnitude;
    if to == TypeId::F16 {
        let greatest = number_like(builder, value, GREATEST_HALF);
        kept = glsl(builder, UMin, &[kept, greatest]);
    }
    // Zero would be shifted by its whole width, which is undefined.
    let nonzero = builder.binary_with(Or, kept, 1);
    let zeros = bits::leading_zeros(builder, nonzero);
    let top_digits = builder.pattern(builder.type_of(value), |bit| bit >= from - digits);
    let mask = builder.binary(LShr, top_digits, zeros);
    let kept = builder.binary(And, kept, mask);
    let mut float = builder.cast(CastOp::UiToFp, kept, ty);
    let is_inexact = builder.icmp(Ne, kept, magnitude);
    let steps_out = match sign {
        Signed => {
            rounds_outward(builder, value, mode).map(|out| builder.binary(And, out, is_inexact))
        }
        Unsigned => (mode == RTP).then_some(is_inexact),
    };
    if let Some(steps_out) = steps_out {
        let inner = builder.bits_of(float);
        let outer = builder.binary_with(Add, inner, 1);
        let chosen = builder.select(steps_out, outer, inner);
        float = builder.bits_as(chosen, ty);
    }
    is_negative.map_or(float, |is_negative| {
        let negated = builder.push(Op::FNeg, ty, &[float]);
        builder.select(is_negative, negated, float)
    })
}

/// Drivers take a double to a half by way of a float, which rounds twice.
pub fn resize(builder: &mut Builder, value: Value, ty: TypeId, mode: FPRoundingMode) -> Value {
    let to = builder.module.types.scalar(ty);
    let (from_bits, to_bits) = (builder.width(value), builder.module.types.bits(to));
    if to_bits >= from_bits || (mode == RTE && from_bits == 2 * to_bits) {
        return builder.cast(CastOp::FpResize, value, ty);
    }
    let narrowed = narrow(builder, value, to, mode);
    builder.bits_as(narrowed, ty)
}

/// The bits of the float of type `to` to which a wider one rounds.
pub fn narrow(builder: &mut Builder, value: Value, to: TypeId, mode: FPRoundingMode) -> Value {
    let from = builder.module.types.scalar(builder.type_of(value));
    let (from_bits, to_bits) = (builder.width(value), builder.module.types.bits(to));
    let signed = builder.bits_of(value);
    let magnitude = builder.binary_with(And, signed, i64::MAX >> (64 - from_bits));
    let outward = rounds_outward(builder, signed, mode);
    let (scaled, excess) = rebias(builder, magnitude, from, to);
    let rounded = shift_and_round(builder, scaled, excess, mode, outward);

    // A finite number becomes infinite only if it is rounded to nearest, or outward.
    let infinite = number_like(builder, signed, infinity(to));
    let mut bound = infinite;
    if mode != RTE {
        let is_infinite = builder.icmp_with(Eq, magnitude, infinity(from));
        let may_overflow = outward.map_or(is_infinite, |out| builder.binary(Or, out, is_infinite));
        let greatest = number_like(builder, signed, infinity(to) - 1);
        bound = builder.select(may_overflow, infinite, greatest);
    }
    let number = glsl(builder, UMin, &[rounded, bound]);

    let is_nan = builder.icmp_with(Ugt, magnitude, infinity(from));
    let payload = builder.shift(LShr, magnitude, fraction_bits(from) - fraction_bits(to));
    let payload = builder.binary_with(And, payload, (1 << fraction_bits(to)) - 1);
    let nan = builder.binary_with(Or, payload, infinity(to) | 1 << (fraction_bits(to) - 1));
    let unsigned = builder.select(is_nan, nan, number);
    let sign = builder.shift(LShr, signed, from_bits - to_bits);
    let sign = builder.binary_with(And, sign, 1 << (to_bits - 1));
    let result = builder.binary(Or, unsigned, sign);
    builder.with_width(result, to_bits, Unsigned)
}

/// The bits of a positive float with the exponent of the narrower format, and how many of them
/// are too many. A result that is denormal keeps the leading one among its digits.
fn rebias(builder: &mut Builder, magnitude: Value, from: TypeId, to: TypeId) -> (Value, Value) {
    let fraction = fraction_bits(from);
    let least_normal = i64::from(exponent_bias(from) - exponent_bias(to) + 1);
    let [one, highest] = [1, least_normal].map(|bound| number_like(builder, magnitude, bound));
    let exponent = builder.shift(LShr, magnitude, fraction);
    let exponent = glsl(builder, UClamp, &[exponent, one, highest]);
    let removed = builder.binary(Sub, exponent, one);
    let removed = builder.shift(Shl, removed, fraction);
    let scaled = builder.binary(Sub, magnitude, removed);

    let excess_at_zero = least_normal + i64::from(fraction - fraction_bits(to));
    let excess_at_zero = number_like(builder, magnitude, excess_at_zero);
    let excess = builder.binary(Sub, excess_at_zero, exponent);
    // With this many, all that is left is below half a step.
    let enough = number_like(builder, magnitude, (fraction + 2).into());
    (scaled, glsl(builder, UMin, &[excess, enough]))
}

/// A carry out of the fraction rightly moves on into the exponent.
fn shift_and_round(
    builder: &mut Builder,
    value: Value,
    amount: Value,
    mode: FPRoundingMode,
    outward: Option<Value>,
) -> Value {
    if mode == RTZ {
        return builder.binary(LShr, value, amount);
    }
    let one = number_like(builder, value, 1);
    let step = builder.binary(Shl, one, amount);
    let below_step = builder.binary(Sub, step, one);
    let increment = if let Some(outward) = outward {
        let zero = number_like(builder, value, 0);
        builder.select(outward, below_step, zero)
    } else {
        let below_half = builder.binary(LShr, below_step, one);
        let truncated = builder.binary(LShr, value, amount);
        let odd = builder.binary(And, truncated, one);
        builder.binary(Add, below_half, odd)
    };
    let sum = builder.binary(Add, value, increment);
    builder.binary(LShr, sum, amount)
}

/// The `float` that the bits of a half stand for.
pub fn widen_half(builder: &mut Builder, half: Value) -> Value {
    let (from, to) = (TypeId::F16, TypeId::F32);
    let signed = builder.with_width(half, 32, Unsigned);
    let words = builder.type_of(signed);
    let floats = builder.module.types.shaped_like(words, to);
    let magnitude = builder.binary_with(And, signed, 0x7fff);
    let shifted = builder.shift(Shl, magnitude, fraction_bits(to) - fraction_bits(from));
    let more_bias = i64::from(exponent_bias(to) - exponent_bias(from)) << fraction_bits(to);
    let normal = builder.binary_with(Add, shifted, more_bias);
    let special = builder.binary_with(Or, shifted, infinity(to));

    let steps = builder.cast(CastOp::UiToFp, magnitude, floats);
    let step = builder.number(floats, 2f32.powi(-24).to_bits().into());
    let denormal = builder.binary(FMul, steps, step);
    let denormal = builder.bits_of(denormal);

    let is_special = builder.icmp_with(Uge, magnitude, infinity(from));
    let is_denormal = builder.icmp_with(Ult, magnitude, 1 << fraction_bits(from));
    let finite = builder.select(is_denormal, denormal, normal);
    let unsigned = builder.select(is_special, special, finite);
    let sign = builder.binary_with(And, signed, 0x8000);
    let sign = builder.shift(Shl, sign, 16);
    let result = builder.binary(Or, unsigned, sign);
    builder.bits_as(result, floats)
}
