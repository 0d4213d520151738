//! Turns declared types into the IR's, with the offsets and strides of the input's data layout.
//!
//! A type is converted when it is first needed, so one that nothing uses can be of any kind. Pointees are dropped here;
//! `declared` makes claims of them.

mod extensions;
mod refusal;
mod spelling;
mod table;

use hashbrown::HashMap;

use super::data_layout::DataLayout;
use crate::error::Result;
use crate::ir::layout::{Layout, StructLayout};
use crate::ir::{IdVec, Member, Name, Packing, Signature, Struct, Type, TypeId, Types};
use crate::limits;
use refusal::Refusal;
pub use spelling::{identifier, spell};
pub use table::{Extension, Fields, Node, NodeId, Nodes, Prototype};

type Outcome<T = Converted> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Debug)]
pub struct Converted {
    pub id: TypeId,
    /// How many levels of aggregates it has.
    height: u32,
    /// By the input's data layout. Void and opaque structs have none.
    layout: Option<Layout>,
}

pub struct Converter<'a> {
    pub nodes: &'a Nodes<'a>,
    pub data_layout: &'a DataLayout,
    outcomes: IdVec<NodeId, Option<Outcome>>,
    /// Numbered structs that the IR has already, the oldest last, by members and packing. One stands for a node with
    /// the same members, since two readings of a file have nothing else to pair them by.
    numbered: HashMap<(Vec<TypeId>, Packing), Vec<TypeId>>,
}

impl<'a> Converter<'a> {
    pub fn new(nodes: &'a Nodes<'a>, data_layout: &'a DataLayout) -> Self {
        Self {
            nodes,
            data_layout,
            outcomes: IdVec::filled(nodes.len(), None),
            numbered: HashMap::new(),
        }
    }

