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

pub(super) fn expand(builder: &mut Builder, op: IntegerOp, call: &Call) -> Result<Value> {
    Ok(match op {
        IntegerOp::Absolute => absolute(builder, call[0]),
        IntegerOp::Extreme(which, sign) => extreme(builder, which, sign, call[0], call[1]),
        IntegerOp::ThreeWayCompare(sign) => three_way(builder, sign, call),
        IntegerOp::WithOverflow(op, sign) => with_overflow(builder, op, sign, call),
        IntegerOp::Saturating(op, sign) => saturating(builder, op, sign, call[0], call[1]),
        IntegerOp::FixedPoint(op, sign, overflow) => {
            fixed_point(builder, op, sign, overflow, call)?
        }
    })
}

fn less(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let predicate = match sign {
        Signed => IntPredicate::Slt,
        Unsigned => IntPredicate::Ult,
    };
    builder.icmp(predicate, left, right)
}

pub fn shift_right(sign: Sign) -> BinaryOp {
    match sign {
        Signed => AShr,
        Unsigned => LShr,
    }
}

pub fn absolute(builder: &mut Builder, value: Value) -> Value {
    if is_native_width(builder.width(value)) {
        return builder.opencl(Cl::s_abs, &[value]);
    }
    let is_negative = builder.is_negative(value);
    builder.negate_if(is_negative, value)
}

/// A driver's loop analysis sees through a comparison, and not through a call of OpenCL's `min` or `max`.
pub fn extreme(
    builder: &mut Builder,
    which: Extreme,
    sign: Sign,
    left: Value,
    right: Value,
) -> Value {
    let is_less = less(builder, sign, left, right);
    match which {
        Extreme::Min => builder.select(is_less, left, right),
        Extreme::Max => builder.select(is_less, right, left),
    }
}

/// The nearest integer of `bits` bits, as one of that width.
pub fn clamp_to_width(builder: &mut Builder, mut value: Value, bits: u32, sign: Sign) -> Value {
    let (least, greatest) = builder.bounds(builder.type_of(value), bits, sign);
    if sign == Signed {
        value = extreme(builder, Extreme::Max, sign, value, least);
    }
    value = extreme(builder, Extreme::Min, sign, value, greatest);
    builder.with_width(value, bits, sign)
}

fn three_way(builder: &mut Builder, sign: Sign, call: &Call) -> Value {
    let is_less = less(builder, sign, call[0], call[1]);
    let is_greater = less(builder, sign, call[1], call[0]);
    let minus_one = builder.number(call.ty, -1);
    let otherwise = builder.resize_as(is_greater, call.ty, Unsigned);
    builder.select(is_less, minus_one, otherwise)
}

fn with_overflow(builder: &mut Builder, op: BinaryOp, sign: Sign, call: &Call) -> Value {
    let result = builder.binary(op, call[0], call[1]);
    let overflows = overflows(builder, op, sign, [call[0], call[1]], result);
    builder.construct(call.ty, &[result, overflows])
}

/// Whether `result` of an addition, subtraction, left shift or multiplication has wrapped.
fn overflows(
    builder: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    [left, right]: [Value; 2],
    result: Value,
) -> Value {
    match (op, sign) {
        (Add, Unsigned) => less(builder, Unsigned, result, left),
        (Sub, Unsigned) => less(builder, Unsigned, left, right),
        (Add | Sub, Signed) => {
            let sign_changed = builder.binary(Xor, left, result);
            let should_stay = builder.binary(Xor, right, if op == Add { result } else { left });
            let both = builder.binary(And, sign_changed, should_stay);
            builder.is_negative(both)
        }
        (Shl, _) => {
            let restored = builder.binary(shift_right(sign), result, right);
            builder.icmp(IntPredicate::Ne, restored, left)
        }
        _ => {
            let high = high_product(builder, sign, left, right);
            let expected = match sign {
                Signed => builder.shift(AShr, result, builder.width(result) - 1),
                Unsigned => builder.zero(builder.type_of(high)),
            };
            builder.icmp(IntPredicate::Ne, high, expected)
        }
    }
}

fn high_product(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let bits = builder.width(left);
    if is_native_width(bits) {
        let op = match sign {
            Signed => Cl::s_mul_hi,
            Unsigned => Cl::u_mul_hi,
        };
        return builder.opencl(op, &[left, right]);
    }
    let left = builder.with_width(left, 2 * bits, sign);
    let right = builder.with_width(right, 2 * bits, sign);
    let product = builder.binary(Mul, left, right);
    let high = builder.shift(LShr, product, bits);
    builder.with_width(high, bits, Unsigned)
}

/// An addition, subtraction or left shift that stops at the bounds of its type.
pub fn saturating(
    builder: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    left: Value,
    right: Value,
) -> Value {
    let bits = builder.width(left);
    if op != Shl && is_native_width(bits) {
        let op = match (op, sign) {
            (Add, Signed) => Cl::s_add_sat,
            (Add, Unsigned) => Cl::u_add_sat,
            (_, Signed) => Cl::s_sub_sat,
            (_, Unsigned) => Cl::u_sub_sat,
        };
        return builder.opencl(op, &[left, right]);
    }
    saturating_by_select(builder, op, sign, left, right)
}

/// The same without OpenCL's instructions.
pub fn saturating_by_select(
    builder: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    left: Value,
    right: Value,
) -> Value {
    let bits = builder.width(left);
    let result = builder.binary(op, left, right);
    let overflows = overflows(builder, op, sign, [left, right], result);
    let (least, greatest) = builder.bounds(builder.type_of(left), bits, sign);
    let bound = match (op, sign) {
        (_, Signed) => {
            let is_negative = builder.is_negative(left);
            builder.select(is_negative, least, greatest)
        }
        (Sub, Unsigned) => least,
        (_, Unsigned) => greatest,
    };
    builder.select(overflows, bound, result)
}

/// A product or quotient. It rounds down, as LLVM's own back ends do.
fn fixed_point(
    builder: &mut Builder,
    op: BinaryOp,
    sign: Sign,
    overflow: Overflow,
    call: &Call,
) -> Result<Value> {
    let bits = builder.width(call[0]);
    let scale = call.immediate(builder, 2)?.min(bits.into()) as u32;
    let left = builder.with_width(call[0], 2 * bits, sign);
    let right = builder.with_width(call[1], 2 * bits, sign);
    let exact = if op == Mul {
        let product = builder.binary(Mul, left, right);
        builder.shift(shift_right(sign), product, scale)
    } else {
        let scaled = builder.shift(Shl, left, scale);
        match sign {
            Signed => floor_quotient(builder, scaled, right),
            Unsigned => builder.binary(op, scaled, right),
        }
    };
    Ok(match overflow {
        Overflow::Saturate => clamp_to_width(builder, exact, bits, sign),
        Overflow::Wrap => builder.with_width(exact, bits, sign),
    })
}

fn floor_quotient(builder: &mut Builder, left: Value, right: Value) -> Value {
    let quotient = builder.binary(SDiv, left, right);
    let remainder = builder.binary(SRem, left, right);
    let signs = builder.binary(Xor, left, right);
    let is_negative = builder.is_negative(signs);
    let is_inexact = builder.icmp_with(IntPredicate::Ne, remainder, 0);
    let was_rounded_up = builder.binary(And, is_negative, is_inexact);
    let excess = builder.resize_as(was_rounded_up, builder.type_of(left), Unsigned);
    builder.binary(Sub, quotient, excess)
}
