//! Builds one instruction. Only what its result's type depends on is checked here; the rest is the verifier's.

use super::BodyReader;
use crate::error::{Error, Result};
use crate::ir::{Constant, Flags, InstId, Op, Type, TypeId, Value};
use crate::limits;
use crate::read::bitcode::container::signed;
use crate::read::bitcode::instruction::{Instruction, Operand};
use crate::read::bitcode::{Typed, operators};
use crate::read::types::NodeId;

impl BodyReader<'_, '_> {
    /// Appends what the instruction becomes. If it has a value, returns the last of those, which stands for it.
    #[inline(always)]
    pub(super) fn build(&mut self, instruction: Instruction) -> Result<Option<InstId>> {
        let none = Flags::empty();
        let id = match instruction {
            Instruction::Binary {
                opcode,
                operands,
                flags,
            } => self.binary(opcode, operands, flags)?,
            Instruction::Compare {
                predicate,
                operands,
                flags,
            } => self.compare(predicate, operands, flags)?,
            Instruction::Negate { value, flags } => {
                let Typed { value, ty } = self.value(value)?;
                self.push(Op::FNeg, ty, &[value], operators::fast_math(flags))
            }
            Instruction::Cast { opcode, value, ty } => {
                let (to, Typed { value, ty: from }) = (self.reader.ty(ty)?, self.value(value)?);
                self.push(
                    Op::Cast(self.reader.cast(opcode, from, to)?),
                    to,
                    &[value],
                    none,
                )
            }
            Instruction::Freeze(value) => {
                let Typed { value, ty } = self.value(value)?;
                self.push(Op::Freeze, ty, &[value], none)
            }
            Instruction::Select([condition, if_true, if_false]) => {
                let condition = self.value(condition)?.value;
                let (ty, [if_true, if_false]) = self.pair([if_true, if_false])?;
                self.push(Op::Select, ty, &[condition, if_true, if_false], none)
            }
            Instruction::ExtractElement([vector, index]) => {
                let (vector, index) = (self.value(vector)?, self.value(index)?.value);
                let ty = self.reader.module.types.scalar(vector.ty);
                self.push(Op::ExtractElement, ty, &[vector.value, index], none)
            }
            Instruction::InsertElement([vector, lane, index]) => {
                let Typed { value, ty } = self.value(vector)?;
                let lane = self.value_of(lane, self.reader.module.types.scalar(ty))?;
                let index = self.value(index)?.value;
                self.push(Op::InsertElement, ty, &[value, lane, index], none)
            }
            Instruction::Shuffle([left, right, mask]) => self.shuffle([left, right], mask)?,
            Instruction::ExtractValue(whole, indices) => self.extract_value(whole, indices)?,
            Instruction::InsertValue(operands, indices) => self.insert_value(operands, indices)?,
            Instruction::Address {
                flags,
                source,
                operands,
            } => self.address(flags, source, operands)?,
            Instruction::Phi { ty, incoming } => self.phi(ty, incoming)?,
            Instruction::Alloca {
                storage,
                count,
                align,
                space,
            } => self.alloca(storage, count, align, space)?,
            Instruction::Load {
                ty,
                pointer,
                manner,
            } => self.load(ty, pointer, manner)?,
            Instruction::Update {
                opcode,
                operands,
                manner,
            } => self.update(opcode, operands, manner)?,
            Instruction::CompareExchange {
                operands,
                manner,
                failure,
            } => self.compare_exchange(operands, manner, failure)?,
            Instruction::Call(call) => return self.call(call),
            Instruction::Invoke(call, [on_return, _]) => {
                self.invoke(call, on_return)?;
                return Ok(None);
            }
            Instruction::LandingPad(ty) => self.landing_pad(ty)?,
            Instruction::VaArg { list, ty } => {
                let (ty, list) = (self.reader.ty(ty)?, self.value(list)?.value);
                self.push(Op::VaArg, ty, &[list], none)
            }
            Instruction::Store {
                value,
                pointer,
                manner,
            } => {
                self.store(value, pointer, manner)?;
                return Ok(None);
            }
            Instruction::Fence { ordering, scope } => {
                return self.effect(Op::Fence(self.atomic(ordering, scope)?), &[]);
            }
            Instruction::Branch(target) => return self.effect(Op::Branch, &[self.block(target)?]),
            Instruction::BranchIf(condition, [if_true, if_false]) => {
                let condition = self.value_of(condition, TypeId::BOOL)?;
                return self.effect(
                    Op::BranchIf,
                    &[condition, self.block(if_true)?, self.block(if_false)?],
                );
            }
            Instruction::Switch {
                selector,
                default,
                cases,
            } => {
                self.switch(selector, default, cases)?;
                return Ok(None);
            }
            Instruction::Return(None) => return self.effect(Op::Return, &[]),
            Instruction::Return(Some(value)) => {
                let value = self.value(value)?.value;
                return self.effect(Op::Return, &[value]);
            }
            Instruction::Unreachable | Instruction::Resume(_) => {
                return self.effect(Op::Unreachable, &[]);
            }
            Instruction::Foreign { kind, .. } => {
                return Err(Error::unsupported(format!("SPIR-V has no {kind}")));
            }
        };
        Ok(Some(id))
    }

    /// Keeps a second copy of `build` out of the loop over records.
    #[inline(never)]
    pub(super) fn build_out_of_line(&mut self, instruction: Instruction) -> Result<Option<InstId>> {
        self.build(instruction)
    }

