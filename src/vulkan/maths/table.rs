//! Which method computes each function.

use super::calls::{self, Second};
use super::{Call, Cl, Glsl, Spv, division, formulas};
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, Flags, Inst, Op, Value};
use crate::vulkan::library::Routine;
use Method::{EachLane, Formula, Instruction, TwoResults, WidenedFormula};

pub(super) enum Method {
    /// With the same operands.
    Instruction(Op),
    Formula(fn(&mut Call) -> Value),
    /// Takes halves as floats.
    WidenedFormula(fn(&mut Call) -> Value),
    EachLane(Routine),
    /// The last argument points to where the second result goes.
    TwoResults(Routine, Second),
}

/// OpenCL.std has no precise division or reciprocal, so these stand for them.
const DIVIDE: Cl = Cl::half_divide;
const RECIPROCAL: Cl = Cl::half_recip;

/// None for an instruction that only moves floats. `states_error` tells that the input allows it an error in ulp.
pub(super) fn method(inst: Inst, width: u32, states_error: bool) -> Result<Option<Method>> {
    let flags = inst.flags;
    if width == 32
        && !states_error
        && let Some(routine) = correctly_rounded(inst)
    {
        return Ok(Some(EachLane(routine)));
    }
    let op = match inst.op {
        Op::OpenCl(op) => op,
        Op::Core(Spv::FRem) => Cl::fmod,
        Op::Core(Spv::FMod) => return Ok(Some(EachLane(Routine::Named("floored_mod")))),
        Op::Core(Spv::FmaKHR) => Cl::fma,
        _ if flags.contains(Flags::RECIPROCAL) => Cl::native_divide,
        _ => DIVIDE,
    };
    let native_twin = twin_of_native(op);
    let function = native_twin.unwrap_or_else(|| twin_of_coarse(op));
    if width == 64 && is_transcendental(function) {
        return Err(
            Error::unsupported(format!("`{op:?}` of doubles is not supported for Vulkan"))
                .with_help("use floats; a constant such as 1.0 without `f` is a double"),
        );
    }
    let may_be_rough = native_twin.is_some() || flags.contains(Flags::APPROXIMATE);
    if may_be_rough && let Some(method) = rough(function) {
        return Ok(Some(method));
    }
    Ok(precise(function))
}

/// LLVM rounds a quotient or root correctly unless `!fpmath` or a flag allows less. So clang states
/// `-cl-fp32-correctly-rounded-divide-sqrt` only by leaving `!fpmath` out.
fn correctly_rounded(inst: Inst) -> Option<Routine> {
    match inst.op {
        _ if inst.flags.contains(Flags::APPROXIMATE) => None,
        Op::Binary(BinaryOp::FDiv) if !inst.flags.contains(Flags::RECIPROCAL) => {
            Some(division::ROUTINE)
        }
        Op::OpenCl(Cl::sqrt) => Some(Routine::Named("rounded_sqrt")),
        _ => None,
    }
}

fn twin_of_native(op: Cl) -> Option<Cl> {
    Some(match op {
        Cl::native_cos => Cl::cos,
        Cl::native_divide => DIVIDE,
        Cl::native_exp => Cl::exp,
        Cl::native_exp2 => Cl::exp2,
        Cl::native_exp10 => Cl::exp10,
        Cl::native_log => Cl::log,
        Cl::native_log2 => Cl::log2,
        Cl::native_log10 => Cl::log10,
        Cl::native_powr => Cl::powr,
        Cl::native_recip => RECIPROCAL,
        Cl::native_rsqrt => Cl::rsqrt,
        Cl::native_sin => Cl::sin,
        Cl::native_sqrt => Cl::sqrt,
        Cl::native_tan => Cl::tan,
        Cl::fast_distance => Cl::distance,
        Cl::fast_length => Cl::length,
        Cl::fast_normalize => Cl::normalize,
        _ => return None,
    })
}

/// GLSL does not promise even the 8192 ulp of these, nor their special values.
fn twin_of_coarse(op: Cl) -> Cl {
    match op {
        Cl::half_cos => Cl::cos,
        Cl::half_exp => Cl::exp,
        Cl::half_exp2 => Cl::exp2,
        Cl::half_exp10 => Cl::exp10,
        Cl::half_log => Cl::log,
        Cl::half_log2 => Cl::log2,
        Cl::half_log10 => Cl::log10,
        Cl::half_powr => Cl::powr,
        Cl::half_rsqrt => Cl::rsqrt,
        Cl::half_sin => Cl::sin,
        Cl::half_sqrt => Cl::sqrt,
        Cl::half_tan => Cl::tan,
        _ => op,
    }
}

