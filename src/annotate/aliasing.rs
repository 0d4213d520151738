//! Decides which alias scopes are passed on.
//!
//! A scope that comes from an inlined `restrict` parameter holds for one run of its declaration. SPIR-V has no such
//! declaration, so a driver takes the scope to hold for ever: across the rounds of a loop that it unrolls or
//! vectorizes, and of one into which it inlines the function. So such a scope stays only where it begins once.

use hashbrown::HashSet;

use crate::ir::{
    AliasExtent, AliasListId, AliasScopeId, AliasScopes, Aliasing, Body, Flags, FunctionId, IdVec,
    Module, Op,
};

pub fn keep_sound_scopes(module: &mut Module) {
    let mut bodies = module.functions.values().map(|function| &function.body);
    if bodies.all(|body| body.alias_scopes.is_none()) {
        return;
    }
    let constants = &module.constants;
    let addresses = constants
        .ids()
        .filter_map(|id| constants.function(id.into()));
    let referred_to: HashSet<FunctionId> = addresses.collect();
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if let Some(mut scopes) = function.body.alias_scopes.take() {
            let runs_once = function.is_kernel && !referred_to.contains(&id);
            keep(&mut scopes, &function.body, runs_once);
            function.body.alias_scopes = (!scopes.kept.is_empty()).then_some(scopes);
        }
    }
}

/// Taking a scope out of `apart_from` claims less. Out of `within` it would claim more, so those lists stay whole.
fn keep(all: &mut AliasScopes, body: &Body, runs_once: bool) {
    let mut is_useful = mentioned(all, |aliasing| aliasing.within);
    let is_avoided = mentioned(all, |aliasing| aliasing.apart_from);
    for (id, scope) in all.scopes.iter() {
        let holds = match scope.extent {
            AliasExtent::Always => true,
            AliasExtent::OneCall => runs_once,
            AliasExtent::OneRound => false,
        };
        is_useful[id] &= holds && is_avoided[id];
    }
    let mut useful_parts = IdVec::<AliasListId, Option<AliasListId>>::default();
    for id in all.lists.ids() {
        let list = &all.lists[id];
        let part: Vec<_> = list.iter().copied().filter(|&id| is_useful[id]).collect();
        useful_parts.push(match part.len() {
            0 => None,
            len if len == list.len() => Some(id),
            _ => Some(all.lists.push(part)),
        });
    }
    for id in body.live() {
        let inst = &body[id];
        if matches!(inst.op, Op::Load(_) | Op::Store(_))
            && !inst.flags.contains(Flags::INVENTED)
            && let Some(stated) = inst.origin.and_then(|origin| all.stated.get(&origin))
        {
            let within = stated.within.filter(|&list| useful_parts[list].is_some());
            let apart_from = stated.apart_from.and_then(|list| useful_parts[list]);
            if within.is_some() || apart_from.is_some() {
                all.kept.insert(id, Aliasing { within, apart_from });
            }
        }
    }
}

/// Whether each scope is in a list that has this role.
fn mentioned(
    all: &AliasScopes,
    role: impl Fn(&Aliasing) -> Option<AliasListId>,
) -> IdVec<AliasScopeId, bool> {
    let lists: HashSet<AliasListId> = all.stated.values().filter_map(role).collect();
    let mut is_mentioned = IdVec::filled(all.scopes.len(), false);
    for &scope in lists.iter().flat_map(|&list| &all.lists[list]) {
        is_mentioned[scope] = true;
    }
    is_mentioned
}
