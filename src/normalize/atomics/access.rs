//! The loads, stores and updates of one atomic value, by the method that its type and memory allow.

use rspirv::spirv::Op as Spv;

use super::address::{in_space, real_space};
use super::cell::Cell;
use super::updates::apply;
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::{
    Atomic, BinaryOp, Builder, Flags, IntPredicate, Op, Operands, Ordering, RmwOp, Space, TypeId,
    Value,
};
use crate::normalize::Context;
use crate::operations::atomics::{self, is_native};

/// A pointer to memory that another work-item can write, in the most exact space that is known.
#[derive(Clone, Copy)]
pub struct Shared {
    pub pointer: Value,
    space: Space,
}

impl Shared {
    pub fn new(builder: &mut Builder, context: &Context, pointer: Value) -> Option<Self> {
        let private_is_generic = context.stand_ins.legality.private_is_generic;
        let space = real_space(builder, pointer, private_is_generic);
        let pointer = match space {
            Space::Private | Space::Constant => return None,
            Space::Global | Space::Local => in_space(builder, pointer, space),
            _ => pointer,
        };
        Some(Self { pointer, space })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Plain,
    WholeWord,
    PartOfWord,
}

/// The memory that an atomic instruction works on.
pub struct Access {
    pointer: Value,
    ty: TypeId,
    atomic: Atomic,
    method: Method,
}

impl Access {
    pub fn new(
        builder: &mut Builder,
        context: &mut Context,
        pointer: Value,
        ty: TypeId,
        atomic: Atomic,
        flags: Flags,
    ) -> Result<Self> {
        let Some(Shared { pointer, space }) = Shared::new(builder, context, pointer) else {
            return Ok(Self {
                pointer,
                ty,
                atomic,
                method: Method::Plain,
            });
        };
        let method = match builder.module.types.bits(ty) {
            8 | 16 => {
                context.whole_words.admit_short(builder, pointer, space)?;
                Method::PartOfWord
            }
            32 | 64 => Method::WholeWord,
            bits => {
                return Err(Error::unsupported(format!(
                    "SPIR-V has no atomic access of {bits} bits"
                )));
            }
        };
        if flags.contains(Flags::UNDERALIGNED) {
            let size = builder.module.types.size(ty);
            context
                .whole_words
                .admit_underaligned(builder, pointer, size)?;
        }
        Ok(Self {
            pointer,
            ty,
            atomic,
            method,
        })
    }

    fn plain_load(&self, builder: &mut Builder) -> Value {
        builder.load(self.ty, self.pointer, 1, Flags::empty())
    }

    fn plain_store(&self, builder: &mut Builder, value: Value) {
        builder.store(self.pointer, value, 1, Flags::empty());
    }

    pub fn load(&self, builder: &mut Builder) -> Value {
        if self.method == Method::Plain {
            return self.plain_load(builder);
        }
        let cell = Cell::for_instruction(builder, Spv::AtomicLoad, self.pointer, self.ty);
        let word = cell.load(builder, self.atomic);
        cell.extract(builder, word)
    }

    /// The result means nothing.
    pub fn store(
        &self,
        builder: &mut Builder,
        context: &mut Context,
        value: Value,
    ) -> Result<Value> {
        if self.method != Method::WholeWord {
            return self.update(builder, context, RmwOp::Xchg, value);
        }
        let cell = Cell::for_instruction(builder, Spv::AtomicStore, self.pointer, self.ty);
        Ok(cell.write(builder, Spv::AtomicStore, value, self.atomic))
    }

    /// Gives the old value.
    pub fn update(
        &self,
        builder: &mut Builder,
        context: &mut Context,
        op: RmwOp,
        mut value: Value,
    ) -> Result<Value> {
        if self.method == Method::Plain {
            let old = self.plain_load(builder);
            let new = apply(builder, op, old, value);
            self.plain_store(builder, new);
            return Ok(old);
        }
        let Some(opcode) = self.update_instruction(context, op) else {
            let purpose = Purpose::Update(op, self.atomic);
            return builder.call_helper(
                purpose,
                self.ty,
                &[self.pointer, value],
                |builder, parameters| update_in_loop(builder, parameters, op, self.atomic),
            );
        };
        if op == RmwOp::FSub {
            value = builder.push(Op::FNeg, self.ty, &[value]);
        }
        let cell = Cell::for_instruction(builder, opcode, self.pointer, self.ty);
        let old = cell.write(builder, opcode, value, self.atomic);
        Ok(cell.extract(builder, old))
    }

