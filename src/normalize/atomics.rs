//! LLVM's atomic instructions as SPIR-V's.
//!
//! What SPIR-V has no instruction for becomes a compare-exchange loop. OpenCL has no atomics below
//! 32 bits, so those work on the word that contains them.

use rspirv::spirv::{self, Capability, MemorySemantics, Scope};

use super::Context;
use super::intrinsics::{Extreme, float, integer};
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::{
    Atomic, BinaryOp, Builder, CastOp, Flags, InstId, IntPredicate, Op, Operands, Ordering,
    Rewrite, RmwOp, Space, SyncScope, TypeId, Value,
};

pub fn is_atomic(op: Op) -> bool {
    matches!(
        op,
        Op::AtomicLoad(_)
            | Op::AtomicStore(_)
            | Op::AtomicRmw(..)
            | Op::CmpXchg { .. }
            | Op::Fence(_)
    )
}

pub fn expand(b: &mut Builder, context: &mut Context, id: InstId) -> Result<Rewrite> {
    let operand = |index: usize| b.body.operands(id)[index];
    let ty = b.body[id].ty;
    Ok(match b.body[id].op {
        Op::Fence(atomic) => {
            let operands = [scope(b, atomic.scope), semantics(b, atomic.ordering)];
            b.push(Op::Core(spirv::Op::MemoryBarrier), TypeId::VOID, &operands);
            Rewrite::Remove
        }
        Op::AtomicLoad(atomic) => Rewrite::Replace(load(b, context, operand(0), ty, atomic)?),
        Op::AtomicStore(atomic) => {
            store(b, context, operand(0), operand(1), atomic)?;
            Rewrite::Remove
        }
        Op::AtomicRmw(op, atomic) => {
            Rewrite::Replace(update(b, context, op, operand(0), operand(1), atomic)?)
        }
        Op::CmpXchg { success, failure } => {
            let operands = [operand(0), operand(1), operand(2)];
            let parts = compare_exchange(b, context, operands, success, failure)?;
            Rewrite::Replace(b.construct(ty, &parts))
        }
        _ => Rewrite::Keep,
    })
}

/// How the memory of an atomic access is reached.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// No other work-item can write it, so plain accesses do.
    Unshared,
    Whole,
    PartOfWord,
}

fn reach(b: &Builder, context: &mut Context, pointer: Value, ty: TypeId) -> Result<Reach> {
    match b.module.types.bits(ty) {
        _ if matches!(b.space_of(pointer), Some(Space::Private | Space::Constant)) => {
            Ok(Reach::Unshared)
        }
        8 | 16 => Ok(Reach::PartOfWord),
        32 => Ok(Reach::Whole),
        64 => context
            .requirements
            .capability(Capability::Int64Atomics)
            .map(|()| Reach::Whole),
        bits => Err(Error::unsupported(format!(
            "SPIR-V has no atomic access of {bits} bits"
        ))),
    }
}

fn load(
    b: &mut Builder,
    context: &mut Context,
    pointer: Value,
    ty: TypeId,
    atomic: Atomic,
) -> Result<Value> {
    Ok(match reach(b, context, pointer, ty)? {
        Reach::Unshared => b.load(ty, pointer, 1, Flags::empty()),
        Reach::Whole | Reach::PartOfWord => {
            let cell = Cell::around(b, pointer, ty);
            let word = cell.load(b, atomic);
            cell.extract(b, word)
        }
    })
}

fn store(
    b: &mut Builder,
    context: &mut Context,
    pointer: Value,
    value: Value,
    atomic: Atomic,
) -> Result<()> {
    let ty = b.type_of(value);
    if reach(b, context, pointer, ty)? == Reach::Whole {
        Cell::around(b, pointer, ty).write(b, spirv::Op::AtomicStore, value, atomic);
        return Ok(());
    }
    update(b, context, RmwOp::Xchg, pointer, value, atomic).map(drop)
}

