//! The intrinsics by name, without `llvm.` and without the types of an overload.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::Extreme::{Max, Min};
use super::Overflow::{Saturate, Wrap};
use super::Sign::{Signed, Unsigned};
use super::signature::Kind::{self, Any, BytePairs, Float, Int, IntOrFloat, IntOrPointer, Pointer};
use super::signature::Pattern::{self, *};
use super::signature::{Signature, Tail, fixed, lanewise, on_scalars, on_vectors};
use super::{
    BitOp, FloatOp, HintOp, IntegerOp, Intrinsic, Lanewise, MaskedOp, MatrixOp, MemoryOp,
    PredicatedOp, Spacing, VectorOp,
};
use crate::ir::BinaryOp::*;
use crate::ir::{CastOp, Op, TypeId};

type Row<Operation> = Option<(Operation, Signature)>;

const VOID: Pattern = Exactly(TypeId::VOID);
const METADATA: Pattern = Exactly(TypeId::VOID);
const I1: Pattern = Exactly(TypeId::BOOL);
const I8: Pattern = Exactly(TypeId::I8);
const I16: Pattern = Exactly(TypeId::I16);
const I32: Pattern = Exactly(TypeId::I32);
const I64: Pattern = Exactly(TypeId::I64);
const F64: Pattern = Exactly(TypeId::F64);
const INT: Pattern = Scalar(Int);
const PTR: Pattern = Scalar(Pointer);

const INT_UNARY: Signature = lanewise(Int, T, &[T]);
const INT_BINARY: Signature = lanewise(Int, T, &[T, T]);
const INT_TO_FLOAT: Signature = lanewise(Int, Like(Float), &[T]);
/// The flag says whether an edge case gives poison.
const INT_AND_FLAG: Signature = lanewise(Int, T, &[T, I1]);
const FLOAT_UNARY: Signature = lanewise(Float, T, &[T]);
const FLOAT_BINARY: Signature = lanewise(Float, T, &[T, T]);
const FLOAT_TERNARY: Signature = lanewise(Float, T, &[T, T, T]);
const FLOAT_TO_INT: Signature = lanewise(Float, Like(Int), &[T]);
const FLOAT_COMPARISON: Signature = lanewise(Float, Mask, &[T, T, METADATA]);
const FLOAT_ROUNDED: Signature = lanewise(Float, Like(Float), &[T, METADATA]);

pub fn lookup(name: &str) -> Row<Intrinsic> {
    if let Some(name) = name.strip_prefix("vp.") {
        return wrap(predicated(name), Intrinsic::Predicated);
    }
    if let Some(name) = name.strip_prefix("experimental.constrained.") {
        let (operation, signature) = constrained(name)?;
        return Some((
            Intrinsic::Constrained(operation),
            signature.with_tail(Tail::Constraints),
        ));
    }
    if let Some(name) = name.strip_prefix("fpbuiltin.") {
        return with_stated_accuracy(name);
    }
    wrap(plain_lanewise(name), Intrinsic::Lanewise)
        .or_else(|| wrap(memory(name), Intrinsic::Memory))
        .or_else(|| wrap(hint(name), Intrinsic::Hint))
        .or_else(|| wrap(vector(name), Intrinsic::Vector))
        .or_else(|| wrap(masked(name), Intrinsic::Masked))
        .or_else(|| wrap(matrix(name), Intrinsic::Matrix))
}

fn wrap<Inner, Outer>(row: Row<Inner>, family: fn(Inner) -> Outer) -> Row<Outer> {
    row.map(|(operation, signature)| (family(operation), signature))
}

fn plain_lanewise(name: &str) -> Row<Lanewise> {
    wrap(opencl_function(name), |function| {
        Lanewise::Instruction(Op::OpenCl(function))
    })
    .or_else(|| wrap(float(name), Lanewise::Float))
    .or_else(|| wrap(integer(name), Lanewise::Integer))
    .or_else(|| wrap(bits(name), Lanewise::Bits))
}

