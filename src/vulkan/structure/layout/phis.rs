//! What becomes of the input's phis.

use super::Layout;
use crate::error::Result;
use crate::ir::{BlockId, Builder, Constant, IdVec, InstId, Op, Operands, Value};
use crate::vulkan::structure::flows::{Edge, Flow};
use crate::vulkan::structure::variables::{at_end, entry};

/// Which edges to a block are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    Entries,
    Back,
}

#[derive(Default)]
pub struct Phis {
    /// None of these values has a replacement itself.
    replacements: IdVec<InstId, Option<Value>>,
    /// What the phi at hand takes from each predecessor.
    incoming: IdVec<BlockId, Option<Value>>,
}

impl Phis {
    fn resolve(&self, value: Value) -> Value {
        let replacement = value.as_inst().and_then(|id| *self.replacements.get(id)?);
        replacement.unwrap_or(value)
    }
}

impl Layout<'_, '_, '_> {
    pub(super) fn input_phis(&self, block: BlockId) -> &[InstId] {
        let insts = &self.input[block];
        &insts[..insts.partition_point(|&id| self.builder.body[id].op == Op::Phi)]
    }

    /// What each phi of `block` takes from the edges that have run together into `flow`.
    pub(super) fn incoming_values(
        &mut self,
        block: BlockId,
        flow: Flow,
        edges: Edges,
    ) -> Result<Operands> {
        let mut values = Operands::new();
        let phi_count = self.input_phis(block).len();
        if phi_count == 0 {
            return Ok(values);
        }
        let mut incoming = self.plan.loops.entries(block);
        if edges == Edges::Back {
            incoming = self.plan.loops.latches(block);
        }
        let upstream = self.flows.upstream(flow, incoming.len());
        for index in 0..phi_count {
            let phi = self.input[block][index];
            let Some(upstream) = &upstream else {
                values.push(self.through_variable(block, phi, edges)?);
                continue;
            };
            for (value, from) in self.builder.body.operands(phi).chunks(2).map(entry) {
                *self.phis.incoming.entry(from) = Some(self.phis.resolve(value));
            }
            let value_of = |builder: &mut Builder, edge: Edge| {
                if edge.to == block {
                    return self.phis.incoming[edge.from].expect("a phi names each edge");
                }
                let ty = builder.body[phi].ty;
                builder.module.constants.intern(ty, Constant::Undef)
            };
            values.push(self.flows.merge_values(self.builder, upstream, value_of));
        }
        Ok(values)
    }

    /// A predecessor stores whichever way it goes on. The one that control comes from is the last to do so.
    fn through_variable(&mut self, block: BlockId, phi: InstId, edges: Edges) -> Result<Value> {
        let (ty, here) = (self.builder.body[phi].ty, self.builder.block);
        let variable = self.variables.add(self.builder, ty, here)?;
        for (value, from) in self.builder.operands(phi).chunks(2).map(entry) {
            if self.plan.loops.is_back_edge(from, block) == (edges == Edges::Back) {
                at_end(self.builder, self.homes[from], |builder| {
                    variable.store(builder, value);
                });
                self.builder.check_growth()?;
            }
        }
        Ok(variable.load(self.builder))
    }

    pub(super) fn replace_phis(&mut self, block: BlockId, values: &[Value]) {
        for (&phi, &value) in self.input[block].iter().zip(values) {
            *self.phis.replacements.entry(phi) = Some(value);
        }
    }

    pub(super) fn finish_phis(&mut self) {
        self.flows.insert_phis(self.builder);
        if !self.phis.replacements.is_empty() {
            for operand in self.builder.body.all_operands_mut() {
                *operand = self.phis.resolve(*operand);
            }
        }
    }
}
