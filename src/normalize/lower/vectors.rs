//! Illegal vectors, lane by lane.

use super::{Lowering, Typed, TypedOperands};
use crate::error::Result;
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
        let element = self.b.module.types.scalar(ty);
        self.build(ty, |this, lane| {
            let scalar = |&operand: &Typed| match this.b.module.types.lanes(operand.ty) {
                Some(_) => this.part(operand, lane),
                None => operand,
            };
            let scalars: TypedOperands = operands.iter().map(scalar).collect();
            this.operation(op, element, &scalars, flags)
        })
    }

    pub(super) fn shuffle(&mut self, operands: &[Typed], ty: TypeId) -> Result<Value> {
        let len = self.b.module.types.part_count(operands[0].ty) as u32;
        let element = self.value_type(self.b.module.types.scalar(ty))?;
        self.build(ty, |this, lane| {
            Ok(
                match operands[2 + lane as usize]
                    .value
                    .as_literal()
                    .filter(|&source| source < 2 * len)
                {
                    Some(source) => this
                        .b
                        .extract(operands[(source / len) as usize].value, source % len),
                    None => this.b.zero(element),
                },
            )
        })
    }

    pub(super) fn extract_lane(
        &mut self,
        vector: Typed,
        index: Typed,
        ty: TypeId,
    ) -> Result<Value> {
        let (index, len) = (
            self.limbs(index, false)[0],
            self.b.module.types.part_count(vector.ty),
        );
        let ty = self.value_type(ty)?;
        if self.is_legal(vector.ty) {
            return Ok(self.b.push(Op::ExtractElement, ty, &[vector.value, index]));
        }
        if let Some(lane) = self.b.module.constants.bits(index) {
            return Ok(if lane < len {
                self.b.extract(vector.value, lane as u32)
            } else {
                self.b.zero(ty)
            });
        }
        let (first, index) = (
            self.b.extract(vector.value, 0),
            self.b.resize(index, TypeId::I32, false),
        );
        Ok((1..len as u32).fold(first, |earlier, lane| {
            let is_chosen = self.b.icmp_with(IntPredicate::Eq, index, lane.into());
            let value = self.b.extract(vector.value, lane);
            self.b.select(is_chosen, value, earlier)
        }))
    }

    pub(super) fn insert_lane(
        &mut self,
        vector: Typed,
        value: Value,
        index: Typed,
    ) -> Result<Value> {
        let index = self.limbs(index, false)[0];
        if self.is_legal(vector.ty) {
            return Ok(self
                .b
                .push(Op::InsertElement, vector.ty, &[vector.value, value, index]));
        }
        let (constant, index) = (
            self.b.module.constants.bits(index),
            self.b.resize(index, TypeId::I32, false),
        );
        self.build(vector.ty, |this, lane| {
            let old = this.b.extract(vector.value, lane);
            Ok(match constant {
                Some(chosen) if chosen == u64::from(lane) => value,
                Some(_) => old,
                None => {
                    let is_chosen = this.b.icmp_with(IntPredicate::Eq, index, lane.into());
                    this.b.select(is_chosen, value, old)
                }
            })
        })
    }
}