fn opencl_function(name: &str) -> Row<Cl> {
    Some(match name {
        "acos" => (Cl::acos, FLOAT_UNARY),
        "asin" => (Cl::asin, FLOAT_UNARY),
        "atan" => (Cl::atan, FLOAT_UNARY),
        "atan2" => (Cl::atan2, FLOAT_BINARY),
        "ceil" => (Cl::ceil, FLOAT_UNARY),
        "copysign" => (Cl::copysign, FLOAT_BINARY),
        "cos" => (Cl::cos, FLOAT_UNARY),
        "cosh" => (Cl::cosh, FLOAT_UNARY),
        "exp" => (Cl::exp, FLOAT_UNARY),
        "exp10" => (Cl::exp10, FLOAT_UNARY),
        "exp2" => (Cl::exp2, FLOAT_UNARY),
        "fabs" => (Cl::fabs, FLOAT_UNARY),
        "floor" => (Cl::floor, FLOAT_UNARY),
        "fma" => (Cl::fma, FLOAT_TERNARY),
        "log" => (Cl::log, FLOAT_UNARY),
        "log10" => (Cl::log10, FLOAT_UNARY),
        "log2" => (Cl::log2, FLOAT_UNARY),
        "nearbyint" | "rint" | "roundeven" => (Cl::rint, FLOAT_UNARY),
        "pow" => (Cl::pow, FLOAT_BINARY),
        "round" => (Cl::round, FLOAT_UNARY),
        "sin" => (Cl::sin, FLOAT_UNARY),
        "sinh" => (Cl::sinh, FLOAT_UNARY),
        "sqrt" => (Cl::sqrt, FLOAT_UNARY),
        "tan" => (Cl::tan, FLOAT_UNARY),
        "tanh" => (Cl::tanh, FLOAT_UNARY),
        "trunc" => (Cl::trunc, FLOAT_UNARY),
        _ => return None,
    })
}

fn float(name: &str) -> Row<FloatOp> {
    use FloatOp::*;
    const WITH_EXPONENT: Signature = lanewise(Float, T, &[T, ScalarOrLike(Int)]);
    const TO_TWO_FLOATS: Signature = lanewise(Float, Pair(&T, &T), &[T]);
    const TO_FLOAT_AND_INT: Signature = lanewise(Float, Pair(&T, &Like(Int)), &[T]);
    Some(match name {
        "fmuladd" => (MultiplyAdd, FLOAT_TERNARY),
        "maxnum" | "maximumnum" => (ExtremeNumber(Max), FLOAT_BINARY),
        "minnum" | "minimumnum" => (ExtremeNumber(Min), FLOAT_BINARY),
        "maximum" => (Extreme(Max), FLOAT_BINARY),
        "minimum" => (Extreme(Min), FLOAT_BINARY),
        "lround" | "llround" => (RoundToInteger(Cl::round), FLOAT_TO_INT),
        "lrint" | "llrint" => (RoundToInteger(Cl::rint), FLOAT_TO_INT),
        "fptosi.sat" => (SaturateToInteger(Signed), FLOAT_TO_INT),
        "fptoui.sat" => (SaturateToInteger(Unsigned), FLOAT_TO_INT),
        "fptrunc.round" => (Convert(CastOp::FpResize), FLOAT_ROUNDED),
        "powi" => (WithExponent(Cl::pown), WITH_EXPONENT),
        "ldexp" => (WithExponent(Cl::ldexp), WITH_EXPONENT),
        "frexp" => (Split(Cl::frexp), TO_FLOAT_AND_INT),
        "modf" => (Split(Cl::modf), TO_TWO_FLOATS),
        "sincos" => (Both(Cl::sin, Cl::cos), TO_TWO_FLOATS),
        "sincospi" => (Both(Cl::sinpi, Cl::cospi), TO_TWO_FLOATS),
        "is.fpclass" => (IsClass, lanewise(Float, Mask, &[T, I32])),
        "canonicalize" => (Canonicalize, FLOAT_UNARY),
        "arithmetic.fence" => (Fence, FLOAT_UNARY),
        "convert.to.fp16" => (ToHalfBits, fixed(I16, &[Scalar(Float)])),
        "convert.from.fp16" => (FromHalfBits, fixed(Scalar(Float), &[I16])),
        _ => return None,
    })
}

