//! What the numbers in the records of instructions stand for.

use super::codes::block;
use super::container::spells;
use super::outline::Outline;
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Ordering, RmwOp, SyncScope,
};

/// By opcode: the operation on integers, and the one on floats.
const BINARY: [(BinaryOp, Option<BinaryOp>); 13] = {
    use BinaryOp::*;
    [
        (Add, Some(FAdd)),
        (Sub, Some(FSub)),
        (Mul, Some(FMul)),
        (UDiv, None),
        (SDiv, Some(FDiv)),
        (URem, None),
        (SRem, Some(FRem)),
        (Shl, None),
        (LShr, None),
        (AShr, None),
        (And, None),
        (Or, None),
        (Xor, None),
    ]
};

const CASTS: [(CastOp, &str); 14] = [
    (CastOp::Trunc, "trunc"),
    (CastOp::ZExt, "zext"),
    (CastOp::SExt, "sext"),
    (CastOp::FpToUi, "fptoui"),
    (CastOp::FpToSi, "fptosi"),
    (CastOp::UiToFp, "uitofp"),
    (CastOp::SiToFp, "sitofp"),
    (CastOp::FpResize, "fptrunc"),
    (CastOp::FpResize, "fpext"),
    (CastOp::PtrToInt, "ptrtoint"),
    (CastOp::IntToPtr, "inttoptr"),
    (CastOp::Bitcast, "bitcast"),
    (CastOp::Space, "addrspacecast"),
    (CastOp::PtrToInt, "ptrtoaddr"),
];

const FLOAT_PREDICATES: [FloatPredicate; 16] = {
    use FloatPredicate::*;
    [
        False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True,
    ]
};

const FIRST_INT_PREDICATE: u64 = 32;
const INT_PREDICATES: [IntPredicate; 10] = {
    use IntPredicate::*;
    [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};

const UPDATES: [(RmwOp, &str); 23] = [
    (RmwOp::Xchg, "xchg"),
    (RmwOp::Add, "add"),
    (RmwOp::Sub, "sub"),
    (RmwOp::And, "and"),
    (RmwOp::Nand, "nand"),
    (RmwOp::Or, "or"),
    (RmwOp::Xor, "xor"),
    (RmwOp::Max, "max"),
    (RmwOp::Min, "min"),
    (RmwOp::UMax, "umax"),
    (RmwOp::UMin, "umin"),
    (RmwOp::FAdd, "fadd"),
    (RmwOp::FSub, "fsub"),
    (RmwOp::FMax, "fmax"),
    (RmwOp::FMin, "fmin"),
    (RmwOp::UIncWrap, "uinc_wrap"),
    (RmwOp::UDecWrap, "udec_wrap"),
    (RmwOp::USubCond, "usub_cond"),
    (RmwOp::USubSat, "usub_sat"),
    (RmwOp::FMaximum, "fmaximum"),
    (RmwOp::FMinimum, "fminimum"),
    (RmwOp::FMax, "fmaximumnum"),
    (RmwOp::FMin, "fminimumnum"),
];

/// From 1 on; 0 is for an access that is not atomic.
const ORDERINGS: [(Ordering, &str); 6] = [
    (Ordering::Relaxed, "unordered"),
    (Ordering::Relaxed, "monotonic"),
    (Ordering::Acquire, "acquire"),
    (Ordering::Release, "release"),
    (Ordering::AcquireRelease, "acq_rel"),
    (Ordering::SequentiallyConsistent, "seq_cst"),
];

/// Any other scope is taken for LLVM's default.
const SYNC_SCOPES: [(&str, SyncScope); 9] = [
    ("singlethread", SyncScope::WorkItem),
    ("work_item", SyncScope::WorkItem),
    ("subgroup", SyncScope::SubGroup),
    ("sub_group", SyncScope::SubGroup),
    ("workgroup", SyncScope::WorkGroup),
    ("work_group", SyncScope::WorkGroup),
    ("device", SyncScope::Device),
    ("agent", SyncScope::Device),
    ("all_svm_devices", SyncScope::AllDevices),
];

/// From bit 1 on. Bit 0 once stood for them all, and no LLVM that we read sets it.
const FAST_MATH: [Flags; 7] = [
    Flags::NO_NANS,
    Flags::NO_INFINITIES,
    Flags::NO_SIGNED_ZEROS,
    Flags::RECIPROCAL,
    Flags::CONTRACT,
    Flags::APPROXIMATE,
    Flags::REASSOCIATE,
];

#[inline]
fn row<T: Copy>(table: &[T], number: u64, what: &str) -> Result<T> {
    let index = usize::try_from(number).unwrap_or(usize::MAX);
    table.get(index).copied().ok_or_else(|| unknown(what))
}

#[cold]
fn unknown(what: &str) -> Error {
    Error::damaged(format!("{what} is unknown"))
}

#[inline]
pub fn on_integers(opcode: u64) -> Result<BinaryOp> {
    Ok(row(&BINARY, opcode, "an operator")?.0)
}

#[inline]
pub fn on_floats(opcode: u64) -> Result<BinaryOp> {
    let (_, op) = row(&BINARY, opcode, "an operator")?;
    op.ok_or_else(|| unknown("an operator on floats"))
}

/// With its name, like the next two.
#[inline]
pub fn cast(opcode: u64) -> Result<(CastOp, &'static str)> {
    row(&CASTS, opcode, "a cast")
}

pub fn update(opcode: u64) -> Result<(RmwOp, &'static str)> {
    row(&UPDATES, opcode, "an atomic operation")
}

pub fn ordering(number: u64) -> Result<(Ordering, &'static str)> {
    row(&ORDERINGS, number.wrapping_sub(1), "an ordering")
}

#[inline]
pub fn comparison(predicate: u64) -> Result<Op> {
    Ok(match predicate.checked_sub(FIRST_INT_PREDICATE) {
        Some(index) => Op::ICmp(row(&INT_PREDICATES, index, "a predicate")?),
        None => Op::FCmp(row(&FLOAT_PREDICATES, predicate, "a predicate")?),
    })
}

#[inline]
pub fn binary_flags(op: BinaryOp, bits: u64) -> Flags {
    use BinaryOp::*;
    let mut flags = Flags::empty();
    match op {
        Add | Sub | Mul | Shl => {
            flags.set(Flags::NO_UNSIGNED_WRAP, bits & 1 != 0);
            flags.set(Flags::NO_SIGNED_WRAP, bits & 2 != 0);
        }
        FAdd | FSub | FMul | FDiv | FRem => flags = fast_math(bits),
        UDiv | SDiv | URem | SRem | LShr | AShr | And | Or | Xor => {}
    }
    flags
}

#[inline]
pub fn fast_math(bits: u64) -> Flags {
    let mut flags = Flags::empty();
    for (bit, flag) in (1..).zip(FAST_MATH) {
        flags.set(flag, bits >> bit & 1 != 0);
    }
    flags
}

#[inline]
pub fn address_flags(bits: u64) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::IN_BOUNDS, bits & 1 != 0);
    flags.set(Flags::NO_UNSIGNED_WRAP, bits & 4 != 0);
    flags
}

/// The scopes by the numbers that this file gives them.
pub fn sync_scopes(outline: &Outline) -> Result<Vec<SyncScope>> {
    let mut scopes = Vec::new();
    outline.for_each_record(block::SYNC_SCOPES, |_, spelled| {
        let known = SYNC_SCOPES.iter().find(|(name, _)| spells(spelled, name));
        scopes.push(known.map_or(SyncScope::System, |&(_, scope)| scope));
        Ok(())
    })?;
    Ok(scopes)
}
