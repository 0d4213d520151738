//! Intrinsics that inform or question the optimizer.

use rspirv::spirv;

use super::{Call, Context};
use crate::error::Result;
use crate::ir::intrinsics::HintOp;
use crate::ir::legality::Legal;
use crate::ir::{Builder, CastOp, Constant, Flags, Op, TypeId, Value};
use crate::limits;
use crate::operations::{self, Request};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: HintOp,
    call: &Call,
) -> Result<Option<Value>> {
    Ok(match op {
        HintOp::Assume => {
            assume(builder, context, call[0])?;
            None
        }
        HintOp::Expect => Some(expect(builder, context, call)?),
        HintOp::ObjectSize => Some(object_size(builder, call)?),
        HintOp::IsConstant => Some(is_constant(builder, call)),
        HintOp::Always(number) => Some(builder.number(call.ty, number)),
        HintOp::Identity => Some(identity(builder, call)),
        // `traps` has put a return behind it.
        HintOp::Trap => None,
        HintOp::Ignored if call.ty == TypeId::VOID => None,
        HintOp::Ignored => Some(builder.zero(call.ty)),
    })
}

/// A pointer that an annotation decorates stays a value of its own, so that its uses can be told from the operand's.
fn identity(builder: &mut Builder, call: &Call) -> Value {
    let annotations = builder.body.annotations_at(builder.origin);
    let is_decorated = annotations
        .iter()
        .any(|each| each.kind.states_decorations());
    if !is_decorated || builder.space_of(call[0]).is_none() {
        return call[0];
    }
    let zero = builder.zero(builder.module.types.size_type());
    builder.push_flagged(Op::offset(1), call.ty, &[call[0], zero], Flags::IN_BOUNDS)
}

fn assume(builder: &mut Builder, context: &mut Context, condition: Value) -> Result<Value> {
    let op = Op::Core(spirv::Op::AssumeTrueKHR);
    let request = Request::new(op, TypeId::VOID, &[condition]);
    operations::write(builder, context.requirements, request)
}

fn expect(builder: &mut Builder, context: &mut Context, call: &Call) -> Result<Value> {
    if context.stand_ins.legal(&builder.module.types, call.ty) == Legal::Nowhere {
        return Ok(call[0]);
    }
    let request = Request::new(Op::Core(spirv::Op::ExpectKHR), call.ty, &[call[0], call[1]]);
    operations::write(builder, context.requirements, request)
}

fn is_constant(builder: &mut Builder, call: &Call) -> Value {
    let is_manifest = matches!(
        builder.module.constants.get(call[0]),
        Some(Constant::Bits(_) | Constant::Wide(_) | Constant::Null | Constant::Data(_))
    );
    builder.number(call.ty, is_manifest.into())
}

fn object_size(builder: &mut Builder, call: &Call) -> Result<Value> {
    let wants_upper_bound = call.immediate(builder, 1)? == 0;
    let unknown = if wants_upper_bound { -1 } else { 0 };
    Ok(builder.number(call.ty, bytes_left(builder, call[0]).unwrap_or(unknown)))
}

/// The bytes from a pointer to the end of its variable, if it is a constant offset into one.
fn bytes_left(builder: &Builder, pointer: Value) -> Option<i64> {
    let (storage, offset) = place_in_variable(builder, pointer)?;
    if offset < 0 {
        return Some(0);
    }
    Some((builder.module.types.size(storage) as i64 - offset).max(0))
}

/// The type of the variable that a pointer points into, and the offset.
fn place_in_variable(builder: &Builder, mut pointer: Value) -> Option<(TypeId, i64)> {
    let mut offset = 0i64;
    // An unknown size is always a right answer, so a long search may give up.
    for _ in 0..limits::NESTING {
        let Some(id) = pointer.as_inst() else {
            let &Constant::Global(global) = builder.module.constants.get(pointer)? else {
                return None;
            };
            let global = &builder.module.globals[global];
            // The type of an import may be shorter than its definition.
            global.initializer?;
            return Some((global.storage, offset));
        };
        match (builder.body[id].op, builder.body.operands(id)) {
            (Op::Alloca { storage, .. }, []) => return Some((storage, offset)),
            (Op::Cast(CastOp::Space | CastOp::Bitcast), &[base]) => pointer = base,
            (Op::Offset { stride, .. }, &[base, index]) => {
                let index = builder
                    .module
                    .constants
                    .signed(&builder.module.types, index)?;
                offset = offset.checked_add(index.checked_mul(stride as i64)?)?;
                pointer = base;
            }
            _ => return None,
        }
    }
    None
}
