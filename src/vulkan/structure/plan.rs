//! Decides where each block is to stand.

use super::chases;
use super::effects::{Effect, Effects};
use crate::annotate::latch_control;
use crate::error::Result;
use crate::ir::cfg::{Dominators, Loops};
use crate::ir::{BlockId, Body, Builder, IdVec, Op, Operands};
use crate::limits;
use crate::spirv::requirements::Requirements;

/// The most instructions in a *tail*: the `...` of `if (c) { ...; break; }`. The graph has it outside
/// the loop. Inside it needs no guard, but runs once for each round in which a work-item leaves.
const TAIL_SIZE: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Place {
    /// Directly after its only predecessor, or in that arm of its branch.
    Arm,
    /// In one of the lists of another block.
    #[default]
    Listed,
    /// It holds only `Unreachable`, which each edge to it can say for itself.
    Nowhere,
}

#[derive(Clone, Default)]
pub struct Block {
    pub place: Place,
    /// The instructions of all that it dominates.
    pub size: usize,
    /// What follows the construct of its terminator, last first.
    pub joins: Vec<BlockId>,
    /// For a header.
    pub own_loop: Option<Box<Loop>>,
    /// The header of the innermost loop that it is to stand in, other than its own.
    enclosing: Option<BlockId>,
    /// It dominates a loop, a latch or a convergent operation, so it cannot be a tail.
    is_fixed: bool,
}

#[derive(Clone, Default)]
pub struct Loop {
    /// What follows the loop, last first.
    pub followers: Vec<BlockId>,
    /// A join that may serve as the continue construct. It stands last in the loop.
    pub latch: Option<BlockId>,
    /// See [`latch_control`].
    pub control: Option<Operands>,
    /// The edges that leave it, other than from inner loops.
    exit_count: usize,
    /// How many loops hold its header, itself included.
    depth: usize,
    /// How many of them the farthest edge leaves that is not taken at the end of a round.
    early_exit_levels: usize,
    needs: Needs,
}

bitflags::bitflags! {
    /// What a block or a loop holds that restricts its form.
    #[derive(Clone, Copy, Default)]
    struct Needs: u8 {
        /// Work-items are not sure to meet again after a `continue`.
        const CONVERGENCE = 1;
        /// See [`chases`].
        const CHASE = 1 << 1;
    }
}

impl Loop {
    /// If not, control runs to the end of the body, and leaves there.
    pub fn takes_break(&self) -> bool {
        !self.needs.contains(Needs::CHASE) || self.early_exit_levels == 0
    }

    pub fn takes_continue(&self) -> bool {
        self.needs.is_empty()
    }
}

pub struct Plan {
    pub loops: Loops,
    pub blocks: IdVec<BlockId, Block>,
    dominators: IdVec<BlockId, Option<BlockId>>,
}

impl Plan {
    pub fn of(
        builder: &Builder,
        effects: &Effects,
        requirements: &mut Requirements,
    ) -> Result<Self> {
        let (body, constants) = (&builder.body, &builder.module.constants);
        let mut plan = Self {
            loops: Loops::of(body),
            blocks: IdVec::filled(body.blocks.len(), Block::default()),
            dominators: Dominators::of(body).immediate(),
        };
        let order = plan.loops.order.clone();
        for &block in &order {
            plan.blocks[block].enclosing = plan.loops.enclosing(block);
            if body[body.blocks[block][0]].op == Op::Unreachable {
                plan.blocks[block].place = Place::Nowhere;
            }
            if plan.loops.is_header(block) {
                let depth = plan.depth(block) + 1;
                check_depth(depth)?;
                let mut latches = plan.loops.latches(block).iter();
                let control =
                    latches.find_map(|&latch| latch_control(body, latch, constants, requirements));
                let own_loop = plan.blocks[block].own_loop.get_or_insert_default();
                (own_loop.depth, own_loop.control) = (depth, control);
            }
        }
        let mut in_loops = order.clone();
        in_loops.retain(|&block| plan.innermost_loop(block).is_some());
        let has_chase = chases::find(builder, effects, &in_loops);
        for &block in order.iter().rev() {
            let mut needs = Needs::empty();
            let converges = effects.of_block(builder, block).contains(Effect::CONVERGES);
            needs.set(Needs::CONVERGENCE, converges);
            needs.set(Needs::CHASE, has_chase[block]);
            plan.add_to_loop(body, block, needs);
            plan.add_to_dominator(body, block, needs);
        }
        for &block in &order[1..] {
            plan.choose_place(block);
        }
        for &block in &order {
            plan.choose_latch(body, block);
        }
        for &block in order[1..].iter().rev() {
            plan.list(block);
        }
        Ok(plan)
    }

    fn innermost_loop(&self, block: BlockId) -> Option<BlockId> {
        match self.blocks[block].own_loop {
            Some(_) => Some(block),
            None => self.blocks[block].enclosing,
        }
    }

    fn loop_mut(&mut self, header: BlockId) -> &mut Loop {
        let own_loop = self.blocks[header].own_loop.as_mut();
        own_loop.expect("a header has a loop")
    }

