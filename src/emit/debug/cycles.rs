//! Which of the source's types lie on a cycle together.

use smallvec::SmallVec;

use crate::ir::IdVec;
use crate::ir::debug::{Entity, EntityId, Kind};

/// The types that an entity has or is made of.
pub fn parts(entity: &Entity) -> SmallVec<[EntityId; 4]> {
    match &entity.kind {
        Kind::Unknown | Kind::Unit { .. } | Kind::Namespace | Kind::Block { .. } | Kind::Basic { .. } => {
            SmallVec::new()
        }
        Kind::Function { signature: part, .. }
        | Kind::Local { ty: part, .. }
        | Kind::Global { ty: part, .. }
        | Kind::Pointer { pointee: part, .. }
        | Kind::Qualified { base: part, .. }
        | Kind::Typedef { base: part }
        | Kind::Array { element: part, .. }
        | Kind::Vector { element: part, .. }
        | Kind::Enum { base: part, .. } => part.iter().copied().collect(),
        Kind::Composite(composite) => composite.fields.iter().filter_map(|field| field.ty).collect(),
        Kind::Signature { result, parameters } => result.iter().chain(parameters).copied().collect(),
    }
}

/// For each entity, one that stands for all those that it both reaches and is reached from.
/// This is the path-based algorithm for strongly connected components.
pub fn components(entities: &IdVec<EntityId, Entity>) -> IdVec<EntityId, Option<EntityId>> {
    let mut components = IdVec::filled(entities.len(), None);
    // The entities that have no component yet, each one's position there, and where components may start.
    let mut open = Vec::new();
    let mut positions = IdVec::filled(entities.len(), None);
    let mut starts: Vec<usize> = Vec::new();
    let mut path = vec![(None, entities.ids().collect::<SmallVec<_>>().into_iter())];
    while let Some((current, rest)) = path.last_mut() {
        match rest.next().map(|next| (next, positions[next])) {
            Some((next, None)) => {
                positions[next] = Some(open.len());
                starts.push(open.len());
                open.push(next);
                path.push((Some(next), parts(&entities[next]).into_iter()));
            }
            Some((next, Some(position))) if components[next].is_none() => {
                starts.truncate(starts.partition_point(|&start| start <= position));
            }
            Some(_) => {}
            None => {
                if let Some(start) = starts.pop_if(|&mut start| Some(open[start]) == *current) {
                    open.drain(start..).for_each(|member| components[member] = *current);
                }
                path.pop();
            }
        }
    }
    components
}
