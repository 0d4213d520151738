//! The intrinsics by name, without `llvm.` and without the types of an overload.

use rspirv::spirv::{self, OpenclStd100Op as Cl};

use super::Expansion::{self, Always, Checked, General, Identity, Ignored, Plain, Pure, Trap};
use super::Extreme::{Max, Min};
use super::{bits, constrained, float, hints, integer, masked, matrix, memory, vector};
use crate::ir::BinaryOp::{Add, And, FAdd, FMul, LShr, Mul, Or, SDiv, Shl, Sub, UDiv, Xor};
use crate::ir::{CastOp, Op, TypeId};

pub(super) fn lookup(name: &str) -> Option<Expansion> {
    let tables = [of_integers, of_floats, of_vectors, of_memory, of_hints];
    same_in_opencl(name)
        .map(|op| Plain(Op::OpenCl(op)))
        .or_else(|| tables.iter().find_map(|table| table(name)))
}

fn same_in_opencl(name: &str) -> Option<Cl> {
    Some(match name {
        "acos" => Cl::acos,
        "asin" => Cl::asin,
        "atan" => Cl::atan,
        "atan2" => Cl::atan2,
        "ceil" => Cl::ceil,
        "copysign" => Cl::copysign,
        "cos" => Cl::cos,
        "cosh" => Cl::cosh,
        "exp" => Cl::exp,
        "exp10" => Cl::exp10,
        "exp2" => Cl::exp2,
        "fabs" => Cl::fabs,
        "floor" => Cl::floor,
        "fma" => Cl::fma,
        "log" => Cl::log,
        "log10" => Cl::log10,
        "log2" => Cl::log2,
        "nearbyint" | "rint" | "roundeven" => Cl::rint,
        "pow" => Cl::pow,
        "round" => Cl::round,
        "sin" => Cl::sin,
        "sinh" => Cl::sinh,
        "sqrt" => Cl::sqrt,
        "tan" => Cl::tan,
        "tanh" => Cl::tanh,
        "trunc" => Cl::trunc,
        _ => return None,
    })
}

fn of_integers(name: &str) -> Option<Expansion> {
    Some(match name {
        "abs" => Pure(|b, c| integer::absolute(b, c[0])),
        "smax" => Pure(|b, c| integer::extreme(b, Max, true, c[0], c[1])),
        "smin" => Pure(|b, c| integer::extreme(b, Min, true, c[0], c[1])),
        "umax" => Pure(|b, c| integer::extreme(b, Max, false, c[0], c[1])),
        "umin" => Pure(|b, c| integer::extreme(b, Min, false, c[0], c[1])),
        "scmp" => Pure(|b, c| integer::three_way(b, true, c)),
        "ucmp" => Pure(|b, c| integer::three_way(b, false, c)),
        "sadd.with.overflow" => Pure(|b, c| integer::with_overflow(b, Add, true, c)),
        "uadd.with.overflow" => Pure(|b, c| integer::with_overflow(b, Add, false, c)),
        "ssub.with.overflow" => Pure(|b, c| integer::with_overflow(b, Sub, true, c)),
        "usub.with.overflow" => Pure(|b, c| integer::with_overflow(b, Sub, false, c)),
        "smul.with.overflow" => Pure(|b, c| integer::with_overflow(b, Mul, true, c)),
        "umul.with.overflow" => Pure(|b, c| integer::with_overflow(b, Mul, false, c)),
        "sadd.sat" => Pure(|b, c| integer::saturating(b, Add, true, c[0], c[1])),
        "uadd.sat" => Pure(|b, c| integer::saturating(b, Add, false, c[0], c[1])),
        "ssub.sat" => Pure(|b, c| integer::saturating(b, Sub, true, c[0], c[1])),
        "usub.sat" => Pure(|b, c| integer::saturating(b, Sub, false, c[0], c[1])),
        "sshl.sat" => Pure(|b, c| integer::saturating(b, Shl, true, c[0], c[1])),
        "ushl.sat" => Pure(|b, c| integer::saturating(b, Shl, false, c[0], c[1])),
        "smul.fix" => Checked(|b, c| integer::fixed_point(b, Mul, true, false, c)),
        "umul.fix" => Checked(|b, c| integer::fixed_point(b, Mul, false, false, c)),
        "sdiv.fix" => Checked(|b, c| integer::fixed_point(b, SDiv, true, false, c)),
        "udiv.fix" => Checked(|b, c| integer::fixed_point(b, UDiv, false, false, c)),
        "smul.fix.sat" => Checked(|b, c| integer::fixed_point(b, Mul, true, true, c)),
        "umul.fix.sat" => Checked(|b, c| integer::fixed_point(b, Mul, false, true, c)),
        "sdiv.fix.sat" => Checked(|b, c| integer::fixed_point(b, SDiv, true, true, c)),
        "udiv.fix.sat" => Checked(|b, c| integer::fixed_point(b, UDiv, false, true, c)),
        "ctpop" => Pure(|b, c| bits::count_ones(b, c[0])),
        "ctlz" => Pure(|b, c| bits::leading_zeros(b, c[0])),
        "cttz" => Pure(|b, c| bits::trailing_zeros(b, c[0])),
        "bswap" => Pure(|b, c| bits::reverse(b, c[0], 8)),
        "bitreverse" => General(bits::reverse_bits),
        "fshl" => Pure(|b, c| bits::funnel_shift(b, Shl, c)),
        "fshr" => Pure(|b, c| bits::funnel_shift(b, LShr, c)),
        "clmul" => Checked(bits::carryless_product),
        _ => return None,
    })
}

