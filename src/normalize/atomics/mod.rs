//! Atomics in the forms that drivers have, whether they came as LLVM's instructions or as builtins.
//!
//! | The access | Becomes |
//! |---|---|
//! | To private or constant memory | Plain loads and stores |
//! | One that [`is_native`] | The instruction |
//! | A load, store or exchange of another type of 32 or 64 bits | The instruction on integers |
//! | Of 8 or 16 bits | An access to the word around it |
//! | An update that SPIR-V lacks | A compare-exchange loop |
//!
//! A generic pointer gives way to one in its real space where the function shows that space, since
//! OpenCL leaves an atomic on private memory undefined, and OpenCL C 1.2 has none on generic pointers.

mod access;
mod address;
mod cell;
mod orders;
mod updates;
mod whole_words;

pub use whole_words::WholeWords;

use rspirv::spirv::Op as Spv;

use super::Context;
use crate::error::Result;
use crate::ir::{
    Atomic, Builder, Flags, InstId, IntPredicate, Op, Operands, Rewrite, RmwOp, SyncScope, TypeId,
    Value,
};
use crate::operations::atomics::{self, is_native};
use crate::spirv::grammar;
use access::{Access, Shared};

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
    let (ty, flags) = (builder.body[id].ty, builder.body[id].flags);
    let (operands, first_new) = (builder.operands(id), builder.body.insts.len());
    let default_scope = context.options.profile().default_scope;
    let scoped = |atomic: Atomic| match atomic.scope {
        SyncScope::System => Atomic {
            scope: default_scope,
            ..atomic
        },
        _ => atomic,
    };
    let access = |builder: &mut Builder, context: &mut Context, ty, atomic| {
        Access::new(builder, context, operands[0], ty, scoped(atomic), flags)
    };
    let result = match builder.body[id].op {
        Op::Fence(atomic) => fence(builder, scoped(atomic)),
        Op::AtomicLoad(atomic) => access(builder, context, ty, atomic)?.load(builder),
        Op::AtomicStore(atomic) => {
            let stored = builder.type_of(operands[1]);
            access(builder, context, stored, atomic)?.store(builder, context, operands[1])?
        }
        Op::AtomicRmw(op, atomic) => {
            access(builder, context, ty, atomic)?.update(builder, context, op, operands[1])?
        }
        Op::CmpXchg { success, failure } => {
            let (expected, desired) = (operands[1], operands[2]);
            let compared = builder.type_of(expected);
            let access = access(builder, context, compared, success)?;
            let found = access.compare_exchange(builder, expected, desired, failure)?;
            let succeeded = builder.icmp(IntPredicate::Eq, found, expected);
            builder.construct(ty, &[found, succeeded])
        }
        Op::Core(opcode) => {
            let mut operands = operands.clone();
            orders::fit(builder, opcode, &mut operands);
            let accessed = atomics::accessed_type(builder, opcode, ty, &operands);
            let pointer = atomics::without_view(builder, operands[0]);
            if is_native(opcode, accessed)
                && let Some(shared) = Shared::new(builder, context, pointer)
                && atomics::try_capability(context.requirements, opcode, accessed)
            {
                keep_builtin(builder, id, operands, shared);
                return Ok(Rewrite::Keep);
            }
            expand_builtin(builder, context, opcode, accessed, &operands)?
        }
        _ => return Ok(Rewrite::Keep),
    };
    require_long_words(builder, context, first_new)?;
    if ty == TypeId::VOID {
        return Ok(Rewrite::Remove);
    }
    Ok(Rewrite::Replace(result))
}

/// Asks for 64-bit atomics if an instruction from `first_new` on is one.
fn require_long_words(builder: &Builder, context: &mut Context, first_new: usize) -> Result<()> {
    for id in (first_new..builder.body.insts.len()).map(InstId::at) {
        let (inst, operands) = (builder.body[id], builder.body.operands(id));
        if let Op::Core(opcode) = inst.op
            && grammar::is_atomic(opcode)
            && atomics::accessed_type(builder, opcode, inst.ty, operands) == TypeId::I64
        {
            context.requirements.capability(atomics::LONG_WORDS)?;
        }
    }
    Ok(())
}

pub fn fence(builder: &mut Builder, atomic: Atomic) -> Value {
    let scope = atomics::spirv_scope(builder, atomic.scope);
    let semantics = atomics::spirv_semantics(builder, atomic.ordering);
    let op = Op::Core(Spv::MemoryBarrier);
    builder.push(op, TypeId::VOID, &[scope, semantics])
}

/// Gives one of SPIR-V's instructions its final operands.
fn keep_builtin(builder: &mut Builder, id: InstId, mut operands: Operands, shared: Shared) {
    let pointer = atomics::without_view(builder, operands[0]);
    if shared.pointer != pointer {
        operands[0] = match operands[0].as_inst() {
            Some(view) if operands[0] != pointer => {
                let (op, flags) = (builder.body[view].op, builder.body[view].flags);
                let ty = builder.type_of(shared.pointer);
                builder.push_flagged(op, ty, &[shared.pointer], flags)
            }
            _ => shared.pointer,
        };
    }
    if let Some(scope) = atomics::llvm_scope(builder, operands[1]) {
        operands[1] = atomics::spirv_scope(builder, scope);
    }
    builder.body.operands_mut(id).copy_from_slice(&operands);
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
    let access = Access::new(builder, context, pointer, ty, atomic, Flags::empty())?;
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
