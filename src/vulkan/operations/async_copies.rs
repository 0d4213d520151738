//! Asynchronous copies. Each work-item copies its share at once, so waiting is a barrier, and an event
//! tells nothing.

use rspirv::spirv::MemorySemantics;

use super::{Context, Group, memory_model};
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Builder, Flags, Op, Space, Type, TypeId, Value};
use crate::operations::Request;
use crate::operations::atomics::without_view;

pub fn copy(builder: &mut Builder, context: &mut Context, request: &Request) -> Result<Value> {
    let [scope, target, source, count, stride, _event] = request.operands[..] else {
        unreachable!("the signature has six operands");
    };
    let group = Group::named_by(builder, scope)?;
    let element = element_type(builder, target)?;
    let [target, source] = [target, source].map(|pointer| without_view(builder, pointer));
    let own = group.own_index(builder, context)?;
    let size = group.size(builder, context)?;
    let ty = builder.type_of(count);
    let [own, size] = [own, size].map(|number| builder.resize_as(number, ty, Sign::Unsigned));
    builder.call_helper(
        Purpose::CopyShare(element),
        TypeId::VOID,
        &[target, source, count, stride, own, size],
        |builder, parameters| copy_share(builder, element, parameters),
    )?;
    Ok(builder.zero(request.result))
}

/// OpenCL copies vectors of three lanes as those of four.
fn element_type(builder: &mut Builder, pointer: Value) -> Result<TypeId> {
    let Some(Op::View { pointee }) = pointer.as_inst().map(|id| builder.body[id].op) else {
        return Err(Error::unsupported(
            "an asynchronous copy must state the type of its elements",
        ));
    };
    Ok(match builder.module.types[pointee] {
        Type::Vector { element, len: 3 } => builder.module.types.vector(element, 4),
        _ => pointee,
    })
}

/// The body of a helper. The stride is that of the global side.
fn copy_share(builder: &mut Builder, element: TypeId, parameters: &[Value]) -> Result<()> {
    let &[target, source, count, stride, own, group_size] = parameters else {
        unreachable!("the helper has six parameters");
    };
    let layout = builder.module.types.layout(element);
    let align = layout.align as u32;
    builder.fold_below([own, count, group_size], &[], |builder, index, _| {
        let strided = builder.binary(BinaryOp::Mul, index, stride);
        let [target, source] = [target, source].map(|base| match builder.space_of(base) {
            Some(Space::Local) => builder.advance(base, index, layout.size),
            _ => builder.advance(base, strided, layout.size),
        });
        let value = builder.load(element, source, align, Flags::empty());
        builder.store(target, value, align, Flags::empty());
        Default::default()
    });
    builder.finish(None)
}

/// The result means nothing.
pub fn wait(builder: &mut Builder, context: &Context, scope: Value) -> Result<Value> {
    let group = Group::named_by(builder, scope)?;
    let mut more = MemorySemantics::empty();
    if context.model.copies_to_global {
        more = MemorySemantics::CROSS_WORKGROUP_MEMORY;
    }
    Ok(memory_model::barrier(builder, group, more))
}
