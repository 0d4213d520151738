//! Atomic operations, and how LLVM's terms for them match SPIR-V's.
//!
//! The rows take more types than drivers do. `normalize` rewrites those that [`is_native`] turns down,
//! and asks for the capabilities of the others, since an atomic on private memory needs none.

use rspirv::spirv::{MemorySemantics, Scope};

use super::prelude::*;
use crate::ir::{Atomic, Ordering, RmwOp, SyncScope};

pub(super) fn row(op: Spv) -> Option<Operation> {
    const UPDATE: Operation = takes(&[T, To(&T), ScopeId, Semantics, T]);
    const COMPARE_EXCHANGE: Operation =
        takes(&[T, To(&T), ScopeId, Semantics, Semantics, T, T]).over(INTEGERS.scalars());
    let operation = match op {
        Spv::AtomicLoad => takes(&[T, To(&T), ScopeId, Semantics]).over(NUMBERS.scalars()),
        Spv::AtomicStore => takes(&[Void, To(&T), ScopeId, Semantics, T]).over(NUMBERS.scalars()),
        Spv::AtomicExchange => UPDATE.over(NUMBERS.scalars()),
        Spv::AtomicCompareExchange => COMPARE_EXCHANGE,
        // SPIR-V 1.4 no longer has it. It may fail for no reason, but need not.
        Spv::AtomicCompareExchangeWeak => {
            COMPARE_EXCHANGE.written_as(Op::Core(Spv::AtomicCompareExchange))
        }
        Spv::AtomicIIncrement | Spv::AtomicIDecrement => {
            takes(&[T, To(&T), ScopeId, Semantics]).over(INTEGERS.scalars())
        }
        _ if (Spv::AtomicIAdd..=Spv::AtomicXor).contains(&op) => UPDATE.over(INTEGERS.scalars()),
        Spv::AtomicFAddEXT | Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT => {
            UPDATE.over(FLOATS.scalars())
        }
        Spv::AtomicFlagTestAndSet => takes(&[Predicate, To(&INT), ScopeId, Semantics]),
        Spv::AtomicFlagClear => takes(&[Void, To(&INT), ScopeId, Semantics]),
        _ => return None,
    };
    Some(operation.accesses(Spaces::ATOMIC))
}

/// The type of the memory that an atomic instruction works on.
pub fn accessed_type(builder: &Builder, op: Spv, result: TypeId, operands: &[Value]) -> TypeId {
    match op {
        Spv::AtomicStore => builder.type_of(operands[3]),
        Spv::AtomicFlagTestAndSet | Spv::AtomicFlagClear => TypeId::I32,
        _ => result,
    }
}

/// What any atomic access to a 64-bit integer needs.
pub const LONG_WORDS: Capability = Capability::Int64Atomics;

/// Takes what an atomic instruction on a value of type `ty` needs, if the options allow it.
pub fn try_capability(requirements: &mut Requirements, op: Spv, ty: TypeId) -> bool {
    capability(op, ty).is_none_or(|capability| requirements.try_capability(capability))
}

pub fn capability(op: Spv, ty: TypeId) -> Option<Capability> {
    let is_extreme = matches!(op, Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT);
    match ty {
        TypeId::I64 => Some(LONG_WORDS),
        TypeId::F16 if op == Spv::AtomicFAddEXT => Some(Capability::AtomicFloat16AddEXT),
        TypeId::F32 if op == Spv::AtomicFAddEXT => Some(Capability::AtomicFloat32AddEXT),
        TypeId::F64 if op == Spv::AtomicFAddEXT => Some(Capability::AtomicFloat64AddEXT),
        TypeId::F16 if is_extreme => Some(Capability::AtomicFloat16MinMaxEXT),
        TypeId::F32 if is_extreme => Some(Capability::AtomicFloat32MinMaxEXT),
        TypeId::F64 if is_extreme => Some(Capability::AtomicFloat64MinMaxEXT),
        _ => None,
    }
}

/// Whether drivers have the instruction for this type, given its capability.
///
/// OpenCL has no atomics below 32 bits, and Intel's CPU runtime no exchange of doubles.
pub fn is_native(op: Spv, ty: TypeId) -> bool {
    match op {
        Spv::AtomicFAddEXT | Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT => {
            matches!(ty, TypeId::F16 | TypeId::F32 | TypeId::F64)
        }
        Spv::AtomicLoad | Spv::AtomicStore | Spv::AtomicExchange => {
            matches!(ty, TypeId::I32 | TypeId::I64 | TypeId::F32)
        }
        _ => matches!(ty, TypeId::I32 | TypeId::I64),
    }
}

/// The pointer of one of SPIR-V's atomic instructions, for an instruction that takes no view.
pub fn without_view(builder: &Builder, pointer: Value) -> Value {
    match pointer.as_inst() {
        Some(id) if matches!(builder.body[id].op, Op::View { .. }) => builder.body.operands(id)[0],
        _ => pointer,
    }
}

