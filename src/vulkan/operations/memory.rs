//! SPIR-V's instructions on pointers, as the IR's own, which the later steps see through.

use rspirv::spirv::{MemoryAccess, MemorySemantics, Op as Spv};

use crate::ir::{Builder, CastOp, Flags, IntPredicate, Op, Space, TypeId, Value};
use crate::operations::Request;
use crate::operations::atomics::without_view;

pub fn load(builder: &mut Builder, request: &Request) -> Value {
    let pointer = without_view(builder, request.operands[0]);
    let (align, flags) = access(builder, request.result, &request.operands[1..]);
    builder.load(request.result, pointer, align, flags)
}

/// The result means nothing.
pub fn store(builder: &mut Builder, request: &Request) -> Value {
    let pointer = without_view(builder, request.operands[0]);
    let value = request.operands[1];
    let (align, flags) = access(builder, builder.type_of(value), &request.operands[2..]);
    builder.store(pointer, value, align, flags);
    value
}

/// What the memory operands of an access say.
fn access(builder: &Builder, ty: TypeId, operands: &[Value]) -> (u32, Flags) {
    let mut literals = operands.iter().filter_map(|operand| operand.as_literal());
    let mask = MemoryAccess::from_bits_retain(literals.next().unwrap_or(0));
    let mut align = builder.module.types.align(ty) as u32;
    if mask.contains(MemoryAccess::ALIGNED) {
        align = literals.next().unwrap_or(align).min(align);
    }
    let mut flags = Flags::empty();
    flags.set(Flags::VOLATILE, mask.contains(MemoryAccess::VOLATILE));
    (align, flags)
}

pub fn compare(builder: &mut Builder, request: &Request) -> Value {
    let predicate = match request.op {
        Op::Core(Spv::PtrEqual) => IntPredicate::Eq,
        _ => IntPredicate::Ne,
    };
    let [left, right] = [0, 1].map(|index| {
        let pointer = without_view(builder, request.operands[index]);
        builder.bits_of(pointer)
    });
    builder.icmp(predicate, left, right)
}

/// The memory that a fence must order for a generic pointer. Any answer is right for private memory.
pub fn semantics_of(builder: &mut Builder, pointer: Value) -> Value {
    let pointer = without_view(builder, pointer);
    let local = builder.module.types.pointer(Space::Local);
    let narrowed = builder.cast(CastOp::CheckedSpace, pointer, local);
    let address = builder.bits_of(narrowed);
    let is_local = builder.icmp_with(IntPredicate::Ne, address, 0);
    let [if_local, otherwise] = [
        MemorySemantics::WORKGROUP_MEMORY,
        MemorySemantics::CROSS_WORKGROUP_MEMORY,
    ]
    .map(|memory| builder.number(TypeId::I32, memory.bits().into()));
    builder.select(is_local, if_local, otherwise)
}
