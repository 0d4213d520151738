//! Copies the alias scopes of a function. A malformed list is left out.

use hashbrown::HashMap;

use super::BodyReader;
use crate::ir::{
    AliasDomainId, AliasExtent, AliasListId, AliasScope, AliasScopeId, AliasScopes, Id, InstId,
    Origin,
};
use crate::read::bitcode::metadata::{Kind, Node};

/// A scope is `!{itself or a name, domain}`.
const SCOPE_DOMAIN: usize = 1;

#[derive(Default)]
pub struct State<'r> {
    copied: AliasScopes,
    domains: HashMap<Node<'r>, AliasDomainId>,
    scopes: HashMap<Node<'r>, AliasScopeId>,
    lists: HashMap<Node<'r>, Option<AliasListId>>,
    /// The calls of `llvm.experimental.noalias.scope.decl`, with the number of the list that each declares.
    declarations: HashMap<InstId, u64>,
}

impl<'r> BodyReader<'_, 'r> {
    pub(super) fn note_scope_declaration(&mut self, call: InstId, list: u64) {
        if let Some(state) = &mut self.alias_scopes {
            state.declarations.insert(call, list);
        }
    }

    pub(super) fn attach_alias_list(&mut self, position: usize, kind: Kind, number: u64) {
        let list = self.alias_list(number);
        if let Some(state) = &mut self.alias_scopes {
            let aliasing = state.copied.stated.entry(Origin::at(position)).or_default();
            match kind {
                Kind::AliasScope => aliasing.within = list,
                _ => aliasing.apart_from = list,
            }
        }
    }

    fn alias_list(&mut self, number: u64) -> Option<AliasListId> {
        let (state, graph) = (self.alias_scopes.as_mut()?, &self.reader.graph);
        let node = graph.node(number)?;
        if let Some(&known) = state.lists.get(&node) {
            return known;
        }
        state.lists.insert(node, None);
        let fields = node.tuple()?;
        if !self.reader.allowance.grants::<AliasScope>(fields.len()) {
            return None;
        }
        let mut list = Vec::with_capacity(fields.len());
        for &field in fields {
            let scope = graph.optional(field)?;
            list.push(state.scope(scope, graph.child(scope, SCOPE_DOMAIN)?));
        }
        let id = state.copied.lists.push(list);
        state.lists.insert(node, Some(id));
        Some(id)
    }

    /// Runs when the blocks are formed.
    pub(super) fn finish_alias_scopes(&mut self) {
        let Some(mut state) = self.alias_scopes.take() else {
            return;
        };
        if state.copied.stated.is_empty() {
            return;
        }
        let (body, graph) = (&mut self.scratch.body, &self.reader.graph);
        // A cycle through a block has an edge from there or further down, to there or further up.
        let mut highest_target = usize::MAX;
        for &block in body.order.iter().rev() {
            let targets = body.successors(block).map(Id::index);
            highest_target = targets.fold(highest_target, usize::min);
            for call in &body.blocks[block] {
                // A declaration has one scope.
                let list = state
                    .declarations
                    .get(call)
                    .and_then(|&list| graph.node(list));
                let node = list.and_then(|list| graph.child(list, 0));
                if let Some(&scope) = node.and_then(|node| state.scopes.get(&node)) {
                    let extent = &mut state.copied.scopes[scope].extent;
                    let runs_once =
                        highest_target > block.index() && *extent == AliasExtent::Always;
                    *extent = if runs_once {
                        AliasExtent::OneCall
                    } else {
                        AliasExtent::OneRound
                    };
                }
            }
        }
        body.alias_scopes = Some(Box::new(state.copied));
    }
}

impl<'r> State<'r> {
    fn scope(&mut self, scope: Node<'r>, domain: Node<'r>) -> AliasScopeId {
        let next_domain = AliasDomainId::at(self.domains.len());
        let domain = *self.domains.entry(domain).or_insert(next_domain);
        let extent = AliasExtent::Always;
        let copy = || self.copied.scopes.push(AliasScope { domain, extent });
        *self.scopes.entry(scope).or_insert_with(copy)
    }
}
