//! LLVM lets a debug record name a value that does not reach it. SPIR-V does not, and neither do
//! the stages in between.

use std::ops::Range;

use crate::ir::{BlockId, Body, IdVec, InstId, Op, Value};

/// Replaces each operand of a record that does not dominate it.
pub fn replace_unreached_operands(body: &mut Body, replacement: Value) {
    let spans = dominator_spans(body);
    let mut places: IdVec<InstId, Option<(BlockId, usize)>> = IdVec::filled(body.insts.len(), None);
    for &block in &body.order {
        for (position, &id) in body.blocks[block].iter().enumerate() {
            places[id] = Some((block, position));
        }
    }
    for id in body.insts.ids() {
        let (Op::Debug(_), Some((block, position))) = (body[id].op, places[id]) else {
            continue;
        };
        let reaches = match body.operands(id)[0]
            .as_inst()
            .and_then(|operand| places[operand])
        {
            None => true,
            Some((home, defined_at)) if home == block => defined_at < position,
            Some((home, _)) => {
                !spans[block].is_empty() && spans[home].contains(&spans[block].start)
            }
        };
        if !reaches {
            body.operands_mut(id)[0] = replacement;
        }
    }
}

/// Numbers the dominator tree so that a block's span holds the spans of those that it dominates.
/// An unreachable block has an empty one.
fn dominator_spans(body: &Body) -> IdVec<BlockId, Range<usize>> {
    let order = reverse_postorder(body);
    let dominators = immediate_dominators(body, &order);
    let mut sizes = vec![1; order.len()];
    for rank in (1..order.len()).rev() {
        sizes[dominators[rank]] += sizes[rank];
    }
    let mut spans = IdVec::filled(body.blocks.len(), 0..0);
    let mut next_free = vec![0; order.len()];
    for (rank, &block) in order.iter().enumerate() {
        let start = next_free[dominators[rank]];
        next_free[dominators[rank]] += sizes[rank];
        next_free[rank] = start + 1;
        spans[block] = start..start + sizes[rank];
    }
    spans
}

/// By rank in `order`, with the iterative algorithm of Cooper, Harvey and Kennedy.
fn immediate_dominators(body: &Body, order: &[BlockId]) -> Vec<usize> {
    let mut ranks = IdVec::filled(body.blocks.len(), 0);
    order
        .iter()
        .enumerate()
        .for_each(|(rank, &block)| ranks[block] = rank);
    let mut edges: Vec<(usize, usize)> = Vec::new();
    for (from, &block) in order.iter().enumerate() {
        edges.extend(
            body.successors(block)
                .map(|to| (ranks[to], from))
                .filter(|&(to, _)| to != 0),
        );
    }
    // With the latest predecessor first, the answer for a block only climbs.
    edges.sort_unstable_by_key(|&(to, from)| (to, !from));
    let mut dominators = vec![0; order.len()];
    for round in 0.. {
        let mut changed = false;
        for group in edges.chunk_by(|a, b| a.0 == b.0) {
            let to = group[0].0;
            let known = group
                .iter()
                .map(|&(_, from)| from)
                .filter(|&from| round > 0 || from < to);
            let common = known
                .reduce(|a, b| common_dominator(&dominators, a, b))
                .unwrap_or(0);
            changed |= std::mem::replace(&mut dominators[to], common) != common;
        }
        if !changed {
            break;
        }
    }
    dominators
}

fn common_dominator(dominators: &[usize], mut a: usize, mut b: usize) -> usize {
    while a != b {
        (a, b) = (dominators[a.max(b)], a.min(b));
    }
    a
}

fn reverse_postorder(body: &Body) -> Vec<BlockId> {
    let mut seen = IdVec::filled(body.blocks.len(), false);
    let mut order = Vec::new();
    let mut stack = Vec::new();
    let mut next = body.order.first().copied();
    loop {
        if let Some(block) = next {
            seen[block] = true;
            stack.push((block, body.successors(block)));
        }
        let Some((block, successors)) = stack.last_mut() else {
            break;
        };
        next = successors.find(|&successor| !seen[successor]);
        if next.is_none() {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::TypeId;

    fn reaches(body: &Body, goal: BlockId, avoided: Option<BlockId>) -> bool {
        let mut seen = Vec::from_iter(avoided);
        let mut pending = vec![body.order[0]];
        while let Some(block) = pending.pop() {
            if !seen.contains(&block) {
                if block == goal {
                    return true;
                }
                seen.push(block);
                pending.extend(body.successors(block));
            }
        }
        false
    }

    #[test]
    fn a_dominator_lies_on_every_path() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..500 {
            let mut body = Body::default();
            let blocks: Vec<BlockId> = (0..10).map(|_| body.add_block()).collect();
            for &block in &blocks {
                let targets: Vec<Value> = (0..rng.usize(1..4))
                    .map(|_| blocks[rng.usize(1..10)].into())
                    .collect();
                let branch = body.add(Op::Switch, TypeId::VOID, &targets, None);
                body.blocks[block].push(branch);
            }
            let spans = dominator_spans(&body);
            for &block in &blocks {
                assert_eq!(spans[block].is_empty(), !reaches(&body, block, None));
                for &other in blocks.iter().filter(|_| !spans[block].is_empty()) {
                    assert_eq!(
                        spans[other].contains(&spans[block].start),
                        !reaches(&body, block, Some(other))
                    );
                }
            }
        }
    }
}
