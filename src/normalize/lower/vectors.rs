//! Illegal vectors, lane by lane.

use super::{Lowering, Typed, TypedOperands};
use crate::error::Result;
use crate::ir::intrinsics::Sign;
use crate::ir::{Flags, IntPredicate, Op, TypeId, Value};

impl Lowering<'_, '_, '_> {
    /// Scalar operands go to every lane.
    pub(super) fn lanewise(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[Typed],
        flags: Flags,
    ) -> Result<Value> {
        let element = self.builder.module.types.scalar(ty);
        self.build(ty, |this, lane| {
            let scalar = |&operand: &Typed| match this.builder.module.types.lanes(operand.ty) {
                Some(_) => this.part(operand, lane),
                None => operand,
            };
            let scalars: TypedOperands = operands.iter().map(scalar).collect();
            this.operation(op, element, &scalars, flags)
        })
    }

    pub(super) fn shuffle(&mut self, operands: &[Typed], ty: TypeId) -> Result<Value> {
        let len = self.builder.module.types.part_count(operands[0].ty) as u32;
        let element = self.value_type(self.builder.module.types.scalar(ty))?;
        self.build(ty, |this, lane| {
            Ok(match operands[2 + lane as usize].value.as_literal() {
                Some(source) if source < 2 * len => {
                    let vector = operands[(source / len) as usize].value;
                    this.builder.extract(vector, source % len)
                }
                _ => this.builder.zero(element),
            })
        })
    }

    pub(super) fn extract_lane(
        &mut self,
        vector: Typed,
        index: Typed,
        ty: TypeId,
    ) -> Result<Value> {
        let index = self.limbs(index, Sign::Unsigned)[0];
        let len = self.builder.module.types.part_count(vector.ty);
        let ty = self.value_type(ty)?;
        if self.is_legal(vector.ty) {
            return Ok(self
                .builder
                .push(Op::ExtractElement, ty, &[vector.value, index]));
        }
        if let Some(lane) = self.builder.module.constants.bits(index) {
            return Ok(if lane < len {
                self.builder.extract(vector.value, lane as u32)
            } else {
                self.builder.zero(ty)
            });
        }
        let mut chosen = self.builder.extract(vector.value, 0);
        let index = self.builder.resize_as(index, TypeId::I32, Sign::Unsigned);
        for lane in 1..len as u32 {
            let is_chosen = self.builder.icmp_with(IntPredicate::Eq, index, lane.into());
            let value = self.builder.extract(vector.value, lane);
            chosen = self.builder.select(is_chosen, value, chosen);
        }
        Ok(chosen)
    }

    pub(super) fn insert_lane(
        &mut self,
        vector: Typed,
        value: Value,
        index: Typed,
    ) -> Result<Value> {
        let index = self.limbs(index, Sign::Unsigned)[0];
        if self.is_legal(vector.ty) {
            let operands = [vector.value, value, index];
            return Ok(self.builder.push(Op::InsertElement, vector.ty, &operands));
        }
        let constant = self.builder.module.constants.bits(index);
        let index = self.builder.resize_as(index, TypeId::I32, Sign::Unsigned);
        self.build(vector.ty, |this, lane| {
            let old = this.builder.extract(vector.value, lane);
            Ok(match constant {
                Some(chosen) if chosen == u64::from(lane) => value,
                Some(_) => old,
                None => {
                    let is_chosen = this.builder.icmp_with(IntPredicate::Eq, index, lane.into());
                    this.builder.select(is_chosen, value, old)
                }
            })
        })
    }
}
