//! The bodies of the helpers that divide and convert integers of over 64 bits.

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::error::Result;
use crate::ir::BinaryOp::{self, And, LShr, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{Builder, CastOp, IntPredicate, Op, Operands, TypeId, Value};
use crate::normalize::intrinsics::{bits, integer};

/// Divides the magnitudes: natively where they are small, and otherwise a bit at a time.
pub(super) fn divide(b: &mut Builder, op: BinaryOp, operands: &[Value]) -> Result<()> {
    let (ty, bits) = (b.type_of(operands[0]), b.width(operands[0]));
    let (signed, wants_quotient) = (matches!(op, SDiv | SRem), matches!(op, SDiv | UDiv));
    let sign = if wants_quotient {
        b.binary(Xor, operands[0], operands[1])
    } else {
        operands[0]
    };
    let is_negative = signed.then(|| b.is_negative(sign));
    let with_sign = |b: &mut Builder, value: Value| {
        is_negative.map_or(value, |negative| b.negate_if(negative, value))
    };
    let [dividend, divisor] = [0, 1].map(|side| {
        if signed {
            integer::absolute(b, operands[side])
        } else {
            operands[side]
        }
    });

    let either = b.binary(Or, dividend, divisor);
    let high = b.shift(LShr, either, 64);
    let are_small = b.icmp_with(IntPredicate::Eq, high, 0);
    b.return_if(are_small, |b| {
        let [dividend, divisor] =
            [dividend, divisor].map(|value| b.resize(value, TypeId::I64, false));
        let result = b.binary(if wants_quotient { UDiv } else { URem }, dividend, divisor);
        let result = b.resize(result, ty, false);
        Some(with_sign(b, result))
    });

    // The quotient's bits enter at the bottom as the dividend's leave at the top.
    let initial = [dividend, b.zero(ty), b.number(TypeId::I32, bits.into())];
    let last = b.repeat(&initial, |b, state| {
        let (leaving, raised) = (b.shift(LShr, state[0], bits - 1), b.shift(Shl, state[1], 1));
        let partial = b.binary(Or, raised, leaving);
        let (fits, reduced) = (
            b.icmp(IntPredicate::Uge, partial, divisor),
            b.binary(Sub, partial, divisor),
        );
        let (entering, raised) = (b.resize(fits, ty, false), b.shift(Shl, state[0], 1));
        let next = [
            b.binary(Or, raised, entering),
            b.select(fits, reduced, partial),
            b.binary_with(Sub, state[2], 1),
        ];
        (
            Operands::from_slice(&next),
            b.icmp_with(IntPredicate::Ne, next[2], 0),
        )
    });
    let result = with_sign(b, last[usize::from(!wants_quotient)]);
    b.finish(Some(result))
}

/// Converts the highest 64 significant bits and scales the result, which rounds only once.
pub(super) fn to_float(b: &mut Builder, op: CastOp, value: Value, ty: TypeId) -> Result<()> {
    let bits = b.width(value);
    let magnitude = if op == CastOp::SiToFp {
        integer::absolute(b, value)
    } else {
        value
    };
    let nonzero = b.binary_with(Or, magnitude, 1);
    let zeros = bits::leading_zeros(b, nonzero);
    let normalized = b.binary(Shl, magnitude, zeros);
    let (top, rest) = (
        b.shift(LShr, normalized, bits - 64),
        b.shift(Shl, normalized, 64),
    );
    // The lowest bit stands for all that are dropped, which is enough to break a tie.
    let is_inexact = b.icmp_with(IntPredicate::Ne, rest, 0);
    let [top, sticky] = [top, is_inexact].map(|value| b.resize(value, TypeId::I64, false));
    let significand = b.binary(Or, top, sticky);
    // Every integer that a half can hold is exact in a float.
    let significand = b.cast(
        CastOp::UiToFp,
        significand,
        if ty == TypeId::F16 { TypeId::F32 } else { ty },
    );
    let (dropped, zeros) = (
        b.number(TypeId::I32, (bits - 64).into()),
        b.resize(zeros, TypeId::I32, false),
    );
    let exponent = b.binary(Sub, dropped, zeros);
    let mut result = b.opencl(Cl::ldexp, &[significand, exponent]);
    if op == CastOp::SiToFp {
        let (is_negative, negated) = (
            b.is_negative(value),
            b.push(Op::FNeg, b.type_of(result), &[result]),
        );
        result = b.select(is_negative, negated, result);
    }
    let result = b.cast(CastOp::FpResize, result, ty);
    b.finish(Some(result))
}

/// Converts natively below 2^63, and from there on shifts the significand into place.
pub(super) fn from_float(b: &mut Builder, op: CastOp, value: Value, ty: TypeId) -> Result<()> {
    let (encoding, width) = (b.bits_of(value), b.width(value));
    let (fraction, bias) = (fraction_bits(width), i64::from(exponent_bias(width)));
    let raised = b.shift(LShr, encoding, fraction);
    let exponent = b.binary_with(And, raised, 2 * bias + 1);
    let is_small = b.icmp_with(IntPredicate::Ult, exponent, bias + 63);
    b.return_if(is_small, |b| {
        let small = b.cast(CastOp::FpToSi, value, TypeId::I64);
        Some(b.resize(small, ty, true))
    });
    let stored = b.binary_with(And, encoding, (1 << fraction) - 1);
    let (significand, amount) = (
        b.binary_with(Or, stored, 1 << fraction),
        b.binary_with(Sub, exponent, bias + i64::from(fraction)),
    );
    let [significand, amount] = [significand, amount].map(|value| b.resize(value, ty, false));
    let mut result = b.binary(Shl, significand, amount);
    if op == CastOp::FpToSi {
        let is_negative = b.is_negative(encoding);
        result = b.negate_if(is_negative, result);
    }
    b.finish(Some(result))
}
