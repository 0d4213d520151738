//! Integer functions. LLVM's types have no sign, so the mangled name picks the instruction.

use super::prelude::*;

const HALVES: Class = Class::of(&[TypeId::I8, TypeId::I16, TypeId::I32]);

pub static ROWS: &[Row] = &[
    row("abs", &[T, T], |c| c.by_sign(Std::s_abs, Std::u_abs)).over(INTEGERS),
    row("abs_diff", &[T, T, T], |c| {
        c.by_sign(Std::s_abs_diff, Std::u_abs_diff)
    })
    .over(INTEGERS),
    row("add_sat", &[T, T, T], |c| {
        c.by_sign(Std::s_add_sat, Std::u_add_sat)
    })
    .over(INTEGERS),
    row("sub_sat", &[T, T, T], |c| {
        c.by_sign(Std::s_sub_sat, Std::u_sub_sat)
    })
    .over(INTEGERS),
    row("hadd", &[T, T, T], |c| c.by_sign(Std::s_hadd, Std::u_hadd)).over(INTEGERS),
    row("rhadd", &[T, T, T], |c| {
        c.by_sign(Std::s_rhadd, Std::u_rhadd)
    })
    .over(INTEGERS),
    row("clamp", &[T, T, OrLane(&T), OrLane(&T)], |c| {
        c.by_sign(Std::s_clamp, Std::u_clamp)
    })
    .over(INTEGERS),
    row("max", &[T, T, OrLane(&T)], |c| {
        c.by_sign(Std::s_max, Std::u_max)
    })
    .over(INTEGERS),
    row("min", &[T, T, OrLane(&T)], |c| {
        c.by_sign(Std::s_min, Std::u_min)
    })
    .over(INTEGERS),
    row("mul_hi", &[T, T, T], |c| {
        c.by_sign(Std::s_mul_hi, Std::u_mul_hi)
    })
    .over(INTEGERS),
    row("mad_hi", &[T, T, T, T], |c| {
        c.by_sign(Std::s_mad_hi, Std::u_mad_hi)
    })
    .over(INTEGERS),
    row("mad_sat", &[T, T, T, T], |c| {
        c.by_sign(Std::s_mad_sat, Std::u_mad_sat)
    })
    .over(INTEGERS),
    row("mul24", &[T, T, T], |c| {
        c.by_sign(Std::s_mul24, Std::u_mul24)
    })
    .over(INTS),
    row("mad24", &[T, T, T, T], |c| {
        c.by_sign(Std::s_mad24, Std::u_mad24)
    })
    .over(INTS),
    row("upsample", &[Doubled, T, T], |c| {
        c.by_sign(Std::s_upsample, Std::u_upsample)
    })
    .over(HALVES),
    row("rotate", &[T, T, T], |c| c.extended(Std::rotate)).over(INTEGERS),
    row("clz", &[T, T], |c| c.extended(Std::clz)).over(INTEGERS),
    row("ctz", &[T, T], |c| c.extended(Std::ctz)).over(INTEGERS),
    row("popcount", &[T, T], |c| c.extended(Std::popcount)).over(INTEGERS),
];
