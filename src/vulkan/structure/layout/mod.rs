//! Writes a function's blocks anew, front to back.
//!
//! Blocks wait for their turn on a stack. Each open construct has a *sequence* of its own: the arm or
//! the loop's body, which takes the targets that were stacked since it began. When it has no more,
//! control runs on to the construct's merge block, and so to the rest of the sequence around it.

mod loops;
mod phis;
mod selections;

use super::flows::{Edge, Flow, Flows, Junction, Slot};
use super::plan::{Place, Plan, check_depth};
use super::variables::Variables;
use crate::error::Result;
use crate::ir::{BlockId, Builder, IdVec, InstId, Op, TypeId, Value};

use loops::OpenLoop;
use selections::OpenSelection;

/// Below this many levels, a sequence leaves its targets to the body of its loop or function, where
/// they get guards. That keeps a long chain of `else if` flat. Lavapipe ignores conditions that lie
/// over 80 levels deep, counting those of the callers.
const NATURAL_DEPTH: usize = 32;

/// A block of the input that waits on the stack. A loop's header waits again, for the next round.
#[derive(Clone, Copy)]
struct Target {
    block: BlockId,
    /// How many loops are open around it.
    loop_depth: usize,
}

/// The ways to skip what is left of a sequence.
#[derive(Clone, Copy)]
enum Shortcut {
    Break,
    Continue,
    /// The `break` of the switch at this position among the open selections.
    LeaveSwitch(usize),
}

struct Layout<'a, 'b, 'm> {
    builder: &'a mut Builder<'m>,
    plan: &'a Plan,
    variables: &'a mut Variables<'b>,
    /// The blocks of the input. Those of the builder are all new.
    input: IdVec<BlockId, Vec<InstId>>,
    targets: Vec<Target>,
    slots: IdVec<BlockId, Slot>,
    loops: Vec<OpenLoop>,
    selections: Vec<OpenSelection>,
    flows: Flows,
    /// What runs through the builder's block. None once that has its terminator.
    flow: Option<Flow>,
    /// If the builder's block is an arm that is still empty: the block that could branch past it.
    fork: Option<BlockId>,
    /// For each block of the input, the new one that holds its code.
    homes: IdVec<BlockId, BlockId>,
    /// For each target of the latest branch, the new block with which its arm starts.
    arm_starts: IdVec<BlockId, BlockId>,
    phis: phis::Phis,
    has_guards: bool,
}

/// Says whether there are guards, after which a definition may not dominate its uses.
pub fn rebuild(builder: &mut Builder, plan: &Plan, variables: &mut Variables) -> Result<bool> {
    let input = std::mem::take(&mut builder.body.blocks);
    let entry = std::mem::take(&mut builder.body.order)[0];
    builder.block = builder.body.add_block();
    let mut layout = Layout {
        plan,
        variables,
        targets: Vec::new(),
        slots: IdVec::filled(input.len(), 0),
        loops: Vec::new(),
        selections: Vec::new(),
        flows: Flows::default(),
        flow: None,
        fork: None,
        homes: IdVec::filled(input.len(), builder.block),
        arm_starts: IdVec::filled(input.len(), builder.block),
        phis: phis::Phis::default(),
        has_guards: false,
        input,
        builder,
    };
    layout.write_block(entry);
    while !layout.targets.is_empty() || layout.depth() > 0 {
        layout.step()?;
        check_depth(layout.depth())?;
    }
    layout.finish_phis();
    Ok(layout.has_guards)
}