    /// A converter for another reading of the same module, which gives the same struct wherever both have one.
    pub fn for_other_reading<'b>(
        &mut self,
        types: &mut Types,
        nodes: &'b Nodes<'b>,
    ) -> Converter<'b>
    where
        'a: 'b,
    {
        let own_structs: HashMap<&[u8], NodeId> = named_structs(self.nodes).collect();
        let mut other = Converter::new(nodes, self.data_layout);
        for (name, node) in named_structs(nodes) {
            if let Some(&own) = own_structs.get(name) {
                other.outcomes[node] = Some(self.nested(types, own, 0));
            }
        }
        for id in (0..types.len()).rev().map(TypeId::at) {
            if let Some(definition) = types.as_struct(id)
                && definition.name.as_deref() == Some(&[])
                && !definition.incomplete
            {
                other
                    .numbered
                    .entry(shape(definition))
                    .or_default()
                    .push(id);
            }
        }
        other
    }

    #[inline]
    pub fn ty(&mut self, types: &mut Types, node: NodeId) -> Result<TypeId> {
        if let Some(Some(Ok(known))) = self.outcomes.get(node) {
            return Ok(known.id);
        }
        let outcome = self.nested(types, node, 0);
        Ok(outcome.map_err(|refusal| refusal.to_error(self.nodes))?.id)
    }

    /// The nodes that have become types.
    pub fn converted(&self) -> impl Iterator<Item = (NodeId, TypeId)> {
        let outcomes = self.outcomes.iter();
        outcomes.filter_map(|(node, &outcome)| Some((node, outcome?.ok()?.id)))
    }

    /// For hints, which are left out where their type is refused.
    pub fn try_ty(&mut self, types: &mut Types, node: NodeId) -> Option<TypeId> {
        Some(self.nested(types, node, 0).ok()?.id)
    }

    /// A type that has a size, with the distance between the elements of an array of it.
    #[inline]
    pub fn with_stride(&mut self, types: &mut Types, node: NodeId) -> Result<(TypeId, u64)> {
        match self.sized(types, node, 0) {
            Ok((converted, layout)) => Ok((converted.id, layout.size)),
            Err(refusal) => Err(refusal.to_error(self.nodes)),
        }
    }

    /// A type with as many bytes as LLVM allocates, which an over-aligning layout makes more than OpenCL's.
    pub fn allocated(&mut self, types: &mut Types, node: NodeId) -> Result<TypeId> {
        let (element, stride) = self.with_stride(types, node)?;
        if stride <= types.size(element) {
            return Ok(element);
        }
        Ok(types.intern(Type::Array {
            element,
            len: 1,
            stride,
        }))
    }

    pub fn signature(&mut self, types: &mut Types, node: NodeId) -> Result<Signature> {
        let Some(prototype) = Prototype::of(self.nodes, node) else {
            return Err(Refusal::Malformed(node).to_error(self.nodes));
        };
        let result = self.ty(types, prototype.result)?;
        let parameters = prototype
            .parameters
            .iter()
            .map(|&node| self.ty(types, node));
        Ok(Signature {
            result,
            parameters: parameters.collect::<Result<_>>()?,
            variadic: prototype.variadic,
        })
    }

    /// `{ value, i1 }`, the result of a `cmpxchg`.
    pub fn with_flag(&self, types: &mut Types, value: TypeId) -> Result<TypeId> {
        let members =
            [value, TypeId::BOOL].map(|ty| (ty, self.data_layout.of_primitive(types, ty)));
        let laid_out = self.lay_out(&members, Packing::Natural);
        let (definition, _) = laid_out.map_err(|refusal| refusal.to_error(self.nodes))?;
        Ok(types.add_struct(definition))
    }

    #[inline]
    fn nested(&mut self, types: &mut Types, node: NodeId, depth: u32) -> Outcome {
        let converted = match *self.outcomes.get(node).ok_or(Refusal::Undefined)? {
            Some(known) => known?,
            None if depth > limits::NESTING => return Err(Refusal::TooDeep),
            None => {
                // A type that holds itself meets this entry.
                self.outcomes[node] = Some(Err(Refusal::Unsized(node)));
                let outcome = self.convert(types, node, depth + 1);
                self.outcomes[node] = Some(outcome);
                outcome?
            }
        };
        if depth + converted.height > limits::NESTING {
            return Err(Refusal::TooDeep);
        }
        Ok(converted)
    }

    #[inline]
    fn sized(
        &mut self,
        types: &mut Types,
        node: NodeId,
        depth: u32,
    ) -> Outcome<(Converted, Layout)> {
        let converted = self.nested(types, node, depth)?;
        Ok((converted, converted.layout.ok_or(Refusal::Unsized(node))?))
    }

    /// `depth` is that of the type's parts.
    #[inline(never)]
    fn convert(&mut self, types: &mut Types, node: NodeId, depth: u32) -> Outcome {
        let primitive = match self.nodes[node] {
            Node::Other => return Err(Refusal::Undefined),
            Node::Foreign(_) | Node::ScalableVector { .. } => return Err(Refusal::Foreign(node)),
            Node::Function { .. } | Node::Int(0) | Node::Bytes(0) => {
                return Err(Refusal::Malformed(node));
            }
            Node::Void | Node::Label | Node::Metadata | Node::Token => {
                return Ok(Converted {
                    id: TypeId::VOID,
                    height: 0,
                    layout: None,
                });
            }
            Node::Array { element, len } => return self.array(types, element, len, depth),
            Node::Tuple(ref fields) => return self.structure(types, None, fields, depth),
            Node::Struct {
                ref name,
                ref fields,
            } => {
                let name = Some(Name::from(&**name));
                return match fields {
                    Some(fields) => self.structure(types, name, fields, depth),
                    None => Ok(opaque_struct(types, name)),
                };
            }
            Node::Int(bits @ ..=limits::INTEGER_BITS)
            | Node::Bytes(bits @ ..=limits::INTEGER_BITS) => types.int(bits),
            Node::Int(bits) | Node::Bytes(bits) => return Err(Refusal::IntegerBits(bits)),
            Node::Float(id) => id,
            Node::Pointer { space, .. } => self.pointer_to_space(types, space)?,
            Node::Vector { element, len } => self.vector(types, node, element, len, depth)?,
            Node::Extension(ref extension) => {
                let element = match extension.types.first() {
                    Some(&element) => self.nested(types, element, depth)?.id,
                    None => TypeId::VOID,
                };
                let handle = extensions::handle(extension, element);
                types.intern(Type::Handle(handle.ok_or(Refusal::Foreign(node))?))
            }
        };
        Ok(Converted {
            id: primitive,
            height: 0,
            layout: Some(self.data_layout.of_primitive(types, primitive)),
        })
    }

    /// The pointer into the address space with this number.
    pub fn pointer(&self, types: &mut Types, space: u64) -> Result<TypeId> {
        self.pointer_to_space(types, space.try_into().unwrap_or(u32::MAX))
            .map_err(|refusal| refusal.to_error(self.nodes))
    }

    fn pointer_to_space(&self, types: &mut Types, number: u32) -> Outcome<TypeId> {
        let space = self
            .data_layout
            .space(number)
            .ok_or(Refusal::Space(number))?;
        Ok(types.pointer(space))
    }

    fn vector(
        &mut self,
        types: &mut Types,
        node: NodeId,
        element: NodeId,
        len: u64,
        depth: u32,
    ) -> Outcome<TypeId> {
        if len > limits::VECTOR_LANES.into() {
            return Err(Refusal::Lanes(len));
        }
        let element = self.nested(types, element, depth)?.id;
        let is_scalar = types[element].is_number() || types.space(element).is_some();
        if len == 0 || !is_scalar {
            return Err(Refusal::Foreign(node));
        }
        Ok(types.vector(element, len as u32))
    }

    fn array(&mut self, types: &mut Types, element: NodeId, len: u64, depth: u32) -> Outcome {
        let (element, layout) = self.sized(types, element, depth)?;
        if len.saturating_mul(layout.size.max(1)) > limits::TYPE_BYTES {
            return Err(Refusal::TooLarge);
        }
        Ok(Converted {
            id: types.intern(Type::Array {
                element: element.id,
                len,
                stride: layout.size,
            }),
            height: element.height + 1,
            layout: Layout::of_array(layout, len),
        })
    }

    fn structure(
        &mut self,
        types: &mut Types,
        name: Option<Name>,
        fields: &Fields,
        depth: u32,
    ) -> Outcome {
        let mut members = Vec::with_capacity(fields.types.len());
        let mut height = 0;
        for &node in &fields.types {
            let (member, layout) = self.sized(types, node, depth)?;
            height = height.max(member.height);
            members.push((member.id, layout));
        }
        let (mut definition, layout) = self.lay_out(&members, fields.packing)?;
        let mut known = None;
        if name.as_deref() == Some(&[]) && !self.numbered.is_empty() {
            known = self
                .numbered
                .get_mut(&shape(&definition))
                .and_then(Vec::pop);
        }
        definition.name = name;
        Ok(Converted {
            id: known.unwrap_or_else(|| types.add_struct(definition)),
            height: height + 1,
            layout: Some(layout),
        })
    }

    fn lay_out(&self, parts: &[(TypeId, Layout)], packing: Packing) -> Outcome<(Struct, Layout)> {
        let mut whole = StructLayout::new(packing);
        whole.place(Layout {
            size: 0,
            align: self.data_layout.struct_align,
        });
        let mut members = Vec::with_capacity(parts.len());
        for &(ty, layout) in parts {
            let offset = whole.place(layout).ok_or(Refusal::TooLarge)?;
            members.push(Member { ty, offset });
        }
        let layout = match whole.finish() {
            Some(layout) if layout.size <= limits::TYPE_BYTES => layout,
            _ => return Err(Refusal::TooLarge),
        };
        let definition = Struct {
            members,
            size: layout.size,
            packing,
            ..Struct::default()
        };
        Ok((definition, layout))
    }
}

/// The structs that have a name, as opposed to a number.
pub fn named_structs<'a>(nodes: &'a Nodes) -> impl Iterator<Item = (&'a [u8], NodeId)> {
    nodes.iter().filter_map(|(id, node)| match node {
        Node::Struct { name, .. } if !name.is_empty() => Some((&**name, id)),
        _ => None,
    })
}

fn opaque_struct(types: &mut Types, name: Option<Name>) -> Converted {
    Converted {
        id: types.add_struct(Struct {
            name,
            incomplete: true,
            ..Struct::default()
        }),
        height: 1,
        layout: None,
    }
}

fn shape(definition: &Struct) -> (Vec<TypeId>, Packing) {
    let members = definition.members.iter().map(|member| member.ty);
    (members.collect(), definition.packing)
}
