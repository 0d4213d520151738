//! The names of OpenCL C's scalars and vectors, as clang writes them in metadata.

use crate::ir::{TypeId, Types};

/// `uint`, `unsigned int` or `_Atomic(int)`.
pub fn scalar(mut name: &[u8]) -> Option<TypeId> {
    if let Some([inner @ .., b')']) = name.strip_prefix(b"_Atomic(") {
        name = inner;
    }
    let name = name
        .strip_prefix(b"unsigned ")
        .or(name.strip_prefix(b"signed "))
        .unwrap_or(name);
    Some(match name {
        b"char" | b"uchar" | b"bool" | b"_Bool" => TypeId::I8,
        b"short" | b"ushort" => TypeId::I16,
        b"int" | b"uint" => TypeId::I32,
        b"long" | b"ulong" => TypeId::I64,
        b"half" => TypeId::F16,
        b"float" => TypeId::F32,
        b"double" => TypeId::F64,
        _ => return None,
    })
}

/// `float4`, or `float __attribute__((ext_vector_type(4)))`.
pub fn vector(types: &mut Types, name: &[u8]) -> Option<TypeId> {
    let name = str::from_utf8(name).ok()?;
    let (element, lanes) = match name.split_once(" __attribute__((ext_vector_type(") {
        Some((element, rest)) => (element, rest.strip_suffix(")))")?),
        None => name.split_at(name.find(|character: char| character.is_ascii_digit())?),
    };
    let lanes = lanes.parse().ok()?;
    if !matches!(lanes, 2 | 3 | 4 | 8 | 16) {
        return None;
    }
    Some(types.stored_vector(scalar(element.as_bytes())?, lanes))
}