fn integer(name: &str) -> Row<IntegerOp> {
    use IntegerOp::*;
    const THREE_WAY: Signature = lanewise(Int, Like(Int), &[T, T]);
    const WITH_OVERFLOW: Signature = lanewise(Int, Pair(&T, &Mask), &[T, T]);
    const WITH_SCALE: Signature = lanewise(Int, T, &[T, T, I32]);
    Some(match name {
        "abs" => (Absolute, INT_AND_FLAG),
        "smax" => (Extreme(Max, Signed), INT_BINARY),
        "smin" => (Extreme(Min, Signed), INT_BINARY),
        "umax" => (Extreme(Max, Unsigned), INT_BINARY),
        "umin" => (Extreme(Min, Unsigned), INT_BINARY),
        "scmp" => (ThreeWayCompare(Signed), THREE_WAY),
        "ucmp" => (ThreeWayCompare(Unsigned), THREE_WAY),
        "sadd.with.overflow" => (WithOverflow(Add, Signed), WITH_OVERFLOW),
        "uadd.with.overflow" => (WithOverflow(Add, Unsigned), WITH_OVERFLOW),
        "ssub.with.overflow" => (WithOverflow(Sub, Signed), WITH_OVERFLOW),
        "usub.with.overflow" => (WithOverflow(Sub, Unsigned), WITH_OVERFLOW),
        "smul.with.overflow" => (WithOverflow(Mul, Signed), WITH_OVERFLOW),
        "umul.with.overflow" => (WithOverflow(Mul, Unsigned), WITH_OVERFLOW),
        "sadd.sat" => (Saturating(Add, Signed), INT_BINARY),
        "uadd.sat" => (Saturating(Add, Unsigned), INT_BINARY),
        "ssub.sat" => (Saturating(Sub, Signed), INT_BINARY),
        "usub.sat" => (Saturating(Sub, Unsigned), INT_BINARY),
        "sshl.sat" => (Saturating(Shl, Signed), INT_BINARY),
        "ushl.sat" => (Saturating(Shl, Unsigned), INT_BINARY),
        "smul.fix" => (FixedPoint(Mul, Signed, Wrap), WITH_SCALE),
        "umul.fix" => (FixedPoint(Mul, Unsigned, Wrap), WITH_SCALE),
        "sdiv.fix" => (FixedPoint(SDiv, Signed, Wrap), WITH_SCALE),
        "udiv.fix" => (FixedPoint(UDiv, Unsigned, Wrap), WITH_SCALE),
        "smul.fix.sat" => (FixedPoint(Mul, Signed, Saturate), WITH_SCALE),
        "umul.fix.sat" => (FixedPoint(Mul, Unsigned, Saturate), WITH_SCALE),
        "sdiv.fix.sat" => (FixedPoint(SDiv, Signed, Saturate), WITH_SCALE),
        "udiv.fix.sat" => (FixedPoint(UDiv, Unsigned, Saturate), WITH_SCALE),
        _ => return None,
    })
}

fn bits(name: &str) -> Row<BitOp> {
    use BitOp::*;
    Some(match name {
        "ctpop" => (CountOnes, INT_UNARY),
        "ctlz" => (LeadingZeros, INT_AND_FLAG),
        "cttz" => (TrailingZeros, INT_AND_FLAG),
        "bswap" => (ReverseBytes, lanewise(BytePairs, T, &[T])),
        "bitreverse" => (ReverseBits, INT_UNARY),
        "fshl" => (FunnelShift(Shl), lanewise(Int, T, &[T, T, T])),
        "fshr" => (FunnelShift(LShr), lanewise(Int, T, &[T, T, T])),
        "clmul" => (CarrylessProduct, INT_BINARY),
        _ => return None,
    })
}