fn update(
    b: &mut Builder,
    context: &mut Context,
    op: RmwOp,
    pointer: Value,
    value: Value,
    atomic: Atomic,
) -> Result<Value> {
    let ty = b.type_of(value);
    let reach = reach(b, context, pointer, ty)?;
    if reach == Reach::Unshared {
        let old = b.load(ty, pointer, 1, Flags::empty());
        let new = apply(b, op, old, value);
        b.store(pointer, new, 1, Flags::empty());
        return Ok(old);
    }
    if let Some(opcode) = float_opcode(context, op, ty) {
        let value = if op == RmwOp::FSub {
            b.push(Op::FNeg, ty, &[value])
        } else {
            value
        };
        let operands = [
            b.view(pointer, ty),
            scope(b, atomic.scope),
            semantics(b, atomic.ordering),
            value,
        ];
        return Ok(b.push(Op::Core(opcode), ty, &operands));
    }
    if let Some(opcode) = core_opcode(op).filter(|_| reach == Reach::Whole) {
        let cell = Cell::around(b, pointer, ty);
        let old = cell.write(b, opcode, value, atomic);
        return Ok(cell.extract(b, old));
    }
    b.call_helper(
        Purpose::Update(op, atomic),
        ty,
        &[pointer, value],
        |b, parameters| {
            let cell = Cell::around(b, parameters[0], ty);
            let first = cell.load(
                b,
                Atomic {
                    ordering: Ordering::Relaxed,
                    ..atomic
                },
            );
            let last = b.repeat(&[first], |b, state| {
                let old = cell.extract(b, state[0]);
                let new = apply(b, op, old, parameters[1]);
                let desired = cell.insert(b, state[0], new);
                let found = cell.compare_exchange(b, state[0], desired, atomic, Ordering::Relaxed);
                (
                    Operands::from_slice(&[found]),
                    b.icmp(IntPredicate::Ne, found, state[0]),
                )
            });
            let old = cell.extract(b, last[0]);
            b.finish(Some(old))
        },
    )
}

/// Gives the value found, and whether it was the expected one.
fn compare_exchange(
    b: &mut Builder,
    context: &mut Context,
    operands @ [pointer, expected, desired]: [Value; 3],
    success: Atomic,
    failure: Ordering,
) -> Result<[Value; 2]> {
    let ty = b.type_of(expected);
    let found = match reach(b, context, pointer, ty)? {
        Reach::Unshared => {
            let found = b.load(ty, pointer, 1, Flags::empty());
            let is_expected = b.icmp(IntPredicate::Eq, found, expected);
            let new = b.select(is_expected, desired, found);
            b.store(pointer, new, 1, Flags::empty());
            found
        }
        Reach::Whole => {
            let cell = Cell::around(b, pointer, ty);
            let (expected, desired) = (b.bits_of(expected), b.bits_of(desired));
            let found = cell.compare_exchange(b, expected, desired, success, failure);
            cell.extract(b, found)
        }
        Reach::PartOfWord => b.call_helper(
            Purpose::CompareExchange(success, failure),
            ty,
            &operands,
            |b, parameters| compare_exchange_part(b, parameters, success, failure),
        )?,
    };
    Ok([found, b.icmp(IntPredicate::Eq, found, expected)])
}

/// Tries again for as long as only the rest of the word makes the exchange fail.
fn compare_exchange_part(
    b: &mut Builder,
    parameters: &[Value],
    success: Atomic,
    failure: Ordering,
) -> Result<()> {
    let cell = Cell::around(b, parameters[0], b.type_of(parameters[1]));
    let first = cell.load(
        b,
        Atomic {
            ordering: Ordering::Relaxed,
            ..success
        },
    );
    let last = b.repeat(&[first], |b, state| {
        let (expected, desired) = (
            cell.insert(b, state[0], parameters[1]),
            cell.insert(b, state[0], parameters[2]),
        );
        let found = cell.compare_exchange(b, expected, desired, success, failure);
        let part = cell.extract(b, found);
        let (failed, matched) = (
            b.icmp(IntPredicate::Ne, found, expected),
            b.icmp(IntPredicate::Eq, part, parameters[1]),
        );
        (
            Operands::from_slice(&[found]),
            b.binary(BinaryOp::And, failed, matched),
        )
    });
    let found = cell.extract(b, last[0]);
    b.finish(Some(found))
}

/// The 32- or 64-bit integer in memory that holds a value of type `ty`. Floats go through it too,
/// since drivers lack some of their atomics.
struct Cell {
    pointer: Value,
    word: TypeId,
    ty: TypeId,
    /// The value's lowest bit, if it is only a part of the word.
    position: Option<Value>,
}

impl Cell {
    fn around(b: &mut Builder, pointer: Value, ty: TypeId) -> Self {
        let bits = b.module.types.bits(ty);
        if bits >= 32 {
            return Self {
                pointer,
                word: b.module.types.int(bits),
                ty,
                position: None,
            };
        }
        let address = b.cast(CastOp::PtrToInt, pointer, TypeId::I32);
        let (zero, bytes) = (
            b.zero(TypeId::I32),
            b.binary_with(BinaryOp::And, address, 3),
        );
        let back = b.binary(BinaryOp::Sub, zero, bytes);
        let position = Some(b.shift(BinaryOp::Shl, bytes, 3));
        Self {
            pointer: b.advance(pointer, back, 1),
            word: TypeId::I32,
            ty,
            position,
        }
    }

