//! Hints to the driver's optimizer, and clocks.

use super::prelude::*;

const EXPECTED: Class = Class::of(&[
    TypeId::BOOL,
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
]);

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::AssumeTrueKHR => takes(&[Void, Predicate])
            .needs(Capability::ExpectAssumeKHR)
            .otherwise(drop_hint),
        Spv::ExpectKHR => takes(&[T, T, T])
            .over(EXPECTED)
            .needs(Capability::ExpectAssumeKHR)
            .otherwise(drop_hint),
        Spv::ReadClockKHR => takes(&[AnyOf(INTEGERS), ScopeId])
            .provided(is_time)
            .needs(Capability::ShaderClockKHR),
        Spv::ArithmeticFenceEXT => takes(&[T, T])
            .over(FLOATS)
            .needs(Capability::ArithmeticFenceEXT),
        _ => return None,
    })
}

fn drop_hint(_: &mut Builder, _: &mut Requirements, request: Request) -> Result<Value> {
    Ok(request.operands[0])
}

fn is_time(clock: &Instance) -> Verdict {
    let is_pair = INTS.lanes(&[2]).contains(clock.types(), clock.result);
    demand(
        clock.result == TypeId::I64 || is_pair,
        "gives an i64, or two i32",
    )
}
