//! Division. OpenCL rounds that of halves and doubles correctly, and allows a float's 2.5 ulp. Vulkan promises 2.5 ulp
//! of a float, and only for divisors up to 2^126: many devices multiply by the reciprocal, which must not underflow.

use super::{Call, Glsl, calls};
use crate::ir::{BinaryOp, CastOp, Constant, FloatPredicate, Op, Value};
use crate::vulkan::library::Routine;

pub(super) const ROUTINE: Routine = Routine::Named("divide");

const MAX_DIVISOR: f32 = (1u128 << 126) as f32;

pub(super) fn quotient(call: &mut Call) -> Value {
    if call.width != 32 {
        return calls::each_lane(call, ROUTINE);
    }
    let (mut dividend, mut divisor) = (call.arguments[0], call.arguments[1]);
    if may_be_huge(call, divisor) {
        let [limit, quarter, one] = [MAX_DIVISOR.into(), 0.25, 1.0].map(|it| call.real(it));
        let size = call.glsl(Glsl::FAbs, &[divisor]);
        let is_huge = call.builder.fcmp(FloatPredicate::Ogt, size, limit);
        let factor = call.builder.select(is_huge, quarter, one);
        dividend = call.binary(BinaryOp::FMul, dividend, factor);
        divisor = call.binary(BinaryOp::FMul, divisor, factor);
    }
    call.binary(BinaryOp::FDiv, dividend, divisor)
}

pub(super) fn reciprocal(call: &mut Call) -> Value {
    let one = call.real(1.0);
    call.arguments.insert(0, one);
    quotient(call)
}

fn may_be_huge(call: &Call, divisor: Value) -> bool {
    if let Some(id) = divisor.as_inst() {
        let op = call.builder.body[id].op;
        return !matches!(op, Op::Cast(CastOp::SiToFp | CastOp::UiToFp));
    }
    match call.builder.module.constants.get(divisor) {
        Some(&Constant::Bits(bits)) => f32::from_bits(bits as u32).abs() > MAX_DIVISOR,
        Some(Constant::Composite(lanes)) => lanes.iter().any(|&lane| may_be_huge(call, lane)),
        _ => true,
    }
}
