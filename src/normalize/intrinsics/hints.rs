//! Intrinsics that inform or question the optimizer.

use rspirv::spirv::{self, Capability};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::legality::Legal;
use crate::ir::{Builder, CastOp, Constant, Op, TypeId, Value};
use crate::limits;

pub(super) fn assume(b: &mut Builder, context: &mut Context, call: &Call) -> Result<Option<Value>> {
    if let [condition] = call.arguments[..]
        && b.type_of(condition) == TypeId::BOOL
        && context
            .requirements
            .try_capability(Capability::ExpectAssumeKHR)
    {
        b.push(
            Op::Core(spirv::Op::AssumeTrueKHR),
            TypeId::VOID,
            &[condition],
        );
    }
    Ok(None)
}

pub(super) fn expect(b: &mut Builder, context: &mut Context, call: &Call) -> Result<Option<Value>> {
    let is_kept = context.types.legal(&b.module.types, call.ty) != Legal::Nowhere
        && context
            .requirements
            .try_capability(Capability::ExpectAssumeKHR);
    Ok(Some(if is_kept {
        b.push(
            Op::Core(spirv::Op::ExpectKHR),
            call.ty,
            &call.arguments[..2],
        )
    } else {
        call[0]
    }))
}

pub(super) fn is_constant(b: &mut Builder, call: &Call) -> Value {
    let is_manifest = matches!(
        b.module.constants.get(call[0]),
        Some(Constant::Bits(_) | Constant::Wide(_) | Constant::Null | Constant::Data(_))
    );
    b.number(call.ty, is_manifest.into())
}

pub(super) fn object_size(b: &mut Builder, call: &Call) -> Result<Value> {
    let unknown = if call.immediate(b, 1)? == 0 { -1 } else { 0 };
    Ok(b.number(call.ty, bytes_left(b, call[0]).unwrap_or(unknown)))
}

/// The bytes from a pointer to the end of its variable, if it is a constant offset into one.
fn bytes_left(b: &Builder, mut pointer: Value) -> Option<i64> {
    let mut offset = 0i64;
    let mut steps = 0..limits::NESTING;
    let storage = loop {
        // An unknown size is always a right answer, and keeps each call cheap.
        steps.next()?;
        let Some(id) = pointer.as_inst() else {
            let &Constant::Global(global) = b.module.constants.get(pointer)? else {
                return None;
            };
            break b.module.globals[global]
                .initializer
                .map(|_| b.module.globals[global].storage)?;
        };
        match (b.body[id].op, b.body.operands(id)) {
            (Op::Alloca { storage, .. }, []) => break storage,
            (Op::Cast(CastOp::Space | CastOp::Bitcast), &[base]) => pointer = base,
            (Op::Offset { stride, .. }, &[base, index]) => {
                let index = b.module.constants.signed(&b.module.types, index)?;
                (pointer, offset) = (base, offset.checked_add(index.checked_mul(stride as i64)?)?);
            }
            _ => return None,
        }
    };
    Some(if offset < 0 {
        0
    } else {
        (b.module.types.size(storage) as i64 - offset).max(0)
    })
}
