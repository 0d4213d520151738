//! Integer functions.

use super::prelude::*;

pub static ROWS: &[Row] = &[
    by_sign("abs", Std::s_abs, Std::u_abs),
    by_sign("abs_diff", Std::s_abs_diff, Std::u_abs_diff),
    by_sign("add_sat", Std::s_add_sat, Std::u_add_sat),
    by_sign("sub_sat", Std::s_sub_sat, Std::u_sub_sat),
    by_sign("hadd", Std::s_hadd, Std::u_hadd),
    by_sign("rhadd", Std::s_rhadd, Std::u_rhadd),
    by_sign("clamp", Std::s_clamp, Std::u_clamp).splats(&[1, 2]),
    by_sign("max", Std::s_max, Std::u_max).splats(&[1]),
    by_sign("min", Std::s_min, Std::u_min).splats(&[1]),
    by_sign("mul_hi", Std::s_mul_hi, Std::u_mul_hi),
    by_sign("mad_hi", Std::s_mad_hi, Std::u_mad_hi),
    by_sign("mad_sat", Std::s_mad_sat, Std::u_mad_sat),
    by_sign("mul24", Std::s_mul24, Std::u_mul24),
    by_sign("mad24", Std::s_mad24, Std::u_mad24),
    by_sign("upsample", Std::s_upsample, Std::u_upsample),
    opencl("rotate", Std::rotate),
    opencl("clz", Std::clz),
    opencl("ctz", Std::ctz),
    opencl("popcount", Std::popcount),
];
