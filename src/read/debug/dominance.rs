//! LLVM lets a debug record name a value that does not reach it. SPIR-V does not, and neither do
//! the stages in between.

use crate::ir::cfg::Dominators;

use crate::ir::{BlockId, Body, IdVec, InstId, Op, Value};

/// Replaces each operand of a record that does not dominate it.
pub fn replace_unreached_operands(body: &mut Body, replacement: Value) {
    let dominators = Dominators::of(body);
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
            Some((home, _)) => dominators.dominates(home, block),
        };
        if !reaches {
            body.operands_mut(id)[0] = replacement;
        }
    }
}
