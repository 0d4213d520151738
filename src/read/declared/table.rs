//! The types and symbols of a file as it declares them, pointees included.

use std::borrow::Cow;

use crate::ir::{IdVec, Packing, TypeId, define_id};

define_id!(NodeId);

/// A type. In a damaged file, its parts may be missing from the table or lead back to itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node<'a> {
    /// A type that has no counterpart in the IR, or that is mentioned and never defined.
    Other,
    Int(u32),
    /// `void` or a float.
    Simple(TypeId),
    Pointer {
        space: u32,
        pointee: Option<NodeId>,
    },
    Vector {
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
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields {
    pub types: Vec<NodeId>,
    pub packing: Packing,
}

/// A global variable with the type of its contents, or a function. A numbered one has an empty name.
#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub ty: NodeId,
}

/// Symbols are in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Declarations<'a> {
    pub nodes: IdVec<NodeId, Node<'a>>,
    pub variables: Vec<Symbol<'a>>,
    pub functions: Vec<Symbol<'a>>,
}