fn of_floats(name: &str) -> Option<Expansion> {
    Some(match name {
        "fmuladd" => General(float::multiply_add),
        "maxnum" | "maximumnum" => Pure(|b, c| float::extreme_number(b, Max, c[0], c[1], c.flags)),
        "minnum" | "minimumnum" => Pure(|b, c| float::extreme_number(b, Min, c[0], c[1], c.flags)),
        "maximum" => Pure(|b, c| float::extreme(b, Max, c[0], c[1], c.flags)),
        "minimum" => Pure(|b, c| float::extreme(b, Min, c[0], c[1], c.flags)),
        "lround" | "llround" => Pure(|b, c| float::round_to_integer(b, Cl::round, c)),
        "lrint" | "llrint" => Pure(|b, c| float::round_to_integer(b, Cl::rint, c)),
        "fptosi.sat" => Pure(|b, c| float::saturate_to_integer(b, true, c)),
        "fptoui.sat" => Pure(|b, c| float::saturate_to_integer(b, false, c)),
        "powi" => Pure(|b, c| float::with_exponent(b, Cl::pown, c)),
        "ldexp" => Pure(|b, c| float::with_exponent(b, Cl::ldexp, c)),
        "frexp" => Pure(|b, c| float::split(b, Cl::frexp, c)),
        "modf" => Pure(|b, c| float::split(b, Cl::modf, c)),
        "sincos" => Pure(|b, c| float::pair(b, [Cl::sin, Cl::cos], c)),
        "sincospi" => Pure(|b, c| float::pair(b, [Cl::sinpi, Cl::cospi], c)),
        "is.fpclass" => Checked(float::is_class),
        "canonicalize" => Pure(float::canonicalize),
        "arithmetic.fence" => Pure(float::fence),
        "fptrunc.round" => Checked(|b, c| constrained::convert(b, CastOp::FpResize, c)),
        "convert.to.fp16" => Pure(|b, c| {
            let half = b.cast(CastOp::FpResize, c[0], TypeId::F16);
            b.bits_of(half)
        }),
        "convert.from.fp16" => Pure(|b, c| {
            let half = b.bits_as(c[0], TypeId::F16);
            b.cast(CastOp::FpResize, half, c.ty)
        }),
        // To nearest, the only mode of an OpenCL device.
        "get.rounding" => Always(1),
        _ => return None,
    })
}

fn of_vectors(name: &str) -> Option<Expansion> {
    if let Some(1..=8) = name
        .strip_prefix("vector.interleave")
        .and_then(|factor| factor.parse().ok())
    {
        return Some(Pure(vector::interleave));
    }
    if let Some(1..=8) = name
        .strip_prefix("vector.deinterleave")
        .and_then(|factor| factor.parse().ok())
    {
        return Some(Pure(vector::deinterleave));
    }
    Some(match name {
        "vector.reduce.add" => Pure(|b, c| vector::reduce_with(b, Add, c)),
        "vector.reduce.mul" => Pure(|b, c| vector::reduce_with(b, Mul, c)),
        "vector.reduce.and" => Pure(|b, c| vector::reduce_with(b, And, c)),
        "vector.reduce.or" => Pure(|b, c| vector::reduce_with(b, Or, c)),
        "vector.reduce.xor" => Pure(|b, c| vector::reduce_with(b, Xor, c)),
        "vector.reduce.fadd" => Pure(|b, c| vector::reduce_with(b, FAdd, c)),
        "vector.reduce.fmul" => Pure(|b, c| vector::reduce_with(b, FMul, c)),
        "vector.reduce.smax" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| integer::extreme(b, Max, true, x, y)))
        }
        "vector.reduce.smin" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| integer::extreme(b, Min, true, x, y)))
        }
        "vector.reduce.umax" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| integer::extreme(b, Max, false, x, y)))
        }
        "vector.reduce.umin" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| integer::extreme(b, Min, false, x, y)))
        }
        "vector.reduce.fmax" => Pure(|b, c| {
            vector::reduce(b, c, |b, x, y| float::extreme_number(b, Max, x, y, c.flags))
        }),
        "vector.reduce.fmin" => Pure(|b, c| {
            vector::reduce(b, c, |b, x, y| float::extreme_number(b, Min, x, y, c.flags))
        }),
        "vector.reduce.fmaximum" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| float::extreme(b, Max, x, y, c.flags)))
        }
        "vector.reduce.fminimum" => {
            Pure(|b, c| vector::reduce(b, c, |b, x, y| float::extreme(b, Min, x, y, c.flags)))
        }
        "vector.partial.reduce.add" => Pure(|b, c| vector::reduce_partly(b, Add, c)),
        "vector.partial.reduce.fadd" => Pure(|b, c| vector::reduce_partly(b, FAdd, c)),
        "vector.reverse" => Pure(vector::reverse),
        "vector.splice.left" => Checked(|b, c| vector::splice(b, false, c)),
        "vector.splice.right" => Checked(|b, c| vector::splice(b, true, c)),
        "vector.extract" => Checked(vector::extract),
        "vector.insert" => Checked(vector::insert),
        "stepvector" => Pure(|b, c| vector::steps(b, c.ty)),
        "get.active.lane.mask" => Pure(vector::active_lanes),
        "experimental.cttz.elts" => Pure(vector::first_set_lane),
        "experimental.vector.extract.last.active" => Pure(vector::last_active),
        "experimental.vector.compress" => Pure(vector::compress),
        "experimental.vector.match" => Pure(vector::matches),
        "matrix.transpose" => Checked(matrix::transpose),
        "matrix.multiply" => Checked(matrix::multiply),
        "matrix.column.major.load" => Checked(matrix::load),
        "matrix.column.major.store" => General(|b, _, c| matrix::store(b, c)),
        _ => return None,
    })
}