fn memory(name: &str) -> Row<MemoryOp> {
    use MemoryOp::*;
    const COPY: Signature = fixed(VOID, &[PTR, PTR, INT, I1]);
    Some(match name {
        "memcpy" | "memcpy.inline" => (Copy, COPY),
        "memmove" => (Move, COPY),
        "memset" | "memset.inline" => (Fill, fixed(VOID, &[PTR, I8, INT, I1])),
        "experimental.memset.pattern" => (Fill, fixed(VOID, &[PTR, Scalar(Any), INT, I1])),
        "lifetime.start" => (LifetimeStart, fixed(VOID, &[PTR])),
        "lifetime.end" => (LifetimeEnd, fixed(VOID, &[PTR])),
        "va_start" => (StartArguments, fixed(VOID, &[PTR])),
        "va_copy" => (CopyArguments, fixed(VOID, &[PTR, PTR])),
        "stacksave" => (SaveStack, fixed(PTR, &[])),
        "stackrestore" => (RestoreStack, fixed(VOID, &[PTR])),
        "ptrmask" => (MaskPointer, lanewise(Pointer, T, &[T, Like(Int)])),
        "load.relative" => (LoadRelative, on_scalars(Pointer, T, &[T, INT])),
        _ => return None,
    })
}

fn hint(name: &str) -> Row<HintOp> {
    use HintOp::*;
    const UNCHECKED: Signature = fixed(Anything, &[]).with_tail(Tail::Unused);
    Some(match name {
        "assume" => (Assume, fixed(VOID, &[I1])),
        "expect" => (Expect, INT_BINARY),
        "expect.with.probability" => (Expect, lanewise(Int, T, &[T, T, F64])),
        "objectsize" => (ObjectSize, fixed(ScalarOrVector(Int), &[PTR, I1, I1, I1])),
        "is.constant" => (IsConstant, fixed(I1, &[Anything])),
        "trap" => (Trap, fixed(VOID, &[])),
        "ubsantrap" => (Trap, fixed(VOID, &[I8])),
        // To nearest, the only mode of an OpenCL device.
        "get.rounding" => (Always(1), fixed(I32, &[])),
        "allow.runtime.check" => (Always(1), fixed(I1, &[METADATA])),
        "allow.ubsan.check" => (Always(1), fixed(I1, &[I8])),
        "experimental.widenable.condition" => (Always(1), fixed(I1, &[])),
        "annotation"
        | "launder.invariant.group"
        | "preserve.static.offset"
        | "ptr.annotation"
        | "ssa.copy"
        | "strip.invariant.group"
        | "threadlocal.address" => (Identity, lanewise(Any, T, &[T]).with_tail(Tail::Unused)),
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
        | "va_end"
        | "var.annotation" => (Ignored, UNCHECKED),
        _ => return None,
    })
}

