//! Cutting blocks into pieces.

use crate::ir::{BlockId, Body, IdVec, InstId, Op, TypeId};

/// Starts a new block after each instruction that `is_last` accepts, given the instruction that
/// follows. It must accept no phi. Gives the blocks that now end in such an instruction and a
/// `Branch` to the rest.
pub fn split_after(
    body: &mut Body,
    is_last: impl Fn(&Body, InstId, InstId) -> bool,
) -> Vec<BlockId> {
    let mut cut_blocks = Vec::new();
    let mut last_pieces: IdVec<BlockId, BlockId> = body.blocks.ids().collect();
    for block in std::mem::take(&mut body.order) {
        body.order.push(block);
        let mut piece = block;
        let mut previous = None;
        for id in std::mem::take(&mut body.blocks[block]) {
            if let Some(last) = previous
                && is_last(body, last, id)
            {
                let rest = body.add_block();
                let branch = body.add(Op::Branch, TypeId::VOID, &[rest.into()], body[last].origin);
                body.blocks[piece].push(branch);
                cut_blocks.push(piece);
                piece = rest;
            }
            body.blocks[piece].push(id);
            previous = Some(id);
        }
        last_pieces[block] = piece;
    }
    let phis: Vec<InstId> = body.live().filter(|&id| body[id].op == Op::Phi).collect();
    for phi in phis {
        for operand in body.operands_mut(phi) {
            if let Some(source) = operand.as_block() {
                *operand = last_pieces[source].into();
            }
        }
    }
    cut_blocks
}
