//! `!alias.scope` and `!noalias`. They relate only the accesses of one function, so each function numbers its own.

use hashbrown::HashMap;

use super::{IdVec, InstId, Origin, define_id};

define_id!(AliasDomainId);
define_id!(AliasScopeId);
define_id!(AliasListId);

#[derive(Clone, Debug, Default)]
pub struct AliasScopes {
    pub scopes: IdVec<AliasScopeId, AliasScope>,
    pub lists: IdVec<AliasListId, Vec<AliasScopeId>>,
    /// What the input says of its loads and stores.
    pub stated: HashMap<Origin, Aliasing>,
    /// What SPIR-V can say of it, which `annotate` works out.
    pub kept: HashMap<InstId, Aliasing>,
}

#[derive(Clone, Copy, Debug)]
pub struct AliasScope {
    pub domain: AliasDomainId,
    pub extent: AliasExtent,
}

/// `llvm.experimental.noalias.scope.decl` starts a scope anew each time that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasExtent {
    /// It has no declaration.
    Always,
    OneCall,
    /// Its declaration may be in a loop.
    OneRound,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Aliasing {
    /// The scopes that the access is in.
    pub within: Option<AliasListId>,
    /// The scopes whose accesses it stays apart from.
    pub apart_from: Option<AliasListId>,
}
