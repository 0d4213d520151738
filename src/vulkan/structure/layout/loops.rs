//! Loops. The new header holds only the phis, so that the body may start with a selection.

use rspirv::spirv::{self, LoopControl};

use super::Layout;
use super::phis::Edges;
use crate::error::Result;
use crate::ir::{BlockId, IntPredicate, Op, Operands, TypeId, Value};
use crate::vulkan::structure::flows::{Flow, Junction, Slot};

pub struct OpenLoop {
    header: BlockId,
    /// The block before the header, and what the phis take from it.
    before: BlockId,
    initial_values: Operands,
    pub merge: Junction,
    pub continues: Junction,
    /// The continue construct has begun, so nothing may branch to it any more.
    is_continuing: bool,
    pub takes_break: bool,
    takes_continue: bool,
    pub selections_around: usize,
    /// Where the input's header waits for the back edges. All lower slots lie outside the loop.
    pub header_slot: Slot,
    /// Where the targets of the body start. The one below is what `continue` leads to.
    pub first_slot: Slot,
    /// The lowest slot that an exit is bound for, of those that stay in the next loop out.
    farthest_landing: Option<Slot>,
}

impl OpenLoop {
    pub fn takes_continue(&self, slot: Slot) -> bool {
        slot + 1 == self.first_slot && self.takes_continue
    }

    pub fn note_landing(&mut self, slot: Slot) {
        self.farthest_landing = Some(slot.min(self.farthest_landing.unwrap_or(slot)));
    }
}

impl Layout<'_, '_, '_> {
    pub(super) fn innermost_loop(&mut self) -> &mut OpenLoop {
        self.loops.last_mut().expect("a loop is open")
    }

    pub(super) fn open_loop(&mut self, block: BlockId, initial_values: Operands) {
        let planned = self.plan.blocks[block].own_loop.as_ref();
        let planned = planned.expect("a header has a loop");
        for &follower in &planned.followers {
            self.stack(follower);
        }
        let before = self.builder.block;
        let [header, body] = [(); 2].map(|()| self.new_block());
        let (merge, continues) = (self.new_junction(), self.new_junction());
        let mut operands = Operands::from_slice(&[merge.block.into(), continues.block.into()]);
        match &planned.control {
            Some(control) => operands.extend_from_slice(control),
            None => operands.push(Value::literal(LoopControl::NONE.bits())),
        }
        self.builder
            .push(Op::Branch, TypeId::VOID, &[header.into()]);
        self.enter(header);
        self.builder.body.blocks[header] = self.input_phis(block).to_vec();
        self.builder.push(Op::Branch, TypeId::VOID, &[body.into()]);
        self.add_merge(header, spirv::Op::LoopMerge, &operands);
        self.enter(body);
        let header_slot = self.targets.len();
        self.loops.push(OpenLoop {
            header,
            before,
            initial_values,
            merge,
            continues,
            is_continuing: false,
            takes_break: planned.takes_break(),
            takes_continue: planned.takes_continue(),
            selections_around: self.selections.len(),
            header_slot,
            first_slot: header_slot + 1 + usize::from(planned.latch.is_some()),
            farthest_landing: None,
        });
        self.stack(block);
        if let Some(latch) = planned.latch {
            self.stack(latch);
        }
    }

    /// Called when only the planned latch is left, if there is one, and when nothing is.
    pub(super) fn end_loop_body(&mut self) -> Result<()> {
        let open = self.innermost_loop();
        let has_latch = open.first_slot > open.header_slot + 1;
        open.first_slot = open.header_slot + 1;
        // Drivers move a continue construct around, so the latch goes there only if it has to.
        if !open.is_continuing && (!has_latch || !open.continues.incoming.is_empty()) {
            self.begin_continue_construct();
        }
        if has_latch { Ok(()) } else { self.close_loop() }
    }

    fn begin_continue_construct(&mut self) {
        let header_slot = self.innermost_loop().header_slot;
        if let Some(flow) = self.flow.filter(|flow| flow.farthest < header_slot) {
            self.break_if_bound_outside(flow, Some(header_slot));
        }
        self.take_shortcut(super::Shortcut::Continue);
        let open = self.innermost_loop();
        open.is_continuing = true;
        let block = open.continues.block;
        let incoming = std::mem::take(&mut open.continues.incoming);
        self.enter_junction(Junction { block, incoming });
    }

    fn close_loop(&mut self) -> Result<()> {
        let open = self.loops.pop().expect("a loop is open");
        let block = self.targets.pop().expect("the header waits").block;
        let flow = self.flow.expect("a loop has a back edge");
        let later_values = self.incoming_values(block, flow, Edges::Back)?;
        let (_, latch) = self.branch(open.header).expect("a loop has a back edge");
        for (index, &later) in later_values.iter().enumerate() {
            let initial = open.initial_values[index];
            let entries = [initial, open.before.into(), later, latch.into()];
            let phi = self.input[block][index];
            self.builder.body.set_operands(phi, &entries);
        }
        self.enter_junction(open.merge);
        if let Some(flow) = self.flow
            && (self.loops.last())
                .is_some_and(|outer| outer.takes_break && flow.farthest < outer.header_slot)
        {
            self.break_if_bound_outside(flow, open.farthest_landing);
        }
        Ok(())
    }

    /// Takes the part of a flow out of the innermost loop that is bound for a target outside it.
    fn break_if_bound_outside(&mut self, flow: Flow, farthest_landing: Option<Slot>) {
        let Some(farthest_landing) = farthest_landing else {
            self.take_shortcut(super::Shortcut::Break);
            return;
        };
        let (tester, rest) = (self.builder.block, self.new_block());
        let outer = self.innermost_loop();
        let (header_slot, merge) = (outer.header_slot, outer.merge.block);
        let tested = self.test(flow, IntPredicate::Ult, header_slot, [merge, rest]);
        self.add_selection_merge(tester, rest);
        self.innermost_loop().merge.incoming.push((tested, tester));
        self.enter(rest);
        self.flow = Some(tested.up_to(farthest_landing));
    }
}