impl Layout<'_, '_, '_> {
    fn depth(&self) -> usize {
        self.loops.len() + self.selections.len()
    }

    /// How many selections are open within the innermost loop.
    fn depth_in_loop(&self) -> usize {
        self.selections.len() - self.loops.last().map_or(0, |open| open.selections_around)
    }

    fn step(&mut self) -> Result<()> {
        if self.depth_in_loop() > 0 {
            let is_too_deep = self.depth() > NATURAL_DEPTH && self.depth_in_loop() > 2;
            let waiting = self.targets.len();
            let arm = self.selection();
            arm.is_cut_short |= is_too_deep && waiting > arm.first_slot;
            if arm.is_cut_short || waiting == arm.first_slot {
                self.end_arm();
                return Ok(());
            }
        } else if (self.loops.last()).is_some_and(|open| self.targets.len() == open.first_slot) {
            return self.end_loop_body();
        }
        self.take_target()
    }

    fn stack(&mut self, block: BlockId) {
        self.slots[block] = self.targets.len();
        let loop_depth = self.loops.len();
        self.targets.push(Target { block, loop_depth });
    }

    fn take_target(&mut self) -> Result<()> {
        let Target { block, .. } = self.targets.pop().expect("a target waits");
        let slot = self.targets.len();
        let mut flow = self.flow.take().expect("control is bound for the target");
        if flow.farthest < slot {
            flow = self.open_guard(flow, slot);
        }
        let values = self.incoming_values(block, flow, phis::Edges::Entries)?;
        if self.plan.blocks[block].own_loop.is_some() {
            self.open_loop(block, values);
        } else {
            self.replace_phis(block, &values);
        }
        self.write_block(block);
        Ok(())
    }

    /// Moves the code of a block of the input into the current one, and follows its terminator.
    fn write_block(&mut self, block: BlockId) {
        self.fork = None;
        self.homes[block] = self.builder.block;
        let phi_count = self.input_phis(block).len();
        let body = &mut self.builder.body;
        let (&terminator, code) = self.input[block].split_last().expect("a block has an end");
        body.blocks[self.builder.block].extend_from_slice(&code[phi_count..]);
        self.builder.origin = body[terminator].origin;
        for &join in &self.plan.blocks[block].joins {
            self.stack(join);
        }
        let arms = self.arms(block, terminator);
        match arms[..] {
            [] => self.builder.body.blocks[self.builder.block].push(terminator),
            [only] => self.follow_edge(block, only),
            _ => self.open_selection(block, terminator, &arms),
        }
    }

    /// Sends control from the current block along an edge of the input.
    fn follow_edge(&mut self, from: BlockId, to: BlockId) {
        if self.plan.blocks[to].place == Place::Nowhere {
            self.builder.push(Op::Unreachable, TypeId::VOID, &[]);
            return;
        }
        if self.is_arm(from, to) {
            self.stack(to);
        }
        let slot = self.slots[to];
        self.flow = Some(self.flows.start(Edge { from, to, slot }));
        if let Some(outermost_left) = self.loops.get_mut(self.targets[slot].loop_depth) {
            outermost_left.note_landing(slot);
        }
        if let Some(shortcut) = self.shortcut(slot) {
            self.take_shortcut(shortcut);
        }
    }

    /// Whether an edge leads to a block that is not on the stack yet.
    fn is_arm(&self, from: BlockId, to: BlockId) -> bool {
        self.plan.blocks[to].place == Place::Arm && !self.plan.loops.is_back_edge(from, to)
    }

    /// None if control has to run through the sequences, or is as quick that way.
    fn shortcut(&self, slot: Slot) -> Option<Shortcut> {
        if let Some(open) = self.loops.last() {
            if slot < open.header_slot {
                return open.takes_break.then_some(Shortcut::Break);
            }
            if open.takes_continue(slot) && slot + 1 < self.targets.len() {
                return Some(Shortcut::Continue);
            }
        }
        let switch = self.innermost_switch()?;
        let skipped = self.selections[switch].first_own_slot..self.targets.len();
        (slot < skipped.start && !skipped.is_empty()).then_some(Shortcut::LeaveSwitch(switch))
    }

    fn take_shortcut(&mut self, shortcut: Shortcut) {
        let block = self.junction(shortcut).block;
        let arrival = self.branch(block);
        self.junction(shortcut).incoming.extend(arrival);
    }

    fn junction(&mut self, shortcut: Shortcut) -> &mut Junction {
        match shortcut {
            Shortcut::Break => &mut self.innermost_loop().merge,
            Shortcut::Continue => &mut self.innermost_loop().continues,
            Shortcut::LeaveSwitch(position) => &mut self.selections[position].merge,
        }
    }

    /// A block that is not in the order yet.
    fn new_block(&mut self) -> BlockId {
        self.builder.body.blocks.push(Vec::new())
    }

    fn new_junction(&mut self) -> Junction {
        let (block, incoming) = (self.new_block(), Vec::new());
        Junction { block, incoming }
    }

    fn enter(&mut self, block: BlockId) {
        self.builder.body.order.push(block);
        self.builder.block = block;
        self.fork = None;
    }

    fn enter_junction(&mut self, junction: Junction) {
        self.enter(junction.block);
        self.flow = self.flows.join(junction);
        if self.flow.is_none() {
            self.builder.push(Op::Unreachable, TypeId::VOID, &[]);
        }
    }

    /// Ends the current block, unless it has ended. Gives its flow, and the new predecessor of `to`.
    fn branch(&mut self, to: BlockId) -> Option<(Flow, BlockId)> {
        let flow = self.flow.take()?;
        let (body, current) = (&mut self.builder.body, self.builder.block);
        // A phi could not tell two edges from one block apart.
        if let Some(fork) = self.fork.take()
            && body.successors(fork).all(|other| other != to)
        {
            let operands = body.operands_mut(body.terminator(fork)).iter_mut();
            for operand in operands.filter(|operand| **operand == Value::from(current)) {
                *operand = to.into();
            }
            body.order.pop();
            return Some((flow, fork));
        }
        self.builder.push(Op::Branch, TypeId::VOID, &[to.into()]);
        Some((flow, current))
    }
}
