//! Reads the table of types, of any version of LLVM.

use super::codes::{block, ty};
use super::container::text;
use super::outline::Outline;
use crate::error::Result;
use crate::ir::{Packing, TypeId};
use crate::read::types::{Extension, Fields, Node, NodeId, Nodes};

pub fn read(outline: &Outline) -> Result<Nodes<'static>> {
    let mut nodes = Nodes::default();
    let mut name = Vec::new();
    outline.for_each_record(block::TYPES, |code, fields| {
        match code {
            ty::COUNT => {}
            ty::NAME => name = text(fields),
            _ => _ = nodes.push(node(code, fields, &mut name).unwrap_or(Node::Other)),
        }
        Ok(())
    })?;
    Ok(nodes)
}

/// A struct or an extension takes `name`, which the record before it has set.
fn node(code: u64, fields: &[u64], name: &mut Vec<u8>) -> Option<Node<'static>> {
    let id = NodeId::from_number;
    Some(match (code, fields) {
        (ty::VOID, _) => Node::Void,
        (ty::LABEL, _) => Node::Label,
        (ty::METADATA, _) => Node::Metadata,
        (ty::TOKEN, _) => Node::Token,
        (ty::HALF, _) => Node::Float(TypeId::F16),
        (ty::FLOAT, _) => Node::Float(TypeId::F32),
        (ty::DOUBLE, _) => Node::Float(TypeId::F64),
        (ty::BFLOAT, _) => Node::Float(TypeId::BF16),
        (ty::FP128, _) => Node::Foreign("fp128"),
        (ty::PPC_FP128, _) => Node::Foreign("ppc_fp128"),
        (ty::X86_FP80, _) => Node::Foreign("x86_fp80"),
        (ty::X86_MMX, _) => Node::Foreign("x86_mmx"),
        (ty::X86_AMX, _) => Node::Foreign("x86_amx"),
        (ty::INTEGER, &[bits, ..]) => Node::Int(bits.try_into().ok()?),
        (ty::BYTES, &[bits, ..]) => Node::Bytes(bits.try_into().ok()?),
        (ty::POINTER, &[space]) => Node::Pointer {
            space: space.try_into().ok()?,
            pointee: None,
        },
        (ty::TYPED_POINTER, &[pointee, ref space @ ..]) => Node::Pointer {
            space: space.first().copied().unwrap_or(0).try_into().ok()?,
            pointee: Some(id(pointee)),
        },
        (ty::ARRAY, &[len, element, ..]) => Node::Array {
            element: id(element),
            len,
        },
        (ty::VECTOR, &[len, element] | &[len, element, 0]) => Node::Vector {
            element: id(element),
            len,
        },
        (ty::VECTOR, &[len, element, ..]) => Node::ScalableVector {
            element: id(element),
            len,
        },
        (ty::TUPLE, [packed, types @ ..]) => Node::Tuple(members(*packed, types)),
        (ty::STRUCT, [packed, types @ ..]) => Node::Struct {
            name: std::mem::take(name).into(),
            fields: Some(members(*packed, types)),
        },
        (ty::OPAQUE_STRUCT, _) => Node::Struct {
            name: std::mem::take(name).into(),
            fields: None,
        },
        (ty::FUNCTION, [variadic, result, parameters @ ..])
        | (ty::OLD_FUNCTION, [variadic, _, result, parameters @ ..]) => Node::Function {
            result: id(*result),
            parameters: ids(parameters),
            variadic: *variadic != 0,
        },
        (ty::EXTENSION, [type_count, parameters @ ..]) => {
            let (types, numbers) = parameters.split_at_checked((*type_count).try_into().ok()?)?;
            Node::Extension(Box::new(Extension {
                name: std::mem::take(name),
                types: ids(types),
                numbers: numbers.to_vec(),
            }))
        }
        _ => return None,
    })
}

fn ids(numbers: &[u64]) -> Vec<NodeId> {
    numbers.iter().copied().map(NodeId::from_number).collect()
}

fn members(packed: u64, types: &[u64]) -> Fields {
    Fields {
        types: ids(types),
        packing: if packed == 0 {
            Packing::Natural
        } else {
            Packing::Packed
        },
    }
}
