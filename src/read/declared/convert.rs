//! Turns declared types into the IR's.
//!
//! A named struct is the one that LLVM holds, whatever its members are, so following a pointer to
//! one goes no further. That is why a chain of structs costs no stack.

use hashbrown::HashMap;

use super::handles;

use super::table::{Fields, Node, NodeId};
use crate::ir::{Heights, IdVec, Packing, Space, Struct, Type, TypeId, Types};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Converted {
    /// As values and members have it.
    pub plain: TypeId,
    pub with_pointees: TypeId,
}

impl Converted {
    fn same(id: TypeId) -> Self {
        Self {
            plain: id,
            with_pointees: id,
        }
    }
}

#[derive(Clone, Copy)]
enum Conversion {
    Unvisited,
    /// It is being converted, or it has no counterpart.
    Missing,
    Done(Converted),
}

pub struct Converter<'a> {
    pub types: &'a mut Types,
    nodes: &'a IdVec<NodeId, Node<'a>>,
    conversions: IdVec<NodeId, Conversion>,
    heights: Heights,
    /// The IR's numbered structs that no node has taken, the oldest last, by members and packing.
    numbered: HashMap<(Vec<TypeId>, Packing), Vec<TypeId>>,
}

impl<'a> Converter<'a> {
    /// `named` holds the type of each struct that has a name.
    pub fn new(
        types: &'a mut Types,
        nodes: &'a IdVec<NodeId, Node<'a>>,
        named: &[(NodeId, TypeId)],
    ) -> Self {
        let mut conversions = IdVec::filled(nodes.len(), Conversion::Unvisited);
        for &(node, id) in named {
            conversions[node] = Conversion::Done(Converted::same(id));
        }
        let mut numbered: HashMap<_, Vec<_>> = HashMap::new();
        for id in (0..types.len()).rev().map(TypeId::at) {
            if let Some(found) = types
                .as_struct(id)
                .filter(|found| found.name.as_deref() == Some(&[]))
            {
                let members = found.members.iter().map(|member| member.ty).collect();
                numbered
                    .entry((members, found.packing))
                    .or_default()
                    .push(id);
            }
        }
        Self {
            types,
            nodes,
            conversions,
            heights: Heights::default(),
            numbered,
        }
    }

    pub fn convert(&mut self, node: NodeId) -> Option<Converted> {
        self.nested(node, 0)
    }

    fn nested(&mut self, node: NodeId, depth: u32) -> Option<Converted> {
        if depth > limits::NESTING {
            return None;
        }
        match *self.conversions.get(node)? {
            Conversion::Done(converted) => return Some(converted),
            Conversion::Missing => return None,
            Conversion::Unvisited => {}
        }
        self.conversions[node] = Conversion::Missing;
        let Converted {
            plain,
            with_pointees,
        } = self.build(node, depth + 1)?;
        let plain = self.heights.admit(self.types, plain)?;
        let converted = Converted {
            plain,
            with_pointees: self
                .heights
                .admit(self.types, with_pointees)
                .unwrap_or(plain),
        };
        self.conversions[node] = Conversion::Done(converted);
        Some(converted)
    }

