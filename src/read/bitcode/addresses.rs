//! Turns the indices of a `getelementptr` into byte arithmetic.

use smallvec::SmallVec;

use super::{Reader, Typed};
use crate::error::{Error, Result};
use crate::ir::{Module, Type, TypeId};
use crate::read::types::NodeId;

/// What an index, or a run of constant ones, adds to the address.
#[derive(Clone, Copy)]
pub enum Step {
    Bytes(i64),
    /// A variable or vector index, which counts `element`s.
    Scaled {
        index: Typed,
        stride: u64,
        element: TypeId,
        array_len: u16,
    },
}

/// A walk along the indices.
pub struct Path {
    /// A zero stays only in front, where it carries the source type.
    pub steps: SmallVec<[Step; 4]>,
    /// Of the result, which is a vector if any operand is.
    pub ty: TypeId,
    source: NodeId,
    /// What the address points to so far. None before the first index.
    reached: Option<TypeId>,
}

impl Path {
    pub fn new(source: NodeId, pointer: TypeId) -> Self {
        Self {
            steps: SmallVec::new(),
            ty: pointer,
            source,
            reached: None,
        }
    }

    #[inline]
    fn add_bytes(&mut self, bytes: i64) {
        match self.steps.last_mut() {
            Some(Step::Bytes(sum)) => *sum = sum.wrapping_add(bytes),
            Some(Step::Scaled { .. }) if bytes == 0 => {}
            _ => self.steps.push(Step::Bytes(bytes)),
        }
    }
}

impl Reader<'_> {
    /// Takes the next index.
    #[inline]
    pub(super) fn step(&mut self, path: &mut Path, index: Typed) -> Result<()> {
        let types = &mut self.module.types;
        if !matches!(types[types.scalar(index.ty)], Type::Int(_)) {
            return Err(Error::broken_rule("an index must be an integer"));
        }
        if let Some(lanes) = types.lanes(index.ty) {
            if types.lanes(path.ty).is_some_and(|known| known != lanes) {
                return Err(Error::broken_rule(
                    "the vectors of an address must have one length",
                ));
            }
            path.ty = types.vector(types.scalar(path.ty), lanes);
        }
        let (element, stride, len) = match path.reached.map(|outer| (outer, types[outer])) {
            None => {
                let (element, stride) = self.converter.with_stride(types, path.source)?;
                (element, stride, 0)
            }
            Some((
                _,
                Type::Array {
                    element,
                    len,
                    stride,
                },
            )) => (element, stride, len),
            Some((_, Type::Vector { element, len })) => {
                let layout = self.converter.data_layout.of_primitive(types, element);
                (element, layout.size, len.into())
            }
            Some((outer, Type::Struct(_))) => return self.step_to_member(path, outer, index),
            Some(_) => {
                return Err(Error::broken_rule(
                    "an index must select from an aggregate or vector",
                ));
            }
        };
        path.reached = Some(element);
        match self.module.constants.signed(types, index.value) {
            Some(count) => path.add_bytes(count.wrapping_mul(stride as i64)),
            None => path.steps.push(Step::Scaled {
                index,
                stride,
                element,
                array_len: len.try_into().unwrap_or(0),
            }),
        }
        Ok(())
    }

    fn step_to_member(&mut self, path: &mut Path, owner: TypeId, index: Typed) -> Result<()> {
        let Module {
            types, constants, ..
        } = &mut self.module;
        // A vector index into a struct is the same in every lane.
        let scalar = constants.part(types, index.value, 0).unwrap_or(index.value);
        let member = constants
            .bits(scalar)
            .and_then(|position| types.part(owner, position));
        let member = member
            .ok_or_else(|| Error::broken_rule("an index must name a member of its struct"))?;
        path.reached = Some(member.ty);
        path.add_bytes(member.offset as i64);
        Ok(())
    }
}