    /// Whether an edge leaves the innermost loop of its source.
    fn is_exit(&self, from: BlockId, to: BlockId) -> bool {
        let inner = self.innermost_loop(from);
        inner != self.blocks[to].enclosing
            && inner != Some(to)
            && self.blocks[to].place != Place::Nowhere
    }

    /// How many loops hold a block.
    fn depth(&self, block: BlockId) -> usize {
        let header = self.innermost_loop(block);
        let own_loop = header.and_then(|header| self.blocks[header].own_loop.as_ref());
        own_loop.map_or(0, |own_loop| own_loop.depth)
    }

    /// Later blocks have been added, so at its header a loop is complete.
    fn add_to_loop(&mut self, body: &Body, block: BlockId, needs: Needs) {
        let Some(header) = self.innermost_loop(block) else {
            return;
        };
        let ends_round = body[body.terminator(block)].op == Op::BranchIf
            && self.loops.latches(header) == [block];
        for to in body.successors(block) {
            if !self.is_exit(block, to) {
                continue;
            }
            let enters_loop = self.loops.is_header(to) && !self.loops.is_back_edge(block, to);
            let levels = self.depth(block) + usize::from(enters_loop) - self.depth(to);
            self.loop_mut(header).exit_count += 1;
            // Outer loops are left from within, even by a latch.
            let left = if ends_round {
                self.blocks[header].enclosing
            } else {
                Some(header)
            };
            if let Some(left) = left {
                let early = &mut self.loop_mut(left).early_exit_levels;
                *early = (levels - usize::from(ends_round)).max(*early);
            }
        }
        let inner = self.loop_mut(header);
        inner.needs |= needs;
        let (needs, levels) = (inner.needs, inner.early_exit_levels.saturating_sub(1));
        if block == header
            && let Some(outer) = self.blocks[header].enclosing
        {
            let outer = self.loop_mut(outer);
            outer.needs |= needs;
            outer.early_exit_levels = levels.max(outer.early_exit_levels);
        }
    }

    /// Later blocks have been added.
    fn add_to_dominator(&mut self, body: &Body, block: BlockId, needs: Needs) {
        // Whatever dominates a loop dominates its latches.
        let mut targets = body.successors(block);
        let is_latch = targets.any(|to| self.loops.is_back_edge(block, to));
        // Debug info must not change the code.
        let insts = body.blocks[block].iter();
        let code = insts.filter(|&&id| !matches!(body[id].op, Op::Debug(_)));
        self.blocks[block].size += code.count();
        self.blocks[block].is_fixed |= needs.contains(Needs::CONVERGENCE) || is_latch;
        if let Some(dominator) = self.dominators[block] {
            self.blocks[dominator].size += self.blocks[block].size;
            self.blocks[dominator].is_fixed |= self.blocks[block].is_fixed;
        }
    }

    fn dominator(&self, block: BlockId) -> BlockId {
        self.dominators[block].expect("only the entry has no dominator")
    }

    /// Earlier blocks have their places.
    fn choose_place(&mut self, block: BlockId) {
        let dominator = self.dominator(block);
        let outer = self.blocks[dominator].enclosing;
        let is_in_tail = outer != self.loops.enclosing(dominator);
        if is_in_tail {
            self.blocks[block].enclosing = outer;
        }
        if self.blocks[block].place == Place::Nowhere || self.loops.entries(block).len() > 1 {
            return;
        }
        if self.is_exit(dominator, block) {
            let left = self.innermost_loop(dominator);
            let is_only_exit = left.is_none_or(|header| self.loop_mut(header).exit_count < 2);
            let tail = &mut self.blocks[block];
            if is_only_exit || tail.is_fixed || tail.size > TAIL_SIZE {
                return;
            }
            tail.enclosing = left;
        }
        self.blocks[block].place = Place::Arm;
    }

    /// A continue construct may branch only to its header, and out of the loop.
    fn choose_latch(&mut self, body: &Body, header: BlockId) {
        let &[latch] = self.loops.latches(header) else {
            return;
        };
        let mut others = body.successors(latch).filter(|&to| to != header);
        let can_continue = self.blocks[latch].place == Place::Listed
            && self.blocks[latch].own_loop.is_none()
            && self.blocks[latch].enclosing == Some(header)
            && body[body.terminator(latch)].op != Op::Switch
            && others.all(|to| self.is_exit(latch, to));
        if can_continue && self.loop_mut(header).takes_continue() {
            self.loop_mut(header).latch = Some(latch);
        }
    }

    fn list(&mut self, block: BlockId) {
        let enclosing = self.blocks[block].enclosing;
        let is_latch = enclosing.is_some_and(|header| self.loop_mut(header).latch == Some(block));
        if is_latch || self.blocks[block].place != Place::Listed {
            return;
        }
        let dominator = self.dominator(block);
        let mut outermost_left = None;
        let mut around = self.innermost_loop(dominator);
        while around != enclosing {
            outermost_left = around;
            around = around.and_then(|header| self.blocks[header].enclosing);
        }
        match outermost_left {
            Some(header) => self.loop_mut(header).followers.push(block),
            None => self.blocks[dominator].joins.push(block),
        }
    }
}

pub fn check_depth(depth: usize) -> Result<()> {
    let unit = "levels of loops and branches";
    limits::check("a function", depth, unit, limits::CONSTRUCT_LEVELS)
}
