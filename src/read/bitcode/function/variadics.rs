//! The arguments of a call that its signature does not list.

use super::BodyReader;
use crate::error::{Error, Result};
use crate::ir::{Access, Attributes, Flags, Inst, Op, Space, TypeId, Value};
use crate::read::bitcode::attributes::{Group, Owner};
use crate::read::bitcode::instruction::Call;
use crate::read::types::NodeId;

impl BodyReader<'_, '_> {
    /// Appends the arguments that `call` has left. `operands` are the callee and the others.
    #[inline(never)]
    pub(super) fn variadic_arguments(
        &mut self,
        mut call: Call,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        if call.must_be_tail {
            return Err(Error::unsupported(
                "a `musttail` call cannot pass on variadic arguments",
            ));
        }
        let listed = operands.len() - 1;
        while !call.arguments.is_empty() {
            operands.push(self.value(call.arguments.typed()?)?.value);
        }
        let groups = self.reader.attributes.list(call.attributes);
        self.reader.allowance.spend::<u8>(groups.len())?;
        for group in groups {
            if let Group {
                owner: Owner::Parameter(index),
                storage: Some(storage),
                ..
            } = *group
                && index >= listed
                && group.flags.contains(Attributes::BY_VALUE)
                && let Some(argument) = operands[1..].get_mut(index)
            {
                *argument = self.copy_by_value(*argument, storage, group.align)?;
            }
        }
        Ok(())
    }

    /// No parameter of the callee says `byval`, so the caller makes the copy. It is an `INVENTED` alloca.
    fn copy_by_value(&mut self, source: Value, storage: NodeId, align: u32) -> Result<Value> {
        self.reader.allowance.spend::<Inst>(3)?;
        let types = &mut self.reader.module.types;
        let (storage, _) = self.reader.converter.with_stride(types, storage)?;
        let align = match align {
            0 => types.align(storage) as u32,
            stated => stated,
        };
        let storage = types.for_copying(storage);
        let (op, ty) = (Op::Alloca { storage, align }, types.pointer(Space::Private));
        let copy = self.scratch.body.add(op, ty, &[], Some(self.origin));
        self.scratch.body[copy].flags = Flags::INVENTED;
        self.prelude.push(copy);
        let access = Access { align, tag: None };
        let value = self.push(Op::Load(access), storage, &[source], Flags::empty());
        let operands = [copy.into(), value.into()];
        self.push(Op::Store(access), TypeId::VOID, &operands, Flags::empty());
        Ok(copy.into())
    }
}