fn vector(name: &str) -> Row<VectorOp> {
    use VectorOp::*;
    const SPLICE: Signature = on_vectors(Any, T, &[T, T, I32]);
    if let Some(name) = name.strip_prefix("vector.reduce.") {
        let (join, kind) = reduction(name)?;
        // Sums and products of floats depend on their order, and so have a start value.
        let has_start = matches!(join, Lanewise::Instruction(Op::Binary(FAdd | FMul)));
        let parameters: &[Pattern] = if has_start { &[Lane, T] } else { &[T] };
        return Some((Reduce(join), on_vectors(kind, Lane, parameters)));
    }
    if let Some(count) = count_after(name, "vector.interleave") {
        let parts = &[T; MAX_INTERLEAVED as usize];
        return Some((
            Interleave,
            on_vectors(Any, Joined(count), &parts[..count as usize]),
        ));
    }
    if let Some(count) = count_after(name, "vector.deinterleave") {
        return Some((Deinterleave, on_vectors(Any, Cut(count), &[T])));
    }
    Some(match name {
        "vector.partial.reduce.add" => (ReducePartly(Add), on_vectors(Int, T, &[T, AnyMultiple])),
        "vector.partial.reduce.fadd" => {
            (ReducePartly(FAdd), on_vectors(Float, T, &[T, AnyMultiple]))
        }
        "vector.reverse" => (Reverse, on_vectors(Any, T, &[T])),
        "vector.splice.left" => (SpliceLeft, SPLICE),
        "vector.splice.right" => (SpliceRight, SPLICE),
        "vector.extract" => (Extract, on_vectors(Any, AnyLength, &[T, I64])),
        "vector.insert" => (Insert, on_vectors(Any, T, &[T, AnyLength, I64])),
        "stepvector" => (Steps, on_vectors(Int, T, &[])),
        "get.active.lane.mask" => (ActiveLanes, on_scalars(Int, AnyMask, &[T, T])),
        "experimental.cttz.elts" => (FirstSetLane, on_vectors(Int, INT, &[T, I1])),
        "experimental.vector.extract.last.active" => {
            (LastActive, on_vectors(Any, Lane, &[T, Mask, Lane]))
        }
        "experimental.vector.compress" => (Compress, on_vectors(Any, T, &[T, Mask, T])),
        "experimental.vector.match" => (Match, on_vectors(Int, Mask, &[T, AnyLength, Mask])),
        _ => return None,
    })
}

const MAX_INTERLEAVED: u32 = 8;

fn count_after(name: &str, stem: &str) -> Option<u32> {
    let count = name.strip_prefix(stem)?.parse().ok();
    count.filter(|count| (1..=MAX_INTERLEAVED).contains(count))
}

/// What follows `reduce.`: the operation that joins two lanes, and their kind.
fn reduction(name: &str) -> Option<(Lanewise, Kind)> {
    let binary = |op| Lanewise::Instruction(Op::Binary(op));
    let extreme = |extreme, sign| Lanewise::Integer(IntegerOp::Extreme(extreme, sign));
    Some(match name {
        "add" => (binary(Add), Int),
        "mul" => (binary(Mul), Int),
        "and" => (binary(And), Int),
        "or" => (binary(Or), Int),
        "xor" => (binary(Xor), Int),
        "smax" => (extreme(Max, Signed), Int),
        "smin" => (extreme(Min, Signed), Int),
        "umax" => (extreme(Max, Unsigned), Int),
        "umin" => (extreme(Min, Unsigned), Int),
        "fadd" => (binary(FAdd), Float),
        "fmul" => (binary(FMul), Float),
        "fmax" => (Lanewise::Float(FloatOp::ExtremeNumber(Max)), Float),
        "fmin" => (Lanewise::Float(FloatOp::ExtremeNumber(Min)), Float),
        "fmaximum" => (Lanewise::Float(FloatOp::Extreme(Max)), Float),
        "fminimum" => (Lanewise::Float(FloatOp::Extreme(Min)), Float),
        _ => return None,
    })
}

fn masked(name: &str) -> Row<MaskedOp> {
    use MaskedOp::*;
    use Spacing::*;
    const LOAD: Signature = on_vectors(Any, T, &[PTR, Mask, T]);
    const GATHER: Signature = on_vectors(Any, T, &[Like(Pointer), Mask, T]);
    const STORE: Signature = on_vectors(Any, VOID, &[T, PTR, Mask]);
    const SCATTER: Signature = on_vectors(Any, VOID, &[T, Like(Pointer), Mask]);
    if let Some(name) = name.strip_prefix("experimental.vector.histogram.") {
        let update = match name {
            "add" => Lanewise::Instruction(Op::Binary(Add)),
            "uadd.sat" | "umax" | "umin" => Lanewise::Integer(integer(name)?.0),
            _ => return None,
        };
        return Some((
            Histogram(update),
            on_vectors(Pointer, VOID, &[T, INT, Mask]),
        ));
    }
    Some(match name {
        "masked.load" => (Load(EveryLane), LOAD),
        "masked.gather" => (Load(EveryLane), GATHER),
        "masked.expandload" => (Load(ActiveLanes), LOAD),
        "masked.store" => (Store(EveryLane), STORE),
        "masked.scatter" => (Store(EveryLane), SCATTER),
        "masked.compressstore" => (Store(ActiveLanes), STORE),
        _ => return None,
    })
}

