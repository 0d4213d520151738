//! Integer arithmetic: extremes, overflow, saturation and fixed point.
//!
//! None of it uses `OpIAddCarry`, `OpISubBorrow` or `Op[US]MulExtended`, which drivers get wrong.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::{Call, Extreme};
use crate::error::Result;
use crate::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, SDiv, SRem, Shl, Sub, Xor};
use crate::ir::legality::is_native_width;
use crate::ir::{Builder, IntPredicate, Value};

fn less(b: &mut Builder, signed: bool, left: Value, right: Value) -> Value {
    b.icmp(
        if signed {
            IntPredicate::Slt
        } else {
            IntPredicate::Ult
        },
        left,
        right,
    )
}

fn shift_right(signed: bool) -> BinaryOp {
    if signed { AShr } else { LShr }
}

pub fn absolute(b: &mut Builder, value: Value) -> Value {
    if is_native_width(b.width(value)) {
        return b.opencl(Cl::s_abs, &[value]);
    }
    let is_negative = b.is_negative(value);
    b.negate_if(is_negative, value)
}

/// A driver's loop analysis sees through a comparison, and not through a call of OpenCL's `min` or `max`.
pub fn extreme(
    b: &mut Builder,
    extreme: Extreme,
    signed: bool,
    left: Value,
    right: Value,
) -> Value {
    let is_less = less(b, signed, left, right);
    if extreme == Extreme::Min {
        b.select(is_less, left, right)
    } else {
        b.select(is_less, right, left)
    }
}

/// The nearest integer of `bits` bits, as one of that width.
pub fn clamp_to_width(b: &mut Builder, value: Value, bits: u32, signed: bool) -> Value {
    let (least, greatest) = b.bounds(b.type_of(value), bits, signed);
    let value = if signed {
        extreme(b, Extreme::Max, signed, value, least)
    } else {
        value
    };
    let value = extreme(b, Extreme::Min, signed, value, greatest);
    b.with_width(value, bits, signed)
}

pub(super) fn three_way(b: &mut Builder, signed: bool, call: &Call) -> Value {
    let (is_less, is_greater) = (
        less(b, signed, call[0], call[1]),
        less(b, signed, call[1], call[0]),
    );
    let (minus_one, otherwise) = (b.number(call.ty, -1), b.resize(is_greater, call.ty, false));
    b.select(is_less, minus_one, otherwise)
}

pub(super) fn with_overflow(b: &mut Builder, op: BinaryOp, signed: bool, call: &Call) -> Value {
    let result = b.binary(op, call[0], call[1]);
    let overflows = overflows(b, op, signed, [call[0], call[1]], result);
    b.construct(call.ty, &[result, overflows])
}

/// Whether `result` of an addition, subtraction, left shift or multiplication has wrapped.
fn overflows(
    b: &mut Builder,
    op: BinaryOp,
    signed: bool,
    [left, right]: [Value; 2],
    result: Value,
) -> Value {
    match (op, signed) {
        (Add, false) => less(b, false, result, left),
        (Sub, false) => less(b, false, left, right),
        (Add | Sub, true) => {
            let sign_changed = b.binary(Xor, left, result);
            let should_stay = b.binary(Xor, right, if op == Add { result } else { left });
            let both = b.binary(And, sign_changed, should_stay);
            b.is_negative(both)
        }
        (Shl, _) => {
            let restored = b.binary(shift_right(signed), result, right);
            b.icmp(IntPredicate::Ne, restored, left)
        }
        _ => {
            let high = high_product(b, signed, left, right);
            let expected = if signed {
                b.shift(AShr, result, b.width(result) - 1)
            } else {
                b.zero(b.type_of(high))
            };
            b.icmp(IntPredicate::Ne, high, expected)
        }
    }
}

fn high_product(b: &mut Builder, signed: bool, left: Value, right: Value) -> Value {
    let bits = b.width(left);
    if is_native_width(bits) {
        return b.opencl(
            if signed { Cl::s_mul_hi } else { Cl::u_mul_hi },
            &[left, right],
        );
    }
    let [left, right] = [left, right].map(|value| b.with_width(value, 2 * bits, signed));
    let product = b.binary(Mul, left, right);
    let high = b.shift(LShr, product, bits);
    b.with_width(high, bits, false)
}

/// An addition, subtraction or left shift that stops at the bounds of its type.
pub fn saturating(b: &mut Builder, op: BinaryOp, signed: bool, left: Value, right: Value) -> Value {
    let bits = b.width(left);
    if op != Shl && is_native_width(bits) {
        let [add, sub] = if signed {
            [Cl::s_add_sat, Cl::s_sub_sat]
        } else {
            [Cl::u_add_sat, Cl::u_sub_sat]
        };
        return b.opencl(if op == Add { add } else { sub }, &[left, right]);
    }
    let result = b.binary(op, left, right);
    let overflows = overflows(b, op, signed, [left, right], result);
    let (least, greatest) = b.bounds(b.type_of(left), bits, signed);
    let bound = match (op, signed) {
        (_, true) => {
            let is_negative = b.is_negative(left);
            b.select(is_negative, least, greatest)
        }
        (Sub, false) => least,
        (_, false) => greatest,
    };
    b.select(overflows, bound, result)
}

/// A product or quotient. It rounds down, as LLVM's own back ends do.
pub(super) fn fixed_point(
    b: &mut Builder,
    op: BinaryOp,
    signed: bool,
    saturates: bool,
    call: &Call,
) -> Result<Value> {
    let bits = b.width(call[0]);
    let scale = call.immediate(b, 2)?.min(bits.into()) as u32;
    let [left, right] = [call[0], call[1]].map(|value| b.with_width(value, 2 * bits, signed));
    let exact = if op == Mul {
        let product = b.binary(Mul, left, right);
        b.shift(shift_right(signed), product, scale)
    } else {
        let scaled = b.shift(Shl, left, scale);
        if signed {
            floor_quotient(b, scaled, right)
        } else {
            b.binary(op, scaled, right)
        }
    };
    Ok(if saturates {
        clamp_to_width(b, exact, bits, signed)
    } else {
        b.with_width(exact, bits, signed)
    })
}

fn floor_quotient(b: &mut Builder, left: Value, right: Value) -> Value {
    let (quotient, remainder) = (b.binary(SDiv, left, right), b.binary(SRem, left, right));
    let signs = b.binary(Xor, left, right);
    let (is_negative, is_inexact) = (
        b.is_negative(signs),
        b.icmp_with(IntPredicate::Ne, remainder, 0),
    );
    let was_rounded_up = b.binary(And, is_negative, is_inexact);
    let excess = b.resize(was_rounded_up, b.type_of(left), false);
    b.binary(Sub, quotient, excess)
}
