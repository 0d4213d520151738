//! The order of functions by their calls, and the room that their variables can take in turns.

use hashbrown::HashMap;

use super::flow::Flows;
use super::variables::{Home, STACK, VariableId, Variables};
use crate::ir::{FunctionId, IdVec, Module, TypeId};
use crate::vulkan::reach;

/// A variable of any further type on a path of calls keeps a place of its own.
const MAX_OVERLAID_TYPES: usize = 64;

/// The defined functions, each before those that it calls. There is no recursion.
pub fn callers_first(module: &Module) -> Vec<FunctionId> {
    let calls = reach::calls(module);
    let mut waiting = IdVec::<FunctionId, u32>::filled(module.functions.len(), 0);
    for &(_, callee) in &calls {
        waiting[callee] += 1;
    }
    let is_ready = |&id: &FunctionId| waiting[id] == 0 && !module.functions[id].is_declaration();
    let mut order: Vec<FunctionId> = module.functions.ids().filter(is_ready).collect();
    let mut position = 0;
    while let Some(&function) = order.get(position) {
        position += 1;
        let own = &calls[calls.partition_point(|&(caller, _)| caller < function)..];
        for &(_, callee) in own.iter().take_while(|&&(caller, _)| caller == function) {
            waiting[callee] -= 1;
            if waiting[callee] == 0 {
                order.push(callee);
            }
        }
    }
    order
}

/// Lets variables that are passed to callees take turns in one place, if they have one type and never live at the
/// same time. A callee then needs no second copy for the second of them. Those that share a region already move to
/// the stack, for the same gain.
pub fn gather_arguments(
    module: &Module,
    order: &[FunctionId],
    flows: &Flows,
    variables: &mut Variables,
) {
    // How many places of each type a function and its callees use. Counting from the leaves gives their callers like places.
    let mut in_use =
        IdVec::<FunctionId, Vec<(TypeId, u32)>>::filled(module.functions.len(), Vec::new());
    let mut places = HashMap::<(TypeId, u32), VariableId>::new();
    for &function in order.iter().rev() {
        let (flow, body) = (&flows[function], &module.functions[function].body);
        let arguments = flow.calls.iter().flat_map(|&(call, _)| body.operands(call));
        let mut passed: Vec<_> = arguments
            .filter_map(|&value| flow.variable(value))
            .collect();
        passed.retain(|&id| matches!(variables.0[id].home, Home::Alloca(..)));
        passed.sort_unstable();
        passed.dedup();
        let mut counts = Vec::new();
        for &(ty, count) in flow.calls.iter().flat_map(|&(_, callee)| &in_use[callee]) {
            let most = count_of(&mut counts, ty);
            *most = count.max(*most);
        }
        for variable in passed {
            let ty = variables.0[variable].storage;
            if variables.is_shared(variable) {
                variables.share(variable, STACK);
            } else if variables.0[variable].is_stage {
                // It has a place of its own, which all callers use.
            } else if counts.len() < MAX_OVERLAID_TYPES
                || counts.iter().any(|&(used, _)| used == ty)
            {
                let count = count_of(&mut counts, ty);
                let place = *places.entry((ty, *count)).or_insert(variable);
                *count += 1;
                variables.overlay(place, variable);
            }
        }
        in_use[function] = counts;
    }
}

/// `counts` is sorted.
fn count_of(counts: &mut Vec<(TypeId, u32)>, ty: TypeId) -> &mut u32 {
    let position = counts.partition_point(|&(used, _)| used < ty);
    if counts.get(position).is_none_or(|&(used, _)| used != ty) {
        counts.insert(position, (ty, 0));
    }
    &mut counts[position].1
}