fn matrix(name: &str) -> Row<MatrixOp> {
    use MatrixOp::*;
    const TRANSPOSE: Signature = on_vectors(IntOrFloat, T, &[T, I32, I32]);
    const MULTIPLY: Signature = on_vectors(IntOrFloat, AnyLength, &[T, AnyLength, I32, I32, I32]);
    const LOAD: Signature = on_vectors(IntOrFloat, T, &[PTR, INT, I1, I32, I32]);
    const STORE: Signature = on_vectors(IntOrFloat, VOID, &[T, PTR, INT, I1, I32, I32]);
    Some(match name {
        "matrix.transpose" => (Transpose, TRANSPOSE),
        "matrix.multiply" => (Multiply, MULTIPLY),
        "matrix.column.major.load" => (Load, LOAD),
        "matrix.column.major.store" => (Store, STORE),
        _ => return None,
    })
}

/// What follows `experimental.constrained.`. The signature leaves the constraints out.
fn constrained(name: &str) -> Row<Lanewise> {
    const INT_ROUNDED: Signature = lanewise(Int, Like(Float), &[T, METADATA]);
    let convert = |op| Lanewise::Float(FloatOp::Convert(op));
    match name {
        "fptrunc" => Some((convert(CastOp::FpResize), FLOAT_ROUNDED)),
        "sitofp" => Some((convert(CastOp::SiToFp), INT_ROUNDED)),
        "uitofp" => Some((convert(CastOp::UiToFp), INT_ROUNDED)),
        "fcmp" | "fcmps" => Some((Lanewise::CompareFloats, FLOAT_COMPARISON)),
        _ => wrap(float_instruction(name), Lanewise::Instruction).or_else(|| plain_lanewise(name)),
    }
}

/// What follows `fpbuiltin.`, in Intel's LLVM. An attribute of the call states the accuracy.
fn with_stated_accuracy(name: &str) -> Row<Intrinsic> {
    let function = |op, signature| Some((Lanewise::Instruction(Op::OpenCl(op)), signature));
    let row = match name {
        "sincos" => {
            return Some((
                Intrinsic::SineAndCosine,
                lanewise(Float, VOID, &[T, PTR, PTR]),
            ));
        }
        "acosh" => function(Cl::acosh, FLOAT_UNARY),
        "asinh" => function(Cl::asinh, FLOAT_UNARY),
        "atanh" => function(Cl::atanh, FLOAT_UNARY),
        "erf" => function(Cl::erf, FLOAT_UNARY),
        "erfc" => function(Cl::erfc, FLOAT_UNARY),
        "expm1" => function(Cl::expm1, FLOAT_UNARY),
        "hypot" => function(Cl::hypot, FLOAT_BINARY),
        "log1p" => function(Cl::log1p, FLOAT_UNARY),
        "rsqrt" => function(Cl::rsqrt, FLOAT_UNARY),
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
            wrap(float_instruction(name), Lanewise::Instruction)
        }
        _ => plain_lanewise(name),
    };
    wrap(row, Intrinsic::Lanewise)
}

/// What follows `vp.`.
fn predicated(name: &str) -> Row<PredicatedOp> {
    use PredicatedOp::{Load, Reduce, Select, Store};
    if let Some(name) = name.strip_prefix("reduce.") {
        let (join, kind) = reduction(name)?;
        let signature = on_vectors(kind, Lane, &[Lane, T]);
        return Some((Reduce(join), signature.with_tail(Tail::MaskAndCount)));
    }
    let (operation, signature) = match name {
        "select" | "merge" => return Some((Select, on_vectors(Any, T, &[Mask, T, T, I32]))),
        "load" => (Load, on_vectors(Any, T, &[PTR])),
        "gather" => (Load, on_vectors(Any, T, &[Like(Pointer)])),
        "store" => (Store, on_vectors(Any, VOID, &[T, PTR])),
        "scatter" => (Store, on_vectors(Any, VOID, &[T, Like(Pointer)])),
        _ => wrap(predicated_lanewise(name), PredicatedOp::Lanewise)?,
    };
    Some((operation, signature.with_tail(Tail::MaskAndCount)))
}

