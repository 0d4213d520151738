//! Conditional branches, switches and guards.

use rspirv::spirv::{self, SelectionControl};
use smallvec::SmallVec;

use super::Layout;
use crate::ir::{BlockId, InstId, IntPredicate, Op, TypeId, Value};
use crate::vulkan::structure::flows::{Flow, Junction, Slot};
use crate::vulkan::structure::plan::Place;

/// An edge of the input, and the new block with which it starts.
struct Arm {
    from: BlockId,
    to: BlockId,
    start: BlockId,
}

pub struct OpenSelection {
    header: BlockId,
    pub merge: Junction,
    /// Those that are yet to begin, last first.
    arms: Vec<Arm>,
    /// The position of the switch that a `break` in it would leave, unless a loop lies between.
    switch: Option<usize>,
    /// Where the targets start that any of its arms have stacked.
    pub first_own_slot: Slot,
    /// Where those of the current arm start.
    pub first_slot: Slot,
    /// The current arm has come too deep, and leaves its targets on the stack.
    pub is_cut_short: bool,
}

impl Layout<'_, '_, '_> {
    pub(super) fn selection(&mut self) -> &mut OpenSelection {
        self.selections.last_mut().expect("a selection is open")
    }

    pub(super) fn innermost_switch(&self) -> Option<usize> {
        match self.depth_in_loop() {
            0 => None,
            _ => self.selections.last()?.switch,
        }
    }

    /// The targets of a terminator, each once. The largest is last, since it may get out of the construct.
    pub(super) fn arms(&self, block: BlockId, terminator: InstId) -> SmallVec<[BlockId; 4]> {
        let operands = self.builder.body.operands(terminator).iter();
        let mut arms: SmallVec<_> = operands.filter_map(|operand| operand.as_block()).collect();
        arms.sort_unstable();
        arms.dedup();
        let weight = |&position: &usize| match arms[position] {
            to if self.is_arm(block, to) => 2 + self.plan.blocks[to].size,
            to => usize::from(!self.ends_sequence(block, to)),
        };
        if let Some(largest) = (0..arms.len()).max_by_key(weight) {
            arms[largest..].rotate_left(1);
        }
        arms
    }

    fn ends_sequence(&self, from: BlockId, to: BlockId) -> bool {
        self.plan.blocks[to].place == Place::Nowhere || self.has_shortcut(from, to)
    }

    fn has_shortcut(&self, from: BlockId, to: BlockId) -> bool {
        self.plan.blocks[to].place != Place::Nowhere
            && !self.is_arm(from, to)
            && self.shortcut(self.slots[to]).is_some()
    }

    pub(super) fn open_selection(
        &mut self,
        from: BlockId,
        terminator: InstId,
        targets: &[BlockId],
    ) {
        let mut arms = Vec::with_capacity(targets.len());
        for &to in targets.iter().rev() {
            let start = self.new_block();
            self.arm_starts[to] = start;
            arms.push(Arm { from, to, start });
        }
        let (body, header) = (&mut self.builder.body, self.builder.block);
        for operand in body.operands_mut(terminator) {
            if let Some(to) = operand.as_block() {
                *operand = self.arm_starts[to].into();
            }
        }
        body.blocks[header].push(terminator);
        let is_switch = body[terminator].op == Op::Switch;
        // This is the only form that the end of a continue construct may have.
        let needs_no_merge =
            !is_switch && self.has_shortcut(from, targets[0]) && !self.is_arm(from, targets[1]);
        if needs_no_merge {
            for arm in arms.iter().rev() {
                self.begin_arm(header, arm);
            }
            return;
        }
        let merge = self.new_junction();
        self.push_selection(merge, arms);
        if is_switch {
            self.selection().switch = Some(self.selections.len() - 1);
        }
        self.end_arm();
    }

    /// Lets only the part of a flow through that is bound for `slot`, and gives that part.
    pub(super) fn open_guard(&mut self, flow: Flow, slot: Slot) -> Flow {
        let mut merge = self.new_junction();
        let guarded = self.new_block();
        let tested = self.test(flow, IntPredicate::Eq, slot, [guarded, merge.block]);
        merge.incoming.push((tested, self.builder.block));
        self.push_selection(merge, Vec::new());
        self.enter(guarded);
        tested.up_to(slot)
    }

    /// Ends the current block with a branch on how the slot that `flow` is bound for compares with `slot`.
    pub(super) fn test(
        &mut self,
        flow: Flow,
        predicate: IntPredicate,
        slot: Slot,
        [if_true, if_false]: [BlockId; 2],
    ) -> Flow {
        self.has_guards = true;
        let (next, tested) = self.flows.test(self.builder, flow);
        let holds = self.builder.icmp_with(predicate, next, slot as i64);
        let operands = [holds, if_true.into(), if_false.into()];
        self.builder.push(Op::BranchIf, TypeId::VOID, &operands);
        tested
    }

    fn push_selection(&mut self, merge: Junction, arms: Vec<Arm>) {
        self.selections.push(OpenSelection {
            header: self.builder.block,
            merge,
            arms,
            switch: self.innermost_switch(),
            first_own_slot: self.targets.len(),
            first_slot: self.targets.len(),
            is_cut_short: false,
        });
    }

    fn begin_arm(&mut self, header: BlockId, arm: &Arm) {
        self.enter(arm.start);
        // A switch may name no other block outside it than its merge block.
        let body = &self.builder.body;
        let can_skip = body[body.terminator(header)].op != Op::Switch
            || self.targets.last().is_some_and(|next| next.block == arm.to)
                && self.shortcut(self.slots[arm.to]).is_none();
        if can_skip {
            self.fork = Some(header);
        }
        self.follow_edge(arm.from, arm.to);
    }

    /// Goes on to the next arm of the innermost selection, or to its merge block.
    pub(super) fn end_arm(&mut self) {
        let merge = self.selection().merge.block;
        let arrival = self.branch(merge);
        let first_slot = self.targets.len();
        let open = self.selection();
        open.merge.incoming.extend(arrival);
        open.first_slot = first_slot;
        open.is_cut_short = false;
        let (header, arm) = (open.header, open.arms.pop());
        let is_merged = !open.merge.incoming.is_empty();
        match arm {
            Some(arm) if is_merged || !open.arms.is_empty() => self.begin_arm(header, &arm),
            // All the others have left by a shortcut, so this one need not be nested.
            Some(last) => {
                self.selections.pop();
                self.add_selection_merge(header, last.start);
                self.enter(last.start);
                self.follow_edge(last.from, last.to);
            }
            None => self.close_selection(),
        }
    }

    fn close_selection(&mut self) {
        let open = self.selections.pop().expect("a selection is open");
        self.add_selection_merge(open.header, open.merge.block);
        self.enter_junction(open.merge);
        if self.targets.len() > open.first_own_slot && self.depth_in_loop() > 0 {
            self.selection().is_cut_short = true;
        }
    }

    pub(super) fn add_selection_merge(&mut self, header: BlockId, merge: BlockId) {
        let operands = [merge.into(), Value::literal(SelectionControl::NONE.bits())];
        self.add_merge(header, spirv::Op::SelectionMerge, &operands);
    }

    pub(super) fn add_merge(&mut self, header: BlockId, op: spirv::Op, operands: &[Value]) {
        let body = &mut self.builder.body;
        let origin = body[body.terminator(header)].origin;
        let merge = body.add(Op::Core(op), TypeId::VOID, operands, origin);
        let end = body.blocks[header].len() - 1;
        body.blocks[header].insert(end, merge);
    }
}
