//! Gives the pointers in a type their declared pointees.
//!
//! A named struct stays as it is, whatever its members are, so following a pointer to one goes no further. That is why
//! a chain of structs costs no stack.

use super::handles;
use crate::ir::{Heights, IdVec, Type, TypeId, Types};
use crate::limits;
use crate::read::types::{Converter, Node, NodeId};

#[derive(Clone, Copy, Debug)]
pub struct Declared {
    /// As values and members have it.
    pub plain: TypeId,
    pub with_pointees: TypeId,
}

#[derive(Clone, Copy)]
enum Conversion {
    Unvisited,
    /// It is being converted, or it has no counterpart.
    Missing,
    Done(Declared),
}

pub struct Pointees<'c, 'a> {
    pub types: &'c mut Types,
    converter: &'c mut Converter<'a>,
    conversions: IdVec<NodeId, Conversion>,
    heights: Heights,
}

impl<'c, 'a> Pointees<'c, 'a> {
    pub fn new(types: &'c mut Types, converter: &'c mut Converter<'a>) -> Self {
        Self {
            types,
            conversions: IdVec::filled(converter.nodes.len(), Conversion::Unvisited),
            converter,
            heights: Heights::default(),
        }
    }

    pub fn convert(&mut self, node: NodeId) -> Option<Declared> {
        self.nested(node, 0)
    }

    fn nested(&mut self, node: NodeId, depth: u32) -> Option<Declared> {
        if depth > limits::NESTING {
            return None;
        }
        match *self.conversions.get(node)? {
            Conversion::Done(declared) => return Some(declared),
            Conversion::Missing => return None,
            Conversion::Unvisited => {}
        }
        self.conversions[node] = Conversion::Missing;
        let plain = self.converter.try_ty(self.types, node)?;
        if plain == TypeId::VOID {
            return None;
        }
        let with_pointees = self.add_pointees(node, plain, depth + 1);
        let with_pointees = with_pointees.and_then(|ty| self.heights.admit(self.types, ty));
        let declared = Declared {
            plain,
            with_pointees: with_pointees.unwrap_or(plain),
        };
        self.conversions[node] = Conversion::Done(declared);
        Some(declared)
    }

    /// None if the type stays as it is.
    fn add_pointees(&mut self, node: NodeId, plain: TypeId, depth: u32) -> Option<TypeId> {
        let nodes = self.converter.nodes;
        let ty = match (&nodes[node], self.types[plain]) {
            (&Node::Pointer { pointee, .. }, Type::Pointer { space, .. }) => Type::Pointer {
                space,
                pointee: Some(self.pointee(pointee?, depth)?),
            },
            (&Node::Vector { element, .. }, Type::Vector { len, .. }) => Type::Vector {
                element: self.nested(element, depth)?.with_pointees,
                len,
            },
            (&Node::Array { element, .. }, Type::Array { len, stride, .. }) => Type::Array {
                element: self.nested(element, depth)?.with_pointees,
                len,
                stride,
            },
            (Node::Tuple(fields), Type::Struct(id)) => {
                let mut definition = self.types[id].clone();
                for (member, &part) in definition.members.iter_mut().zip(&fields.types) {
                    member.ty = self.nested(part, depth)?.with_pointees;
                }
                return Some(self.types.add_struct(definition));
            }
            _ => return None,
        };
        Some(self.types.intern(ty))
    }

    fn pointee(&mut self, node: NodeId, depth: u32) -> Option<TypeId> {
        match self.converter.nodes.get(node)? {
            Node::Struct { name, fields: None } if handles::is_reserved(name) => {
                Some(self.types.intern(Type::HandleBody(handles::handle(name)?)))
            }
            _ => Some(self.nested(node, depth)?.with_pointees),
        }
    }
}
