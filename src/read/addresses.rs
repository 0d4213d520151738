//! Turns `getelementptr` into byte arithmetic.

use smallvec::SmallVec;

use super::Reader;
use super::constants::small_integer;
use super::function::BodyReader;
use super::llvm::{Ty, TypeKind, Val};
use crate::error::{Error, Result};
use crate::ir::{Flags, InstId, Module, Op, TypeId, Value};

/// What one index of a `getelementptr` adds to the address.
pub enum Step<'m> {
    Bytes(i64),
    /// A variable or vector index, which counts `element`s.
    Scaled {
        index: Val<'m>,
        stride: u64,
        element: Ty<'m>,
        array_len: u16,
    },
}

/// A source type and one or two indices. LLVM has one object for each constant, and the same few
/// constant indices recur throughout a module.
pub type Shape<'m> = (Ty<'m>, Val<'m>, Val<'m>);

impl<'m> Reader<'m> {
    /// Walks the indices of a `getelementptr` instruction or expression.
    pub(super) fn gep_steps(
        &mut self,
        gep: Val<'m>,
        mut visit: impl FnMut(&mut Self, Step<'m>) -> Result<()>,
    ) -> Result<()> {
        let mut current = gep.gep_source();
        self.ty(current)?;
        for position in 1..gep.operand_count() {
            let index = gep.operand(position);
            if position > 1 && current.kind() == TypeKind::LLVMStructTypeKind {
                // A vector index into a struct is the same in every lane.
                let scalar = if index.ty().kind() == TypeKind::LLVMVectorTypeKind {
                    index.constant_part(0)
                } else {
                    Some(index)
                };
                let member = scalar
                    .and_then(small_integer)
                    .filter(|&member| member < current.struct_len().into());
                let member = member
                    .ok_or_else(|| Error::invalid("the index names no member of the struct"))?
                    as u32;
                visit(
                    self,
                    Step::Bytes(self.llvm.offset_of(current, member) as i64),
                )?;
                current = current.struct_member(member);
                continue;
            }
            let mut array_len = 0;
            if position > 1 {
                let outer = self.ty(current)?;
                array_len = u16::try_from(self.module.types.part_count(outer)).unwrap_or(0);
                current = current.element();
            }
            let stride = self.stride(current)?;
            let step = match small_integer(index) {
                Some(count) => Step::Bytes(count.wrapping_mul(stride as i64)),
                None => Step::Scaled {
                    index,
                    stride,
                    element: current,
                    array_len,
                },
            };
            visit(self, step)?;
        }
        Ok(())
    }
}

impl<'m> BodyReader<'_, 'm> {
    /// Appends one `Offset` for each variable index and each run of constant ones.
    pub fn address(&mut self, gep: Val<'m>, ty: TypeId) -> Result<InstId> {
        let (mut flags, no_wrap, count) = (Flags::empty(), gep.gep_flags(), gep.operand_count());
        flags.set(Flags::IN_BOUNDS, no_wrap & 1 != 0);
        flags.set(Flags::NO_UNSIGNED_WRAP, no_wrap & 4 != 0);
        let mut pointer = self.value(gep.operand(0))?;
        let shape = matches!(count, 2 | 3)
            .then(|| (gep.gep_source(), gep.operand(1), gep.operand(count - 1)));
        if let Some(&(op, bytes)) =
            shape.and_then(|shape| self.reader.constant_offsets[count as usize - 2].get(&shape))
        {
            return Ok(self.push(op, ty, &[pointer, bytes], flags));
        }

        let steps = self.merged_steps(gep)?;
        let mut outer = Some(self.reader.ty(gep.gep_source())?);
        for (position, step) in (1..).zip(&steps) {
            let (op, index) = self.offset(step, outer.take())?;
            if position == steps.len() {
                if let (Some(shape), [Step::Bytes(_)]) = (shape, &steps[..]) {
                    self.reader.constant_offsets[count as usize - 2].insert(shape, (op, index));
                }
                return Ok(self.push(op, ty, &[pointer, index], flags));
            }
            let Module {
                types, constants, ..
            } = &self.reader.module;
            let is_vector = |value| types.lanes(self.body.type_of(constants, value)).is_some();
            let result = if is_vector(pointer) || is_vector(index) {
                ty
            } else {
                types.scalar(ty)
            };
            pointer = self.push(op, result, &[pointer, index], flags).into();
        }
        unreachable!("there is a step")
    }

    /// At least one step. A zero stays only in front, where it carries the source type.
    fn merged_steps(&mut self, gep: Val<'m>) -> Result<SmallVec<[Step<'m>; 4]>> {
        let mut steps = SmallVec::new();
        self.reader.gep_steps(gep, |_, step| {
            match (steps.last_mut(), step) {
                (Some(Step::Bytes(sum)), Step::Bytes(more)) => *sum = sum.wrapping_add(more),
                (Some(_), Step::Bytes(0)) => {}
                (_, step) => steps.push(step),
            }
            Ok(())
        })?;
        if steps.is_empty() {
            steps.push(Step::Bytes(0));
        }
        Ok(steps)
    }

    /// The operation and index for a step. `outer` is what the pointer is taken to point to.
    fn offset(&mut self, step: &Step<'m>, outer: Option<TypeId>) -> Result<(Op, Value)> {
        let (index, stride, source, array_len) = match *step {
            Step::Bytes(bytes) => {
                let Module {
                    types, constants, ..
                } = &mut self.reader.module;
                (
                    constants.number(types, types.size_type(), bytes),
                    1,
                    outer,
                    0,
                )
            }
            Step::Scaled {
                index,
                stride,
                element,
                array_len,
            } => (
                self.value(index)?,
                stride,
                Some(self.reader.ty(element)?),
                array_len,
            ),
        };
        Ok((
            Op::Offset {
                stride,
                source: source.filter(|&source| source != TypeId::I8),
                array_len,
            },
            index,
        ))
    }
}
