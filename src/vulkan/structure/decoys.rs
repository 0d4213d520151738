//! Steps around a fault of lavapipe 22, which goes on computing for the lanes that have left a loop.
//!
//! Only a phi keeps its value for them, and the driver drops those that have one entry. So `v` is
//! wrong after `do v = p[i++]; while (v < 5);`, for all but the last lanes to leave. Such a loop gets
//! a *decoy*: an exit from its header, which is never taken, and gives each phi a second entry.
//!
//! ```c
//! for (int odd = 1; odd != 0; odd ^= 2) { v = p[i++]; if (v >= 5) break; }
//! ```

use rspirv::spirv::GlslStd450Op;
use smallvec::SmallVec;

use super::effects::{Effect, Effects};
use super::nest::{Loop, LoopId, Nest};
use super::variables::{at_end, entry};
use crate::ir::{
    BinaryOp, BlockId, Body, Builder, Constant, IdVec, InstId, IntPredicate, Op, Space, TypeId,
    Value,
};

/// The most instructions that are searched to show that a loop's condition is uniform.
const MAX_CONDITION_SIZE: usize = 32;

/// Says whether it has added any, after which a definition may not dominate its uses.
pub fn add(
    builder: &mut Builder,
    nest: &Nest,
    effects: &Effects,
    has_uniform_parameters: bool,
) -> bool {
    if nest.loops.is_empty() {
        return false;
    }
    let survey = Survey::of(builder, nest, has_uniform_parameters);
    let has_results = survey.loops_with_results(effects);
    let needs_decoy = |&id: &LoopId| has_results[id] && survey.may_split_lanes(&nest.loops[id]);
    let chosen: Vec<LoopId> = nest.loops.ids().filter(needs_decoy).collect();
    let sources: Vec<[BlockId; 2]> = (chosen.iter())
        .map(|&id| [0, 1].map(|index| survey.predecessors[nest.loops[id].header][index]))
        .collect();
    for (&id, sources) in chosen.iter().zip(sources) {
        add_to(builder, &nest.loops[id], sources);
    }
    !chosen.is_empty()
}

fn add_to(builder: &mut Builder, chosen: &Loop, [before, latch]: [BlockId; 2]) {
    let &Loop { header, merge, .. } = chosen;
    let odd = builder.body.add(Op::Phi, TypeId::I32, &[], None);
    builder.body.blocks[header].insert(0, odd);
    let (next, is_zero) = at_end(builder, header, |builder| {
        let next = builder.binary_with(BinaryOp::Xor, odd.into(), 2);
        (next, builder.icmp_with(IntPredicate::Eq, odd.into(), 0))
    });
    let one = builder.number(TypeId::I32, 1);
    let body = &mut builder.body;
    body.set_operands(odd, &[one, before.into(), next, latch.into()]);
    let branch = body.terminator(header);
    body[branch].op = Op::BranchIf;
    body.set_operands(branch, &[is_zero, merge.into(), body.operands(branch)[0]]);
    for phi in body.phis(merge).to_vec() {
        let unused = builder
            .module
            .constants
            .intern(body[phi].ty, Constant::Undef);
        body.set_operands(
            phi,
            &[body.operands(phi), &[unused, header.into()]].concat(),
        );
    }
}

struct Survey<'a, 'module> {
    builder: &'a Builder<'module>,
    body: &'a Body,
    nest: &'a Nest,
    has_uniform_parameters: bool,
    /// In the order of the blocks.
    predecessors: IdVec<BlockId, SmallVec<[BlockId; 2]>>,
    /// A position counts the instructions up to it, through all blocks.
    positions: IdVec<InstId, usize>,
    /// A phi uses a value at the end of the block that it comes from.
    last_uses: IdVec<InstId, usize>,
}

impl<'a, 'module> Survey<'a, 'module> {
    fn of(builder: &'a Builder<'module>, nest: &'a Nest, has_uniform_parameters: bool) -> Self {
        let body = &builder.body;
        let mut predecessors = IdVec::filled(body.blocks.len(), SmallVec::new());
        for &block in &body.order {
            for successor in body.successors(block) {
                predecessors[successor].push(block);
            }
        }
        let mut positions = IdVec::filled(body.insts.len(), 0);
        for (position, id) in body.live().enumerate() {
            positions[id] = position;
        }
        let mut last_uses = IdVec::filled(body.insts.len(), 0);
        let mut note_use = |value: Value, user: InstId| {
            if let Some(id) = value.as_inst() {
                last_uses[id] = positions[user].max(last_uses[id]);
            }
        };
        for id in body.live() {
            let operands = body.operands(id);
            match body[id].op {
                Op::Debug(_) => {}
                Op::Phi => {
                    for (value, from) in operands.chunks(2).map(entry) {
                        note_use(value, body.terminator(from));
                    }
                }
                _ => operands.iter().for_each(|&value| note_use(value, id)),
            }
        }
        Self {
            builder,
            body,
            nest,
            has_uniform_parameters,
            predecessors,
            positions,
            last_uses,
        }
    }

