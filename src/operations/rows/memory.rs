//! Accesses, pointers and barriers.

use super::prelude::*;
use crate::ir::Space;
use crate::operations::write;

const BARRIER: Operation = takes(&[Void, ScopeId, ScopeId, Semantics]);
const SPLIT_BARRIER: Operation = BARRIER.needs(Capability::SplitBarrierINTEL);

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::ControlBarrier => BARRIER,
        Spv::ControlBarrierArriveINTEL => SPLIT_BARRIER.otherwise(only_release),
        Spv::ControlBarrierWaitINTEL => SPLIT_BARRIER.otherwise(whole_barrier),
        Spv::MemoryBarrier => takes(&[Void, ScopeId, Semantics]),

        Spv::Load => takes(&[T, To(&T)]),
        Spv::Store => takes(&[Void, To(&T), T]).accesses(Spaces::WRITE),
        Spv::CopyMemory => takes(&[Void, To(&T), To(&T)]).accesses(Spaces::WRITE),
        Spv::CopyMemorySized => takes(&[Void, Pointer, Pointer, Index]).accesses(Spaces::WRITE),
        Spv::LifetimeStart | Spv::LifetimeStop => takes(&[Void, Pointer, Literal])
            .accesses(Spaces::only("lifetime marker", &[Space::Private])),

        Spv::ConvertPtrToU => takes(&[Index, Pointer]),
        Spv::ConvertUToPtr => takes(&[Pointer, Index]),
        Spv::PtrCastToGeneric | Spv::GenericCastToPtr => takes(&[Pointer, Pointer]),
        Spv::GenericCastToPtrExplicit => takes(&[Pointer, Pointer, Literal]),
        Spv::GenericPtrMemSemantics => {
            takes(&[INT, GenericBytes]).accesses(Spaces::only("query of fences", &[Space::Generic]))
        }
        Spv::PtrEqual | Spv::PtrNotEqual => takes(&[Predicate, Bytes, Bytes])
            .provided(share_space)
            .since(Version::V1_4),
        Spv::PtrDiff => takes(&[Index, Pointer, Pointer])
            .provided(share_space)
            .since(Version::V1_4),
        Spv::SizeOf => takes(&[Index, Pointer]).since(Version::V1_1),
        _ => return None,
    })
}

fn share_space(pointers: &Instance) -> Verdict {
    demand(
        pointers.type_of(0) == pointers.type_of(1),
        "takes pointers of one address space",
    )
}

/// Every work-item that arrives also waits, so the second half of a split barrier can do all the waiting.
fn only_release(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let fence = Request::new(
        Op::Core(Spv::MemoryBarrier),
        TypeId::VOID,
        &request.operands[1..],
    );
    write(builder, requirements, fence)
}

fn whole_barrier(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let op = Op::Core(Spv::ControlBarrier);
    write(builder, requirements, Request { op, ..request })
}
