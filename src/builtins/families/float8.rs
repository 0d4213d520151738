//! The conversions of SPV_EXT_float8. LLVM has no such floats, so the input holds their bits in `i8`.

use rspirv::spirv::{self, Capability};

use super::prelude::*;
use crate::ir::{CastOp, Decoration, Encoding, Handle, Matrix, Type, Types};

pub static ROWS: &[Row] = &[
    custom(
        "__builtin_spirv_Convert{E4M3,E5M2}To{FP16,BF16}EXT",
        &[Unchecked, Unchecked],
        widen,
    ),
    custom(
        "__builtin_spirv_Convert{FP16,BF16}To{E4M3,E5M2}EXT",
        &[Unchecked, Unchecked],
        narrow,
    ),
    custom(
        "__builtin_spirv_ClampConvert{FP16,BF16}To{E4M3,E5M2}INTEL",
        &[Unchecked, Unchecked],
        narrow_and_clamp,
    ),
];

fn widen(call: &mut Call) -> Result<Value> {
    let small = small_floats(
        call,
        [call.choices[0], call.choices[1]],
        call.argument_type(0),
        call.result,
    )?;
    let value = call.builder.cast(CastOp::Bitcast, call.arguments[0], small);
    call.write_step(Spv::FConvert, call.result, &[value])
}

fn narrow(call: &mut Call) -> Result<Value> {
    let value = to_small_floats(call)?;
    Ok(call.builder.cast(CastOp::Bitcast, value, call.result))
}

/// What is too large becomes the largest finite number.
fn narrow_and_clamp(call: &mut Call) -> Result<Value> {
    let value = to_small_floats(call)?;
    let kind = spirv::Decoration::SaturatedToLargestFloat8NormalConversionEXT;
    let id = value.as_inst().expect("a conversion is one instruction");
    call.builder
        .body
        .decorations
        .push((id, Decoration::new(kind, &[])));
    Ok(call.builder.cast(CastOp::Bitcast, value, call.result))
}

fn to_small_floats(call: &mut Call) -> Result<Value> {
    let small = small_floats(
        call,
        [call.choices[1], call.choices[0]],
        call.result,
        call.argument_type(0),
    )?;
    call.write_step(Spv::FConvert, small, &[call.arguments[0]])
}

/// The type whose bits `bytes` holds. Checks that `floats` has the same shape, and the format that the name gives it.
fn small_floats(
    call: &mut Call,
    [small, large]: [&str; 2],
    bytes: TypeId,
    floats: TypeId,
) -> Result<TypeId> {
    call.requirements.capability(Capability::Float8EXT)?;
    let encoding = if small == "E4M3" {
        Encoding::Float8E4M3
    } else {
        Encoding::Float8E5M2
    };
    let large = if large == "FP16" {
        TypeId::F16
    } else {
        TypeId::BF16
    };
    let types = call.types_mut();
    let has_shape = types.as_matrix(bytes).is_some() || INTEGERS.contains(types, bytes);
    if !has_shape
        || with_element(types, floats, TypeId::I8) != bytes
        || with_element(types, bytes, large) != floats
    {
        return Err(call.misuse("converts between bytes and as many floats of 16 bits"));
    }
    let element = types.intern(Type::EncodedFloat(encoding));
    Ok(with_element(types, bytes, element))
}

/// A scalar, vector or matrix of another element.
fn with_element(types: &mut Types, shape: TypeId, element: TypeId) -> TypeId {
    match types.as_matrix(shape) {
        Some(matrix) => types.intern(Type::Handle(Handle::Matrix(Matrix { element, ..matrix }))),
        None => types.shaped_like(shape, element),
    }
}
