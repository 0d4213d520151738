//! Builds addresses, variables and accesses.

use super::BodyReader;
use crate::error::{Error, Result};
use crate::ir::{
    Access, Atomic, CastOp, Flags, InstId, Module, Op, Space, SyncScope, TypeId, Value,
};
use crate::read::bitcode::addresses::{Path, Step};
use crate::read::bitcode::instruction::{Manner, Operand, OperandFields};
use crate::read::bitcode::{Typed, operators};
use crate::read::types::NodeId;

impl BodyReader<'_, '_> {
    /// Appends one `Offset` for each variable index and each run of constant ones.
    pub(super) fn address(
        &mut self,
        flags: u64,
        source: NodeId,
        mut operands: OperandFields,
    ) -> Result<InstId> {
        let flags = operators::address_flags(flags);
        let mut pointer = self.value(operands.typed()?)?;
        let mut outer = Some(self.reader.ty(source)?);
        let mut path = Path::new(source, pointer.ty);
        while !operands.is_empty() {
            let index = self.value(operands.typed()?)?;
            self.reader.step(&mut path, index)?;
        }
        let (&last, leading) = path.steps.split_last().unwrap_or((&Step::Bytes(0), &[]));
        for &step in leading {
            let (op, index) = self.offset(step, outer.take());
            if self.reader.module.types.lanes(index.ty).is_some() {
                pointer.ty = path.ty;
            }
            pointer.value = self
                .push(op, pointer.ty, &[pointer.value, index.value], flags)
                .into();
        }
        let (op, index) = self.offset(last, outer);
        Ok(self.push(op, path.ty, &[pointer.value, index.value], flags))
    }

    /// The operation and index for a step. `outer` is what the pointer is taken to point to.
    #[inline(always)]
    fn offset(&mut self, step: Step, outer: Option<TypeId>) -> (Op, Typed) {
        let (index, stride, source, array_len) = match step {
            Step::Bytes(bytes) => {
                let Module {
                    types, constants, ..
                } = &mut self.reader.module;
                let ty = types.size_type();
                let value = constants.number(types, ty, bytes);
                (Typed { value, ty }, 1, outer, 0)
            }
            Step::Scaled {
                index,
                stride,
                element,
                array_len,
            } => (index, stride, Some(element), array_len),
        };
        let source = source.filter(|&source| source != TypeId::I8);
        (
            Op::Offset {
                stride,
                source,
                array_len,
            },
            index,
        )
    }

    /// A generic alloca becomes a private one and a cast.
    pub(super) fn alloca(
        &mut self,
        storage: NodeId,
        count: Operand,
        align: u32,
        space: Option<u64>,
    ) -> Result<InstId> {
        let space = space.unwrap_or(self.reader.converter.data_layout.alloca_space.into());
        let ty = self
            .reader
            .converter
            .pointer(&mut self.reader.module.types, space)?;
        let count = self.value(count)?.value;
        let Module {
            types, constants, ..
        } = &mut self.reader.module;
        let count = (constants.bits(count) != Some(1)).then_some(count);
        let op = Op::Alloca {
            storage: self.reader.converter.allocated(types, storage)?,
            align,
        };
        if types.space(ty) != Some(Space::Generic) {
            return Ok(self.push(op, ty, count.as_slice(), Flags::empty()));
        }
        let private = types.pointer(Space::Private);
        let variable = self.push(op, private, count.as_slice(), Flags::empty());
        Ok(self.push(
            Op::Cast(CastOp::Space),
            ty,
            &[variable.into()],
            Flags::empty(),
        ))
    }

    #[inline(always)]
    pub(super) fn load(&mut self, ty: NodeId, pointer: Operand, manner: Manner) -> Result<InstId> {
        let (ty, pointer) = (self.reader.ty(ty)?, self.value(pointer)?.value);
        if manner.ordering == 0 {
            return Ok(self.push(Op::Load(access(manner)), ty, &[pointer], volatility(manner)));
        }
        self.push_atomic(Op::AtomicLoad, ty, ty, &[pointer], manner)
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        value: Operand,
        pointer: Operand,
        manner: Manner,
    ) -> Result<InstId> {
        let (pointer, value) = (self.value(pointer)?, self.value(value)?);
        let operands = [pointer.value, value.value];
        if manner.ordering == 0 {
            return Ok(self.push(
                Op::Store(access(manner)),
                TypeId::VOID,
                &operands,
                volatility(manner),
            ));
        }
        self.push_atomic(Op::AtomicStore, TypeId::VOID, value.ty, &operands, manner)
    }

    pub(super) fn update(
        &mut self,
        opcode: u64,
        [pointer, value]: [Operand; 2],
        manner: Manner,
    ) -> Result<InstId> {
        let (pointer, Typed { value, ty }) = (self.value(pointer)?.value, self.value(value)?);
        let (update, _) = operators::update(opcode)?;
        self.push_atomic(
            |atomic| Op::AtomicRmw(update, atomic),
            ty,
            ty,
            &[pointer, value],
            manner,
        )
    }

    pub(super) fn compare_exchange(
        &mut self,
        [pointer, expected, desired]: [Operand; 3],
        manner: Manner,
        failure: u64,
    ) -> Result<InstId> {
        let pointer = self.value(pointer)?.value;
        let (accessed, [expected, desired]) = self.pair([expected, desired])?;
        let types = &mut self.reader.module.types;
        if types.bits(accessed) == 0 {
            return Err(Error::broken_rule("an atomic access must be of a scalar"));
        }
        let ty = self.reader.converter.with_flag(types, accessed)?;
        let (failure, _) = operators::ordering(failure)?;
        let op = |success| Op::CmpXchg { success, failure };
        self.push_atomic(op, ty, accessed, &[pointer, expected, desired], manner)
    }

    #[inline(never)]
    fn push_atomic(
        &mut self,
        op: impl FnOnce(Atomic) -> Op,
        ty: TypeId,
        accessed: TypeId,
        operands: &[Value],
        manner: Manner,
    ) -> Result<InstId> {
        let mut flags = volatility(manner);
        flags.set(
            Flags::UNDERALIGNED,
            u64::from(manner.align) < self.reader.module.types.size(accessed),
        );
        let op = op(self.atomic(manner.ordering, manner.scope)?);
        Ok(self.push(op, ty, operands, flags))
    }

    pub(super) fn atomic(&self, ordering: u64, scope: u64) -> Result<Atomic> {
        let scope = usize::try_from(scope)
            .ok()
            .and_then(|scope| self.reader.sync_scopes.get(scope));
        Ok(Atomic {
            ordering: operators::ordering(ordering)?.0,
            scope: scope.copied().unwrap_or(SyncScope::System),
        })
    }
}

/// Its tag comes with the attachments.
fn access(manner: Manner) -> Access {
    Access {
        align: manner.align,
        tag: None,
    }
}

fn volatility(manner: Manner) -> Flags {
    if manner.is_volatile {
        Flags::VOLATILE
    } else {
        Flags::empty()
    }
}