/// Neither the library nor GLSL has these for doubles.
// rustfmt would give each of the names a line of its own.
#[rustfmt::skip]
fn is_transcendental(op: Cl) -> bool {
    use Cl::*;
    matches!(
        op,
        acos | acosh | acospi | asin | asinh | asinpi | atan | atan2 | atan2pi | atanh | atanpi
            | cbrt | cos | cosh | cospi | erf | erfc | exp | exp2 | exp10 | expm1 | lgamma
            | lgamma_r | log | log2 | log10 | log1p | pow | pown | powr | rootn | sin | sincos
            | sinh | sinpi | tan | tanh | tanpi | tgamma
    )
}

fn glsl(op: Glsl) -> Method {
    Instruction(Op::Glsl(op))
}

fn rough(op: Cl) -> Option<Method> {
    Some(match op {
        Cl::acos => glsl(Glsl::Acos),
        Cl::acosh => glsl(Glsl::Acosh),
        Cl::asin => glsl(Glsl::Asin),
        Cl::asinh => glsl(Glsl::Asinh),
        Cl::atan => glsl(Glsl::Atan),
        Cl::atan2 => glsl(Glsl::Atan2),
        Cl::atanh => glsl(Glsl::Atanh),
        Cl::cos => glsl(Glsl::Cos),
        Cl::cosh => glsl(Glsl::Cosh),
        Cl::distance => glsl(Glsl::Distance),
        Cl::exp => glsl(Glsl::Exp),
        Cl::exp2 => glsl(Glsl::Exp2),
        Cl::fma => glsl(Glsl::Fma),
        Cl::length => glsl(Glsl::Length),
        Cl::log => glsl(Glsl::Log),
        Cl::log2 => glsl(Glsl::Log2),
        Cl::powr => glsl(Glsl::Pow),
        Cl::rsqrt => glsl(Glsl::InverseSqrt),
        Cl::sin => glsl(Glsl::Sin),
        Cl::sinh => glsl(Glsl::Sinh),
        Cl::sqrt => glsl(Glsl::Sqrt),
        Cl::tan => glsl(Glsl::Tan),
        DIVIDE => Instruction(Op::Binary(BinaryOp::FDiv)),
        RECIPROCAL => WidenedFormula(formulas::rough_reciprocal),
        Cl::exp10 => WidenedFormula(formulas::rough_exp10),
        Cl::log10 => WidenedFormula(formulas::rough_log10),
        Cl::normalize => WidenedFormula(formulas::rough_normalize),
        Cl::sincos => Formula(formulas::rough_sincos),
        Cl::tanh => WidenedFormula(formulas::rough_tanh),
        Cl::pow => EachLane(Routine::Named("relaxed_pow")),
        Cl::pown => EachLane(Routine::Named("relaxed_pown")),
        _ => return None,
    })
}

fn precise(op: Cl) -> Option<Method> {
    use Cl::*;
    let routine = Routine::Builtin(op);
    Some(match op {
        ceil => glsl(Glsl::Ceil),
        fabs => glsl(Glsl::FAbs),
        floor => glsl(Glsl::Floor),
        fmax | fmax_common => glsl(Glsl::NMax),
        fmin | fmin_common => glsl(Glsl::NMin),
        mad => glsl(Glsl::Fma),
        rint => glsl(Glsl::RoundEven),
        trunc => glsl(Glsl::Trunc),

        cross => Formula(formulas::cross),
        fclamp => Formula(formulas::clamp),
        mix => Formula(formulas::mix),
        nan => Formula(formulas::nan),
        copysign => WidenedFormula(formulas::copysign),
        degrees => WidenedFormula(formulas::degrees),
        radians => WidenedFormula(formulas::radians),
        smoothstep => WidenedFormula(formulas::smoothstep),
        step => WidenedFormula(formulas::step),
        DIVIDE => WidenedFormula(division::quotient),
        RECIPROCAL => WidenedFormula(division::reciprocal),

        distance => WidenedFormula(calls::distance),
        length => WidenedFormula(calls::length),
        normalize => WidenedFormula(calls::normalize),
        fract | modf | sincos => TwoResults(routine, Second::Float),
        frexp | lgamma_r | remquo => TwoResults(routine, Second::Integer),
        fdim | fma | fmod | hypot | ilogb | ldexp | logb | maxmag | minmag | nextafter
        | remainder | round | rsqrt | sign | sqrt => EachLane(routine),
        _ if is_transcendental(op) => EachLane(routine),
        _ => return None,
    })
}

/// Whether the library has a function for halves, because rounding the float's result would be wrong.
pub(super) fn has_half_form(routine: Routine) -> bool {
    matches!(
        routine,
        division::ROUTINE | Routine::Builtin(Cl::fma | Cl::fract | Cl::nextafter | Cl::sqrt)
    )
}
