//! Copies source locations. It keeps only those whose scopes lead, without a cycle, to a function.

use hashbrown::HashMap;

use super::{Copier, State};
use crate::ir::IdVec;
use crate::ir::debug::{CallId, EntityId, Location, Scope, ScopeId};
use crate::read::bitcode::codes::metadata as code;
use crate::read::bitcode::metadata::{Memo, Node};

/// A location as the file has it.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    /// The number of a node.
    pub scope: u32,
    /// The number of a node plus one, or 0.
    inlined_at: u32,
}

/// The scope of a location, and the call that it was inlined at.
type Key<'r> = (Node<'r>, Option<Node<'r>>);

#[derive(Default)]
pub struct Scopes<'r> {
    /// None while the scope is being copied, and if it is unsound.
    ids: HashMap<Key<'r>, Option<ScopeId>>,
    /// The function whose code a scope is part of after inlining.
    hosts: IdVec<ScopeId, EntityId>,
    /// Neighbouring instructions mostly share their scope.
    latest: Option<(Key<'r>, Option<ScopeId>)>,
}

impl Position {
    /// From the record that follows an instruction.
    #[inline]
    pub fn of_instruction(fields: &[u64]) -> Option<Self> {
        let &[line, column, scope, inlined_at] = fields.first_chunk()?;
        Self::new(line, column, scope.checked_sub(1)?, inlined_at)
    }

    /// None for anything but a `DILocation`.
    pub fn of_node(node: Node) -> Option<Self> {
        let (code::LOCATION, &[_, line, column, scope, inlined_at, ..]) =
            (node.code(), node.fields())
        else {
            return None;
        };
        Self::new(line, column, scope, inlined_at)
    }

    #[inline]
    fn new(line: u64, column: u64, scope: u64, inlined_at: u64) -> Option<Self> {
        Some(Self {
            line: line.try_into().ok()?,
            column: column.try_into().ok()?,
            scope: scope.try_into().ok()?,
            inlined_at: inlined_at.try_into().ok()?,
        })
    }

    fn within(self, scope: ScopeId) -> Location {
        Location {
            line: self.line,
            column: self.column,
            scope,
        }
    }
}

impl<'r> Copier<'_, 'r> {
    pub(super) fn outermost_scope(&mut self, function: Node<'r>) -> Option<ScopeId> {
        let scope = self.scope((function, None))?;
        let State { info, scopes, .. } = &*self.state;
        (info.scopes[scope].entity == scopes.hosts[scope]).then_some(scope)
    }

    /// A location in the code of the function whose outermost scope is `function`.
    #[inline]
    pub fn location(&mut self, position: Position, function: ScopeId) -> Option<Location> {
        let key = self.key(position)?;
        let scope = match self.state.scopes.latest {
            Some((latest, scope)) if latest == key => scope,
            _ => self.scope(key),
        };
        let Scopes { hosts, latest, .. } = &mut self.state.scopes;
        *latest = Some((key, scope));
        let scope = scope?;
        (hosts[scope] == hosts[function]).then(|| position.within(scope))
    }

    #[inline]
    fn key(&self, position: Position) -> Option<Key<'r>> {
        let scope = self.graph.node(position.scope.into())?;
        Some((scope, self.graph.optional(position.inlined_at.into())))
    }

    fn scope(&mut self, innermost: Key<'r>) -> Option<ScopeId> {
        let mut unknown = Vec::new();
        let mut key = innermost;
        let mut outer = loop {
            if let Some(&known) = self.state.scopes.ids.get(&key) {
                break Some(known?);
            }
            self.state.scopes.ids.insert(key, None);
            unknown.push(key);
            let Some(call) = key.1 else { break None };
            key = self.key(Position::of_node(call)?)?;
        };
        for key in unknown.into_iter().rev() {
            let entity = self.entity(key.0);
            let owner = self.state.owners.function_of(&self.state.info, entity)?;
            let inlined_at = key
                .1
                .zip(outer)
                .and_then(|(call, scope)| self.call(call, scope));
            let State { info, scopes, .. } = &mut *self.state;
            scopes
                .hosts
                .push(outer.map_or(owner, |outer| scopes.hosts[outer]));
            outer = Some(info.scopes.push(Scope { entity, inlined_at }));
            scopes.ids.insert(key, outer);
        }
        outer
    }

    fn call(&mut self, node: Node<'r>, scope: ScopeId) -> Option<CallId> {
        if let Memo::Call(known) = node.memo().get() {
            return Some(known);
        }
        let id = self
            .state
            .info
            .calls
            .push(Position::of_node(node)?.within(scope));
        node.memo().set(Memo::Call(id));
        Some(id)
    }
}