    /// Appends an instruction that has no value.
    fn effect(&mut self, op: Op, operands: &[Value]) -> Result<Option<InstId>> {
        self.push(op, TypeId::VOID, operands, Flags::empty());
        Ok(None)
    }

    /// Two operands of one type, with that type.
    #[inline(always)]
    pub(super) fn pair(&mut self, [left, right]: [Operand; 2]) -> Result<(TypeId, [Value; 2])> {
        let Typed { value, ty } = self.value(left)?;
        Ok((ty, [value, self.value_of(right, ty)?]))
    }

    #[inline(always)]
    fn binary(&mut self, opcode: u64, operands: [Operand; 2], flags: u64) -> Result<InstId> {
        let (ty, operands) = self.pair(operands)?;
        let types = &self.reader.module.types;
        let op = match types[types.scalar(ty)] {
            Type::Float(_) | Type::EncodedFloat(_) => operators::on_floats(opcode)?,
            _ => operators::on_integers(opcode)?,
        };
        Ok(self.push(
            Op::Binary(op),
            ty,
            &operands,
            operators::binary_flags(op, flags),
        ))
    }

    fn compare(&mut self, predicate: u64, operands: [Operand; 2], flags: u64) -> Result<InstId> {
        let (compared, operands) = self.pair(operands)?;
        let ty = self.reader.module.types.shaped_like(compared, TypeId::BOOL);
        let op = operators::comparison(predicate)?;
        let flags = match op {
            Op::FCmp(_) => operators::fast_math(flags),
            _ => Flags::empty(),
        };
        Ok(self.push(op, ty, &operands, flags))
    }

    fn shuffle(&mut self, sources: [Operand; 2], mask: Operand) -> Result<InstId> {
        let malformed = || Error::broken_rule("a shuffle takes two vectors and a constant mask");
        let (source, sources) = self.pair(sources)?;
        let mask = self.value(mask)?;
        let types = &mut self.reader.module.types;
        let (Type::Vector { element, .. }, Some(len)) = (types[source], types.lanes(mask.ty))
        else {
            return Err(malformed());
        };
        let ty = types.vector(element, len);
        self.reader.allowance.spend::<Value>(len as usize)?;
        self.push_gathered(Op::Shuffle, ty, |body, operands| {
            let constants = &body.reader.module.constants;
            let lane = |value| match constants.get(value) {
                Some(Constant::Undef) => Ok(Value::literal(u32::MAX)),
                Some(Constant::Null) => Ok(Value::literal(0)),
                Some(&Constant::Bits(lane)) if lane / 2 < limits::VECTOR_LANES.into() => {
                    Ok(Value::literal(lane as u32))
                }
                _ => Err(malformed()),
            };
            operands.extend(sources);
            match constants.get(mask.value) {
                Some(Constant::Composite(parts)) => {
                    for &part in parts {
                        operands.push(lane(part)?);
                    }
                }
                _ => operands.resize(2 + len as usize, lane(mask.value)?),
            }
            Ok(())
        })
    }

    fn extract_value(&mut self, whole: Operand, indices: &[u64]) -> Result<InstId> {
        let whole = self.value(whole)?;
        let ty = self.nested_part(whole.ty, indices)?;
        self.push_with_indices(Op::ExtractValue, ty, &[whole.value], indices)
    }

    fn insert_value(&mut self, [whole, part]: [Operand; 2], indices: &[u64]) -> Result<InstId> {
        let (whole, part) = (self.value(whole)?, self.value(part)?);
        self.nested_part(whole.ty, indices)?;
        self.push_with_indices(
            Op::InsertValue,
            whole.ty,
            &[whole.value, part.value],
            indices,
        )
    }

    fn nested_part(&self, whole: TypeId, indices: &[u64]) -> Result<TypeId> {
        let types = &self.reader.module.types;
        let part = indices.iter().try_fold(whole, |ty, &index| {
            if !types.is_aggregate(ty) || index >= types.part_count(ty) {
                return None;
            }
            Some(types.part(ty, index)?.ty)
        });
        part.ok_or_else(|| Error::broken_rule("an index must name a part of its aggregate"))
    }

    fn push_with_indices(
        &mut self,
        op: Op,
        ty: TypeId,
        values: &[Value],
        indices: &[u64],
    ) -> Result<InstId> {
        self.push_gathered(op, ty, |_, operands| {
            operands.extend_from_slice(values);
            for &index in indices {
                let literal = Value::literal(index as u32);
                if literal.as_literal().map(u64::from) != Some(index) {
                    return Err(Error::limit("the index of an element is 2^30 or more"));
                }
                operands.push(literal);
            }
            Ok(())
        })
    }

    fn phi(&mut self, ty: NodeId, incoming: &[[u64; 2]]) -> Result<InstId> {
        let ty = self.reader.ty(ty)?;
        self.push_gathered(Op::Phi, ty, |body, operands| {
            for &[distance, block] in incoming {
                let operand = Operand::relative(body.next, signed(distance) as u64);
                operands.extend([body.value_of(operand, ty)?, body.block(block)?]);
            }
            Ok(())
        })
    }

    fn switch(&mut self, selector: Operand, default: u64, cases: &[[u64; 2]]) -> Result<InstId> {
        self.push_gathered(Op::Switch, TypeId::VOID, |body, operands| {
            operands.extend([body.value(selector)?.value, body.block(default)?]);
            for &[constant, block] in cases {
                operands.extend([
                    body.value(Operand::absolute(constant))?.value,
                    body.block(block)?,
                ]);
            }
            Ok(())
        })
    }
}
