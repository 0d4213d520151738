//! Leaves a switch at most one edge to each block that has phis.
//!
//! A phi of SPIR-V has an entry for each predecessor, and one of LLVM for each edge. Readers from
//! Khronos 14 or older copy the entries as they are, and crash on the result. So cases that share
//! such a block reach it through a new one, which any optimizer removes again.

use hashbrown::HashMap;

use crate::ir::{BlockId, Body, InstId, Op, TypeId};

/// The new block on the way from a switch's block to a target.
type Junctions = HashMap<(BlockId, BlockId), BlockId>;

pub fn join_repeated(body: &mut Body) {
    if !body
        .order
        .iter()
        .any(|&block| switch_of(body, block).is_some())
    {
        return;
    }
    let mut junctions = Junctions::new();
    let mut order = Vec::with_capacity(body.order.len());
    for block in std::mem::take(&mut body.order) {
        order.push(block);
        let Some(switch) = switch_of(body, block) else {
            continue;
        };
        for target in repeated_targets(body, block) {
            let branch = body.add(
                Op::Branch,
                TypeId::VOID,
                &[target.into()],
                body[switch].origin,
            );
            let junction = body.blocks.push(vec![branch]);
            junctions.insert((block, target), junction);
            order.push(junction);
        }
        redirect(body, switch, |target| junctions.get(&(block, target)));
    }
    if !junctions.is_empty() {
        for &block in &order {
            redirect_phis(body, block, &junctions);
        }
    }
    body.order = order;
}

fn switch_of(body: &Body, block: BlockId) -> Option<InstId> {
    let last = *body.blocks[block].last()?;
    (body[last].op == Op::Switch).then_some(last)
}

/// The blocks with phis that `block` has several edges to.
fn repeated_targets(body: &Body, block: BlockId) -> Vec<BlockId> {
    let has_phis = |&target: &BlockId| body[body.blocks[target][0]].op == Op::Phi;
    let mut targets: Vec<BlockId> = body.successors(block).filter(has_phis).collect();
    targets.sort_unstable();
    targets
        .chunk_by(|left, right| left == right)
        .filter(|edges| edges.len() > 1)
        .map(|edges| edges[0])
        .collect()
}

fn redirect_phis(body: &mut Body, block: BlockId, junctions: &Junctions) {
    for position in 0..body.blocks[block].len() {
        let id = body.blocks[block][position];
        if body[id].op != Op::Phi {
            return;
        }
        redirect(body, id, |source| junctions.get(&(source, block)));
    }
}

/// Replaces each block among the operands that has a junction.
fn redirect<'j>(body: &mut Body, id: InstId, junction: impl Fn(BlockId) -> Option<&'j BlockId>) {
    for operand in body.operands_mut(id) {
        if let Some(&junction) = operand.as_block().and_then(&junction) {
            *operand = junction.into();
        }
    }
}
