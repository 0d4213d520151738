//! The functions that take a few instructions, on whole vectors.

use std::f64::consts::{LOG2_10, LOG10_2, PI};

use super::{Call, Glsl, Spv, calls, division};
use crate::ir::BinaryOp::{And, FDiv, FMul, FSub, Or};
use crate::ir::shorthand::fraction_bits;
use crate::ir::{FloatPredicate, Op, Operands, TypeId, Value};

pub(super) fn clamp(call: &mut Call) -> Value {
    let (value, low, high) = (call.arguments[0], call.arguments[1], call.arguments[2]);
    between(call, value, low, high)
}

/// GLSL's own is undefined for bounds in the wrong order.
fn between(call: &mut Call, value: Value, low: Value, high: Value) -> Value {
    let raised = call.glsl(Glsl::NMax, &[value, low]);
    call.glsl(Glsl::NMin, &[raised, high])
}

pub(super) fn copysign(call: &mut Call) -> Value {
    let builder = &mut *call.builder;
    let sign_bit = 1i64 << (builder.width(call.arguments[0]) - 1);
    let [size, sign] = [(0, !sign_bit), (1, sign_bit)].map(|(index, mask)| {
        let bits = builder.bits_of(call.arguments[index]);
        builder.binary_with(And, bits, mask)
    });
    let bits = builder.binary(Or, size, sign);
    builder.bits_as(bits, call.result)
}

/// OpenCL need not keep the code that it is given.
pub(super) fn nan(call: &mut Call) -> Value {
    let quiet_bit = 1 << (fraction_bits(TypeId::float(call.width)) - 1);
    let all_but_sign = i64::MAX >> (64 - call.width);
    call.builder.number(call.result, all_but_sign & -quiet_bit)
}

fn times(call: &mut Call, value: Value, factor: f64) -> Value {
    let factor = call.real(factor);
    call.binary(FMul, value, factor)
}

pub(super) fn degrees(call: &mut Call) -> Value {
    times(call, call.arguments[0], 180.0 / PI)
}

pub(super) fn radians(call: &mut Call) -> Value {
    times(call, call.arguments[0], PI / 180.0)
}

pub(super) fn mix(call: &mut Call) -> Value {
    let (from, to, share) = (call.arguments[0], call.arguments[1], call.arguments[2]);
    let way = call.binary(FSub, to, from);
    call.glsl(Glsl::Fma, &[way, share, from])
}

pub(super) fn step(call: &mut Call) -> Value {
    let (edge, value) = (call.arguments[0], call.arguments[1]);
    let [zero, one] = [0.0, 1.0].map(|number| call.real(number));
    let is_below = call.builder.fcmp(FloatPredicate::Olt, value, edge);
    call.builder.select(is_below, zero, one)
}

pub(super) fn smoothstep(call: &mut Call) -> Value {
    let (low, high, value) = (call.arguments[0], call.arguments[1], call.arguments[2]);
    let [zero, one, minus_two, three] = [0.0, 1.0, -2.0, 3.0].map(|number| call.real(number));
    let distances = [value, high].map(|end| call.binary(FSub, end, low));
    call.arguments = Operands::from_slice(&distances);
    let share = division::quotient(call);
    let share = between(call, share, zero, one);
    let square = call.binary(FMul, share, share);
    let rest = call.glsl(Glsl::Fma, &[share, minus_two, three]);
    call.binary(FMul, square, rest)
}

/// GLSL's has no form with a fourth lane, which is zero.
pub(super) fn cross(call: &mut Call) -> Value {
    let [left, right] = [0, 1].map(|index| call.builder.lanes_of(call.arguments[index]));
    let mut lanes = Operands::new();
    for (next, last) in [(1, 2), (2, 0), (0, 1)] {
        let forward = call.binary(FMul, left[next], right[last]);
        let backward = call.binary(FMul, left[last], right[next]);
        lanes.push(call.binary(FSub, forward, backward));
    }
    let zero = call.builder.zero(call.builder.type_of(left[0]));
    lanes.resize(left.len(), zero);
    call.builder.construct(call.result, &lanes)
}

pub(super) fn rough_reciprocal(call: &mut Call) -> Value {
    let one = call.real(1.0);
    call.binary(FDiv, one, call.arguments[0])
}

pub(super) fn rough_exp10(call: &mut Call) -> Value {
    let exponent = times(call, call.arguments[0], LOG2_10);
    call.glsl(Glsl::Exp2, &[exponent])
}

pub(super) fn rough_log10(call: &mut Call) -> Value {
    let logarithm = call.glsl(Glsl::Log2, &[call.arguments[0]]);
    times(call, logarithm, LOG10_2)
}

/// GLSL's may divide two exponentials that have overflowed. From 10 on, the result is 1.
pub(super) fn rough_tanh(call: &mut Call) -> Value {
    let [low, high] = [-10.0, 10.0].map(|number| call.real(number));
    let bounded = between(call, call.arguments[0], low, high);
    call.glsl(Glsl::Tanh, &[bounded])
}

pub(super) fn rough_sincos(call: &mut Call) -> Value {
    let cosine = call.glsl(Glsl::Cos, &[call.arguments[0]]);
    calls::store_result(call, call.arguments[1], cosine);
    call.glsl(Glsl::Sin, &[call.arguments[0]])
}

/// OpenCL gives a vector of zeros back, where GLSL would divide by zero.
pub(super) fn rough_normalize(call: &mut Call) -> Value {
    let point = call.arguments[0];
    let scalar = call.builder.module.types.scalar(call.result);
    let square = if scalar == call.result {
        call.binary(FMul, point, point)
    } else {
        call.builder
            .push_flagged(Op::Core(Spv::Dot), scalar, &[point, point], call.flags)
    };
    let inverse = call.glsl(Glsl::InverseSqrt, &[square]);
    let zero = call.builder.zero(scalar);
    let is_zero = call.builder.fcmp(FloatPredicate::Oeq, square, zero);
    let factor = call.builder.select(is_zero, zero, inverse);
    let factor = call.builder.splat(factor, call.result);
    call.binary(FMul, point, factor)
}
