//! The bodies of the helpers that divide and convert integers of over 64 bits.

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::error::Result;
use crate::ir::BinaryOp::{self, And, LShr, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use crate::ir::intrinsics::Sign;
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{Builder, CastOp, IntPredicate, Op, Operands, TypeId, Value};
use crate::normalize::intrinsics::{bits, integer};

/// Divides the magnitudes: natively where they are small, and otherwise a bit at a time.
pub(super) fn divide(builder: &mut Builder, op: BinaryOp, operands: &[Value]) -> Result<()> {
    let (mut dividend, mut divisor) = (operands[0], operands[1]);
    let ty = builder.type_of(dividend);
    let wants_quotient = matches!(op, SDiv | UDiv);
    // A remainder has the sign of the dividend.
    let sign_source = if wants_quotient {
        builder.binary(Xor, dividend, divisor)
    } else {
        dividend
    };
    let mut is_negative = None;
    if matches!(op, SDiv | SRem) {
        is_negative = Some(builder.is_negative(sign_source));
        dividend = integer::absolute(builder, dividend);
        divisor = integer::absolute(builder, divisor);
    }
    let with_sign = |builder: &mut Builder, magnitude: Value| match is_negative {
        Some(is_negative) => builder.negate_if(is_negative, magnitude),
        None => magnitude,
    };

    let either = builder.binary(Or, dividend, divisor);
    let high = builder.shift(LShr, either, 64);
    let are_small = builder.icmp_with(IntPredicate::Eq, high, 0);
    builder.return_if(are_small, |builder| {
        let dividend = builder.resize_as(dividend, TypeId::I64, Sign::Unsigned);
        let divisor = builder.resize_as(divisor, TypeId::I64, Sign::Unsigned);
        let result = builder.binary(if wants_quotient { UDiv } else { URem }, dividend, divisor);
        let result = builder.resize_as(result, ty, Sign::Unsigned);
        Some(with_sign(builder, result))
    });

    let (quotient, remainder) = long_division(builder, dividend, divisor);
    let result = with_sign(builder, if wants_quotient { quotient } else { remainder });
    builder.finish(Some(result))
}

/// Gives the quotient and the remainder. The quotient's bits enter at the bottom as the dividend's leave at the top.
fn long_division(builder: &mut Builder, dividend: Value, divisor: Value) -> (Value, Value) {
    let ty = builder.type_of(dividend);
    let bits = builder.width(dividend);
    let initial = [
        dividend,
        builder.zero(ty),
        builder.number(TypeId::I32, bits.into()),
    ];
    let last = builder.repeat(&initial, |builder, state| {
        let (digits, remainder, rounds) = (state[0], state[1], state[2]);
        let leaving = builder.shift(LShr, digits, bits - 1);
        let remainder = builder.shift(Shl, remainder, 1);
        let remainder = builder.binary(Or, remainder, leaving);
        let fits = builder.icmp(IntPredicate::Uge, remainder, divisor);
        let reduced = builder.binary(Sub, remainder, divisor);
        let entering = builder.resize_as(fits, ty, Sign::Unsigned);
        let digits = builder.shift(Shl, digits, 1);
        let digits = builder.binary(Or, digits, entering);
        let remainder = builder.select(fits, reduced, remainder);
        let rounds = builder.binary_with(Sub, rounds, 1);
        let goes_on = builder.icmp_with(IntPredicate::Ne, rounds, 0);
        (Operands::from_slice(&[digits, remainder, rounds]), goes_on)
    });
    (last[0], last[1])
}

/// Converts the highest 64 significant bits and scales the result, which rounds only once.
pub(super) fn to_float(builder: &mut Builder, op: CastOp, value: Value, ty: TypeId) -> Result<()> {
    let bits = builder.width(value);
    let magnitude = if op == CastOp::SiToFp {
        integer::absolute(builder, value)
    } else {
        value
    };
    let nonzero = builder.binary_with(Or, magnitude, 1);
    let zeros = bits::leading_zeros(builder, nonzero);
    let normalized = builder.binary(Shl, magnitude, zeros);
    let top = builder.shift(LShr, normalized, bits - 64);
    let rest = builder.shift(Shl, normalized, 64);
    // The lowest bit stands for all that are dropped, which is enough to break a tie.
    let is_inexact = builder.icmp_with(IntPredicate::Ne, rest, 0);
    let [top, sticky] =
        [top, is_inexact].map(|value| builder.resize_as(value, TypeId::I64, Sign::Unsigned));
    let significand = builder.binary(Or, top, sticky);
    // Every integer that a half can hold is exact in a float.
    let working_type = if ty == TypeId::F16 { TypeId::F32 } else { ty };
    let significand = builder.cast(CastOp::UiToFp, significand, working_type);
    let dropped = builder.number(TypeId::I32, (bits - 64).into());
    let zeros = builder.resize_as(zeros, TypeId::I32, Sign::Unsigned);
    let exponent = builder.binary(Sub, dropped, zeros);
    let mut result = builder.opencl(Cl::ldexp, &[significand, exponent]);
    if op == CastOp::SiToFp {
        let is_negative = builder.is_negative(value);
        let negated = builder.push(Op::FNeg, builder.type_of(result), &[result]);
        result = builder.select(is_negative, negated, result);
    }
    let result = builder.cast(CastOp::FpResize, result, ty);
    builder.finish(Some(result))
}

/// Converts natively below 2^63, and from there on shifts the significand into place.
pub(super) fn from_float(
    builder: &mut Builder,
    op: CastOp,
    value: Value,
    ty: TypeId,
) -> Result<()> {
    let encoding = builder.bits_of(value);
    let float = builder.type_of(value);
    let fraction = fraction_bits(float);
    let bias = i64::from(exponent_bias(float));
    let raised = builder.shift(LShr, encoding, fraction);
    let exponent = builder.binary_with(And, raised, 2 * bias + 1);
    let is_small = builder.icmp_with(IntPredicate::Ult, exponent, bias + 63);
    builder.return_if(is_small, |builder| {
        let small = builder.cast(CastOp::FpToSi, value, TypeId::I64);
        Some(builder.resize_as(small, ty, Sign::Signed))
    });
    let stored = builder.binary_with(And, encoding, (1 << fraction) - 1);
    let significand = builder.binary_with(Or, stored, 1 << fraction);
    let amount = builder.binary_with(Sub, exponent, bias + i64::from(fraction));
    let [significand, amount] =
        [significand, amount].map(|value| builder.resize_as(value, ty, Sign::Unsigned));
    let mut result = builder.binary(Shl, significand, amount);
    if op == CastOp::FpToSi {
        let is_negative = builder.is_negative(encoding);
        result = builder.negate_if(is_negative, result);
    }
    builder.finish(Some(result))
}
