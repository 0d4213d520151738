//! Copies source locations. It keeps only those whose scopes lead, without a cycle, to a function.

use hashbrown::HashMap;

use super::entities::Entities;
use super::nodes::{Node, Position};
use crate::ir::IdVec;
use crate::ir::debug::{CallId, DebugInfo, EntityId, Kind, Location, Scope, ScopeId, Traits};

type Key<'m> = (Node<'m>, Option<Node<'m>>);

#[derive(Default)]
pub struct Scopes<'m> {
    /// By the scope and call site of a location. None while it is being copied, and if it is unsound.
    ids: HashMap<Key<'m>, Option<ScopeId>>,
    calls: HashMap<Node<'m>, CallId>,
    /// The function whose code a scope is part of after inlining.
    hosts: IdVec<ScopeId, EntityId>,
    /// The function around each block, with none as in `ids`.
    owners: HashMap<EntityId, Option<EntityId>>,
    /// Neighbouring instructions mostly share their scope.
    latest: Option<(Key<'m>, Option<ScopeId>)>,
}

impl<'m> Scopes<'m> {
    /// The outermost scope of a function.
    pub fn outermost(
        &mut self,
        entities: &mut Entities<'m>,
        function: Node<'m>,
    ) -> Option<ScopeId> {
        let scope = self.scope(entities, (function, None))?;
        (entities.info.scopes[scope].entity == self.hosts[scope]).then_some(scope)
    }

    /// A location in the code of the function whose outermost scope is `function`.
    pub fn location(
        &mut self,
        entities: &mut Entities<'m>,
        node: Node<'m>,
        function: ScopeId,
    ) -> Option<Location> {
        let Position {
            line,
            column,
            scope,
            inlined_at,
        } = node.position()?;
        let key = (scope, inlined_at);
        let scope = match self.latest {
            Some((latest, scope)) if latest == key => scope,
            _ => self.scope(entities, key),
        };
        self.latest = Some((key, scope));
        scope
            .filter(|&scope| self.hosts[scope] == self.hosts[function])
            .map(|scope| Location {
                line,
                column,
                scope,
            })
    }

    /// The function that is, or whose blocks lead down to, `start`.
    pub fn owner(&mut self, info: &DebugInfo, start: EntityId) -> Option<EntityId> {
        let mut blocks = Vec::new();
        let mut next = Some(start);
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
            if let Some(&known) = self.owners.get(&id) {
                break known;
            }
            self.owners.insert(id, None);
            blocks.push(id);
        };
        self.owners
            .extend(blocks.into_iter().map(|block| (block, owner)));
        owner
    }

    fn scope(&mut self, entities: &mut Entities<'m>, innermost: Key<'m>) -> Option<ScopeId> {
        let mut unknown = Vec::new();
        let mut key = innermost;
        let mut outer = loop {
            if let Some(&known) = self.ids.get(&key) {
                break Some(known?);
            }
            self.ids.insert(key, None);
            let Some(call) = key.1 else {
                unknown.push((key, None));
                break None;
            };
            let call = call.position()?;
            unknown.push((key, Some(call)));
            key = (call.scope, call.inlined_at);
        };
        for (key, call) in unknown.into_iter().rev() {
            let entity = entities.copy(key.0);
            let owner = self.owner(&entities.info, entity)?;
            let inlined_at =
                key.1
                    .zip(call)
                    .zip(outer)
                    .map(|((node, Position { line, column, .. }), scope)| {
                        *self.calls.entry(node).or_insert_with(|| {
                            entities.info.calls.push(Location {
                                line,
                                column,
                                scope,
                            })
                        })
                    });
            self.hosts
                .push(outer.map_or(owner, |outer| self.hosts[outer]));
            outer = Some(entities.info.scopes.push(Scope { entity, inlined_at }));
            self.ids.insert(key, outer);
        }
        outer
    }
}
