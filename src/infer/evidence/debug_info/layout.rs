//! Lays out a struct that debug info describes and the IR lacks.

use std::cmp::Reverse;

use super::source_types::{SourceTypes, integer};
use crate::infer::evidence::struct_index;
use crate::ir::debug::{Composite, Field, Role};
use crate::ir::{Member, Struct, TypeId};
use crate::limits;

impl SourceTypes<'_> {
    /// Members that cannot be converted, or that would overlap, become padding.
    pub(super) fn new_struct(
        &mut self,
        name: &[u8],
        composite: &Composite,
        depth: u32,
    ) -> Option<TypeId> {
        let size = composite.bits / 8;
        let candidates = self.one_member_per_offset(composite, depth);
        let mut members = Vec::with_capacity(candidates.len());
        for (index, &(member, field)) in candidates.iter().enumerate() {
            let end = candidates
                .get(index + 1)
                .map_or(size, |(next, _)| next.offset);
            let room = end - member.offset;
            if self.types.size(member.ty) <= room {
                members.push(member);
            } else if field.role == Role::Base
                && let Some(ty) = self.shortened_base(field, member.ty, room)
            {
                members.push(Member { ty, ..member });
            }
        }
        if size == 0 {
            return None;
        }
        let ty = self.add_padded(name, members, size)?;
        let ty = self.heights.admit(self.types, ty)?;
        self.index.add(ty);
        Some(ty)
    }

    /// The members in order of offset, each with its field. Of a union's, the most aligned stays,
    /// and then the largest.
    fn one_member_per_offset<'c>(
        &mut self,
        composite: &'c Composite,
        depth: u32,
    ) -> Vec<(Member, &'c Field)> {
        let share_storage = |first: &Field, second: &Field| {
            first.role == second.role && matches!(first.role, Role::BitField { .. })
        };
        let mut members = Vec::new();
        for run in composite.fields.chunk_by(share_storage) {
            if let Some(member) = self.storage(run, depth)
                && member.offset < composite.bits / 8
            {
                members.push((member, &run[0]));
            }
        }
        members.sort_by_key(|(member, _)| {
            let layout = self.types.layout(member.ty);
            (member.offset, Reverse(layout.align), Reverse(layout.size))
        });
        members.dedup_by_key(|(member, _)| member.offset);
        members
    }

    /// The member for one field, or the integer that holds a run of bit-fields.
    fn storage(&mut self, run: &[Field], depth: u32) -> Option<Member> {
        let field = &run[0];
        let (ty, bit_offset) = match field.role {
            Role::Static => return None,
            Role::Base => {
                let base = self.as_composite(field.ty)?;
                let is_empty = base.fields.iter().all(|field| field.role == Role::Static);
                if is_empty {
                    return None;
                }
                (self.part(field.ty, depth)?, field.offset)
            }
            Role::Member => {
                let ty = self.part(field.ty, depth)?;
                if self.types.size(ty) * 8 != field.bits {
                    return None;
                }
                (ty, field.offset)
            }
            Role::BitField { unit } => {
                let ends = run
                    .iter()
                    .map(|field| field.offset.saturating_add(field.bits));
                let bits = ends.max()?.checked_sub(unit)?;
                (integer(bits.checked_next_power_of_two()?.max(8))?, unit)
            }
        };
        if !bit_offset.is_multiple_of(8) {
            return None;
        }
        let offset = bit_offset / 8;
        Some(Member { ty, offset })
    }

    /// A base class without the padding at its end, in which members of the derived one lie.
    fn shortened_base(&mut self, field: &Field, base: TypeId, room: u64) -> Option<TypeId> {
        let mut members = self.types.as_struct(base)?.members.clone();
        members.retain(|member| member.offset + self.types.size(member.ty) <= room);
        let name = [self.name(self.underlying(field.ty)?), b".base"].concat();
        self.add_padded(&name, members, room)
    }

    /// A new struct, padded to its size. The members are in order and do not overlap.
    fn add_padded(&mut self, tag: &[u8], members: Vec<Member>, size: u64) -> Option<TypeId> {
        let mut definition = Struct {
            name: Some(struct_index::new_name(tag)),
            members,
            size,
            ..Struct::default()
        };
        self.types.pad(&mut definition);
        if size > limits::TYPE_BYTES || definition.members.len() > limits::STRUCT_MEMBERS {
            return None;
        }
        Some(self.types.add_struct(definition))
    }
}