fn of_memory(name: &str) -> Option<Expansion> {
    Some(match name {
        "memcpy" | "memcpy.inline" => General(|b, _, c| memory::copy(b, c)),
        "memmove" => General(memory::copy_overlapping),
        "memset" | "memset.inline" | "experimental.memset.pattern" => General(memory::fill),
        "lifetime.start" => General(|b, _, c| Ok(memory::lifetime(b, spirv::Op::LifetimeStart, c))),
        "lifetime.end" => General(|b, _, c| Ok(memory::lifetime(b, spirv::Op::LifetimeStop, c))),
        "ptrmask" => Pure(memory::mask_pointer),
        "load.relative" => Pure(memory::load_relative),
        "masked.load" | "masked.gather" => {
            General(|b, context, c| masked::load(b, context, false, c))
        }
        "masked.expandload" => General(|b, context, c| masked::load(b, context, true, c)),
        "masked.store" | "masked.scatter" => {
            General(|b, context, c| masked::store(b, context, false, c))
        }
        "masked.compressstore" => General(|b, context, c| masked::store(b, context, true, c)),
        "experimental.vector.histogram.add" => {
            General(|b, context, c| masked::histogram(b, context, c, |b, x, y| b.binary(Add, x, y)))
        }
        "experimental.vector.histogram.uadd.sat" => General(|b, context, c| {
            masked::histogram(b, context, c, |b, x, y| {
                integer::saturating(b, Add, false, x, y)
            })
        }),
        "experimental.vector.histogram.umax" => General(|b, context, c| {
            masked::histogram(b, context, c, |b, x, y| {
                integer::extreme(b, Max, false, x, y)
            })
        }),
        "experimental.vector.histogram.umin" => General(|b, context, c| {
            masked::histogram(b, context, c, |b, x, y| {
                integer::extreme(b, Min, false, x, y)
            })
        }),
        _ => return None,
    })
}

fn of_hints(name: &str) -> Option<Expansion> {
    Some(match name {
        "assume" => General(hints::assume),
        "expect" | "expect.with.probability" => General(hints::expect),
        "objectsize" => Checked(hints::object_size),
        "is.constant" => Pure(hints::is_constant),
        "trap" | "ubsantrap" => Trap,
        "allow.runtime.check" | "allow.ubsan.check" | "experimental.widenable.condition" => {
            Always(1)
        }
        "annotation"
        | "launder.invariant.group"
        | "preserve.static.offset"
        | "ptr.annotation"
        | "ssa.copy"
        | "strip.invariant.group"
        | "threadlocal.address" => Identity,
        "codeview.annotation"
        | "dbg.assign"
        | "dbg.declare"
        | "dbg.label"
        | "dbg.value"
        | "debugtrap"
        | "donothing"
        | "experimental.convergence.anchor"
        | "experimental.convergence.entry"
        | "experimental.convergence.loop"
        | "experimental.noalias.scope.decl"
        | "fake.use"
        | "invariant.end"
        | "invariant.start"
        | "pcmarker"
        | "prefetch"
        | "pseudoprobe"
        | "readcyclecounter"
        | "readsteadycounter"
        | "sideeffect"
        | "stackrestore"
        | "stacksave"
        | "var.annotation" => Ignored,
        _ => return None,
    })
}
