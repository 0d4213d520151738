//! Math, common and geometric functions.

use super::prelude::*;
use crate::ir::BinaryOp;

/// Rows for builtins that are the OpenCL.std instruction of the same name.
macro_rules! same_name {
    ($($make_row:ident: $($name:ident)+;)+) => {
        &[$($($make_row(stringify!($name), Std::$name),)+)+]
    };
}

pub static MATH: &[Row] = same_name! {
    opencl:
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp
        exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi
        sqrt tan tanh tanpi tgamma trunc atan2 atan2pi copysign fdim fmod hypot maxmag minmag
        nextafter pow powr remainder fma mad fract modf sincos frexp lgamma_r remquo ilogb nan;
    with_second_splatted: fmax fmin ldexp pown rootn;
    only_for_singles:
        half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt
        half_sin half_sqrt half_tan native_cos native_exp native_exp2 native_exp10 native_log
        native_log2 native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan
        half_divide half_powr native_divide native_powr;
};

const fn with_second_splatted(name: &'static str, op: Std) -> Row {
    opencl(name, op).splats(&[1])
}

const fn only_for_singles(name: &'static str, op: Std) -> Row {
    opencl(name, op).over(SINGLES)
}

pub static COMMON: &[Row] = &[
    opencl("clamp", Std::fclamp).splats(&[1, 2]),
    opencl("max", Std::fmax_common).splats(&[1]),
    opencl("min", Std::fmin_common).splats(&[1]),
    opencl("mix", Std::mix).splats(&[2]),
    opencl("step", Std::step).splats(&[0]),
    opencl("smoothstep", Std::smoothstep).splats(&[0, 1]),
    opencl("sign", Std::sign),
    opencl("degrees", Std::degrees),
    opencl("radians", Std::radians),
    core("dot", Spv::Dot).over(POINTS).adapted_by(dot),
    opencl("cross", Std::cross),
    opencl("distance", Std::distance),
    opencl("length", Std::length),
    opencl("normalize", Std::normalize),
    opencl("fast_distance", Std::fast_distance),
    opencl("fast_length", Std::fast_length),
    opencl("fast_normalize", Std::fast_normalize),
];

/// `OpDot` takes only vectors.
fn dot(call: &mut Call, op: Op) -> Result<Value> {
    if call.types().lanes(call.argument_type(0)).is_some() {
        return call.write(op);
    }
    let product = Op::Binary(BinaryOp::FMul);
    Ok(call
        .builder
        .push_flagged(product, call.result, &call.arguments, call.flags))
}
