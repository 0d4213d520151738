//! Makes a struct of the fields of a class. Bytes that no field explains become padding.

use super::classes::{Class, Classes, Field};
use crate::infer::evidence::struct_index;
use crate::infer::terms::Var;
use crate::ir::{Member, Name, Packing, Struct, TypeId, Types};
use crate::limits;

/// A class with more fields is no record, and the search for arrays among them would be slow.
const MAX_FIELDS: usize = 1024;

/// Fields with their offsets, in order.
type Fields<'a> = &'a [(u64, Field)];

struct Layout<'a> {
    types: &'a mut Types,
    classes: &'a Classes,
    packing: Packing,
}

pub fn build(
    types: &mut Types,
    classes: &Classes,
    class: Var,
    name: Name,
    packing: Packing,
) -> Option<TypeId> {
    let class = classes.get(class);
    let size = class.size(types).filter(|&size| size < limits::TYPE_BYTES);
    let fields = fields_inside(types, class);
    if !(1..=MAX_FIELDS).contains(&fields.len()) {
        return None;
    }
    let mut layout = Layout {
        types,
        classes,
        packing,
    };
    let mut members: Vec<Member> = Vec::new();
    let mut end = 0;
    for (index, &(offset, field)) in fields.iter().enumerate() {
        if offset >= end {
            let ty = layout.array(&fields[index..], size).unwrap_or(field.ty);
            members.push(Member { ty, offset });
            end = offset + layout.types.size(ty);
        }
    }
    Some(layout.finish(name, members, size.unwrap_or(0)))
}

/// The fields from the object's start on. An optimizer folds the constant of `child[c - 'a']` into
/// the offset, so an array that seems to lie before the object takes the first room in it.
fn fields_inside(types: &Types, class: &Class) -> Vec<(u64, Field)> {
    let inside = class.fields.range(0..limits::TYPE_BYTES as i64 / 2);
    let mut fields: Vec<_> = inside
        .map(|(&offset, &field)| (offset as u64, field))
        .collect();
    let mut before = class.fields.range(..0);
    if let Some((offset, &array)) = before.rfind(|(_, field)| field.stride == types.size(field.ty))
    {
        let mut start = offset.rem_euclid(array.stride as i64) as u64;
        let mut position = 0;
        while let Some(&(offset, field)) = fields.get(position)
            && offset < start + array.stride
        {
            let overlap = (offset + types.size(field.ty)).saturating_sub(start);
            start += overlap.next_multiple_of(array.stride);
            position += 1;
        }
        fields.insert(position, (start, Field { reach: 0, ..array }));
    }
    fields
}

impl Layout<'_> {
    /// The array that starts with the first field, if that has a variable index within the object.
    fn array(&mut self, fields: Fields, object_size: Option<u64>) -> Option<TypeId> {
        let (
            start,
            Field {
                ty, stride, reach, ..
            },
        ) = fields[0];
        let strides = self.types.size(ty)..object_size.unwrap_or(limits::TYPE_BYTES / 2);
        if !strides.contains(&stride) {
            return None;
        }
        let parts = self.first_element(fields);
        let is_in_element = |&&(offset, field): &&(u64, Field)| {
            let mut parts = parts.iter();
            parts.any(|(own, part)| {
                own - start == (offset - start) % stride && self.classes.are_alike(part, &field)
            })
        };
        let inside = fields.iter().take_while(is_in_element).count();
        let room = fields
            .get(inside)
            .map(|&(offset, _)| offset)
            .or(object_size);
        let room = room.map(|end| (end - start) / stride);
        // It is as long as its indices are seen to reach, or else as nothing else is known.
        let len = match (reach, room) {
            (0, Some(room)) => room,
            (0, None) => (fields[inside - 1].0 - start) / stride + 1,
            _ => (u64::from(reach) / stride + 1).min(room.unwrap_or(u64::MAX)),
        };
        if len == 0 {
            return None;
        }
        let element = if stride == self.types.size(ty) {
            ty
        } else {
            let members = parts.iter().map(|&(offset, field)| Member {
                ty: field.ty,
                offset: offset - start,
            });
            self.finish(struct_index::new_name(b""), members.collect(), stride)
        };
        Some(self.types.array(element, len))
    }

    /// The fields that move with the first, as `edge[i].weight` and `edge[i].to` do.
    fn first_element(&self, fields: Fields) -> Vec<(u64, Field)> {
        const MAX_PARTS: usize = 16;
        let (start, Field { stride, .. }) = fields[0];
        let mut parts = Vec::new();
        let mut end = start;
        for &(offset, field) in fields.iter().take(MAX_PARTS) {
            let field_end = offset + self.types.size(field.ty);
            if field.stride == stride && offset >= end && field_end <= start + stride {
                parts.push((offset, field));
                end = field_end;
            }
        }
        parts
    }

    /// A `size` of 0 is unknown, and then the struct ends with its last member.
    fn finish(&mut self, name: Name, members: Vec<Member>, size: u64) -> TypeId {
        let types = &mut *self.types;
        let end = members
            .last()
            .map_or(0, |last| last.offset + types.size(last.ty));
        let aligns = members
            .iter()
            .map(|member| self.packing.align_of(types.layout(member.ty)));
        let size = if size >= end {
            size
        } else {
            end.next_multiple_of(aligns.max().unwrap_or(1))
        };
        let mut definition = Struct {
            name: Some(name),
            members,
            size,
            packing: self.packing,
            incomplete: false,
        };
        types.pad(&mut definition);
        types.add_struct(definition)
    }
}