    /// Which loops leave a value behind that no phi keeps. A variable counts, as the driver makes values of it.
    fn loops_with_results(&self, effects: &Effects) -> IdVec<LoopId, bool> {
        let (body, loops) = (self.body, &self.nest.loops);
        let end_of = |id: LoopId| self.positions[body.blocks[loops[id].merge][0]];
        let mut keepers = IdVec::filled(body.insts.len(), None);
        for (id, each) in loops.iter() {
            for &phi in body.phis(each.header) {
                keepers[phi] = Some(id);
                if let Some(sum) = self.sum_in_place_of(phi) {
                    keepers[sum] = Some(id);
                }
            }
        }
        let mut has_results = IdVec::filled(loops.len(), false);
        let mut last_uses = IdVec::filled(loops.len(), 0);
        for &block in &body.order {
            let Some(inner) = self.nest.innermost[block] else {
                continue;
            };
            for &id in &body.blocks[block] {
                let is_stored = self.writes_variable(effects, id);
                let last_use = if is_stored {
                    usize::MAX
                } else {
                    self.last_uses[id]
                };
                last_uses[inner] = last_use.max(last_uses[inner]);
                has_results[inner] |= last_use >= end_of(inner) && keepers[id] != Some(inner);
            }
        }
        for inner in loops.ids().rev() {
            if let Some(outer) = loops[inner].outer {
                last_uses[outer] = last_uses[inner].max(last_uses[outer]);
                has_results[outer] |= last_uses[inner] >= end_of(outer);
            }
        }
        has_results
    }

    /// The next value of a header's phi, if the driver keeps both in one register, as in `s += x`.
    fn sum_in_place_of(&self, phi: InstId) -> Option<InstId> {
        let next = self.body.operands(phi)[2].as_inst()?;
        let is_sum = matches!(
            self.body[next].op,
            Op::Binary(BinaryOp::Add | BinaryOp::FAdd) | Op::Glsl(GlslStd450Op::Fma)
        );
        (is_sum && self.last_uses[phi] == self.positions[next]).then_some(next)
    }

    fn writes_variable(&self, effects: &Effects, id: InstId) -> bool {
        let writes_own = matches!(self.body[id].op, Op::Store(_))
            && self.builder.space_of(self.body.operands(id)[0]) == Some(Space::Private);
        let effect = effects.of_instruction(self.builder, id);
        writes_own || effect.contains(Effect::WRITES_OUTER_VARIABLE)
    }

    /// All lanes leave together if each round ends in the only exit, whose condition is uniform.
    fn may_split_lanes(&self, each: &Loop) -> bool {
        let tester = match self.predecessors[each.merge][..] {
            [] => return false,
            [tester] => tester,
            _ => return true,
        };
        let ends_round =
            tester == each.continue_block || self.predecessors[each.continue_block][..] == [tester];
        let branch = self.body.terminator(tester);
        !ends_round || !self.is_uniform(self.body.operands(branch)[0], each.header)
    }

    /// Whether a value follows from constants, the kernel's arguments and the round of the loop.
    fn is_uniform(&self, value: Value, header: BlockId) -> bool {
        let mut found: SmallVec<[InstId; MAX_CONDITION_SIZE]> =
            value.as_inst().into_iter().collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            let keeps_uniformity = match self.body[id].op {
                Op::Parameter => self.has_uniform_parameters,
                Op::Phi => self.body.phis(header).contains(&id),
                Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::Select => true,
                Op::Glsl(_) | Op::ExtractElement | Op::Offset { .. } => true,
                Op::Load(_) => {
                    let space = self.builder.space_of(self.body.operands(id)[0]);
                    space.is_some_and(Space::is_physical)
                }
                _ => false,
            };
            if !keeps_uniformity || found.len() > MAX_CONDITION_SIZE {
                return false;
            }
            for operand in self
                .body
                .operands(id)
                .iter()
                .filter_map(|each| each.as_inst())
            {
                if !found.contains(&operand) {
                    found.push(operand);
                }
            }
            next += 1;
        }
        true
    }
}
