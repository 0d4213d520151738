//! Finding out where a generic pointer points.

use super::prelude::*;
use crate::ir::{BinaryOp, CastOp, Space};

pub static ROWS: &[Row] = &[
    row("__to_{global,local,private}", &[Pointer, Pointer], narrow),
    row("get_fence", &[INT, Pointer], fence_flags),
];

/// The first argument as a generic pointer.
fn generic(c: &mut Call) -> Value {
    let ty = c.types().pointer(Space::Generic);
    c.b.cast(CastOp::Space, c.arguments[0], ty)
}

pub fn narrow(c: &mut Call) -> Result<Value> {
    if !matches!(
        c.b.module.types.space(c.result),
        Some(Space::Global | Space::Local | Space::Private)
    ) {
        return Err(c.misuse("gives a global, local or private pointer"));
    }
    let pointer = generic(c);
    Ok(c.b.cast(CastOp::CheckedSpace, pointer, c.result))
}

/// SPIR-V has the bits for local and global memory eight places higher.
fn fence_flags(c: &mut Call) -> Result<Value> {
    let pointer = generic(c);
    let pointer = c.reinterpret(pointer, TypeId::I8);
    let semantics = c.emit(Spv::GenericPtrMemSemantics, &[pointer]);
    Ok(c.b.binary_with(BinaryOp::LShr, semantics, 8))
}
