//! Conditionals and loops, for the bodies of helpers.

use super::helpers::Purpose;
use super::{
    Attributes, BinaryOp, BlockId, Builder, Constant, IntPredicate, Op, Operands, TypeId, Value,
};
use crate::error::Result;

impl Builder<'_> {
    pub fn finish(&mut self, result: Option<Value>) -> Result<()> {
        self.push(Op::Return, TypeId::VOID, result.as_slice());
        Ok(())
    }

    /// If `condition` holds, returns what `build` gives. Code that follows runs if it does not.
    pub fn return_if(&mut self, condition: Value, build: impl FnOnce(&mut Self) -> Option<Value>) {
        let (taken, rest) = (self.body.add_block(), self.body.add_block());
        self.push(
            Op::BranchIf,
            TypeId::VOID,
            &[condition, taken.into(), rest.into()],
        );
        self.block = taken;
        let result = build(self);
        self.push(Op::Return, TypeId::VOID, result.as_slice());
        self.block = rest;
    }

    /// Runs `step` at least once. It maps the state to the next one, and says whether to go on.
    /// Gives the last state.
    pub fn repeat(
        &mut self,
        initial: &[Value],
        step: impl FnOnce(&mut Self, &[Value]) -> (Operands, Value),
    ) -> Operands {
        let (before, head): (BlockId, BlockId) = (self.block, self.body.add_block());
        self.push(Op::Branch, TypeId::VOID, &[head.into()]);
        self.block = head;
        let state = self.empty_phis(initial);
        let (next, goes_on) = step(self, &state);
        self.close_loop(&state, (initial, before), &next);
        let after = self.body.add_block();
        self.push(
            Op::BranchIf,
            TypeId::VOID,
            &[goes_on, head.into(), after.into()],
        );
        self.block = after;
        next
    }

    /// Runs `step` with each index below `count`, which is not zero.
    pub fn count_to(&mut self, count: Value, step: impl FnOnce(&mut Self, Value)) {
        let zero = self
            .module
            .constants
            .intern(self.type_of(count), Constant::Bits(0));
        self.repeat(&[zero], |b, state| {
            step(b, state[0]);
            let next = b.binary_with(BinaryOp::Add, state[0], 1);
            (
                Operands::from_slice(&[next]),
                b.icmp(IntPredicate::Ult, next, count),
            )
        });
    }

    /// Runs what `build` makes only if `condition` holds. Its result, if it has one, is otherwise zero.
    pub fn when(
        &mut self,
        condition: Value,
        build: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let (before, taken) = (self.block, self.body.add_block());
        self.block = taken;
        let result = build(self);
        let (end, after) = (self.block, self.body.add_block());
        self.push(Op::Branch, TypeId::VOID, &[after.into()]);
        self.block = before;
        let operands = [condition, taken.into(), after.into()];
        self.push(Op::BranchIf, TypeId::VOID, &operands);
        self.block = after;
        let ty = self.type_of(result?);
        let incoming = [result?, end.into(), self.zero(ty), before.into()];
        Some(self.push(Op::Phi, ty, &incoming))
    }

    /// Maps the state to the next one for each index from `start` that is below `end`, if there is any.
    /// Gives the last state.
    pub fn fold_below(
        &mut self,
        [start, end, stride]: [Value; 3],
        initial: &[Value],
        step: impl FnOnce(&mut Self, Value, &[Value]) -> Operands,
    ) -> Operands {
        let (before, head) = (self.block, self.body.add_block());
        self.push(Op::Branch, TypeId::VOID, &[head.into()]);
        self.block = head;
        let first: Operands = initial.iter().copied().chain([start]).collect();
        let phis = self.empty_phis(&first);
        let (&index, state) = phis.split_last().expect("the index is last");
        let goes_on = self.icmp(IntPredicate::Ult, index, end);
        let round = self.body.add_block();
        self.block = round;
        let mut next = step(self, index, state);
        next.push(self.binary(BinaryOp::Add, index, stride));
        self.close_loop(&phis, (&first, before), &next);
        self.push(Op::Branch, TypeId::VOID, &[head.into()]);

        let after = self.body.add_block();
        self.block = head;
        self.push(
            Op::BranchIf,
            TypeId::VOID,
            &[goes_on, round.into(), after.into()],
        );
        self.block = after;
        state.into()
    }

    fn empty_phis(&mut self, initial: &[Value]) -> Operands {
        initial
            .iter()
            .map(|&value| self.push(Op::Phi, self.type_of(value), &[]))
            .collect()
    }

    /// Gives a loop's phis their values from before the loop, and from the current block.
    fn close_loop(&mut self, phis: &[Value], (first, before): (&[Value], BlockId), next: &[Value]) {
        for (position, phi) in phis.iter().filter_map(|phi| phi.as_inst()).enumerate() {
            let entries = [
                first[position],
                before.into(),
                next[position],
                self.block.into(),
            ];
            self.body.set_operands(phi, &entries);
        }
    }

    /// A select by a branch, for types that `OpSelect` does not take.
    pub fn choose(&mut self, ty: TypeId, operands: [Value; 3]) -> Result<Value> {
        let signature = [TypeId::BOOL, ty, ty];
        let helper =
            self.module
                .helper(Purpose::Choose, ty, &signature, |builder, parameters| {
                    // Drivers need to see which object an image or sampler is.
                    builder.module.functions[builder.function].attributes |=
                        Attributes::ALWAYS_INLINE;
                    builder.return_if(parameters[0], |_| Some(parameters[1]));
                    builder.finish(Some(parameters[2]))
                })?;
        Ok(self.call(helper, &operands))
    }
}
