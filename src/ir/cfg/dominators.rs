//! The dominator tree.

use std::ops::Range;

use crate::ir::{BlockId, Body, IdVec};

/// Which blocks lie on every path from the entry to which others.
pub struct Dominators {
    /// A numbering of the dominator tree: a block's span holds the spans of those that it dominates.
    /// An unreachable block has an empty one.
    spans: IdVec<BlockId, Range<usize>>,
}

impl Dominators {
    pub fn of(body: &Body) -> Self {
        let search = Search::of(body);
        let parents = immediate_dominators(&search);
        let count = parents.len();
        let mut sizes = vec![1; count];
        for node in (1..count).rev() {
            sizes[parents[node]] += sizes[node];
        }
        let mut spans = IdVec::filled(body.blocks.len(), 0..0);
        let mut next_free = vec![0; count];
        for (node, &block) in search.blocks.iter().enumerate() {
            let start = next_free[parents[node]];
            next_free[parents[node]] += sizes[node];
            next_free[node] = start + 1;
            spans[block] = start..start + sizes[node];
        }
        Self { spans }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        !self.spans[block].is_empty()
    }

    /// The reachable blocks, each directly followed by those that it dominates.
    pub fn preorder(&self) -> Vec<BlockId> {
        let reachable = self.spans.ids().filter(|&block| self.is_reachable(block));
        let mut blocks: Vec<BlockId> = reachable.collect();
        blocks.sort_unstable_by_key(|&block| self.spans[block].start);
        blocks
    }

    /// The nearest other dominator of each reachable block but the entry.
    pub fn immediate(&self) -> IdVec<BlockId, Option<BlockId>> {
        let mut parents = IdVec::filled(self.spans.len(), None);
        let mut previous = None;
        for block in self.preorder() {
            let mut above = std::iter::successors(previous, |&above| parents[above]);
            parents[block] = above.find(|&above| self.dominates(above, block));
            previous = Some(block);
        }
        parents
    }

    /// A reachable block dominates itself. Nothing dominates an unreachable one.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        self.is_reachable(block) && self.spans[dominator].contains(&self.spans[block].start)
    }
}

/// A depth-first search from the entry. A node is a block's number in the order of discovery.
#[derive(Default)]
struct Search {
    blocks: Vec<BlockId>,
    parents: Vec<usize>,
    /// Each edge as `(to, from)`, sorted.
    edges: Vec<(usize, usize)>,
}

impl Search {
    fn of(body: &Body) -> Self {
        let mut search = Self::default();
        let mut nodes = IdVec::filled(body.blocks.len(), None);
        let mut pending = Vec::from_iter(body.order.first().map(|&entry| (entry, 0)));
        while let Some((block, from)) = pending.pop() {
            let node = *nodes[block].get_or_insert(search.blocks.len());
            if node == search.blocks.len() {
                search.blocks.push(block);
                search.parents.push(from);
                pending.extend(body.successors(block).map(|next| (next, node)));
            }
            if node != 0 {
                search.edges.push((node, from));
            }
        }
        search.edges.sort_unstable();
        search
    }
}

/// By node, with the algorithm of Lengauer and Tarjan, which no graph makes quadratic.
fn immediate_dominators(search: &Search) -> Vec<usize> {
    let count = search.blocks.len();
    let mut forest = Forest {
        ancestors: vec![None; count],
        best: (0..count).collect(),
        semidominators: (0..count).collect(),
        path: Vec::new(),
    };
    let mut dominators = vec![0; count];
    let mut waiting = vec![Vec::new(); count];
    for incoming in search.edges.chunk_by(|a, b| a.0 == b.0).rev() {
        let node = incoming[0].0;
        for &(_, from) in incoming {
            let best = forest.best_above(from);
            let semidominator = forest.semidominators[node].min(forest.semidominators[best]);
            forest.semidominators[node] = semidominator;
        }
        waiting[forest.semidominators[node]].push(node);
        let parent = search.parents[node];
        forest.ancestors[node] = Some(parent);
        for waiter in std::mem::take(&mut waiting[parent]) {
            let best = forest.best_above(waiter);
            let is_bypassed = forest.semidominators[best] < parent;
            dominators[waiter] = if is_bypassed { best } else { parent };
        }
    }
    for node in 1..count {
        if dominators[node] != forest.semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

/// The part of the search tree that has been worked on, with its paths compressed.
struct Forest {
    ancestors: Vec<Option<usize>>,
    /// The node with the earliest semidominator on the compressed path above each.
    best: Vec<usize>,
    semidominators: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The node with the earliest semidominator from `start` up to its root, which does not count.
    fn best_above(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(ancestor) = self.ancestors[node]
            && self.ancestors[ancestor].is_some()
        {
            self.path.push((node, ancestor));
            node = ancestor;
        }
        while let Some((node, ancestor)) = self.path.pop() {
            if self.semidominators[self.best[ancestor]] < self.semidominators[self.best[node]] {
                self.best[node] = self.best[ancestor];
            }
            self.ancestors[node] = self.ancestors[ancestor];
        }
        self.best[start]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::cfg::random_body;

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
            let body = random_body(&mut rng);
            let blocks = &body.order;
            let dominators = Dominators::of(&body);
            for &block in blocks {
                let is_reachable = reaches(&body, block, None);
                assert_eq!(dominators.is_reachable(block), is_reachable);
                for &other in blocks {
                    let is_unavoidable = is_reachable && !reaches(&body, block, Some(other));
                    assert_eq!(dominators.dominates(other, block), is_unavoidable);
                }
            }
        }
    }
}
