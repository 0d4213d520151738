//! Structs by OpenCL's rules of layout.

use super::{Member, Struct, TypeId, Types};
use crate::ir::layout::{Packing, StructLayout};

impl Types {
    /// A literal struct of these members, laid out by OpenCL's rules.
    pub fn tuple(&mut self, parts: &[TypeId]) -> TypeId {
        let definition = self
            .lay_out(parts, Packing::Natural)
            .expect("the limit on a type's size leaves room");
        self.add_struct(definition)
    }

    /// The literal struct that OpenCL's rules make of these members; none if its size overflows.
    pub fn lay_out(&self, parts: &[TypeId], packing: Packing) -> Option<Struct> {
        let mut layout = StructLayout::new(packing);
        let mut members = Vec::with_capacity(parts.len());
        for &ty in parts {
            let offset = layout.place(self.layout(ty))?;
            members.push(Member { ty, offset });
        }
        let size = layout.finish()?.size;
        Some(Struct {
            members,
            size,
            packing,
            ..Struct::default()
        })
    }

    /// Whether OpenCL's rules give a struct the offsets and size that it states.
    pub fn has_opencl_layout(&self, definition: &Struct) -> bool {
        let mut layout = StructLayout::new(definition.packing);
        let is_in_place =
            |member: &Member| layout.place(self.layout(member.ty)) == Some(member.offset);
        definition.members.iter().all(is_in_place)
            && layout
                .finish()
                .is_some_and(|whole| whole.size == definition.size)
    }

    /// Makes OpenCL's rules give `definition` its stated offsets and size, by adding byte arrays
    /// as padding and, if that is not enough, by packing it. Members must not overlap.
    pub fn pad(&mut self, definition: &mut Struct) {
        let is_misaligned = |member: &Member| {
            let align = self.align(member.ty);
            !member.offset.is_multiple_of(align) || !definition.size.is_multiple_of(align)
        };
        if definition.members.iter().any(is_misaligned) {
            definition.packing = Packing::Packed;
        }
        let mut layout = StructLayout::new(definition.packing);
        let mut members = Vec::with_capacity(definition.members.len());
        for &member in &definition.members {
            if layout
                .next_offset(self.layout(member.ty))
                .is_some_and(|natural| natural < member.offset)
            {
                members.push(self.padding(&mut layout, member.offset));
            }
            layout.place(self.layout(member.ty));
            members.push(member);
        }
        if layout
            .finish()
            .is_some_and(|natural| natural.size < definition.size)
        {
            members.push(self.padding(&mut layout, definition.size));
        }
        definition.members = members;
    }

    /// Places the bytes from the last member up to `end`.
    fn padding(&mut self, layout: &mut StructLayout, end: u64) -> Member {
        let offset = layout.end();
        let ty = self.array(TypeId::I8, end - offset);
        layout.place(self.layout(ty));
        Member { ty, offset }
    }
}
