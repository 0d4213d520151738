//! Hints to the driver's optimizer, and clocks.

use super::prelude::*;

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::AssumeTrueKHR => takes(&[Void, Predicate])
            .needs(Capability::ExpectAssumeKHR)
            .otherwise(drop_hint),
        Spv::ExpectKHR => takes(&[T, T, T])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Capability::ExpectAssumeKHR)
            .otherwise(drop_hint),
        Spv::ReadClockKHR => takes(&[Unchecked, ScopeId]).needs(Capability::ShaderClockKHR),
        _ => return None,
    })
}

fn drop_hint(_: &mut Builder, _: &mut Requirements, request: Request) -> Result<Value> {
    Ok(request.operands[0])
}
