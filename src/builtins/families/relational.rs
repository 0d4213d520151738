//! Comparisons, tests and selections.

use super::prelude::*;
use crate::ir::FloatPredicate::{self, Oeq, Oge, Ogt, Ole, Olt, One, Ord, Une, Uno};

pub static ROWS: &[Row] = &[
    comparison("isequal", Oeq),
    comparison("isnotequal", Une),
    comparison("isgreater", Ogt),
    comparison("isgreaterequal", Oge),
    comparison("isless", Olt),
    comparison("islessequal", Ole),
    comparison("islessgreater", One),
    comparison("isordered", Ord),
    comparison("isunordered", Uno),
    core("isfinite", Spv::IsFinite),
    core("isinf", Spv::IsInf),
    core("isnan", Spv::IsNan),
    core("isnormal", Spv::IsNormal),
    core("signbit", Spv::SignBitSet),
    test_of_signs("any", Spv::Any),
    test_of_signs("all", Spv::All),
    opencl("bitselect", Std::bitselect),
    opencl("select", Std::select),
];

/// A builtin that is LLVM's `fcmp`.
const fn comparison(name: &'static str, predicate: FloatPredicate) -> Row {
    chosen(name, Always(Op::FCmp(predicate)))
        .takes(&[Truth, T, T])
        .over(FLOATS)
        .adapted_by(|call, op| Ok(call.builder.push(op, call.result, &call.arguments)))
}

const fn test_of_signs(name: &'static str, op: Spv) -> Row {
    core(name, op)
        .takes(&[Predicate, T])
        .over(INTEGERS)
        .adapted_by(test_signs)
}

/// The instructions take only vectors.
fn test_signs(call: &mut Call, op: Op) -> Result<Value> {
    let signs = call.builder.is_negative(call.arguments[0]);
    if call.builder.type_of(signs) == TypeId::BOOL {
        return Ok(signs);
    }
    call.arguments[0] = signs;
    call.write(op)
}
