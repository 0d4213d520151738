//! The extended instruction set OpenCL.std.

use super::prelude::*;
use crate::ir::Space;

const UNARY: Operation = takes(&[T, T]);
const BINARY: Operation = takes(&[T, T, T]);
const TERNARY: Operation = takes(&[T, T, T, T]);

const EXPONENTS: OperandType = Lanes(TypeId::I32);
const SHUFFLED: Class = NUMBERS.lanes(&[2, 4, 8, 16]);
const NARROWER_THAN_LONG: Class = Class::of(&[TypeId::I8, TypeId::I16, TypeId::I32]);

// rustfmt would give each of the names a line of its own.
#[rustfmt::skip]
pub(super) fn row(op: Std) -> Operation {
    use Std::*;
    let reads = |signature| takes(signature).accesses(Spaces::READ);
    let writes = |signature| takes(signature).accesses(Spaces::WRITE);
    match op {
        acos | acosh | acospi | asin | asinh | asinpi | atan | atanh | atanpi | cbrt | ceil | cos
        | cosh | cospi | erf | erfc | exp | exp2 | exp10 | expm1 | fabs | floor | lgamma | log
        | log2 | log10 | log1p | logb | rint | round | rsqrt | sin | sinh | sinpi | sqrt | tan
        | tanh | tanpi | tgamma | trunc | half_cos | half_exp | half_exp2 | half_exp10 | half_log
        | half_log2 | half_log10 | half_recip | half_rsqrt | half_sin | half_sqrt | half_tan
        | native_cos | native_exp | native_exp2 | native_exp10 | native_log | native_log2
        | native_log10 | native_recip | native_rsqrt | native_sin | native_sqrt | native_tan
        | degrees | radians | sign => UNARY.over(FLOATS),
        atan2 | atan2pi | copysign | fdim | fmax | fmin | fmod | hypot | maxmag | minmag
        | nextafter | pow | powr | remainder | half_divide | half_powr | native_divide
        | native_powr | step => BINARY.over(FLOATS),
        fma | mad | fclamp | mix | smoothstep => TERNARY.over(FLOATS),
        // llvm-spirv 19 reads these as functions that OpenCL C lacks. The others are at least as exact.
        fmax_common => BINARY.over(FLOATS).written_as(Op::OpenCl(fmax)),
        fmin_common => BINARY.over(FLOATS).written_as(Op::OpenCl(fmin)),
        fract | modf | sincos => writes(&[T, T, To(&T)]).over(FLOATS),
        frexp | lgamma_r => writes(&[T, T, To(&EXPONENTS)]).over(FLOATS),
        remquo => writes(&[T, T, T, To(&EXPONENTS)]).over(FLOATS),
        ldexp | pown | rootn => takes(&[T, T, EXPONENTS]).over(FLOATS),
        ilogb => takes(&[EXPONENTS, T]).over(FLOATS),
        nan => takes(&[T, Mask]).over(FLOATS),

        cross => BINARY.over(FLOATS.lanes(&[3, 4])),
        distance | fast_distance => takes(&[Lane, T, T]).over(POINTS),
        length | fast_length => takes(&[Lane, T]).over(POINTS),
        normalize | fast_normalize => UNARY.over(POINTS),

        s_abs | u_abs | clz | ctz | popcount => UNARY.over(INTEGERS),
        s_abs_diff | u_abs_diff | s_add_sat | u_add_sat | s_sub_sat | u_sub_sat | s_hadd | u_hadd
        | s_rhadd | u_rhadd | s_max | u_max | s_min | u_min | s_mul_hi | u_mul_hi
        | rotate => BINARY.over(INTEGERS),
        s_clamp | u_clamp | s_mad_hi | u_mad_hi | s_mad_sat | u_mad_sat => TERNARY.over(INTEGERS),
        s_mul24 | u_mul24 => BINARY.over(INTS),
        s_mad24 | u_mad24 => TERNARY.over(INTS),
        s_upsample | u_upsample => takes(&[Doubled, T, T]).over(NARROWER_THAN_LONG),

        // The literal of a load is the number of lanes, and that of a store the rounding mode.
        vloadn => reads(&[T, Size, To(&Lane), Literal]).over(NUMBERS.vectors()),
        vload_half => reads(&[T, Size, HALVES]).over(FLOATS.scalars()),
        vload_halfn | vloada_halfn => reads(&[T, Size, HALVES, Literal]).over(FLOATS.vectors()),
        vstoren => writes(&[Void, T, Size, To(&Lane)]).over(NUMBERS.vectors()),
        vstore_half => writes(&[Void, T, Size, HALVES]).over(WIDER_THAN_HALF.scalars()),
        vstore_half_r => writes(&[Void, T, Size, HALVES, Literal]).over(WIDER_THAN_HALF.scalars()),
        vstore_halfn | vstorea_halfn => {
            writes(&[Void, T, Size, HALVES]).over(WIDER_THAN_HALF.vectors())
        }
        vstore_halfn_r | vstorea_halfn_r => {
            writes(&[Void, T, Size, HALVES, Literal]).over(WIDER_THAN_HALF.vectors())
        }

        shuffle => takes(&[T, AnyLength, Mask]).over(SHUFFLED),
        shuffle2 => takes(&[T, AnyLength, AnyLength, Mask]).over(SHUFFLED).provided(sources_agree),
        bitselect => TERNARY.over(NUMBERS),
        select => takes(&[T, T, T, Mask]).over(NUMBERS),
        printf => reads(&[INT, Pointer, Rest]),
        prefetch => {
            takes(&[Void, To(&T), Size]).accesses(Spaces::only("prefetch", &[Space::Global]))
        }
    }
}

fn sources_agree(shuffle: &Instance) -> Verdict {
    demand(
        shuffle.type_of(0) == shuffle.type_of(1),
        "takes two vectors of one type",
    )
}
