//! Which of the source's types lie on a cycle together.

use smallvec::SmallVec;

use crate::ir::debug::{Entity, EntityId, Kind};
use crate::ir::{self, IdVec};

/// The types that an entity has or is made of.
pub fn parts(entity: &Entity) -> SmallVec<[EntityId; 4]> {
    match &entity.kind {
        Kind::Unknown
        | Kind::Unit { .. }
        | Kind::Namespace
        | Kind::Block { .. }
        | Kind::Basic { .. } => SmallVec::new(),
        Kind::Function {
            signature: part, ..
        }
        | Kind::Local { ty: part, .. }
        | Kind::Global { ty: part, .. }
        | Kind::Pointer { pointee: part, .. }
        | Kind::Qualified { base: part, .. }
        | Kind::Typedef { base: part }
        | Kind::Array { element: part, .. }
        | Kind::Vector { element: part, .. }
        | Kind::Enum { base: part, .. } => part.iter().copied().collect(),
        Kind::Composite(composite) => composite
            .fields
            .iter()
            .filter_map(|field| field.ty)
            .collect(),
        Kind::Signature { result, parameters } => {
            result.iter().chain(parameters).copied().collect()
        }
    }
}

/// For each entity, one that stands for all those that it both reaches and is reached from.
pub fn components(entities: &IdVec<EntityId, Entity>) -> IdVec<EntityId, Option<EntityId>> {
    ir::components::components(entities.len(), |id| parts(&entities[id]))
}