/// The updates that both LLVM and SPIR-V have.
const UPDATES: [(RmwOp, Spv); 13] = [
    (RmwOp::Xchg, Spv::AtomicExchange),
    (RmwOp::Add, Spv::AtomicIAdd),
    (RmwOp::Sub, Spv::AtomicISub),
    (RmwOp::And, Spv::AtomicAnd),
    (RmwOp::Or, Spv::AtomicOr),
    (RmwOp::Xor, Spv::AtomicXor),
    (RmwOp::Max, Spv::AtomicSMax),
    (RmwOp::Min, Spv::AtomicSMin),
    (RmwOp::UMax, Spv::AtomicUMax),
    (RmwOp::UMin, Spv::AtomicUMin),
    (RmwOp::FAdd, Spv::AtomicFAddEXT),
    (RmwOp::FMax, Spv::AtomicFMaxEXT),
    (RmwOp::FMin, Spv::AtomicFMinEXT),
];

const SCOPES: [(SyncScope, Scope); 5] = [
    (SyncScope::WorkItem, Scope::Invocation),
    (SyncScope::SubGroup, Scope::Subgroup),
    (SyncScope::WorkGroup, Scope::Workgroup),
    (SyncScope::Device, Scope::Device),
    (SyncScope::AllDevices, Scope::CrossDevice),
];

const ORDERINGS: [(Ordering, MemorySemantics); 5] = [
    (Ordering::Relaxed, MemorySemantics::empty()),
    (Ordering::Acquire, MemorySemantics::ACQUIRE),
    (Ordering::Release, MemorySemantics::RELEASE),
    (Ordering::AcquireRelease, MemorySemantics::ACQUIRE_RELEASE),
    (
        Ordering::SequentiallyConsistent,
        MemorySemantics::SEQUENTIALLY_CONSISTENT,
    ),
];

fn in_spirv<L: PartialEq, S: Copy>(pairs: &[(L, S)], llvm: L) -> Option<S> {
    pairs.iter().find(|pair| pair.0 == llvm).map(|pair| pair.1)
}

fn in_llvm<L: Copy, S: PartialEq>(pairs: &[(L, S)], spirv: S) -> Option<L> {
    pairs.iter().find(|pair| pair.1 == spirv).map(|pair| pair.0)
}

pub fn spirv_update(update: RmwOp) -> Option<Spv> {
    in_spirv(&UPDATES, update)
}

pub fn llvm_update(op: Spv) -> Option<RmwOp> {
    in_llvm(&UPDATES, op)
}

pub fn spirv_scope(builder: &mut Builder, scope: SyncScope) -> Value {
    let scope = match scope {
        // OpenCL has no atomics in the scope of one work-item, and few devices have such fences.
        SyncScope::WorkItem => Scope::Workgroup,
        _ => in_spirv(&SCOPES, scope).expect("the driver's profile has replaced the default scope"),
    };
    builder.number(TypeId::I32, scope as i64)
}

pub fn spirv_order(ordering: Ordering) -> MemorySemantics {
    in_spirv(&ORDERINGS, ordering).expect("SPIR-V has every ordering")
}

pub fn spirv_semantics(builder: &mut Builder, ordering: Ordering) -> Value {
    let mut semantics = spirv_order(ordering);
    if ordering != Ordering::Relaxed {
        // LLVM's orderings cover every address space.
        semantics |= MemorySemantics::WORKGROUP_MEMORY | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    }
    builder.number(TypeId::I32, semantics.bits().into())
}

/// SPIR-V's scope and semantics in LLVM's terms. What is not constant becomes the strongest.
pub fn llvm_atomic(builder: &Builder, scope: Value, semantics: Value) -> Atomic {
    Atomic {
        ordering: llvm_ordering(builder, semantics),
        scope: llvm_scope(builder, scope).unwrap_or(SyncScope::AllDevices),
    }
}

/// None if the scope is not constant.
pub fn llvm_scope(builder: &Builder, scope: Value) -> Option<SyncScope> {
    let number = builder.module.constants.bits(scope)?;
    in_llvm(&SCOPES, Scope::from_u32(number as u32)?)
}

/// The bits of memory semantics that give the order.
pub fn any_order() -> MemorySemantics {
    ORDERINGS.iter().map(|&(_, order)| order).collect()
}

pub fn llvm_ordering(builder: &Builder, semantics: Value) -> Ordering {
    let Some(bits) = builder.module.constants.bits(semantics) else {
        return Ordering::SequentiallyConsistent;
    };
    let order = MemorySemantics::from_bits_retain(bits as u32) & any_order();
    in_llvm(&ORDERINGS, order).unwrap_or(Ordering::SequentiallyConsistent)
}
