//! The control-flow graph of a function: dominators, loops, and the splitting of blocks.

mod dominators;
mod loops;
mod order;
mod split;
mod tangles;

pub use dominators::Dominators;
pub use loops::Loops;
pub use order::Order;
pub use split::split_after;
pub use tangles::{TangleEdge, tangle_edges};

/// Ten blocks that branch at random. Some may be unreachable.
#[cfg(test)]
pub fn random_body(rng: &mut fastrand::Rng) -> super::Body {
    use super::{BlockId, Body, Op, TypeId, Value};

    let mut body = Body::default();
    let blocks: Vec<BlockId> = (0..10).map(|_| body.add_block()).collect();
    for &block in &blocks {
        let targets: Vec<Value> = (0..rng.usize(1..4))
            .map(|_| blocks[rng.usize(1..10)].into())
            .collect();
        let branch = body.add(Op::Switch, TypeId::VOID, &targets, None);
        body.blocks[block].push(branch);
    }
    body
}
