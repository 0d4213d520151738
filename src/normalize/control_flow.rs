//! The order of blocks, and the edges between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::intrinsics::Declared;
use crate::ir::{BlockId, Body, FunctionId, IdVec, InstId, Module, Op, TypeId, Value};
use crate::limits;

pub fn normalize(body: &mut Body) {
    let mut reached = IdVec::<BlockId, bool>::filled(body.blocks.len(), false);
    reached[body.order[0]] = true;
    let (mut is_ordered, mut has_stale_phis, mut long_switches) = (true, false, Vec::new());
    for position in 0..body.order.len() {
        let block = body.order[position];
        // If every block has an earlier predecessor, all are reachable and follow their dominators.
        is_ordered &= reached[block];
        body.successors(block)
            .for_each(|successor| reached[successor] = true);
        let last = terminator(body, block);
        match (body[last].op, body.operands(last)) {
            (Op::BranchIf, &[_, if_true, if_false]) if if_true == if_false => {
                body[last].op = Op::Branch;
                body.set_operands(last, &[if_true]);
                has_stale_phis = true;
            }
            (Op::Switch, operands) => {
                has_stale_phis = true;
                long_switches
                    .extend((operands.len() / 2 - 1 > limits::SWITCH_CASES).then_some(block));
            }
            _ => {}
        }
    }
    long_switches
        .iter()
        .for_each(|&block| split_switch(body, block));
    if !is_ordered || !long_switches.is_empty() {
        reorder(body);
    }
    if !is_ordered || has_stale_phis {
        prune_phis(body);
    }
}

fn terminator(body: &Body, block: BlockId) -> InstId {
    *body.blocks[block]
        .last()
        .expect("a block ends in a terminator")
}

fn phis(body: &Body, block: BlockId) -> Vec<InstId> {
    body.blocks[block]
        .iter()
        .copied()
        .take_while(|&id| body[id].op == Op::Phi)
        .collect()
}

/// Of the blocks that have a placed predecessor, places the one that came first in the input.
fn reorder(body: &mut Body) {
    let mut positions = IdVec::<BlockId, Option<usize>>::filled(body.blocks.len(), None);
    for (position, &block) in body.order.iter().enumerate().skip(1) {
        positions[block] = Some(position);
    }
    let old_order = std::mem::take(&mut body.order);
    let mut ready = BinaryHeap::from([Reverse(0)]);
    while let Some(Reverse(position)) = ready.pop() {
        body.order.push(old_order[position]);
        ready.extend(
            body.successors(old_order[position])
                .filter_map(|block| positions[block].take())
                .map(Reverse),
        );
    }
    if body.order.len() < old_order.len() {
        super::dead_code::remove_dangling_records(body);
    }
}

/// Leaves each phi one entry for each edge's source.
fn prune_phis(body: &mut Body) {
    let mut predecessors = IdVec::<BlockId, Vec<BlockId>>::filled(body.blocks.len(), Vec::new());
    for &block in &body.order {
        for successor in body
            .successors(block)
            .filter(|&successor| body[body.blocks[successor][0]].op == Op::Phi)
        {
            predecessors[successor].push(block);
        }
    }
    let mut wanted_by = IdVec::<BlockId, Option<InstId>>::filled(body.blocks.len(), None);
    let mut kept = Vec::new();
    for (block, predecessors) in predecessors
        .iter()
        .filter(|(_, predecessors)| !predecessors.is_empty())
    {
        for phi in phis(body, block) {
            predecessors
                .iter()
                .for_each(|&predecessor| wanted_by[predecessor] = Some(phi));
            kept.clear();
            for entry in body.operands(phi).chunks(2) {
                if entry[1]
                    .as_block()
                    .is_some_and(|source| wanted_by[source].take() == Some(phi))
                {
                    kept.extend_from_slice(entry);
                }
            }
            if kept.len() < body.operands(phi).len() {
                body.set_operands(phi, &kept);
            }
        }
    }
}

/// Makes a chain of switches, each the default of the one before.
fn split_switch(body: &mut Body, block: BlockId) {
    let switch = terminator(body, block);
    let operands = body.operands(switch).to_vec();
    let groups: Vec<&[Value]> = operands[2..].chunks(2 * limits::SWITCH_CASES).collect();
    let mut new_sources = HashMap::<BlockId, Vec<BlockId>>::new();
    let mut default = operands[1];
    for cases in groups[1..].iter().rev() {
        let link = body.add_block();
        let id = body.add(
            Op::Switch,
            TypeId::VOID,
            &[&[operands[0], default], *cases].concat(),
            body[switch].origin,
        );
        body.blocks[link].push(id);
        body.successors(link)
            .for_each(|successor| new_sources.entry(successor).or_default().push(link));
        default = link.into();
    }
    body.set_operands(switch, &[&[operands[0], default], groups[0]].concat());
    for target in operands.iter().filter_map(|operand| operand.as_block()) {
        let Some(sources) = new_sources.remove(&target) else {
            continue;
        };
        for phi in phis(body, target) {
            let mut entries = body.operands(phi).to_vec();
            let value = entries
                .chunks(2)
                .find(|entry| entry[1] == block.into())
                .map(|entry| entry[0]);
            entries.extend(
                value
                    .iter()
                    .flat_map(|&value| sources.iter().flat_map(move |&link| [value, link.into()])),
            );
            body.set_operands(phi, &entries);
        }
    }
}

/// SPIR-V cannot abort, and a driver may delete whatever leads to `OpUnreachable`. So a trap returns
/// from its function, and so does the caller of a function that was not expected to return.
pub fn return_at_traps(module: &mut Module, intrinsics: &Declared, function: FunctionId) {
    let Module {
        types,
        constants,
        functions,
        ..
    } = module;
    let result = types[functions[function].signature].result;
    let body = &mut functions[function].body;
    let mut has_changed = false;
    for block in body.order.clone() {
        let insts = &body.blocks[block];
        let is_trap = |id: InstId| {
            constants
                .function(body.operands(id)[0])
                .is_some_and(|f| intrinsics.is_trap(f))
        };
        let mut calls = insts
            .iter()
            .enumerate()
            .filter(|&(_, &id)| body[id].op == Op::Call);
        let is_dead_end =
            body[terminator(body, block)].op == Op::Unreachable && calls.clone().next().is_some();
        let trap = calls
            .find(|&(_, &id)| is_trap(id))
            .map(|(position, _)| position);
        let Some(end) = trap.or(is_dead_end.then_some(insts.len() - 1)) else {
            continue;
        };
        let value = (result != TypeId::VOID).then(|| constants.zero(types, result));
        let exit = body.add(
            Op::Return,
            TypeId::VOID,
            value.as_slice(),
            body[insts[end]].origin,
        );
        body.blocks[block].splice(end.., [exit]);
        has_changed = true;
    }
    if has_changed {
        reorder(body);
        prune_phis(body);
    }
}