    fn build(&mut self, node: NodeId, depth: u32) -> Option<Converted> {
        match self.nodes[node] {
            Node::Other | Node::Function { .. } => None,
            Node::Int(bits @ 1..=limits::INTEGER_BITS) => {
                Some(Converted::same(self.types.int(bits)))
            }
            Node::Int(_) | Node::Simple(TypeId::VOID) => None,
            Node::Simple(id) => Some(Converted::same(id)),
            Node::Pointer { space, pointee } => {
                let space = Space::from_number(space)?;
                let pointee = pointee.and_then(|pointee| self.pointee(pointee, depth));
                let with_pointees = self.types.intern(Type::Pointer { space, pointee });
                Some(Converted {
                    plain: self.types.pointer(space),
                    with_pointees,
                })
            }
            Node::Vector { element, len } => {
                let len = u32::try_from(len)
                    .ok()
                    .filter(|len| (1..=limits::VECTOR_LANES).contains(len))?;
                let element = self.nested(element, depth)?;
                let is_scalar = matches!(
                    self.types[element.plain],
                    Type::Int(_) | Type::Float(_) | Type::Pointer { .. }
                );
                if !is_scalar {
                    return None;
                }
                Some(Converted {
                    plain: self.types.vector(element.plain, len),
                    with_pointees: self.types.vector(element.with_pointees, len),
                })
            }
            Node::Array { element, len } => {
                let Converted {
                    plain,
                    with_pointees,
                } = self.nested(element, depth)?;
                Some(Converted {
                    plain: self.array(plain, len)?,
                    with_pointees: self.array(with_pointees, len)?,
                })
            }
            Node::Tuple(ref fields) => self.tuple(fields, depth),
            Node::Struct {
                ref name,
                ref fields,
            } if name.is_empty() => self.numbered_struct(fields.as_ref(), depth),
            Node::Struct { .. } => None,
        }
    }

    fn pointee(&mut self, node: NodeId, depth: u32) -> Option<TypeId> {
        match self.nodes.get(node)? {
            Node::Struct { name, fields: None } if handles::is_reserved(name) => {
                Some(self.types.intern(Type::HandleBody(handles::handle(name)?)))
            }
            _ => Some(self.nested(node, depth)?.with_pointees),
        }
    }

    fn tuple(&mut self, fields: &Fields, depth: u32) -> Option<Converted> {
        let parts: Vec<Converted> = fields
            .types
            .iter()
            .map(|&part| self.nested(part, depth))
            .collect::<Option<_>>()?;
        let mut definition = self.lay_out(parts.iter().map(|part| part.plain), fields.packing)?;
        let plain = self.types.add_struct(definition.clone());
        for (member, part) in definition.members.iter_mut().zip(parts) {
            member.ty = part.with_pointees;
        }
        Some(Converted {
            plain,
            with_pointees: self.types.add_struct(definition),
        })
    }

    /// A literal struct, by OpenCL's rules.
    fn lay_out(&self, parts: impl Iterator<Item = TypeId>, packing: Packing) -> Option<Struct> {
        let definition = self.types.lay_out(&parts.collect::<Vec<_>>(), packing)?;
        (definition.size <= limits::TYPE_BYTES).then_some(definition)
    }

    /// LLVM cannot be asked for a struct by its number, so one with the same members stands for it.
    /// This pairs two readings of one file, exactly. The source's structs are `infer`'s to find.
    fn numbered_struct(&mut self, fields: Option<&Fields>, depth: u32) -> Option<Converted> {
        let mut definition = Struct {
            incomplete: true,
            ..Struct::default()
        };
        if let Some(fields) = fields {
            let parts: Vec<TypeId> = fields
                .types
                .iter()
                .map(|&part| self.plain(part, depth))
                .collect::<Option<_>>()?;
            definition = self.lay_out(parts.iter().copied(), fields.packing)?;
            if let Some(known) = self
                .numbered
                .get_mut(&(parts, fields.packing))
                .and_then(Vec::pop)
            {
                return Some(Converted::same(known));
            }
        }
        Some(Converted::same(self.types.add_struct(Struct {
            name: Some(Box::default()),
            ..definition
        })))
    }

    /// A member's type, found without following pointers, which may lead back to its struct.
    fn plain(&mut self, node: NodeId, depth: u32) -> Option<TypeId> {
        if depth > limits::NESTING {
            return None;
        }
        match *self.nodes.get(node)? {
            Node::Pointer { space, .. } => Some(self.types.pointer(Space::from_number(space)?)),
            Node::Array { element, len } => {
                let element = self.plain(element, depth + 1)?;
                self.array(element, len)
            }
            _ => Some(self.nested(node, depth)?.plain),
        }
    }

    fn array(&mut self, element: TypeId, len: u64) -> Option<TypeId> {
        if len.saturating_mul(self.types.size(element).max(1)) > limits::TYPE_BYTES {
            return None;
        }
        Some(self.types.array(element, len))
    }
}
