//! The types of a file as it declares them, pointees included.

use std::borrow::Cow;

use crate::ir::{IdVec, Packing, TypeId, define_id};

define_id!(NodeId);

pub type Nodes<'a> = IdVec<NodeId, Node<'a>>;

/// A type. In a damaged file, its parts may be missing from the table or lead back to itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node<'a> {
    /// A type that we do not know, or that is mentioned and never defined.
    Other,
    /// A type that SPIR-V lacks, by its name.
    Foreign(&'static str),
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    /// As many bits, which may be those of a pointer. They count as an integer.
    Bytes(u32),
    Float(TypeId),
    Pointer {
        space: u32,
        pointee: Option<NodeId>,
    },
    Vector {
        element: NodeId,
        len: u64,
    },
    ScalableVector {
        element: NodeId,
        len: u64,
    },
    Array {
        element: NodeId,
        len: u64,
    },
    Tuple(Fields),
    /// A numbered struct has an empty name, and an opaque one has no fields.
    Struct {
        name: Cow<'a, [u8]>,
        fields: Option<Fields>,
    },
    Function {
        result: NodeId,
        parameters: Vec<NodeId>,
        variadic: bool,
    },
    Extension(Box<Extension>),
}

/// The parts of a [`Node::Function`].
#[derive(Clone, Copy)]
pub struct Prototype<'n> {
    pub result: NodeId,
    /// Whether the result is other than void.
    pub has_value: bool,
    pub parameters: &'n [NodeId],
    pub variadic: bool,
}

impl<'n> Prototype<'n> {
    /// None if the node is no function.
    #[inline]
    pub fn of(nodes: &'n Nodes, node: NodeId) -> Option<Self> {
        let &Node::Function {
            result,
            ref parameters,
            variadic,
        } = nodes.get(node)?
        else {
            return None;
        };
        let has_value = !matches!(nodes.get(result), Some(Node::Void));
        Some(Self {
            result,
            has_value,
            parameters,
            variadic,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields {
    pub types: Vec<NodeId>,
    pub packing: Packing,
}

/// `target("name", types..., numbers...)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Extension {
    pub name: Vec<u8>,
    pub types: Vec<NodeId>,
    pub numbers: Vec<u64>,
}

impl NodeId {
    /// A number that is too large still names no type.
    pub fn from_number(number: u64) -> Self {
        Self::at(number.min(u32::MAX.into()) as usize)
    }
}
