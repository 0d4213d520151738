//! Finds the function that a block or a local variable belongs to. A reader needs that to keep only
//! the scopes and records that are sound.

use hashbrown::HashMap;

use super::{DebugInfo, EntityId, Kind, Location, Traits};

/// The function around each block that has been asked about. None if there is none, and while the
/// block is being followed, which ends the walk on a cycle.
#[derive(Default)]
pub struct Owners(HashMap<EntityId, Option<EntityId>>);

impl Owners {
    /// The defined function that is `scope`, or whose blocks lead down to it.
    pub fn function_of(&mut self, info: &DebugInfo, scope: EntityId) -> Option<EntityId> {
        let mut blocks = Vec::new();
        let mut next = Some(scope);
        let owner = loop {
            let Some(id) = next else { break None };
            let entity = &info.entities[id];
            match entity.kind {
                Kind::Function { .. } if entity.traits.contains(Traits::DEFINITION) => {
                    break Some(id);
                }
                Kind::Block { .. } => next = entity.parent,
                _ => break None,
            }
            if let Some(&known) = self.0.get(&id) {
                break known;
            }
            self.0.insert(id, None);
            blocks.push(id);
        };
        for block in blocks {
            self.0.insert(block, owner);
        }
        owner
    }

    /// Whether `variable` is a local of the function that `location` is in.
    pub fn is_local_at(
        &mut self,
        info: &DebugInfo,
        variable: EntityId,
        location: Location,
    ) -> bool {
        let variable = &info.entities[variable];
        let (Kind::Local { .. }, Some(declared_in)) = (&variable.kind, variable.parent) else {
            return false;
        };
        let used_in = info.scopes[location.scope].entity;
        self.function_of(info, declared_in) == self.function_of(info, used_in)
    }
}
