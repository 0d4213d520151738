//! Keeps the types that hints bring in within [`limits::NESTING`], as the input's own types are.

use crate::ir::{Id, IdVec, Type, TypeId, Types};
use crate::limits;

/// How many levels of aggregates and pointees each type has.
#[derive(Default)]
pub struct Heights(IdVec<TypeId, u32>);

impl Heights {
    /// `id`, unless it nests too deep.
    pub fn admit(&mut self, types: &Types, id: TypeId) -> Option<TypeId> {
        // The parts of a type are always older than it.
        while self.0.len() <= id.index() {
            let below = match types[TypeId::at(self.0.len())] {
                Type::Pointer {
                    pointee: Some(part),
                    ..
                }
                | Type::Array { element: part, .. } => Some(self.0[part]),
                Type::Struct(id) => types[id]
                    .members
                    .iter()
                    .map(|member| self.0[member.ty])
                    .max(),
                _ => None,
            };
            self.0.push(below.map_or(0, |below| below + 1));
        }
        (self.0[id] <= limits::NESTING).then_some(id)
    }
}
