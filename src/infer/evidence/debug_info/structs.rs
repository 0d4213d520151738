//! Pairs the source's structs, unions and classes with the IR's, and claims their members' pointees.

use super::claim;
use super::source_types::{Conversion, SourceTypes};
use crate::infer::evidence::struct_index::{self, ANONYMOUS};
use crate::ir::debug::{Composite, EntityId, Field, Keyword, Kind, Role, Traits};
use crate::ir::{Claim, Member, Struct, Subject, TypeId, Types};

impl<'a> SourceTypes<'a> {
    /// Takes `actual` for the source's struct, if their names and layouts agree.
    pub(super) fn identify_struct(
        &mut self,
        id: EntityId,
        composite: &'a Composite,
        actual: TypeId,
    ) {
        if matches!(self.conversions[id], Conversion::Unvisited)
            && struct_index::may_be_called(self.types, actual, self.name(id))
            && has_layout(self.types, actual, composite)
        {
            self.settle(id, composite, actual);
        }
    }

    /// The IR's struct for one of the source's, or else a new one.
    pub(super) fn composite(
        &mut self,
        id: EntityId,
        composite: &'a Composite,
        depth: u32,
    ) -> Option<TypeId> {
        let name = self.name(id);
        let size = composite.bits / 8;
        if self.entities[id].traits.contains(Traits::DECLARATION) {
            return self.declared(id, size);
        }
        let suits = |types: &Types, actual| has_layout(types, actual, composite);
        let plain = match self.find(name, size, suits) {
            Some(known) => known,
            None => self.new_struct(name, composite, depth)?,
        };
        self.settle(id, composite, plain);
        Some(plain)
    }

    /// C++ compilers only declare a class that is described elsewhere, but they state its size.
    fn declared(&mut self, id: EntityId, size: u64) -> Option<TypeId> {
        let name = self.name(id);
        let found = match self.find(name, size, |_, _| true) {
            Some(known) => known,
            None if size > 0 || self.is_handle_body(Some(id)) => return None,
            None => self.types.add_struct(Struct {
                name: Some(struct_index::new_name(name)),
                incomplete: true,
                ..Struct::default()
            }),
        };
        self.pair(name, size, found);
        Some(found)
    }

    /// A struct that suits, and if possible one that no other of the source's has.
    fn find(
        &mut self,
        name: &'a [u8],
        size: u64,
        suits: impl Fn(&Types, TypeId) -> bool,
    ) -> Option<TypeId> {
        let suits = |ty| suits(self.types, ty);
        if let Some(unpaired) = self.index.pair_next(self.types, name, size, suits) {
            return Some(unpaired);
        }
        let settled = *self.settled.get(&(name, size))?;
        suits(settled).then_some(settled)
    }

    fn pair(&mut self, name: &'a [u8], size: u64, ty: TypeId) {
        self.index.pair(ty);
        if name != ANONYMOUS {
            self.settled.entry((name, size)).or_insert(ty);
        }
    }

    /// Takes `actual` for the source's struct, and the structs within it for those within that.
    fn settle(&mut self, id: EntityId, composite: &'a Composite, actual: TypeId) {
        self.conversions[id] = Conversion::Done(actual);
        self.pair(self.name(id), composite.bits / 8, actual);
        self.unclaimed.push((composite, actual));
        for (field, member) in self.counterparts(composite, actual) {
            if field.role == Role::Base
                && let Some(base) = self.as_composite(field.ty)
                && is_shortened(self.types, member.ty, base)
            {
                self.unclaimed.push((base, member.ty));
            } else {
                self.identify(field.ty, member.ty);
            }
        }
    }

    /// States what the members of all structs met so far point to, which may bring in more structs.
    pub fn claim_members(mut self, claims: &mut Vec<Claim>) {
        while let Some((composite, owner)) = self.unclaimed.pop() {
            let mut claimed_offset = None;
            for (field, member) in self.counterparts(composite, owner) {
                // A union's members share an offset, and the first with a pointee gets it.
                if claimed_offset == Some(member.offset) {
                    continue;
                }
                if let Some(ty) = self.with_pointees(field.ty, member.ty) {
                    claims.push(claim(Subject::Member(owner, member.offset), ty));
                    claimed_offset = Some(member.offset);
                }
            }
        }
    }

    /// The members and bases of a struct, each with the member of `actual` that starts where it does.
    fn counterparts(&self, composite: &'a Composite, actual: TypeId) -> Vec<(&'a Field, Member)> {
        let mut counterparts = Vec::new();
        for field in &composite.fields {
            if matches!(field.role, Role::Member | Role::Base)
                && let Some(member) = member_at_start(self.types, actual, field)
            {
                counterparts.push((field, member));
            }
        }
        counterparts
    }

    /// The tag, or else the typedef's name.
    pub(super) fn name(&self, id: EntityId) -> &'a [u8] {
        let tag = &self.entities[id].name;
        if !tag.is_empty() {
            return tag;
        }
        self.aliases.get(&id).copied().unwrap_or(ANONYMOUS)
    }

    pub(super) fn as_composite(&self, ty: Option<EntityId>) -> Option<&'a Composite> {
        match &self.entities[self.underlying(ty)?].kind {
            Kind::Composite(composite) => Some(composite),
            _ => None,
        }
    }
}

/// The member of the IR's struct that starts where the source's field does.
fn member_at_start(types: &Types, actual: TypeId, field: &Field) -> Option<Member> {
    let (_, member) = types.part_at(actual, field.offset / 8)?;
    (member.offset * 8 == field.offset).then_some(member)
}

/// Whether the IR's struct has the size of the source's, and a member for each of its members.
fn has_layout(types: &Types, actual: TypeId, source: &Composite) -> bool {
    let Some(definition) = types.as_struct(actual) else {
        return false;
    };
    if definition.name.is_none() || definition.incomplete || definition.size * 8 != source.bits {
        return false;
    }
    // The IR has only one of a union's members.
    if source.keyword == Keyword::Union {
        return true;
    }
    let is_present = |field: &Field| {
        member_at_start(types, actual, field)
            .is_some_and(|member| types.size(member.ty) * 8 == field.bits)
    };
    source
        .fields
        .iter()
        .filter(|field| field.role == Role::Member && field.bits > 0)
        .all(is_present)
}

/// Whether `actual` is a base class without the padding at its end, which is a struct of its own.
///
/// ```cpp
/// class Base { void *p; char c; };     // 16 bytes
/// class Derived : Base { char d; };    // `d` is at 9, after a `Base.base` of 9 bytes
/// ```
fn is_shortened(types: &Types, actual: TypeId, base: &Composite) -> bool {
    types
        .as_struct(actual)
        .is_some_and(|found| found.name.is_some() && found.size * 8 < base.bits)
}
