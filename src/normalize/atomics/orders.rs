//! The orders that SPIR-V allows each atomic instruction.

use rspirv::spirv::{MemorySemantics, Op as Spv};

use crate::ir::{Builder, Ordering, TypeId, Value};
use crate::operations::atomics::{any_order, llvm_ordering, spirv_order};

/// SPIR-V wants the ordering on success to be at least as strong as that on failure.
pub fn on_success(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (Ordering::Relaxed, _) | (_, Ordering::SequentiallyConsistent) => failure,
        (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
        _ => success,
    }
}

/// A read has nothing to release.
fn of_read(ordering: Ordering) -> Ordering {
    match ordering {
        Ordering::Release => Ordering::Relaxed,
        Ordering::AcquireRelease => Ordering::Acquire,
        _ => ordering,
    }
}

/// A write has nothing to acquire.
fn of_write(ordering: Ordering) -> Ordering {
    match ordering {
        Ordering::Acquire => Ordering::Relaxed,
        Ordering::AcquireRelease => Ordering::Release,
        _ => ordering,
    }
}

/// Gives the constant semantics among an instruction's operands the orders that it may have.
pub fn fit(builder: &mut Builder, opcode: Spv, operands: &mut [Value]) {
    match opcode {
        Spv::AtomicLoad => operands[2] = reordered(builder, operands[2], of_read),
        Spv::AtomicStore | Spv::AtomicFlagClear => {
            operands[2] = reordered(builder, operands[2], of_write)
        }
        Spv::AtomicCompareExchange => {
            operands[3] = reordered(builder, operands[3], of_read);
            let constants = &builder.module.constants;
            let (Some(success), Some(failure)) =
                (constants.bits(operands[2]), constants.bits(operands[3]))
            else {
                return;
            };
            let failure_order = llvm_ordering(builder, operands[3]);
            // It must order the same memory too.
            let memory = failure & !u64::from(any_order().bits());
            let widened = builder.number(TypeId::I32, (success | memory) as i64);
            operands[2] = reordered(builder, widened, |order| on_success(order, failure_order));
        }
        _ => {}
    }
}

/// Semantics that are not constant stay as they are.
fn reordered(
    builder: &mut Builder,
    semantics: Value,
    change: impl Fn(Ordering) -> Ordering,
) -> Value {
    let Some(bits) = builder.module.constants.bits(semantics) else {
        return semantics;
    };
    let memory = MemorySemantics::from_bits_retain(bits as u32) - any_order();
    let order = spirv_order(change(llvm_ordering(builder, semantics)));
    builder.number(TypeId::I32, (memory | order).bits().into())
}
