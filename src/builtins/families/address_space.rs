//! Finding out where a generic pointer points.

use super::prelude::*;
use crate::builtins::arguments::as_generic;
use crate::ir::{BinaryOp, CastOp, Space};

pub static ROWS: &[Row] = &[
    custom("__to_{global,local,private}", &[Pointer, Pointer], narrow),
    core("get_fence", Spv::GenericPtrMemSemantics).adapted_by(fence_flags),
];

pub fn narrow(call: &mut Call) -> Result<Value> {
    let space = call.types().space(call.result);
    if !matches!(space, Some(Space::Global | Space::Local | Space::Private)) {
        return Err(call.misuse("gives a global, local or private pointer"));
    }
    let pointer = as_generic(call.builder, call.arguments[0]);
    Ok(call
        .builder
        .cast(CastOp::CheckedSpace, pointer, call.result))
}

/// SPIR-V has the bits for local and global memory eight places higher.
fn fence_flags(call: &mut Call, op: Op) -> Result<Value> {
    let semantics = call.write(op)?;
    Ok(call.builder.binary_with(BinaryOp::LShr, semantics, 8))
}
