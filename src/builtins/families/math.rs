//! Math, common and geometric functions.

use super::prelude::*;
use crate::ir::BinaryOp;

/// Rows for builtins that are the OpenCL.std instruction of the same name.
macro_rules! same_name {
    ($($class:expr, $slots:tt: $($name:ident)+;)+) => {
        &[$($(row(stringify!($name), &$slots, |c| c.extended(Std::$name)).over($class),)+)+]
    };
}

const EXPONENTS: Slot = Lanes(TypeId::I32);

pub static MATH: &[Row] = same_name! {
    FLOATS, [T, T]:
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp exp2 exp10 expm1
        fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt tan tanh tanpi tgamma trunc;
    FLOATS, [T, T, T]: atan2 atan2pi copysign fdim fmod hypot maxmag minmag nextafter pow powr remainder;
    FLOATS, [T, T, OrLane(&T)]: fmax fmin;
    FLOATS, [T, T, T, T]: fma mad;
    FLOATS, [T, T, To(&T)]: fract modf sincos;
    FLOATS, [T, T, To(&EXPONENTS)]: frexp lgamma_r;
    FLOATS, [T, T, T, To(&EXPONENTS)]: remquo;
    FLOATS, [T, T, OrLane(&EXPONENTS)]: ldexp pown rootn;
    FLOATS, [EXPONENTS, T]: ilogb;
    FLOATS, [T, Mask]: nan;
    SINGLES, [T, T]:
        half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt
        half_tan native_cos native_exp native_exp2 native_exp10 native_log native_log2 native_log10 native_recip
        native_rsqrt native_sin native_sqrt native_tan;
    SINGLES, [T, T, T]: half_divide half_powr native_divide native_powr;
};

const POINTS: Class = FLOATS.lanes(&[1, 2, 3, 4]);

pub static COMMON: &[Row] = &[
    row("clamp", &[T, T, OrLane(&T), OrLane(&T)], |c| {
        c.extended(Std::fclamp)
    })
    .over(FLOATS),
    // llvm-spirv 19 reads `fmax_common` as a function that OpenCL C lacks. `fmax` is at least as exact.
    row("max", &[T, T, OrLane(&T)], |c| c.extended(Std::fmax)).over(FLOATS),
    row("min", &[T, T, OrLane(&T)], |c| c.extended(Std::fmin)).over(FLOATS),
    row("mix", &[T, T, T, OrLane(&T)], |c| c.extended(Std::mix)).over(FLOATS),
    row("step", &[T, OrLane(&T), T], |c| c.extended(Std::step)).over(FLOATS),
    row("smoothstep", &[T, OrLane(&T), OrLane(&T), T], |c| {
        c.extended(Std::smoothstep)
    })
    .over(FLOATS),
    row("sign", &[T, T], |c| c.extended(Std::sign)).over(FLOATS),
    row("degrees", &[T, T], |c| c.extended(Std::degrees)).over(FLOATS),
    row("radians", &[T, T], |c| c.extended(Std::radians)).over(FLOATS),
    row("dot", &[Lane, T, T], dot).over(POINTS),
    row("cross", &[T, T, T], |c| c.extended(Std::cross)).over(FLOATS.lanes(&[3, 4])),
    row("distance", &[Lane, T, T], |c| c.extended(Std::distance)).over(POINTS),
    row("length", &[Lane, T], |c| c.extended(Std::length)).over(POINTS),
    row("normalize", &[T, T], |c| c.extended(Std::normalize)).over(POINTS),
    row("fast_distance", &[Lane, T, T], |c| {
        c.extended(Std::fast_distance)
    })
    .over(POINTS),
    row("fast_length", &[Lane, T], |c| c.extended(Std::fast_length)).over(POINTS),
    row("fast_normalize", &[T, T], |c| {
        c.extended(Std::fast_normalize)
    })
    .over(POINTS),
];

/// `OpDot` takes only vectors.
fn dot(c: &mut Call) -> Result<Value> {
    if c.argument_type(0) == c.result {
        return Ok(c
            .b
            .push_flagged(Op::Binary(BinaryOp::FMul), c.result, &c.arguments, c.flags));
    }
    c.core(Spv::Dot)
}
