//! Splits a phi of an aggregate into one for each part. SPIR-V has such phis, but drivers keep them
//! out of registers, and the vectorizer of Intel's CPU runtime crashes on them.

use crate::error::Result;
use crate::ir::{BlockId, Builder, FunctionId, InstId, Module, Op, Operands, TypeId, Types, Value};

const SPLIT_BYTES: u64 = 1024;

pub fn is_split(types: &Types, ty: TypeId) -> bool {
    types.is_aggregate(ty) && (1..=SPLIT_BYTES).contains(&types.size(ty))
}

pub fn split(module: &mut Module, function: FunctionId) -> Result<()> {
    module.edit(function, |builder| {
        split_all(builder).map_err(|error| error.at(builder.site()))
    })
}

fn split_all(builder: &mut Builder) -> Result<()> {
    // Every old phi turns into a `Construct` first, so that taking one apart costs nothing.
    let mut pending = Vec::new();
    for block in builder.body.order.clone() {
        builder.block = block;
        let mut rest = std::mem::take(&mut builder.body.blocks[block]);
        let phi_count = rest
            .iter()
            .take_while(|&&id| builder.body[id].op == Op::Phi)
            .count();
        let mut constructs = Vec::new();
        for id in rest.drain(..phi_count) {
            if is_split(&builder.module.types, builder.body[id].ty) {
                pending.push((id, builder.operands(id)));
            }
            place(builder, id, &mut constructs);
            builder.check_growth()?;
        }
        builder.body.blocks[block].extend(constructs.into_iter().chain(rest));
    }
    for (id, entries) in pending {
        connect(builder, id, &entries)?;
    }
    Ok(())
}

/// Puts a phi in the block, or else phis for its parts, which have no entries yet.
fn place(builder: &mut Builder, phi: InstId, constructs: &mut Vec<InstId>) {
    let (ty, origin) = (builder.body[phi].ty, builder.body[phi].origin);
    if !is_split(&builder.module.types, ty) {
        builder.body.blocks[builder.block].push(phi);
        return;
    }
    let mut parts = Operands::new();
    for index in 0..builder.module.types.part_count(ty) {
        let ty = builder
            .module
            .types
            .part(ty, index)
            .expect("the type has this part")
            .ty;
        let part = builder.body.add(Op::Phi, ty, &[], origin);
        builder.module.added_instructions += 1;
        place(builder, part, constructs);
        parts.push(part.into());
    }
    builder.body[phi].op = Op::Construct;
    builder.body.set_operands(phi, &parts);
    constructs.push(phi);
}

/// Gives the phis that `place` made their entries.
fn connect(builder: &mut Builder, id: InstId, entries: &[Value]) -> Result<()> {
    builder.origin = builder.body[id].origin;
    builder.check_growth()?;
    if builder.body[id].op == Op::Phi {
        builder.body.set_operands(id, entries);
        return Ok(());
    }
    let parts = builder.operands(id);
    for (index, part) in (0..).zip(parts.iter().filter_map(|part| part.as_inst())) {
        let mut entries = Operands::from_slice(entries);
        for entry in entries.chunks_mut(2) {
            if let Some(source) = entry[1].as_block() {
                entry[0] = extract_in(builder, source, entry[0], index);
            }
        }
        connect(builder, part, &entries)?;
    }
    Ok(())
}

/// Extracts a part at the end of a block, before its terminator.
fn extract_in(builder: &mut Builder, block: BlockId, whole: Value, index: u32) -> Value {
    builder.block = block;
    let terminator = builder.body.blocks[block].pop();
    let part = builder.extract(whole, index);
    builder.body.blocks[block].extend(terminator);
    part
}
