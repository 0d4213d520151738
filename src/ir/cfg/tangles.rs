//! Finds the loops that have several entries.
//!
//! A *back edge* leads to a block that dominates its source, and a graph is reducible if every cycle
//! has one. Any other edge leads to a child in the dominator tree: from its parent, or from a
//! sibling or a block below that sibling. So a cycle without back edges is a cycle among siblings. A
//! *tangle* is a largest set of siblings that all reach each other in this way.

use smallvec::SmallVec;

use super::{Dominators, Order};
use crate::ir::components::components;
use crate::ir::{BlockId, Body, IdVec, InstId};

/// An edge to a block of a tangle, other than a back edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TangleEdge {
    /// The one block that stands for the whole tangle.
    pub tangle: BlockId,
    pub target: BlockId,
    /// Whether a block of the tangle dominates the source.
    pub is_inside: bool,
    pub terminator: InstId,
    /// Which operand of the terminator names the target.
    pub operand: usize,
}

/// Sorted. There are none if the graph is reducible.
pub fn tangle_edges(body: &Body) -> Vec<TangleEdge> {
    let Some(dominators) = dominators_if_in_doubt(body) else {
        return Vec::new();
    };
    let edges = forward_edges(body, &dominators);
    let mut successors =
        IdVec::<BlockId, SmallVec<[BlockId; 4]>>::filled(body.blocks.len(), SmallVec::new());
    for edge in &edges {
        if let Some(sibling) = edge.sibling {
            successors[sibling].push(edge.target);
        }
    }
    let components = components(body.blocks.len(), |block| successors[block].clone());
    let is_inside = |edge: &ForwardEdge| {
        edge.sibling
            .is_some_and(|sibling| components[sibling] == components[edge.target])
    };
    let mut is_tangled = IdVec::filled(body.blocks.len(), false);
    for edge in edges.iter().filter(|edge| is_inside(edge)) {
        is_tangled[edge.target] = true;
    }
    let mut found = Vec::new();
    for edge in edges.iter().filter(|edge| is_tangled[edge.target]) {
        found.push(TangleEdge {
            tangle: components[edge.target].expect("each block has a component"),
            target: edge.target,
            is_inside: is_inside(edge),
            terminator: edge.terminator,
            operand: edge.operand,
        });
    }
    found.sort_unstable();
    found
}

/// Every cycle has an edge that goes up the order. In most functions all those are back edges.
fn dominators_if_in_doubt(body: &Body) -> Option<Dominators> {
    if body.order.len() < 3 {
        return None;
    }
    let order = Order::of(body);
    let mut dominators = None;
    for &block in &body.order {
        for target in body.successors(block) {
            if order.position(target) >= order.position(block) {
                continue;
            }
            let known = dominators.get_or_insert_with(|| Dominators::of(body));
            if !known.dominates(target, block) {
                return dominators;
            }
        }
    }
    None
}

struct ForwardEdge {
    /// The target's sibling that dominates the source. None if the source is the target's parent.
    sibling: Option<BlockId>,
    target: BlockId,
    terminator: InstId,
    operand: usize,
}

/// All edges but the back edges.
fn forward_edges(body: &Body, dominators: &Dominators) -> Vec<ForwardEdge> {
    let mut edges = Vec::new();
    // The dominators of the current block, from the entry down to itself.
    let mut path: Vec<BlockId> = Vec::new();
    for block in dominators.preorder() {
        path.truncate(path.partition_point(|&above| dominators.dominates(above, block)));
        path.push(block);
        let terminator = body.terminator(block);
        for (operand, value) in body.operands(terminator).iter().enumerate() {
            let Some(target) = value.as_block() else {
                continue;
            };
            if dominators.dominates(target, block) {
                continue;
            }
            let depth = path.partition_point(|&above| dominators.dominates(above, target));
            edges.push(ForwardEdge {
                sibling: path.get(depth).copied(),
                target,
                terminator,
                operand,
            });
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::cfg::random_body;

    /// Hecht and Ullman's definition: merging blocks into their only other predecessor leaves no edge.
    fn collapses(body: &Body) -> bool {
        let dominators = Dominators::of(body);
        let mut edges = Vec::new();
        for block in dominators.preorder() {
            edges.extend(body.successors(block).map(|target| (block, target)));
        }
        loop {
            edges.retain(|(from, to)| from != to);
            let is_sole = |&(from, to): &(BlockId, BlockId)| {
                edges.iter().all(|edge| edge.1 != to || edge.0 == from)
            };
            let Some((kept, merged)) = edges.iter().copied().find(is_sole) else {
                return edges.is_empty();
            };
            let rename = |block| if block == merged { kept } else { block };
            for edge in &mut edges {
                *edge = (rename(edge.0), rename(edge.1));
            }
        }
    }

    #[test]
    fn only_an_irreducible_graph_has_tangles() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut reducible = 0;
        for _ in 0..500 {
            let body = random_body(&mut rng);
            assert_eq!(tangle_edges(&body).is_empty(), collapses(&body));
            reducible += usize::from(collapses(&body));
        }
        assert!((50..450).contains(&reducible));
    }
}
