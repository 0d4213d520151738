//! Accesses, pointers and barriers.

use super::prelude::*;
use crate::ir::Space;

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::ControlBarrier => takes(&[Void, ScopeId, ScopeId, Semantics]),
        Spv::MemoryBarrier => takes(&[Void, ScopeId, Semantics]),

        Spv::Load => takes(&[T, To(&T)]),
        Spv::Store => takes(&[Void, To(&T), T]),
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
        Spv::PtrEqual | Spv::PtrNotEqual => {
            takes(&[Predicate, Pointer, Pointer]).since(Version::V1_4)
        }
        Spv::PtrDiff => takes(&[Index, Pointer, Pointer]).since(Version::V1_4),
        Spv::SizeOf => takes(&[Index, Pointer]).since(Version::V1_1),
        _ => return None,
    })
}
