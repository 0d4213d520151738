//! What can be asked of a type.

use super::{Handle, Matrix, Member, Space, Struct, Type, TypeId, Types};
use crate::ir::Value;
use crate::ir::layout::Layout;
use crate::target::OPENCL;

impl Types {
    pub fn len(&self) -> usize {
        self.types.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.types.iter()
    }

    /// The id of a type other than a struct, if it has been made.
    pub fn find(&self, ty: Type) -> Option<TypeId> {
        match ty {
            Type::Pointer {
                space,
                pointee: Some(pointee),
            } => self.pointers.get(pointee)?[space as usize],
            _ => self.types.find(&ty),
        }
    }

    /// The part of `whole` that the literal indices of an `ExtractValue` or `InsertValue` name.
    pub fn nested_part(&self, whole: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().try_fold(whole, |ty, index| {
            Some(self.part(ty, index.as_literal()?.into())?.ty)
        })
    }

    /// What `handle` points to where the input spells it as a pointer.
    pub fn handle_body(&self, handle: TypeId) -> Option<TypeId> {
        if let Type::Handle(handle) = self[handle] {
            self.types.find(&Type::HandleBody(handle))
        } else {
            None
        }
    }

    pub fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    /// The integer as wide as a pointer.
    pub fn size_type(&self) -> TypeId {
        if self.pointer_bits == 32 {
            TypeId::I32
        } else {
            TypeId::I64
        }
    }

    /// Bytes that a value takes in memory, padding included.
    pub fn size(&self, ty: TypeId) -> u64 {
        self.layout(ty).size
    }

    pub fn layout(&self, ty: TypeId) -> Layout {
        self.summaries[ty].layout
    }

    pub fn align(&self, ty: TypeId) -> u64 {
        self.layout(ty).align
    }

    /// Whether `ty` is a pointer or has one among its parts.
    pub fn holds_pointers(&self, ty: TypeId) -> bool {
        self.summaries[ty].holds_pointers
    }

    /// The exact width of a scalar, pointer or vector; 0 for other types.
    pub fn bits(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Int(bits) | Type::Float(bits) => bits,
            Type::EncodedFloat(encoding) => encoding.bits(),
            Type::Pointer { .. } | Type::Handle(_) => self.pointer_bits,
            Type::Vector { element, len } => self.bits(element) * len,
            _ => 0,
        }
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The length of a vector.
    pub fn lanes(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// Whether OpenCL has vectors that are too long for the target.
    pub fn has_wide_vectors(&self) -> bool {
        self.target().max_lanes < OPENCL.max_lanes
    }

    /// Whether `ty` is such a vector.
    pub fn is_wide_vector(&self, ty: TypeId) -> bool {
        self.lanes(ty)
            .is_some_and(|len| OPENCL.has_vectors_of(len) && !self.target().has_vectors_of(len))
    }

    /// The address space of a pointer.
    pub fn space(&self, ty: TypeId) -> Option<Space> {
        match self[ty] {
            Type::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self[ty] {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    pub fn as_matrix(&self, ty: TypeId) -> Option<Matrix> {
        match self[ty] {
            Type::Handle(Handle::Matrix(matrix)) => Some(matrix),
            _ => None,
        }
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array { .. } | Type::Struct(_))
    }

    /// The first member or element of `ty`, and so on inward, that is no aggregate with parts.
    pub fn first_leaf(&self, mut ty: TypeId) -> TypeId {
        while self.is_aggregate(ty)
            && let Some(first) = self.part(ty, 0)
        {
            ty = first.ty;
        }
        ty
    }

    /// How many members, elements or lanes `ty` has.
    pub fn part_count(&self, ty: TypeId) -> u64 {
        match self[ty] {
            Type::Vector { len, .. } => len.into(),
            Type::Array { len, .. } => len,
            Type::Struct(id) => self.structs[id].members.len() as u64,
            _ => 0,
        }
    }

    /// A member, element or lane of `ty`, with its byte offset.
    pub fn part(&self, ty: TypeId, index: u64) -> Option<Member> {
        match self[ty] {
            Type::Vector { element, .. } => Some(Member {
                ty: element,
                offset: index * self.size(element),
            }),
            Type::Array {
                element, stride, ..
            } => Some(Member {
                ty: element,
                offset: index.wrapping_mul(stride),
            }),
            Type::Struct(id) => self.structs[id].members.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The member, element or lane of `ty` that covers the byte at `offset`, with its index.
    pub fn part_at(&self, ty: TypeId, offset: u64) -> Option<(u64, Member)> {
        let index = match self[ty] {
            Type::Vector { element, .. } => offset / self.size(element),
            Type::Array { stride, .. } => offset.checked_div(stride)?,
            Type::Struct(id) => self.structs[id]
                .members
                .partition_point(|member| member.offset <= offset)
                .checked_sub(1)? as u64,
            _ => return None,
        };
        let part = self
            .part(ty, index)
            .filter(|_| index < self.part_count(ty))?;
        (offset - part.offset < self.size(part.ty)).then_some((index, part))
    }
}
