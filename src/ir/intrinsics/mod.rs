//! The LLVM intrinsics that we know: what each one means, and the signature that it must have.
//!
//! `table` has the names. `normalize/intrinsics` has the expansions, in a file for each family.

mod signature;
mod table;
#[cfg(test)]
mod tests;

use rspirv::spirv::OpenclStd100Op;

use super::{BinaryOp, CastOp, Function, FunctionId, Module, Op};
use signature::Signature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Lanewise(Lanewise),
    /// `llvm.experimental.constrained.*`: the operation, with its rounding and exceptions as metadata.
    Constrained(Lanewise),
    /// `llvm.vp.*`: the operation, with a mask and a count of lanes.
    Predicated(PredicatedOp),
    /// `llvm.fpbuiltin.sincos`, which stores both results through pointers.
    SineAndCosine,
    Vector(VectorOp),
    Matrix(MatrixOp),
    Memory(MemoryOp),
    Masked(MaskedOp),
    Hint(HintOp),
}

/// An operation on scalars, or on each lane of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanewise {
    /// The same as one instruction.
    Instruction(Op),
    /// With the predicate as metadata.
    CompareIntegers,
    /// With the predicate as metadata.
    CompareFloats,
    Integer(IntegerOp),
    Bits(BitOp),
    Float(FloatOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerOp {
    Absolute,
    Extreme(Extreme, Sign),
    /// Gives -1, 0 or 1.
    ThreeWayCompare(Sign),
    WithOverflow(BinaryOp, Sign),
    Saturating(BinaryOp, Sign),
    FixedPoint(BinaryOp, Sign, Overflow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BitOp {
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBytes,
    ReverseBits,
    /// With `Shl` or `LShr` for the direction.
    FunnelShift(BinaryOp),
    CarrylessProduct,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    /// Fused or not, as the device likes.
    MultiplyAdd,
    /// Gives NaN if an operand is NaN.
    Extreme(Extreme),
    /// Prefers a number to NaN.
    ExtremeNumber(Extreme),
    RoundToInteger(OpenclStd100Op),
    SaturateToInteger(Sign),
    /// To a float, with the rounding mode as metadata.
    Convert(CastOp),
    /// The second argument is an integer.
    WithExponent(OpenclStd100Op),
    /// Into two parts, of which OpenCL gives the second through a pointer.
    Split(OpenclStd100Op),
    /// The results of two functions of one argument.
    Both(OpenclStd100Op, OpenclStd100Op),
    IsClass,
    Canonicalize,
    Fence,
    ToHalfBits,
    FromHalfBits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PredicatedOp {
    Lanewise(Lanewise),
    /// With the operation that joins two lanes.
    Reduce(Lanewise),
    Select,
    Load,
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorOp {
    /// With the operation that joins two lanes.
    Reduce(Lanewise),
    /// To a shorter vector.
    ReducePartly(BinaryOp),
    Reverse,
    SpliceLeft,
    SpliceRight,
    Extract,
    Insert,
    Interleave,
    Deinterleave,
    /// The vector 0, 1, 2...
    Steps,
    ActiveLanes,
    FirstSetLane,
    LastActive,
    Compress,
    Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixOp {
    Transpose,
    Multiply,
    Load,
    Store,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOp {
    Copy,
    /// A copy whose source and target may overlap.
    Move,
    /// Repeats a byte, or a pattern of any type.
    Fill,
    LifetimeStart,
    LifetimeEnd,
    SaveStack,
    RestoreStack,
    /// `va_start`.
    StartArguments,
    /// `va_copy`.
    CopyArguments,
    MaskPointer,
    LoadRelative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskedOp {
    Load(Spacing),
    Store(Spacing),
    /// With the operation that updates a bucket.
    Histogram(Lanewise),
}

/// What informs or questions an optimizer, and needs no work at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintOp {
    Assume,
    Expect,
    ObjectSize,
    IsConstant,
    Trap,
    /// A question to which this number is a right answer on every device.
    Always(i64),
    /// Gives its first argument.
    Identity,
    /// Does nothing, and gives zero if it has a result.
    Ignored,
}

/// How the bits of an integer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// What becomes of a result that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    Wrap,
    Saturate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Min,
    Max,
}

/// Which lanes of a masked access take room in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    EveryLane,
    ActiveLanes,
}

const PREFIX: &[u8] = b"llvm.";

/// Whether a function is an intrinsic, known to us or not.
pub fn is_intrinsic(function: &Function) -> bool {
    function.is_declaration() && function.name.starts_with(PREFIX)
}

impl Intrinsic {
    pub fn of(function: &Function) -> Option<Self> {
        let (intrinsic, _) = identify(function)?;
        Some(intrinsic)
    }
}

/// Checks that a known intrinsic is declared with the types that its expansion counts on. Any other
/// function passes. LLVM lets a wrong declaration be as long as nothing calls it.
pub fn check_signature(module: &Module, callee: FunctionId) -> Result<(), String> {
    let function = &module.functions[callee];
    let Some((_, expected)) = identify(function) else {
        return Ok(());
    };
    let declared = &module.types[function.signature];
    expected.check(&module.types, declared).map_err(|mismatch| {
        let name = String::from_utf8_lossy(&function.name);
        format!("the intrinsic @{name} {mismatch}")
    })
}

/// Finds the longest known name that is followed only by the types of an overload: `memcpy.inline`
/// in `llvm.memcpy.inline.p0.p1.i64`, and none in `llvm.memcpy.element.unordered.atomic.p0.p1.i64`.
fn identify(function: &Function) -> Option<(Intrinsic, Signature)> {
    if !is_intrinsic(function) {
        return None;
    }
    let name = std::str::from_utf8(&function.name[PREFIX.len()..]).ok()?;
    table::lookup(name).or_else(|| {
        name.rmatch_indices('.')
            .filter(|&(dot, _)| starts_with_type(&name[dot + 1..]))
            .find_map(|(dot, _)| table::lookup(&name[..dot]))
    })
}

/// A name without the types of an overload: `llvm.spv.thread.id` for `llvm.spv.thread.id.i64`.
pub fn stem(name: &str) -> &str {
    let mut dots = name.match_indices('.');
    let end = dots.find(|&(dot, _)| starts_with_type(&name[dot + 1..]));
    end.map_or(name, |(dot, _)| &name[..dot])
}

/// Whether the text opens with LLVM's mangling of a type.
fn starts_with_type(text: &str) -> bool {
    let is_sized = matches!(
        text.as_bytes(),
        [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..]
    );
    is_sized
        || ["bf16", "s_", "sl_", "tspirv"]
            .iter()
            .any(|prefix| text.starts_with(prefix))
}