    fn view(&self, b: &mut Builder) -> Value {
        let flags = if self.word == self.ty {
            Flags::empty()
        } else {
            Flags::INVENTED
        };
        b.push_flagged(
            Op::View { pointee: self.word },
            b.type_of(self.pointer),
            &[self.pointer],
            flags,
        )
    }

    fn load(&self, b: &mut Builder, atomic: Atomic) -> Value {
        let operands = [
            self.view(b),
            scope(b, atomic.scope),
            semantics(b, atomic.ordering),
        ];
        b.push(Op::Core(spirv::Op::AtomicLoad), self.word, &operands)
    }

    /// An instruction with a value that fills the whole word.
    fn write(&self, b: &mut Builder, opcode: spirv::Op, value: Value, atomic: Atomic) -> Value {
        let operands = [
            self.view(b),
            scope(b, atomic.scope),
            semantics(b, atomic.ordering),
            self.bits(b, value),
        ];
        b.push(
            Op::Core(opcode),
            if opcode == spirv::Op::AtomicStore {
                TypeId::VOID
            } else {
                self.word
            },
            &operands,
        )
    }

    fn compare_exchange(
        &self,
        b: &mut Builder,
        expected: Value,
        desired: Value,
        success: Atomic,
        failure: Ordering,
    ) -> Value {
        // SPIR-V wants the ordering on success to be at least as strong as that on failure.
        let ordering = match (success.ordering, failure) {
            (Ordering::Relaxed, _) | (_, Ordering::SequentiallyConsistent) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (ordering, _) => ordering,
        };
        let operands = [
            self.view(b),
            scope(b, success.scope),
            semantics(b, ordering),
            semantics(b, failure),
            desired,
            expected,
        ];
        b.push(
            Op::Core(spirv::Op::AtomicCompareExchange),
            self.word,
            &operands,
        )
    }

    fn extract(&self, b: &mut Builder, word: Value) -> Value {
        let shifted = self
            .position
            .map_or(word, |position| b.binary(BinaryOp::LShr, word, position));
        let bits = b.with_width(shifted, b.module.types.bits(self.ty), false);
        b.bits_as(bits, self.ty)
    }

    fn bits(&self, b: &mut Builder, value: Value) -> Value {
        let (integer, bits) = (
            b.module.types.int(b.module.types.bits(self.ty)),
            b.bits_of(value),
        );
        b.cast(CastOp::Bitcast, bits, integer)
    }

    fn insert(&self, b: &mut Builder, word: Value, value: Value) -> Value {
        let (width, bits) = (b.module.types.bits(self.ty), self.bits(b, value));
        let Some(position) = self.position else {
            return bits;
        };
        let (bits, ones) = (
            b.resize(bits, self.word, false),
            b.number(self.word, (1 << width) - 1),
        );
        let (bits, mask) = (
            b.binary(BinaryOp::Shl, bits, position),
            b.binary(BinaryOp::Shl, ones, position),
        );
        let others = b.not(mask);
        let others = b.binary(BinaryOp::And, word, others);
        b.binary(BinaryOp::Or, others, bits)
    }
}

fn scope(b: &mut Builder, scope: SyncScope) -> Value {
    let scope = match scope {
        SyncScope::WorkItem => Scope::Invocation,
        SyncScope::SubGroup => Scope::Subgroup,
        SyncScope::WorkGroup => Scope::Workgroup,
        SyncScope::Device => Scope::Device,
        SyncScope::System => Scope::CrossDevice,
    };
    b.number(TypeId::I32, scope as i64)
}

fn semantics(b: &mut Builder, ordering: Ordering) -> Value {
    // LLVM's orderings cover every address space.
    let memory = MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let semantics = match ordering {
        Ordering::Relaxed => MemorySemantics::empty(),
        Ordering::Acquire => MemorySemantics::ACQUIRE | memory,
        Ordering::Release => MemorySemantics::RELEASE | memory,
        Ordering::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE | memory,
        Ordering::SequentiallyConsistent => MemorySemantics::SEQUENTIALLY_CONSISTENT | memory,
    };
    b.number(TypeId::I32, semantics.bits().into())
}

