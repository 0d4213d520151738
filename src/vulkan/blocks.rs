//! Branches and loops in the place of an instruction. A helper function could not name the caller's variables.

use crate::error::Result;
use crate::ir::{
    BlockId, Builder, FunctionId, IdVec, InstId, Module, Op, Operands, Rewrite, TypeId, Value,
};

/// [`Module::rewrite`] for a visitor that may add blocks. The rest of the old block goes on where it leaves the builder.
pub fn rewrite(
    module: &mut Module,
    function: FunctionId,
    mut visit: impl FnMut(&mut Builder, InstId) -> Result<Rewrite>,
) -> Result<()> {
    let old_count = module.functions[function].body.order.len();
    // For each old block: the piece with its terminator, and how many blocks there were by then.
    let mut ends = Vec::with_capacity(old_count);
    module.rewrite(function, |builder, id| {
        if builder.body[id].op.is_terminator() {
            ends.push((builder.block, builder.body.order.len()));
        }
        visit(builder, id)
    })?;
    let body = &mut module.functions[function].body;
    if body.order.len() == old_count {
        return Ok(());
    }
    let blocks = std::mem::take(&mut body.order);
    let mut last_pieces: IdVec<BlockId, BlockId> = body.blocks.ids().collect();
    let mut first_added = old_count;
    for (&block, &(last_piece, count)) in blocks.iter().zip(&ends) {
        body.order.push(block);
        body.order.extend_from_slice(&blocks[first_added..count]);
        first_added = count;
        last_pieces[block] = last_piece;
    }
    let old_insts = blocks[..old_count]
        .iter()
        .flat_map(|&block| &body.blocks[block]);
    let phis: Vec<InstId> = old_insts
        .copied()
        .filter(|&id| body[id].op == Op::Phi)
        .collect();
    for phi in phis {
        for operand in body.operands_mut(phi) {
            if let Some(source) = operand.as_block() {
                *operand = last_pieces[source].into();
            }
        }
    }
    Ok(())
}

/// Runs the arm whose constant equals `selector`, or else one more arm after those. Gives that arm's result.
pub fn switch(
    builder: &mut Builder,
    selector: Value,
    cases: &[Value],
    mut arm: impl FnMut(&mut Builder, usize) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    let before = builder.block;
    let mut starts = Operands::new();
    let mut ends = Vec::new();
    for index in 0..=cases.len() {
        builder.block = builder.body.add_block();
        starts.push(builder.block.into());
        ends.push((arm(builder, index)?, builder.block));
    }
    builder.block = before;
    let mut operands = Operands::from_slice(&[selector, starts[cases.len()]]);
    for (&case, start) in cases.iter().zip(starts) {
        operands.extend([case, start]);
    }
    builder.push(Op::Switch, TypeId::VOID, &operands);

    let after = builder.body.add_block();
    let mut incoming = Operands::new();
    for (result, end) in ends {
        builder.block = end;
        builder.push(Op::Branch, TypeId::VOID, &[after.into()]);
        incoming.extend(result.into_iter().flat_map(|value| [value, end.into()]));
    }
    builder.block = after;
    let ty = incoming.first().map(|&value| builder.type_of(value));
    Ok(ty.map(|ty| builder.push(Op::Phi, ty, &incoming)))
}
