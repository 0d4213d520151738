//! Copies source locations. It keeps only those whose scopes lead, without a cycle, to a function.

use hashbrown::HashMap;

use super::entities::Entities;
use super::nodes::{Node, Position};
use crate::ir::IdVec;
use crate::ir::debug::{CallId, EntityId, Location, Owners, Scope, ScopeId};

/// The scope of a location, and the call that it was inlined at.
type Key<'m> = (Node<'m>, Option<Node<'m>>);

#[derive(Default)]
pub struct Scopes<'m> {
    /// By the scope and call site of a location. None while it is being copied, and if it is unsound.
    ids: HashMap<Key<'m>, Option<ScopeId>>,
    calls: HashMap<Node<'m>, CallId>,
    /// The function whose code a scope is part of after inlining.
    hosts: IdVec<ScopeId, EntityId>,
    pub owners: Owners,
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
        let scope = scope?;
        if self.hosts[scope] != self.hosts[function] {
            return None;
        }
        Some(Location {
            line,
            column,
            scope,
        })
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
            let owner = self.owners.function_of(&entities.info, entity)?;
            let mut inlined_at = None;
            if let (Some(node), Some(Position { line, column, .. }), Some(scope)) =
                (key.1, call, outer)
            {
                let location = Location {
                    line,
                    column,
                    scope,
                };
                let add = || entities.info.calls.push(location);
                inlined_at = Some(*self.calls.entry(node).or_insert_with(add));
            }
            self.hosts
                .push(outer.map_or(owner, |outer| self.hosts[outer]));
            outer = Some(entities.info.scopes.push(Scope { entity, inlined_at }));
            self.ids.insert(key, outer);
        }
        outer
    }
}
