//! The order of blocks, and the edges between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::ir::{BlockId, Body, IdVec, InstId, Op, TypeId, Value};
use crate::limits;

/// Keeps the promises of [`super`] about blocks, branches and the entries of phis.
pub fn normalize(body: &mut Body) {
    let mut reached = IdVec::<BlockId, bool>::filled(body.blocks.len(), false);
    reached[body.order[0]] = true;
    let mut is_ordered = true;
    let mut has_stale_phis = false;
    let mut long_switches = Vec::new();
    for position in 0..body.order.len() {
        let block = body.order[position];
        // If every block has an earlier predecessor, all are reachable and follow their dominators.
        is_ordered &= reached[block];
        for successor in body.successors(block) {
            reached[successor] = true;
        }
        let last = body.terminator(block);
        match (body[last].op, body.operands(last)) {
            (Op::BranchIf, &[_, if_true, if_false]) if if_true == if_false => {
                body[last].op = Op::Branch;
                body.set_operands(last, &[if_true]);
                has_stale_phis = true;
            }
            (Op::Switch, [_, _, cases @ ..]) => {
                has_stale_phis = true;
                if cases.len() / 2 > limits::SWITCH_CASES {
                    long_switches.push(block);
                }
            }
            _ => {}
        }
    }
    for &block in &long_switches {
        split_switch(body, block);
    }
    if !is_ordered || !long_switches.is_empty() {
        reorder(body);
    }
    if !is_ordered || has_stale_phis {
        prune_phis(body);
    }
}

/// Puts each block after a predecessor, otherwise in the input's order, and drops the unreachable ones.
fn reorder(body: &mut Body) {
    let mut unqueued = IdVec::<BlockId, Option<usize>>::filled(body.blocks.len(), None);
    for (position, &block) in body.order.iter().enumerate().skip(1) {
        unqueued[block] = Some(position);
    }
    let old_order = std::mem::take(&mut body.order);
    let mut ready = BinaryHeap::from([Reverse(0)]);
    while let Some(Reverse(position)) = ready.pop() {
        body.order.push(old_order[position]);
        for successor in body.successors(old_order[position]) {
            if let Some(position) = unqueued[successor] {
                unqueued[successor] = None;
                ready.push(Reverse(position));
            }
        }
    }
    if body.order.len() < old_order.len() {
        super::dead_code::remove_dangling_records(body);
    }
}

/// Leaves each phi one entry for each predecessor.
fn prune_phis(body: &mut Body) {
    let mut predecessors = IdVec::<BlockId, Vec<BlockId>>::filled(body.blocks.len(), Vec::new());
    for &block in &body.order {
        for successor in body.successors(block) {
            if body[body.blocks[successor][0]].op == Op::Phi {
                predecessors[successor].push(block);
            }
        }
    }
    // For each block, the phi that still lacks its entry.
    let mut wanted_by = IdVec::<BlockId, Option<InstId>>::filled(body.blocks.len(), None);
    let mut kept = Vec::new();
    for (block, predecessors) in predecessors.iter() {
        if predecessors.is_empty() {
            continue;
        }
        for phi in body.phis(block).to_vec() {
            for &predecessor in predecessors {
                wanted_by[predecessor] = Some(phi);
            }
            kept.clear();
            for entry in body.operands(phi).chunks(2) {
                if let Some(source) = entry[1].as_block()
                    && wanted_by[source] == Some(phi)
                {
                    wanted_by[source] = None;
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
    let switch = body.terminator(block);
    let operands = body.operands(switch).to_vec();
    let groups: Vec<&[Value]> = operands[2..].chunks(2 * limits::SWITCH_CASES).collect();
    let mut new_sources = HashMap::<BlockId, Vec<BlockId>>::new();
    let mut default = operands[1];
    for cases in groups[1..].iter().rev() {
        let link = body.add_block();
        let link_operands = [&[operands[0], default], *cases].concat();
        let id = body.add(
            Op::Switch,
            TypeId::VOID,
            &link_operands,
            body[switch].origin,
        );
        body.blocks[link].push(id);
        for successor in body.successors(link) {
            new_sources.entry(successor).or_default().push(link);
        }
        default = link.into();
    }
    body.set_operands(switch, &[&[operands[0], default], groups[0]].concat());
    for target in operands.iter().filter_map(|operand| operand.as_block()) {
        if let Some(sources) = new_sources.remove(&target) {
            copy_phi_entries(body, target, block, &sources);
        }
    }
}

/// Has the phis of `target` take from each of `sources` what they take from `model`.
fn copy_phi_entries(body: &mut Body, target: BlockId, model: BlockId, sources: &[BlockId]) {
    for phi in body.phis(target).to_vec() {
        let mut entries = body.operands(phi).to_vec();
        if let Some(&[value, _]) = entries.chunks(2).find(|entry| entry[1] == model.into()) {
            for &source in sources {
                entries.extend([value, source.into()]);
            }
        }
        body.set_operands(phi, &entries);
    }
}
