//! Comparisons, tests and selections.

use super::prelude::*;
use crate::ir::{FloatPredicate, IntPredicate};

const COMPARISON: &[Slot] = &[Truth, T, T];
const TEST: &[Slot] = &[Truth, T];

pub static ROWS: &[Row] = &[
    row("isequal", COMPARISON, |c| compare(c, FloatPredicate::Oeq)).over(FLOATS),
    row("isnotequal", COMPARISON, |c| {
        compare(c, FloatPredicate::Une)
    })
    .over(FLOATS),
    row("isgreater", COMPARISON, |c| compare(c, FloatPredicate::Ogt)).over(FLOATS),
    row("isgreaterequal", COMPARISON, |c| {
        compare(c, FloatPredicate::Oge)
    })
    .over(FLOATS),
    row("isless", COMPARISON, |c| compare(c, FloatPredicate::Olt)).over(FLOATS),
    row("islessequal", COMPARISON, |c| {
        compare(c, FloatPredicate::Ole)
    })
    .over(FLOATS),
    row("islessgreater", COMPARISON, |c| {
        compare(c, FloatPredicate::One)
    })
    .over(FLOATS),
    row("isordered", COMPARISON, |c| compare(c, FloatPredicate::Ord)).over(FLOATS),
    row("isunordered", COMPARISON, |c| {
        compare(c, FloatPredicate::Uno)
    })
    .over(FLOATS),
    row("isfinite", TEST, |c| c.core(Spv::IsFinite)).over(FLOATS),
    row("isinf", TEST, |c| c.core(Spv::IsInf)).over(FLOATS),
    row("isnan", TEST, |c| c.core(Spv::IsNan)).over(FLOATS),
    row("isnormal", TEST, |c| c.core(Spv::IsNormal)).over(FLOATS),
    row("signbit", TEST, |c| c.core(Spv::SignBitSet)).over(FLOATS),
    row("any", &[Predicate, T], |c| test_signs(c, Spv::Any)).over(INTEGERS),
    row("all", &[Predicate, T], |c| test_signs(c, Spv::All)).over(INTEGERS),
    row("bitselect", &[T, T, T, T], |c| c.extended(Std::bitselect)),
    row("select", &[T, T, T, Mask], |c| c.extended(Std::select)),
];

fn compare(c: &mut Call, predicate: FloatPredicate) -> Result<Value> {
    Ok(c.b.fcmp(predicate, c.arguments[0], c.arguments[1]))
}

fn test_signs(c: &mut Call, op: Spv) -> Result<Value> {
    let signs = c.b.icmp_with(IntPredicate::Slt, c.arguments[0], 0);
    Ok(if c.b.type_of(signs) == TypeId::BOOL {
        signs
    } else {
        c.emit(op, &[signs])
    })
}
