//! The tests of floats that only kernels have, and OpenCL's selections.

use rspirv::spirv::Op as Spv;

use crate::ir::BinaryOp::{And, Or, Sub, Xor};
use crate::ir::shorthand::fraction_bits;
use crate::ir::{Builder, IntPredicate, Op, TypeId, Value};

pub fn are_unordered(builder: &mut Builder, operands: &[Value]) -> Value {
    let floats = builder.type_of(operands[0]);
    let ty = builder.module.types.shaped_like(floats, TypeId::BOOL);
    let first_is_nan = builder.push(Op::Core(Spv::IsNan), ty, &operands[..1]);
    if operands[0] == operands[1] {
        return first_is_nan;
    }
    let second_is_nan = builder.push(Op::Core(Spv::IsNan), ty, &operands[1..]);
    builder.binary(Or, first_is_nan, second_is_nan)
}

pub fn are_ordered(builder: &mut Builder, operands: &[Value]) -> Value {
    let are_unordered = are_unordered(builder, operands);
    builder.not(are_unordered)
}

pub fn has_sign(builder: &mut Builder, value: Value) -> Value {
    let bits = builder.bits_of(value);
    builder.is_negative(bits)
}

/// The bits of a float's exponent where they stand, and those of infinity.
fn exponent(builder: &mut Builder, value: Value) -> (Value, Value) {
    let width = builder.width(value);
    let bits = builder.bits_of(value);
    let field = fraction_bits(TypeId::float(width))..width - 1;
    let all_ones = builder.pattern(builder.type_of(bits), |bit| field.contains(&bit));
    (builder.binary(And, bits, all_ones), all_ones)
}

pub fn is_finite(builder: &mut Builder, value: Value) -> Value {
    let (exponent, all_ones) = exponent(builder, value);
    builder.icmp(IntPredicate::Ne, exponent, all_ones)
}

/// An exponent of zero wraps to the greatest number.
pub fn is_normal(builder: &mut Builder, value: Value) -> Value {
    let (exponent, all_ones) = exponent(builder, value);
    let below = builder.binary_with(Sub, exponent, 1);
    let limit = builder.binary_with(Sub, all_ones, 1);
    builder.icmp(IntPredicate::Ult, below, limit)
}

/// A scalar chooses by being other than zero, and a lane by its highest bit.
pub fn select(builder: &mut Builder, operands: &[Value]) -> Value {
    let (if_clear, if_set, mask) = (operands[0], operands[1], operands[2]);
    let is_set = match builder.module.types.lanes(builder.type_of(mask)) {
        Some(_) => builder.is_negative(mask),
        None => builder.icmp_with(IntPredicate::Ne, mask, 0),
    };
    builder.select(is_set, if_set, if_clear)
}

pub fn select_bits(builder: &mut Builder, operands: &[Value]) -> Value {
    let [if_clear, if_set, mask] = [0, 1, 2].map(|index| builder.bits_of(operands[index]));
    let different = builder.binary(Xor, if_clear, if_set);
    let flipped = builder.binary(And, different, mask);
    let bits = builder.binary(Xor, if_clear, flipped);
    builder.bits_as(bits, builder.type_of(operands[0]))
}
