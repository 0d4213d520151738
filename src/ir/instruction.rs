//! Operations and their operands.

use std::fmt;

use rspirv::spirv;

use super::debug::RecordId;
use super::{ConstantId, Id, TagId, TypeId, define_id};

define_id!(InstId);
define_id!(BlockId);

/// An operand, packed into four bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Inst(InstId),
    Constant(ConstantId),
    Block(BlockId),
    /// A number that is written into the instruction as it is, such as a member index.
    Literal(u32),
}

impl Value {
    const INDEX_BITS: u32 = 30;
    const INDEX_MASK: u32 = (1 << Self::INDEX_BITS) - 1;

    /// Literals hold 30 bits. `u32::MAX`, the undefined lane of a shuffle, survives too.
    pub const fn literal(number: u32) -> Self {
        Self(3 << Self::INDEX_BITS | number)
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.0 & Self::INDEX_MASK;
        // A `match` would become an indirect jump, which is mispredicted more often than these tests.
        if self.0 < 1 << Self::INDEX_BITS {
            ValueKind::Inst(InstId::at(index as usize))
        } else if self.0 < 2 << Self::INDEX_BITS {
            ValueKind::Constant(ConstantId::at(index as usize))
        } else if self.0 < 3 << Self::INDEX_BITS {
            ValueKind::Block(BlockId::at(index as usize))
        } else if index == Self::INDEX_MASK {
            ValueKind::Literal(u32::MAX)
        } else {
            ValueKind::Literal(index)
        }
    }