    /// The one instruction that does an update, if there is one and the options allow it.
    fn update_instruction(&self, context: &mut Context, op: RmwOp) -> Option<Spv> {
        let opcode = match op {
            RmwOp::FSub => Spv::AtomicFAddEXT,
            _ => atomics::spirv_update(op)?,
        };
        let is_usable = if is_native(opcode, self.ty) {
            atomics::try_capability(context.requirements, opcode, self.ty)
        } else {
            opcode == Spv::AtomicExchange && self.method == Method::WholeWord
        };
        is_usable.then_some(opcode)
    }

    /// Gives the value that it found.
    pub fn compare_exchange(
        &self,
        builder: &mut Builder,
        expected: Value,
        desired: Value,
        failure: Ordering,
    ) -> Result<Value> {
        match self.method {
            Method::Plain => {
                let found = self.plain_load(builder);
                let is_expected = builder.icmp(IntPredicate::Eq, found, expected);
                let new = builder.select(is_expected, desired, found);
                self.plain_store(builder, new);
                Ok(found)
            }
            Method::WholeWord => {
                let cell = Cell::around(builder, self.pointer, self.ty);
                let expected = builder.bits_of(expected);
                let desired = builder.bits_of(desired);
                let found = cell.compare_exchange(builder, expected, desired, self.atomic, failure);
                Ok(cell.extract(builder, found))
            }
            Method::PartOfWord => {
                let purpose = Purpose::CompareExchange(self.atomic, failure);
                let arguments = [self.pointer, expected, desired];
                builder.call_helper(purpose, self.ty, &arguments, |builder, parameters| {
                    compare_exchange_part(builder, parameters, self.atomic, failure)
                })
            }
        }
    }
}

fn relaxed(atomic: Atomic) -> Atomic {
    Atomic {
        ordering: Ordering::Relaxed,
        ..atomic
    }
}

/// The body of a helper. It tries again for as long as another work-item changes the word meanwhile.
fn update_in_loop(
    builder: &mut Builder,
    parameters: &[Value],
    op: RmwOp,
    atomic: Atomic,
) -> Result<()> {
    let (pointer, value) = (parameters[0], parameters[1]);
    let cell = Cell::around(builder, pointer, builder.type_of(value));
    let first = cell.load(builder, relaxed(atomic));
    let last = builder.repeat(&[first], |builder, state| {
        let word = state[0];
        let old = cell.extract(builder, word);
        let new = apply(builder, op, old, value);
        let desired = cell.insert(builder, word, new);
        let found = cell.compare_exchange(builder, word, desired, atomic, Ordering::Relaxed);
        let failed = builder.icmp(IntPredicate::Ne, found, word);
        (Operands::from_slice(&[found]), failed)
    });
    let old = cell.extract(builder, last[0]);
    builder.finish(Some(old))
}

/// The body of a helper. It tries again for as long as only the rest of the word makes the exchange fail.
fn compare_exchange_part(
    builder: &mut Builder,
    parameters: &[Value],
    success: Atomic,
    failure: Ordering,
) -> Result<()> {
    let (pointer, expected, desired) = (parameters[0], parameters[1], parameters[2]);
    let cell = Cell::around(builder, pointer, builder.type_of(expected));
    let first = cell.load(builder, relaxed(success));
    let last = builder.repeat(&[first], |builder, state| {
        let expected_word = cell.insert(builder, state[0], expected);
        let desired_word = cell.insert(builder, state[0], desired);
        let found = cell.compare_exchange(builder, expected_word, desired_word, success, failure);
        let part = cell.extract(builder, found);
        let failed = builder.icmp(IntPredicate::Ne, found, expected_word);
        let part_matched = builder.icmp(IntPredicate::Eq, part, expected);
        let tries_again = builder.binary(BinaryOp::And, failed, part_matched);
        (Operands::from_slice(&[found]), tries_again)
    });
    let found = cell.extract(builder, last[0]);
    builder.finish(Some(found))
}