fn core_opcode(op: RmwOp) -> Option<spirv::Op> {
    Some(match op {
        RmwOp::Xchg => spirv::Op::AtomicExchange,
        RmwOp::Add => spirv::Op::AtomicIAdd,
        RmwOp::Sub => spirv::Op::AtomicISub,
        RmwOp::And => spirv::Op::AtomicAnd,
        RmwOp::Or => spirv::Op::AtomicOr,
        RmwOp::Xor => spirv::Op::AtomicXor,
        RmwOp::Max => spirv::Op::AtomicSMax,
        RmwOp::Min => spirv::Op::AtomicSMin,
        RmwOp::UMax => spirv::Op::AtomicUMax,
        RmwOp::UMin => spirv::Op::AtomicUMin,
        _ => return None,
    })
}

/// The instruction of a float atomics extension, if that is allowed.
fn float_opcode(context: &mut Context, op: RmwOp, ty: TypeId) -> Option<spirv::Op> {
    let (add, min_max) = match ty {
        TypeId::F16 => (
            Capability::AtomicFloat16AddEXT,
            Capability::AtomicFloat16MinMaxEXT,
        ),
        TypeId::F32 => (
            Capability::AtomicFloat32AddEXT,
            Capability::AtomicFloat32MinMaxEXT,
        ),
        TypeId::F64 => (
            Capability::AtomicFloat64AddEXT,
            Capability::AtomicFloat64MinMaxEXT,
        ),
        _ => return None,
    };
    let (opcode, capability) = match op {
        RmwOp::FAdd | RmwOp::FSub => (spirv::Op::AtomicFAddEXT, add),
        RmwOp::FMax => (spirv::Op::AtomicFMaxEXT, min_max),
        RmwOp::FMin => (spirv::Op::AtomicFMinEXT, min_max),
        _ => return None,
    };
    context
        .requirements
        .try_capability(capability)
        .then_some(opcode)
}

/// What an `atomicrmw` leaves in memory.
fn apply(b: &mut Builder, op: RmwOp, old: Value, value: Value) -> Value {
    match op {
        RmwOp::Xchg => value,
        RmwOp::Add => b.binary(BinaryOp::Add, old, value),
        RmwOp::Sub => b.binary(BinaryOp::Sub, old, value),
        RmwOp::And => b.binary(BinaryOp::And, old, value),
        RmwOp::Or => b.binary(BinaryOp::Or, old, value),
        RmwOp::Xor => b.binary(BinaryOp::Xor, old, value),
        RmwOp::FAdd => b.binary(BinaryOp::FAdd, old, value),
        RmwOp::FSub => b.binary(BinaryOp::FSub, old, value),
        RmwOp::Nand => {
            let both = b.binary(BinaryOp::And, old, value);
            b.not(both)
        }
        RmwOp::Max => integer::extreme(b, Extreme::Max, true, old, value),
        RmwOp::Min => integer::extreme(b, Extreme::Min, true, old, value),
        RmwOp::UMax => integer::extreme(b, Extreme::Max, false, old, value),
        RmwOp::UMin => integer::extreme(b, Extreme::Min, false, old, value),
        RmwOp::FMax => float::extreme_number(b, Extreme::Max, old, value, Flags::empty()),
        RmwOp::FMin => float::extreme_number(b, Extreme::Min, old, value, Flags::empty()),
        RmwOp::FMaximum => float::extreme(b, Extreme::Max, old, value, Flags::empty()),
        RmwOp::FMinimum => float::extreme(b, Extreme::Min, old, value, Flags::empty()),
        RmwOp::UIncWrap => {
            let (wraps, next) = (
                b.icmp(IntPredicate::Uge, old, value),
                b.binary_with(BinaryOp::Add, old, 1),
            );
            let zero = b.zero(b.type_of(old));
            b.select(wraps, zero, next)
        }
        RmwOp::UDecWrap => {
            // Zero wraps to the greatest number, so one comparison covers both `old == 0` and `old > value`.
            let previous = b.binary_with(BinaryOp::Sub, old, 1);
            integer::extreme(b, Extreme::Min, false, previous, value)
        }
        RmwOp::USubCond => {
            let (fits, difference) = (
                b.icmp(IntPredicate::Uge, old, value),
                b.binary(BinaryOp::Sub, old, value),
            );
            b.select(fits, difference, old)
        }
        RmwOp::USubSat => integer::saturating(b, BinaryOp::Sub, false, old, value),
    }
}
