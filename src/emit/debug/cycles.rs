//! Which of the source's types lie on a cycle together.

use smallvec::SmallVec;

use crate::ir::IdVec;
use crate::ir::debug::{Entity, EntityId, Kind};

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
                    open.drain(start..)
                        .for_each(|member| components[member] = *current);
                }
                path.pop();
            }
        }
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches(entities: &IdVec<EntityId, Entity>, from: EntityId, to: EntityId) -> bool {
        let mut seen = vec![from];
        for _ in entities.ids() {
            seen.extend(seen.clone().into_iter().flat_map(|id| parts(&entities[id])));
            seen.sort();
            seen.dedup();
        }
        seen.contains(&to)
    }

    #[test]
    fn entities_share_a_component_if_each_reaches_the_other() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..100 {
            let mut entity = |_| {
                let parameters = (0..rng.usize(..3))
                    .map(|_| EntityId::at(rng.usize(..8)))
                    .collect();
                Entity {
                    kind: Kind::Signature {
                        result: None,
                        parameters,
                    },
                    ..Entity::default()
                }
            };
            let entities: IdVec<EntityId, Entity> = (0..8).map(&mut entity).collect();
            let components = components(&entities);
            for (a, b) in entities
                .ids()
                .flat_map(|a| entities.ids().map(move |b| (a, b)))
            {
                assert_eq!(
                    components[a] == components[b],
                    reaches(&entities, a, b) && reaches(&entities, b, a)
                );
            }
        }
    }
}