fn predicated_lanewise(name: &str) -> Row<Lanewise> {
    const COMPARISON: Signature = lanewise(IntOrPointer, Mask, &[T, T, METADATA]);
    match name {
        "icmp" => Some((Lanewise::CompareIntegers, COMPARISON)),
        "fcmp" => Some((Lanewise::CompareFloats, FLOAT_COMPARISON)),
        // `vp.trunc` is the instruction on integers.
        "roundtozero" => plain_lanewise("trunc"),
        _ => {
            let instruction = integer_instruction(name).or_else(|| float_instruction(name));
            wrap(instruction, Lanewise::Instruction).or_else(|| plain_lanewise(name))
        }
    }
}

/// The instruction that a predicated intrinsic is named after.
fn integer_instruction(name: &str) -> Row<Op> {
    use Op::{Binary, Cast};
    Some(match name {
        "add" => (Binary(Add), INT_BINARY),
        "sub" => (Binary(Sub), INT_BINARY),
        "mul" => (Binary(Mul), INT_BINARY),
        "sdiv" => (Binary(SDiv), INT_BINARY),
        "udiv" => (Binary(UDiv), INT_BINARY),
        "srem" => (Binary(SRem), INT_BINARY),
        "urem" => (Binary(URem), INT_BINARY),
        "shl" => (Binary(Shl), INT_BINARY),
        "lshr" => (Binary(LShr), INT_BINARY),
        "ashr" => (Binary(AShr), INT_BINARY),
        "and" => (Binary(And), INT_BINARY),
        "or" => (Binary(Or), INT_BINARY),
        "xor" => (Binary(Xor), INT_BINARY),
        "trunc" => (Cast(CastOp::Trunc), lanewise(Int, Narrower, &[T])),
        "zext" => (Cast(CastOp::ZExt), lanewise(Int, Wider, &[T])),
        "sext" => (Cast(CastOp::SExt), lanewise(Int, Wider, &[T])),
        "ptrtoint" => (Cast(CastOp::PtrToInt), lanewise(Pointer, Like(Int), &[T])),
        "inttoptr" => (Cast(CastOp::IntToPtr), lanewise(Int, Like(Pointer), &[T])),
        _ => return None,
    })
}

/// The instruction that a constrained or predicated intrinsic is named after.
fn float_instruction(name: &str) -> Row<Op> {
    use Op::{Binary, Cast};
    Some(match name {
        "fadd" => (Binary(FAdd), FLOAT_BINARY),
        "fsub" => (Binary(FSub), FLOAT_BINARY),
        "fmul" => (Binary(FMul), FLOAT_BINARY),
        "fdiv" => (Binary(FDiv), FLOAT_BINARY),
        "frem" => (Binary(FRem), FLOAT_BINARY),
        "fneg" => (Op::FNeg, FLOAT_UNARY),
        "fpext" => (Cast(CastOp::FpResize), lanewise(Float, Wider, &[T])),
        "fptrunc" => (Cast(CastOp::FpResize), lanewise(Float, Narrower, &[T])),
        "fptosi" => (Cast(CastOp::FpToSi), FLOAT_TO_INT),
        "fptoui" => (Cast(CastOp::FpToUi), FLOAT_TO_INT),
        "sitofp" => (Cast(CastOp::SiToFp), INT_TO_FLOAT),
        "uitofp" => (Cast(CastOp::UiToFp), INT_TO_FLOAT),
        _ => return None,
    })
}
