//! Calls of the library, whose functions take scalars, or for geometry four lanes.

use super::{Call, Cl, table};
use crate::ir::{BinaryOp, CastOp, Flags, Operands, TypeId, Value};
use crate::operations::atomics::without_view;
use crate::vulkan::library::Routine;

const GEOMETRIC_LANES: usize = 4;

/// What a function stores through its pointer. The library gives either as a float.
#[derive(Clone, Copy)]
pub(super) enum Second {
    Float,
    Integer,
}

pub(super) fn each_lane(call: &mut Call, routine: Routine) -> Value {
    let scalar = call.builder.module.types.scalar(call.result);
    let lanes = lane_results(call, routine, scalar);
    call.builder.of_lanes(call.result, &lanes)
}

pub(super) fn two_results(call: &mut Call, routine: Routine, second: Second) -> Value {
    let pointer = call.arguments.pop().expect("the function takes a pointer");
    let types = &mut call.builder.module.types;
    let pair = types.vector(types.scalar(call.result), 2);
    let (cast, stored) = match second {
        Second::Integer => (CastOp::FpToSi, TypeId::I32),
        Second::Float if call.width == 16 => (CastOp::FpResize, TypeId::F16),
        Second::Float => (CastOp::FpResize, types.scalar(call.result)),
    };
    let stored = types.shaped_like(call.result, stored);
    let pairs = lane_results(call, routine, pair);
    let [first, second] = [0, 1].map(|index| {
        let part = |&pair| call.builder.extract(pair, index);
        let lanes: Operands = pairs.iter().map(part).collect();
        call.builder.of_lanes(call.result, &lanes)
    });
    let second = call.builder.cast(cast, second, stored);
    store_result(call, pointer, second);
    first
}

/// A plain store needs no view of its pointer.
pub(super) fn store_result(call: &mut Call, pointer: Value, value: Value) {
    let builder = &mut *call.builder;
    let pointer = without_view(builder, pointer);
    let align = builder.module.types.align(builder.type_of(value)) as u32;
    builder.store(pointer, value, align, Flags::empty());
}

pub(super) fn length(call: &mut Call) -> Value {
    let point = padded(call, call.arguments[0]);
    invoke(call, Routine::Builtin(Cl::length), call.result, &[point])
}

pub(super) fn distance(call: &mut Call) -> Value {
    call.arguments[0] = call.binary(BinaryOp::FSub, call.arguments[0], call.arguments[1]);
    length(call)
}

pub(super) fn normalize(call: &mut Call) -> Value {
    let point = padded(call, call.arguments[0]);
    let ty = call.builder.type_of(point);
    let unit = invoke(call, Routine::Builtin(Cl::normalize), ty, &[point]);
    if ty == call.result {
        return unit;
    }
    let lanes: Operands = (0..lane_count(call))
        .map(|lane| call.builder.extract(unit, lane))
        .collect();
    call.builder.of_lanes(call.result, &lanes)
}

fn padded(call: &mut Call, point: Value) -> Value {
    let builder = &mut *call.builder;
    let given = builder.type_of(point);
    let scalar = builder.module.types.scalar(given);
    let ty = builder.module.types.vector(scalar, GEOMETRIC_LANES as u32);
    if ty == given {
        return point;
    }
    let mut lanes = builder.lanes_of(point);
    lanes.resize(GEOMETRIC_LANES, builder.zero(scalar));
    builder.construct(ty, &lanes)
}

fn lane_count(call: &Call) -> u32 {
    call.builder.module.types.lanes(call.result).unwrap_or(1)
}

/// What the routine gives for each lane of the arguments.
fn lane_results(call: &mut Call, routine: Routine, result: TypeId) -> Operands {
    let lanes_of = |&argument| call.builder.lanes_of(argument);
    let columns: Vec<Operands> = call.arguments.iter().map(lanes_of).collect();
    (0..lane_count(call) as usize)
        .map(|lane| {
            let arguments: Operands = columns.iter().map(|column| column[lane]).collect();
            invoke(call, routine, result, &arguments)
        })
        .collect()
}

fn invoke(call: &mut Call, routine: Routine, result: TypeId, arguments: &[Value]) -> Value {
    let width = match call.width {
        16 if !table::has_half_form(routine) => 32,
        width => width,
    };
    call.library
        .call(call.builder, routine, width, result, arguments)
}
