//! The loops of a reducible graph.

use smallvec::SmallVec;

use crate::ir::{BlockId, Body, IdVec};

/// A loop goes by its *header*, the block that dominates the rest. A *latch* branches back to that.
pub struct Loops {
    /// The reachable blocks, in an order in which only the edges from latches lead back.
    pub order: Vec<BlockId>,
    ranks: IdVec<BlockId, u32>,
    /// Each once, in order, so that a header's latches come last.
    predecessors: IdVec<BlockId, SmallVec<[BlockId; 4]>>,
    enclosing: IdVec<BlockId, Option<BlockId>>,
}

impl Loops {
    pub fn of(body: &Body) -> Self {
        let count = body.blocks.len();
        let mut loops = Self {
            order: reverse_postorder(body),
            ranks: IdVec::filled(count, 0),
            predecessors: IdVec::filled(count, SmallVec::new()),
            enclosing: IdVec::filled(count, None),
        };
        for (rank, &block) in (0..).zip(&loops.order) {
            loops.ranks[block] = rank;
            for successor in body.successors(block) {
                if loops.predecessors[successor].last() != Some(&block) {
                    loops.predecessors[successor].push(block);
                }
            }
        }
        loops.find_members();
        loops
    }

    /// Searches back from the latches, inner loops first. A finished loop counts as its header alone.
    fn find_members(&mut self) {
        let mut outermost: IdVec<BlockId, BlockId> = self.ranks.ids().collect();
        let mut pending = Vec::new();
        for position in (0..self.order.len()).rev() {
            let header = self.order[position];
            pending.extend_from_slice(self.latches(header));
            while let Some(mut member) = pending.pop() {
                while outermost[member] != member {
                    outermost[member] = outermost[outermost[member]];
                    member = outermost[member];
                }
                if member != header {
                    outermost[member] = header;
                    self.enclosing[member] = Some(header);
                    pending.extend_from_slice(self.entries(member));
                }
            }
        }
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.ranks[from] >= self.ranks[to]
    }

    /// The predecessors other than latches.
    pub fn entries(&self, block: BlockId) -> &[BlockId] {
        let all = &self.predecessors[block];
        &all[..all.partition_point(|&from| !self.is_back_edge(from, block))]
    }

    pub fn latches(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block][self.entries(block).len()..]
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        let last = self.predecessors[block].last();
        last.is_some_and(|&from| self.is_back_edge(from, block))
    }

    /// The innermost loop that holds the block, other than its own.
    pub fn enclosing(&self, block: BlockId) -> Option<BlockId> {
        self.enclosing[block]
    }
}

/// The targets of a branch keep their order, as far as the edges allow.
fn reverse_postorder(body: &Body) -> Vec<BlockId> {
    let entry = body.order[0];
    let mut order = Vec::with_capacity(body.order.len());
    let mut is_seen = IdVec::filled(body.blocks.len(), false);
    let mut path = vec![(entry, body.successors(entry))];
    while let Some((block, successors)) = path.last_mut() {
        if let Some(next) = successors.rfind(|&next| !is_seen[next]) {
            is_seen[next] = true;
            path.push((next, body.successors(next)));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use super::*;
    use crate::ir::cfg::{Dominators, random_body, tangle_edges};

    /// Whether a path of at least one edge leads from `block` to `header`, among the blocks that it dominates.
    fn returns_to(body: &Body, dominators: &Dominators, block: BlockId, header: BlockId) -> bool {
        let mut seen = Vec::new();
        let mut pending = vec![block];
        while let Some(next) = pending.pop() {
            if dominators.dominates(header, next) && !seen.contains(&next) {
                if body.successors(next).any(|target| target == header) {
                    return true;
                }
                seen.push(next);
                pending.extend(body.successors(next));
            }
        }
        false
    }

    #[test]
    fn a_loop_holds_the_blocks_that_lead_back_to_its_header() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..1000 {
            let body = random_body(&mut rng);
            if !tangle_edges(&body).is_empty() {
                continue;
            }
            let (loops, dominators) = (Loops::of(&body), Dominators::of(&body));
            for &block in &loops.order {
                for &header in &loops.order {
                    let mut around = successors(Some(block), |&inner| loops.enclosing(inner));
                    let is_member = loops.is_header(header) && around.any(|outer| outer == header);
                    assert_eq!(is_member, returns_to(&body, &dominators, block, header));
                }
            }
        }
    }
}
