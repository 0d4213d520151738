//! Atomics in the forms that drivers have, whether they came as LLVM's instructions or as builtins.
//!
//! | The access | Becomes |
//! |---|---|
//! | To private or constant memory | Plain loads and stores |
//! | One that [`is_native`] | The instruction |
//! | A load, store or exchange of another type of 32 or 64 bits | The instruction on integers |
//! | Of 8 or 16 bits | An access to the word around it |
//! | An update that SPIR-V lacks | A compare-exchange loop |

mod cell;
mod updates;

use rspirv::spirv::Op as Spv;

use super::Context;
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::{
    Atomic, BinaryOp, Builder, Flags, InstId, IntPredicate, Op, Operands, Ordering, Rewrite, RmwOp,
    Space, TypeId, Value,
};
use crate::operations::atomics::{self, is_native};
use crate::spirv::grammar;
use cell::Cell;
use updates::apply;

/// Whether [`expand`] must see the instruction. It keeps those of SPIR-V that are in their final form.
pub fn is_atomic(op: Op) -> bool {
    match op {
        Op::AtomicLoad(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) => true,
        Op::CmpXchg { .. } | Op::Fence(_) => true,
        Op::Core(opcode) => grammar::is_atomic(opcode),
        _ => false,
    }
}

pub fn expand(builder: &mut Builder, context: &mut Context, id: InstId) -> Result<Rewrite> {
    let (ty, operands) = (builder.body[id].ty, builder.operands(id));
    let result = match builder.body[id].op {
        Op::Fence(atomic) => fence(builder, atomic),
        Op::AtomicLoad(atomic) => {
            let access = Access::new(builder, context, operands[0], ty, atomic)?;
            access.load(builder)
        }
        Op::AtomicStore(atomic) => {
            let stored = builder.type_of(operands[1]);
            let access = Access::new(builder, context, operands[0], stored, atomic)?;
            access.store(builder, context, operands[1])?
        }
        Op::AtomicRmw(op, atomic) => {
            let access = Access::new(builder, context, operands[0], ty, atomic)?;
            access.update(builder, context, op, operands[1])?
        }
        Op::CmpXchg { success, failure } => {
            let (expected, desired) = (operands[1], operands[2]);
            let compared = builder.type_of(expected);
            let access = Access::new(builder, context, operands[0], compared, success)?;
            let found = access.compare_exchange(builder, expected, desired, failure)?;
            let succeeded = builder.icmp(IntPredicate::Eq, found, expected);
            builder.construct(ty, &[found, succeeded])
        }
        Op::Core(opcode) => {
            let accessed = atomics::accessed_type(builder, opcode, ty, &operands);
            if is_native(opcode, accessed) && is_shared(builder, context, operands[0]) {
                return Ok(Rewrite::Keep);
            }
            expand_builtin(builder, context, opcode, accessed, &operands)?
        }
        _ => return Ok(Rewrite::Keep),
    };
    if ty == TypeId::VOID {
        return Ok(Rewrite::Remove);
    }
    Ok(Rewrite::Replace(result))
}

fn fence(builder: &mut Builder, atomic: Atomic) -> Value {
    let scope = atomics::spirv_scope(builder, atomic.scope);
    let semantics = atomics::spirv_semantics(builder, atomic.ordering);
    let op = Op::Core(Spv::MemoryBarrier);
    builder.push(op, TypeId::VOID, &[scope, semantics])
}

/// Takes one of SPIR-V's instructions the way of LLVM's equivalent.
fn expand_builtin(
    builder: &mut Builder,
    context: &mut Context,
    opcode: Spv,
    ty: TypeId,
    operands: &[Value],
) -> Result<Value> {
    let pointer = atomics::without_view(builder, operands[0]);
    let atomic = atomics::llvm_atomic(builder, operands[1], operands[2]);
    let access = Access::new(builder, context, pointer, ty, atomic)?;
    let [zero, one] = [0, 1].map(|number| builder.number(ty, number));
    match opcode {
        Spv::AtomicLoad => Ok(access.load(builder)),
        Spv::AtomicStore => access.store(builder, context, operands[3]),
        Spv::AtomicCompareExchange => {
            let failure = atomics::llvm_ordering(builder, operands[3]);
            access.compare_exchange(builder, operands[5], operands[4], failure)
        }
        Spv::AtomicIIncrement => access.update(builder, context, RmwOp::Add, one),
        Spv::AtomicIDecrement => access.update(builder, context, RmwOp::Sub, one),
        Spv::AtomicFlagClear => access.store(builder, context, zero),
        Spv::AtomicFlagTestAndSet => {
            let old = access.update(builder, context, RmwOp::Xchg, one)?;
            Ok(builder.icmp(IntPredicate::Ne, old, zero))
        }
        _ => {
            let op = atomics::llvm_update(opcode).expect("LLVM has the other updates");
            access.update(builder, context, op, operands[3])
        }
    }
}

/// Whether another work-item can write what a pointer points to.
fn is_shared(builder: &Builder, context: &Context, pointer: Value) -> bool {
    match builder.space_of(pointer) {
        // It may then hold the address of a variable in global memory.
        Some(Space::Private) => context.stand_ins.legality.private_is_generic,
        Some(Space::Constant) => false,
        _ => true,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Plain,
    WholeWord,
    PartOfWord,
}

/// The memory that an atomic instruction works on.
struct Access {
    pointer: Value,
    ty: TypeId,
    atomic: Atomic,
    method: Method,
}

impl Access {
    fn new(
        builder: &Builder,
        context: &mut Context,
        pointer: Value,
        ty: TypeId,
        atomic: Atomic,
    ) -> Result<Self> {
        let method = match builder.module.types.bits(ty) {
            _ if !is_shared(builder, context, pointer) => Method::Plain,
            8 | 16 => Method::PartOfWord,
            32 => Method::WholeWord,
            64 => {
                context.requirements.capability(atomics::LONG_WORDS)?;
                Method::WholeWord
            }
            bits => {
                return Err(Error::unsupported(format!(
                    "SPIR-V has no atomic access of {bits} bits"
                )));
            }
        };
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

    fn load(&self, builder: &mut Builder) -> Value {
        if self.method == Method::Plain {
            return self.plain_load(builder);
        }
        let cell = Cell::for_instruction(builder, Spv::AtomicLoad, self.pointer, self.ty);
        let word = cell.load(builder, self.atomic);
        cell.extract(builder, word)
    }

    /// The result means nothing.
    fn store(&self, builder: &mut Builder, context: &mut Context, value: Value) -> Result<Value> {
        if self.method != Method::WholeWord {
            return self.update(builder, context, RmwOp::Xchg, value);
        }
        let cell = Cell::for_instruction(builder, Spv::AtomicStore, self.pointer, self.ty);
        Ok(cell.write(builder, Spv::AtomicStore, value, self.atomic))
    }

    /// Gives the old value.
    fn update(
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
            let capability = atomics::capability(opcode, self.ty);
            capability.is_none_or(|capability| context.requirements.try_capability(capability))
        } else {
            opcode == Spv::AtomicExchange && self.method == Method::WholeWord
        };
        is_usable.then_some(opcode)
    }

    /// Gives the value that it found.
    fn compare_exchange(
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
