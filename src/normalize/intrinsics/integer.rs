//! Integer arithmetic: extremes, overflow, saturation and fixed point.
//!
//! None of it uses `OpIAddCarry`, `OpISubBorrow` or `Op[US]MulExtended`, which drivers get wrong.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::Call;
use crate::error::Result;
use crate::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, SDiv, SRem, Shl, Sub, Xor};
use crate::ir::intrinsics::Sign::{self, Signed, Unsigned};
use crate::ir::intrinsics::{Extreme, IntegerOp, Overflow};
use crate::ir::legality::is_native_width;
use crate::ir::{Builder, IntPredicate, Value};

pub(super) fn expand(b: &mut Builder, op: IntegerOp, call: &Call) -> Result<Value> {
    Ok(match op {
        IntegerOp::Absolute => absolute(b, call[0]),
        IntegerOp::Extreme(which, sign) => extreme(b, which, sign, call[0], call[1]),
        IntegerOp::ThreeWayCompare(sign) => three_way(b, sign, call),
        IntegerOp::WithOverflow(op, sign) => with_overflow(b, op, sign, call),
        IntegerOp::Saturating(op, sign) => saturating(b, op, sign, call[0], call[1]),
        IntegerOp::FixedPoint(op, sign, overflow) => fixed_point(b, op, sign, overflow, call)?,
    })
}

fn less(b: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let predicate = match sign {
        Signed => IntPredicate::Slt,
        Unsigned => IntPredicate::Ult,
    };
    b.icmp(predicate, left, right)
}

fn shift_right(sign: Sign) -> BinaryOp {
    match sign {
        Signed => AShr,
        Unsigned => LShr,
    }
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
    which: Extreme,
    sign: impl Into<Sign>,
    left: Value,
    right: Value,
) -> Value {
    let is_less = less(b, sign.into(), left, right);
    match which {
        Extreme::Min => b.select(is_less, left, right),
        Extreme::Max => b.select(is_less, right, left),
    }
}

/// The nearest integer of `bits` bits, as one of that width.
pub fn clamp_to_width(b: &mut Builder, mut value: Value, bits: u32, sign: Sign) -> Value {
    let (least, greatest) = b.bounds(b.type_of(value), bits, sign);
    if sign == Signed {
        value = extreme(b, Extreme::Max, sign, value, least);
    }
    value = extreme(b, Extreme::Min, sign, value, greatest);
    b.with_width(value, bits, sign)
}

fn three_way(b: &mut Builder, sign: Sign, call: &Call) -> Value {
    let is_less = less(b, sign, call[0], call[1]);
    let is_greater = less(b, sign, call[1], call[0]);
    let minus_one = b.number(call.ty, -1);
    let otherwise = b.resize_as(is_greater, call.ty, Unsigned);
    b.select(is_less, minus_one, otherwise)
}

fn with_overflow(b: &mut Builder, op: BinaryOp, sign: Sign, call: &Call) -> Value {
    let result = b.binary(op, call[0], call[1]);
    let overflows = overflows(b, op, sign, [call[0], call[1]], result);
    b.construct(call.ty, &[result, overflows])
}

/// Whether `result` of an addition, subtraction, left shift or multiplication has wrapped.
fn overflows(
    b: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    [left, right]: [Value; 2],
    result: Value,
) -> Value {
    match (op, sign) {
        (Add, Unsigned) => less(b, Unsigned, result, left),
        (Sub, Unsigned) => less(b, Unsigned, left, right),
        (Add | Sub, Signed) => {
            let sign_changed = b.binary(Xor, left, result);
            let should_stay = b.binary(Xor, right, if op == Add { result } else { left });
            let both = b.binary(And, sign_changed, should_stay);
            b.is_negative(both)
        }
        (Shl, _) => {
            let restored = b.binary(shift_right(sign), result, right);
            b.icmp(IntPredicate::Ne, restored, left)
        }
        _ => {
            let high = high_product(b, sign, left, right);
            let expected = match sign {
                Signed => b.shift(AShr, result, b.width(result) - 1),
                Unsigned => b.zero(b.type_of(high)),
            };
            b.icmp(IntPredicate::Ne, high, expected)
        }
    }
}

fn high_product(b: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let bits = b.width(left);
    if is_native_width(bits) {
        let op = match sign {
            Signed => Cl::s_mul_hi,
            Unsigned => Cl::u_mul_hi,
        };
        return b.opencl(op, &[left, right]);
    }
    let left = b.with_width(left, 2 * bits, sign);
    let right = b.with_width(right, 2 * bits, sign);
    let product = b.binary(Mul, left, right);
    let high = b.shift(LShr, product, bits);
    b.with_width(high, bits, Unsigned)
}

/// An addition, subtraction or left shift that stops at the bounds of its type.
pub fn saturating(
    b: &mut Builder,
    op: BinaryOp,
    sign: impl Into<Sign>,
    left: Value,
    right: Value,
) -> Value {
    let sign = sign.into();
    let bits = b.width(left);
    if op != Shl && is_native_width(bits) {
        let op = match (op, sign) {
            (Add, Signed) => Cl::s_add_sat,
            (Add, Unsigned) => Cl::u_add_sat,
            (_, Signed) => Cl::s_sub_sat,
            (_, Unsigned) => Cl::u_sub_sat,
        };
        return b.opencl(op, &[left, right]);
    }
    let result = b.binary(op, left, right);
    let overflows = overflows(b, op, sign, [left, right], result);
    let (least, greatest) = b.bounds(b.type_of(left), bits, sign);
    let bound = match (op, sign) {
        (_, Signed) => {
            let is_negative = b.is_negative(left);
            b.select(is_negative, least, greatest)
        }
        (Sub, Unsigned) => least,
        (_, Unsigned) => greatest,
    };
    b.select(overflows, bound, result)
}

/// A product or quotient. It rounds down, as LLVM's own back ends do.
fn fixed_point(
    b: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    overflow: Overflow,
    call: &Call,
) -> Result<Value> {
    let bits = b.width(call[0]);
    let scale = call.immediate(b, 2)?.min(bits.into()) as u32;
    let left = b.with_width(call[0], 2 * bits, sign);
    let right = b.with_width(call[1], 2 * bits, sign);
    let exact = if op == Mul {
        let product = b.binary(Mul, left, right);
        b.shift(shift_right(sign), product, scale)
    } else {
        let scaled = b.shift(Shl, left, scale);
        match sign {
            Signed => floor_quotient(b, scaled, right),
            Unsigned => b.binary(op, scaled, right),
        }
    };
    Ok(match overflow {
        Overflow::Saturate => clamp_to_width(b, exact, bits, sign),
        Overflow::Wrap => b.with_width(exact, bits, sign),
    })
}

fn floor_quotient(b: &mut Builder, left: Value, right: Value) -> Value {
    let quotient = b.binary(SDiv, left, right);
    let remainder = b.binary(SRem, left, right);
    let signs = b.binary(Xor, left, right);
    let is_negative = b.is_negative(signs);
    let is_inexact = b.icmp_with(IntPredicate::Ne, remainder, 0);
    let was_rounded_up = b.binary(And, is_negative, is_inexact);
    let excess = b.resize_as(was_rounded_up, b.type_of(left), Unsigned);
    b.binary(Sub, quotient, excess)
}