    pub fn as_inst(self) -> Option<InstId> {
        if let ValueKind::Inst(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }

    pub fn as_constant(self) -> Option<ConstantId> {
        if let ValueKind::Constant(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }

    pub fn as_block(self) -> Option<BlockId> {
        if let ValueKind::Block(id) = self.kind() {
            Some(id)
        } else {
            None
        }
    }

    pub fn as_literal(self) -> Option<u32> {
        if let ValueKind::Literal(number) = self.kind() {
            Some(number)
        } else {
            None
        }
    }
}

impl From<InstId> for Value {
    fn from(id: InstId) -> Self {
        Self(id.index() as u32)
    }
}

impl From<ConstantId> for Value {
    fn from(id: ConstantId) -> Self {
        Self(1 << Self::INDEX_BITS | id.index() as u32)
    }
}

impl From<BlockId> for Value {
    fn from(id: BlockId) -> Self {
        Self(2 << Self::INDEX_BITS | id.index() as u32)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

/// What an instruction does. Each comment starts with the operands. Meanings are LLVM's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// None. Parameters are the first instructions of a body, and are in no block.
    Parameter,
    /// `left, right`.
    Binary(BinaryOp),
    /// `value`.
    FNeg,
    /// `left, right`.
    ICmp(IntPredicate),
    /// `left, right`.
    FCmp(FloatPredicate),
    /// `value`.
    Cast(CastOp),
    /// `condition, if_true, if_false`.
    Select,
    /// `value`.
    Freeze,
    /// `(value, block)...`
    Phi,
    /// `vector, index`.
    ExtractElement,
    /// `vector, element, index`.
    InsertElement,
    /// `left, right, literal...`
    Shuffle,
    /// `aggregate, literal...`
    ExtractValue,
    /// `aggregate, part, literal...`
    InsertValue,
    /// `part...`: every lane, element or member of the result.
    Construct,

    /// None, or `count` where that is not the constant 1. It points to the first of that many.
    Alloca { storage: TypeId, align: u32 },
    /// `pointer`.
    Load(Access),
    /// `pointer, value`.
    Store(Access),
    /// `pointer, index`: the pointer plus the sign-extended index times `stride` bytes. Either
    /// operand may be a vector. A `getelementptr` becomes one of these for each variable index and
    /// each run of constant ones, which has stride 1. `source` is what the input took `pointer` to
    /// point to, unless that was a byte; it is evidence and has no bearing on the result.
    ///
    /// `array_len` is the length of the array or vector that a variable index of the input selects
    /// from: 4 for `%i` in `getelementptr [4 x i32], ptr %p, i64 0, i64 %i`. It is 0 for a first
    /// index, for constant ones, and where the length does not fit.
    Offset {
        stride: u64,
        source: Option<TypeId>,
        array_len: u16,
    },
    /// `pointer, index...`: an access chain, which `address` makes of offsets. The first index counts
    /// whole pointees, and each of the others goes one level in. All are signed.
    Chain,
    /// `variable, index...`: the address of a part of a variable, for memory that has no byte addresses.
    /// Each index goes one level in.
    Element { pointee: TypeId },
    /// `pointer`: the same pointer, which the `Core` or `OpenCl` instruction that uses it needs
    /// to have exactly this pointee. Those instructions take any other pointer as it comes.
    View { pointee: TypeId },
    /// `pointer`: the handle that the input spells as this pointer.
    ToHandle,
    /// `handle`: the reverse of `ToHandle`.
    FromHandle,

    /// `pointer`.
    AtomicLoad(Atomic),
    /// `pointer, value`.
    AtomicStore(Atomic),
    /// `pointer, value`.
    AtomicRmw(RmwOp, Atomic),
    /// `pointer, expected, desired`.
    CmpXchg { success: Atomic, failure: Ordering },
    /// None.
    Fence(Atomic),

    /// `callee, argument...`, also for intrinsics and for builtins not yet resolved. For an
    /// intrinsic that accesses memory, a literal for each pointer argument follows: its alignment, or 0.
    Call,
    /// `list`: the next argument of a variadic function.
    VaArg,
    /// The operands of this SPIR-V instruction after its result id. A pointer result points to bytes.
    /// A function's address as an operand stands for the function itself.
    Core(spirv::Op),
    /// The operands of this OpenCL.std instruction.
    OpenCl(spirv::OpenclStd100Op),
    /// The operands of this GLSL.std.450 instruction.
    Glsl(spirv::GlslStd450Op),
    /// `value`: what a source variable holds, or where it lives.
    Debug(RecordId),

    /// `block`.
    Branch,
    /// `condition, if_true, if_false`.
    BranchIf,
    /// `selector, default, (constant, block)...`
    Switch,
    /// None, or `value`.
    Return,
    /// None.
    Unreachable,
}

impl Op {
    /// An offset of which the input says nothing more.
    pub const fn offset(stride: u64) -> Self {
        Self::Offset {
            stride,
            source: None,
            array_len: 0,
        }
    }
    pub fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Branch | Self::BranchIf | Self::Switch | Self::Return | Self::Unreachable
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl IntPredicate {
    /// The same order, of numbers without a sign.
    pub fn unsigned(self) -> Self {
        match self {
            Self::Sgt => Self::Ugt,
            Self::Sge => Self::Uge,
            Self::Slt => Self::Ult,
            Self::Sle => Self::Ule,
            other => other,
        }
    }

    pub fn is_signed(self) -> bool {
        self != self.unsigned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    /// `fptrunc` or `fpext`.
    FpResize,
    PtrToInt,
    IntToPtr,
    Bitcast,
    /// `addrspacecast`.
    Space,
    /// From the generic space, giving null if the pointer is not in the result's space.
    CheckedSpace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RmwOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: u32,
    pub tag: Option<TagId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub scope: SyncScope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyncScope {
    WorkItem,
    SubGroup,
    WorkGroup,
    Device,
    /// Other devices and the host, asked for by name.
    AllDevices,
    /// LLVM's default, which front ends use when the source names no scope.
    System,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NO_SIGNED_WRAP = 1;
        /// On an `Offset`: it moves the pointer forward, if at all.
        const NO_UNSIGNED_WRAP = 1 << 1;
        const IN_BOUNDS = 1 << 2;
        const VOLATILE = 1 << 3;
        const NONTEMPORAL = 1 << 4;
        /// The access or view was made up by a rewrite, so its type is no evidence of a pointee.
        const INVENTED = 1 << 5;
        const NO_NANS = 1 << 6;
        const NO_INFINITIES = 1 << 7;
        const NO_SIGNED_ZEROS = 1 << 8;
        const RECIPROCAL = 1 << 9;
        const CONTRACT = 1 << 10;
        const APPROXIMATE = 1 << 11;
        const REASSOCIATE = 1 << 12;
/// On an atomic access: the input states an alignment below the value's size.
const UNDERALIGNED = 1 << 13;
/// On a `Chain`: an index is in range only by the word of the input, which indexes that array itself.
const INDEXED_BY_INPUT = 1 << 14;
    }
}
