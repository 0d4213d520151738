//! Splits a phi of an aggregate into one for each part. SPIR-V has such phis, but drivers keep them
//! out of registers, and the vectorizer of Intel's CPU runtime crashes on them.

use crate::error::Result;
use crate::ir::{BlockId, Builder, FunctionId, InstId, Module, Op, Operands, TypeId, Types, Value};

const SPLIT_BYTES: u64 = 1024;

pub fn is_split(types: &Types, ty: TypeId) -> bool {
    types.is_aggregate(ty) && (1..=SPLIT_BYTES).contains(&types.size(ty))
}

pub fn split(module: &mut Module, function: FunctionId) -> Result<()> {
    let body = std::mem::take(&mut module.functions[function].body);
    let mut b = Builder {
        module,
        block: body.order[0],
        body,
        function,
        origin: None,
    };
    // Every old phi turns into a `Construct` first, so that taking one apart costs nothing.
    let mut pending = Vec::new();
    for block in b.body.order.clone() {
        b.block = block;
        let mut rest = std::mem::take(&mut b.body.blocks[block]);
        let phi_count = rest
            .iter()
            .take_while(|&&id| b.body[id].op == Op::Phi)
            .count();
        let mut constructs = Vec::new();
        for id in rest.drain(..phi_count) {
            if is_split(&b.module.types, b.body[id].ty) {
                pending.push((id, b.operands(id)));
            }
            place(&mut b, id, &mut constructs);
            b.check_growth().map_err(|error| error.at(b.site()))?;
        }
        b.body.blocks[block].extend(constructs.into_iter().chain(rest));
    }
    for (id, entries) in pending {
        connect(&mut b, id, &entries).map_err(|error| error.at(b.site()))?;
    }
    b.module.functions[function].body = b.body;
    Ok(())
}

/// Puts a phi in the block, or else phis for its parts, which have no entries yet.
fn place(b: &mut Builder, phi: InstId, constructs: &mut Vec<InstId>) {
    let (ty, origin) = (b.body[phi].ty, b.body[phi].origin);
    if !is_split(&b.module.types, ty) {
        b.body.blocks[b.block].push(phi);
        return;
    }
    let mut parts = Operands::new();
    for index in 0..b.module.types.part_count(ty) {
        let ty = b
            .module
            .types
            .part(ty, index)
            .expect("the type has this part")
            .ty;
        let part = b.body.add(Op::Phi, ty, &[], origin);
        b.module.added_instructions += 1;
        place(b, part, constructs);
        parts.push(part.into());
    }
    b.body[phi].op = Op::Construct;
    b.body.set_operands(phi, &parts);
    constructs.push(phi);
}

/// Gives the phis that `place` made their entries.
fn connect(b: &mut Builder, id: InstId, entries: &[Value]) -> Result<()> {
    b.origin = b.body[id].origin;
    b.check_growth()?;
    if b.body[id].op == Op::Phi {
        b.body.set_operands(id, entries);
        return Ok(());
    }
    for (part, index) in b
        .operands(id)
        .iter()
        .filter_map(|part| part.as_inst())
        .zip(0..)
    {
        let mut entries = Operands::from_slice(entries);
        for entry in entries.chunks_mut(2) {
            entry[0] = entry[1]
                .as_block()
                .map_or(entry[0], |source| extract_in(b, source, entry[0], index));
        }
        connect(b, part, &entries)?;
    }
    Ok(())
}

fn extract_in(b: &mut Builder, block: BlockId, whole: Value, index: u32) -> Value {
    b.block = block;
    let terminator = b.body.blocks[block].pop();
    let part = b.extract(whole, index);
    b.body.blocks[block].extend(terminator);
    part
}
