//! OpenCL's `shuffle` and `shuffle2` in plain instructions, for a target that lacks them.

use super::Request;
use crate::ir::{BinaryOp, Builder, IntPredicate, Op, Operands, Value};

/// Only the bits of a mask that can number a lane count.
pub fn by_lanes(builder: &mut Builder, request: &Request) -> Value {
    let (&mask, sources) = request.operands.split_last().expect("there is a mask");
    let mut lanes = Operands::new();
    for index in builder.lanes_of(mask) {
        lanes.push(chosen_lane(builder, sources, index));
    }
    builder.construct(request.result, &lanes)
}

/// The lanes of one or two vectors are numbered through. Their length is a power of two.
fn chosen_lane(builder: &mut Builder, sources: &[Value], index: Value) -> Value {
    let (types, ty) = (&builder.module.types, builder.type_of(sources[0]));
    let (element, len) = (types.scalar(ty), types.part_count(ty));
    if let Some(index) = builder.module.constants.bits(index) {
        let source = sources[(index / len) as usize % sources.len()];
        return builder.extract(source, (index % len) as u32);
    }
    let lane = builder.binary_with(BinaryOp::And, index, len as i64 - 1);
    let first = builder.push(Op::ExtractElement, element, &[sources[0], lane]);
    let Some(&second) = sources.get(1) else {
        return first;
    };
    let second = builder.push(Op::ExtractElement, element, &[second, lane]);
    let which = builder.binary_with(BinaryOp::And, index, len as i64);
    let is_first = builder.icmp_with(IntPredicate::Eq, which, 0);
    builder.select(is_first, first, second)
}
