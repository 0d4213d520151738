//! Gives each loop one entry. Mesa hangs on a loop with two, and structured control flow has none.
//!
//! The edges to a tangle's entries (see [`cfg::tangle_edges`]) go to a new header instead, which
//! switches to the block that was meant:
//!
//! ```c
//! if (c) goto b;                   next = c ? B : A;
//! a: f();                          for (;;) switch (next) {
//! b: g();                            case A: f(); next = B; continue;
//! goto a;                            case B: g(); next = A; continue; }
//! ```
//!
//! No code is copied, and a block keeps all its dominators. The phis of the entries become variables,
//! since in the header each would need an operand for the predecessors of all entries.

use super::allocas;
use super::control_flow;
use crate::ir::cfg::{self, TangleEdge};
use crate::ir::{Access, BlockId, Builder, Flags, FunctionId, Module, Op, TypeId, Value};

/// Without its entries, a tangle may still hold a smaller one. To bound the time, the last round
/// takes all its blocks for entries. The others spare them, since work-items that part in a loop then
/// meet again at the same block as before.
const ROUNDS: usize = 8;

/// Says whether anything has changed.
pub fn untangle(module: &mut Module, function: FunctionId) -> bool {
    for round in 1..=ROUNDS {
        let edges = cfg::tangle_edges(&module.functions[function].body);
        if edges.is_empty() {
            return round > 1;
        }
        module.edit(function, |builder| {
            for tangle in edges.chunk_by(|left, right| left.tangle == right.tangle) {
                let entries: Vec<&[TangleEdge]> = tangle
                    .chunk_by(|left, right| left.target == right.target)
                    .filter(|edges| round == ROUNDS || edges.iter().any(|edge| !edge.is_inside))
                    .collect();
                add_header(builder, &entries);
            }
            allocas::gather(&mut builder.body);
            control_flow::normalize(&mut builder.body);
        });
    }
    true
}

/// `entries` has the edges to each block that the header is to choose from.
fn add_header(builder: &mut Builder, entries: &[&[TangleEdge]]) {
    let header = builder.body.add_block();
    builder.block = header;
    builder.origin = None;
    let next = allocas::temporary(builder, TypeId::I32, 1);
    let mut switch = vec![builder.load(TypeId::I32, next, 4, Flags::INVENTED)];
    for (index, edges) in (0..).zip(entries) {
        let entry = edges[0].target;
        let number = builder.number(TypeId::I32, index);
        if index > 0 {
            switch.push(number);
        }
        switch.push(entry.into());
        // A block that edges from inside and outside shared would be a second entry.
        for side in edges.chunk_by(|left, right| left.is_inside == right.is_inside) {
            builder.block = builder.body.add_block();
            builder.origin = None;
            builder.store(next, number, 4, Flags::INVENTED);
            builder.push(Op::Branch, TypeId::VOID, &[header.into()]);
            for edge in side {
                builder.body.operands_mut(edge.terminator)[edge.operand] = builder.block.into();
            }
        }
        demote_phis(builder, entry, header);
    }
    builder.block = header;
    builder.push(Op::Switch, TypeId::VOID, &switch);
}

/// Makes each phi a load of a variable, to which every predecessor stores as the last thing it does.
fn demote_phis(builder: &mut Builder, block: BlockId, header: BlockId) {
    for phi in builder.body.phis(block).to_vec() {
        let ty = builder.body[phi].ty;
        let align = builder.module.types.align(ty) as u32;
        builder.block = header;
        let variable = allocas::temporary(builder, ty, align);
        for entry in builder.operands(phi).chunks(2) {
            store_at_end(builder, entry, variable, align);
        }
        builder.body[phi].op = Op::Load(Access { align, tag: None });
        builder.body[phi].flags = Flags::INVENTED;
        builder.body.set_operands(phi, &[variable]);
    }
}

/// `entry` is a phi's value and the block that it comes from.
fn store_at_end(builder: &mut Builder, entry: &[Value], variable: Value, align: u32) {
    builder.block = entry[1].as_block().expect("a phi names blocks");
    let terminator = builder.body.blocks[builder.block].pop();
    builder.store(variable, entry[0], align, Flags::INVENTED);
    builder.body.blocks[builder.block].extend(terminator);
}
