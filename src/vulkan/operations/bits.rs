//! Counting and rotating bits. Vulkan counts and finds them in 32-bit integers only.

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::glsl;
use crate::ir::BinaryOp::{Add, And, LShr, Or, Shl, Sub};
use crate::ir::intrinsics::Sign::Unsigned;
use crate::ir::{Builder, IntPredicate, Op, TypeId, Value};
use crate::normalize::uniform_constant;

pub fn low_word(builder: &mut Builder, value: Value) -> Value {
    builder.with_width(value, 32, Unsigned)
}

/// None for an integer that fits in one word.
fn high_word(builder: &mut Builder, value: Value) -> Option<Value> {
    if builder.width(value) <= 32 {
        return None;
    }
    let shifted = builder.shift(LShr, value, 32);
    Some(low_word(builder, shifted))
}

pub fn count_ones(builder: &mut Builder, value: Value, result: TypeId) -> Value {
    let low = low_word(builder, value);
    let words = builder.type_of(low);
    let mut count = builder.push(Op::Core(Spv::BitCount), words, &[low]);
    if let Some(high) = high_word(builder, value) {
        let above = builder.push(Op::Core(Spv::BitCount), words, &[high]);
        count = builder.binary(Add, count, above);
    }
    builder.resize_as(count, result, Unsigned)
}

/// The highest bit of zero is at -1, which gives the width.
pub fn leading_zeros(builder: &mut Builder, value: Value) -> Value {
    let low = low_word(builder, value);
    let mut highest = glsl(builder, Glsl::FindUMsb, &[low]);
    if let Some(high) = high_word(builder, value) {
        let within = glsl(builder, Glsl::FindUMsb, &[high]);
        let above = builder.binary_with(Add, within, 32);
        let is_low = builder.icmp_with(IntPredicate::Eq, high, 0);
        highest = builder.select(is_low, highest, above);
    }
    let top = builder.number(builder.type_of(low), (builder.width(value) - 1).into());
    let count = builder.binary(Sub, top, highest);
    builder.resize_as(count, builder.type_of(value), Unsigned)
}

/// The lowest bit of zero is at -1, which without a sign is beyond every other answer.
pub fn trailing_zeros(builder: &mut Builder, value: Value) -> Value {
    let low = low_word(builder, value);
    let mut lowest = glsl(builder, Glsl::FindILsb, &[low]);
    if let Some(high) = high_word(builder, value) {
        let within = glsl(builder, Glsl::FindILsb, &[high]);
        let above = builder.binary_with(Or, within, 32);
        lowest = glsl(builder, Glsl::UMin, &[lowest, above]);
    }
    let width = builder.number(builder.type_of(low), builder.width(value).into());
    let count = glsl(builder, Glsl::UMin, &[lowest, width]);
    builder.resize_as(count, builder.type_of(value), Unsigned)
}

/// Both shifts stay below the width, in the form that drivers know as a rotation.
pub fn rotate(builder: &mut Builder, value: Value, amount: Value) -> Value {
    let ty = builder.type_of(value);
    let last = i64::from(builder.width(value)) - 1;
    let [leftward, rightward] = match uniform_constant(builder, amount) {
        Some(amount) => {
            [amount, amount.wrapping_neg()].map(|amount| builder.number(ty, amount as i64 & last))
        }
        None => {
            let zero = builder.zero(ty);
            let negated = builder.binary(Sub, zero, amount);
            [amount, negated].map(|amount| builder.binary_with(And, amount, last))
        }
    };
    let upper = builder.binary(Shl, value, leftward);
    let lower = builder.binary(LShr, value, rightward);
    builder.binary(Or, upper, lower)
}
