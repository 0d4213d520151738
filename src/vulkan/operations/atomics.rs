//! What `normalize` leaves of atomics that Vulkan lacks: flags, and plain accesses to floats, which
//! would take a device feature.

use rspirv::spirv::Op as Spv;

use super::Context;
use crate::error::Result;
use crate::ir::{Builder, Flags, InstId, IntPredicate, Op, Rewrite, TypeId};
use crate::operations::atomics::{accessed_type, capability, without_view};

pub fn fit(
    builder: &mut Builder,
    context: &mut Context,
    id: InstId,
    opcode: Spv,
) -> Result<Rewrite> {
    let mut operands = builder.operands(id);
    let accessed = accessed_type(builder, opcode, builder.body[id].ty, &operands);
    match opcode {
        Spv::AtomicFlagTestAndSet => {
            operands.push(builder.number(TypeId::I32, 1));
            let old = builder.push(Op::Core(Spv::AtomicExchange), TypeId::I32, &operands);
            Ok(Rewrite::Replace(builder.icmp_with(
                IntPredicate::Ne,
                old,
                0,
            )))
        }
        Spv::AtomicFlagClear => {
            operands.push(builder.zero(TypeId::I32));
            builder.push(Op::Core(Spv::AtomicStore), TypeId::VOID, &operands);
            Ok(Rewrite::Remove)
        }
        Spv::AtomicLoad | Spv::AtomicStore | Spv::AtomicExchange if accessed == TypeId::F32 => {
            Ok(on_bits(builder, id))
        }
        _ => {
            if let Some(capability) = capability(opcode, accessed) {
                context.requirements.capability(capability)?;
            }
            context.model.fit_atomic(builder, id);
            Ok(Rewrite::Keep)
        }
    }
}

/// A load, store or exchange of a float, as one of an integer.
fn on_bits(builder: &mut Builder, id: InstId) -> Rewrite {
    let (op, ty) = (builder.body[id].op, builder.body[id].ty);
    let mut operands = builder.operands(id);
    let pointer = without_view(builder, operands[0]);
    let view = Op::View {
        pointee: TypeId::I32,
    };
    operands[0] = builder.push_flagged(view, builder.type_of(pointer), &[pointer], Flags::INVENTED);
    if let Some(value) = operands.get_mut(3) {
        *value = builder.bits_of(*value);
    }
    if ty == TypeId::VOID {
        builder.push(op, ty, &operands);
        return Rewrite::Remove;
    }
    let bits = builder.push(op, TypeId::I32, &operands);
    Rewrite::Replace(builder.bits_as(bits, ty))
}
