//! Turns the source's types into the IR's.
//!
//! A struct needs only the types that it holds by value. What its members point to is worked out
//! afterwards, from a queue, so a chain of structs costs no stack.

use hashbrown::HashMap;

use super::structs::{self, ANONYMOUS, Namesakes};
use crate::ir::debug::{
    Composite, DebugInfo, Encoding, Entity, EntityId, Field, Kind, Role, Traits,
};
use crate::ir::{Claim, ClaimSource, IdVec, Member, Space, Subject, Type, TypeId, Types};
use crate::limits;
use crate::read::declared::heights::Heights;

#[derive(Clone, Copy)]
enum Slot {
    Unvisited,
    /// It is being converted, or it has no counterpart.
    Missing,
    /// The type, without pointees.
    Done(TypeId),
}

pub struct SourceTypes<'a> {
    types: &'a mut Types,
    entities: &'a IdVec<EntityId, Entity>,
    slots: IdVec<EntityId, Slot>,
    heights: Heights,
    namesakes: Namesakes,
    aliases: HashMap<EntityId, &'a [u8]>,
    /// For the structs that one unit declares and another defines.
    definitions: HashMap<(&'a [u8], &'a [u8]), EntityId>,
    /// Structs whose members have no claims yet.
    unclaimed: Vec<(&'a Composite, TypeId)>,
}

impl<'a> SourceTypes<'a> {
    pub fn new(types: &'a mut Types, info: &'a DebugInfo) -> Self {
        let (entities, aliases) = (&info.entities, info.aliases());
        let definitions = entities
            .iter()
            .rev()
            .filter_map(|(id, entity)| match &entity.kind {
                Kind::Composite(composite) if !entity.traits.contains(Traits::DECLARATION) => {
                    Some(((&*entity.name, &*composite.linkage_name), id))
                }
                _ => None,
            });
        let definitions = definitions.collect();
        let (slots, namesakes) = (
            IdVec::filled(entities.len(), Slot::Unvisited),
            Namesakes::new(types),
        );
        Self {
            types,
            entities,
            slots,
            heights: Heights::default(),
            namesakes,
            aliases,
            definitions,
            unclaimed: Vec::new(),
        }
    }

    /// Takes the structs within `actual` for those within the source's type, where layouts agree.
    /// That tells apart structs which names do not, so it comes before any other question.
    pub fn identify(&mut self, source: Option<EntityId>, actual: TypeId) {
        let Some(id) = self.underlying(source) else {
            return;
        };
        match &self.entities[id].kind {
            Kind::Array { element, lengths } => {
                if let Some(inner) = self.element(actual, lengths) {
                    self.identify(*element, inner);
                }
            }
            Kind::Composite(composite)
                if matches!(self.slots[id], Slot::Unvisited)
                    && structs::has_name(self.types, actual, self.name(id))
                    && structs::has_layout(self.types, actual, composite) =>
            {
                self.settle(id, composite, actual);
            }
            _ => {}
        }
    }

    /// `actual` with the pointees that the source's type gives it; none if it gives none.
    pub fn with_pointees(&mut self, source: Option<EntityId>, actual: TypeId) -> Option<TypeId> {
        self.overlay(source, actual, 0)
    }

    /// A pointer to the source's type.
    pub fn pointer_to(&mut self, space: Space, pointee: Option<EntityId>) -> Option<TypeId> {
        self.nested_pointer_to(space, pointee, 0)
    }

    /// States what the members of all structs met so far point to, which may bring in more structs.
    pub fn claim_members(mut self, claims: &mut Vec<Claim>) {
        while let Some((composite, owner)) = self.unclaimed.pop() {
            let mut latest = None;
            for (field, Member { ty, offset }) in self.counterparts(composite, owner) {
                // Of a union's members, the first that fits speaks.
                if latest != Some(offset)
                    && let Some(ty) = self.with_pointees(field.ty, ty)
                {
                    claims.push(Claim {
                        subject: Subject::Member(owner, offset),
                        ty,
                        source: ClaimSource::DebugInfo,
                    });
                    latest = Some(offset);
                }
            }
        }
    }

    /// The members and bases of a struct, each with the member of `actual` that starts where it does.
    fn counterparts(&self, composite: &'a Composite, actual: TypeId) -> Vec<(&'a Field, Member)> {
        let counterpart = |field: &'a Field| {
            let (_, member) = self.types.part_at(actual, field.offset / 8)?;
            (matches!(field.role, Role::Member | Role::Base) && member.offset * 8 == field.offset)
                .then_some((field, member))
        };
        composite.fields.iter().filter_map(counterpart).collect()
    }

    /// Without typedefs and qualifiers, and the definition if it is a declaration.
    fn underlying(&self, mut ty: Option<EntityId>) -> Option<EntityId> {
        for _ in 0..limits::NESTING {
            let entity = &self.entities[ty?];
            match &entity.kind {
                Kind::Typedef { base } | Kind::Qualified { base, .. } => ty = *base,
                Kind::Composite(composite) if entity.traits.contains(Traits::DECLARATION) => {
                    return self
                        .definitions
                        .get(&(&*entity.name, &*composite.linkage_name))
                        .copied()
                        .or(ty);
                }
                _ => return ty,
            }
        }
        None
    }

    /// What is left of `actual` inside as many arrays as there are lengths.
    fn element(&self, actual: TypeId, lengths: &[u64]) -> Option<TypeId> {
        lengths
            .iter()
            .try_fold(actual, |outer, _| match self.types[outer] {
                Type::Array { element, .. } => Some(element),
                _ => None,
            })
    }

    fn overlay(&mut self, source: Option<EntityId>, actual: TypeId, depth: u32) -> Option<TypeId> {
        let id = self
            .underlying(source)
            .filter(|_| depth < limits::NESTING)?;
        match (&self.entities[id].kind, self.types[actual]) {
            (&Kind::Pointer { pointee, .. }, Type::Pointer { space, .. }) => {
                self.nested_pointer_to(space, pointee, depth)
            }
            (Kind::Array { element, lengths }, _) => {
                let inner = self.element(actual, lengths)?;
                let inner = self.overlay(*element, inner, depth + lengths.len() as u32)?;
                Some(self.with_element(actual, lengths.len(), inner))
            }
            _ => None,
        }
    }

    fn with_element(&mut self, array: TypeId, levels: usize, inner: TypeId) -> TypeId {
        match self.types[array] {
            Type::Array {
                element,
                len,
                stride,
            } if levels > 0 => {
                let element = self.with_element(element, levels - 1, inner);
                self.types.intern(Type::Array {
                    element,
                    len,
                    stride,
                })
            }
            _ => inner,
        }
    }

    fn nested_pointer_to(
        &mut self,
        space: Space,
        pointee: Option<EntityId>,
        depth: u32,
    ) -> Option<TypeId> {
        let plain = self.plain(pointee, 0)?;
        let pointee = self.overlay(pointee, plain, depth + 1).unwrap_or(plain);
        let pointer = self.types.pointer_to(space, pointee);
        self.heights.admit(self.types, pointer)
    }

    fn plain(&mut self, source: Option<EntityId>, depth: u32) -> Option<TypeId> {
        let id = self
            .underlying(source)
            .filter(|_| depth < limits::NESTING)?;
        match self.slots[id] {
            Slot::Unvisited => self.slots[id] = Slot::Missing,
            Slot::Missing => return None,
            Slot::Done(plain) => return Some(plain),
        }
        let plain = self.convert(id, depth)?;
        let plain = self.heights.admit(self.types, plain)?;
        self.slots[id] = Slot::Done(plain);
        Some(plain)
    }

    /// A type that has a size.
    fn sized(&mut self, source: Option<EntityId>, depth: u32) -> Option<TypeId> {
        self.plain(source, depth + 1)
            .filter(|&plain| self.types.size(plain) > 0)
    }

    fn convert(&mut self, id: EntityId, depth: u32) -> Option<TypeId> {
        let simple = match &self.entities[id].kind {
            &Kind::Basic {
                bits: bits @ (16 | 32 | 64),
                encoding: Encoding::Float,
            } => Type::Float(bits as u32),
            Kind::Basic {
                encoding: Encoding::Float | Encoding::Unspecified,
                ..
            } => return None,
            &Kind::Basic {
                bits: bits @ (8 | 16 | 32 | 64),
                ..
            }
            | &Kind::Enum {
                bits: bits @ (8 | 16 | 32 | 64),
                ..
            } => Type::Int(bits as u32),
            // Whether the IR has a handle as a pointer depends on the compiler.
            &Kind::Pointer { pointee, .. } if self.is_handle_body(pointee) => return None,
            // With no space stated, the one that kernels' data is mostly in.
            Kind::Pointer { space, .. } => Type::Pointer {
                space: space.unwrap_or(Space::Global),
                pointee: None,
            },
            &Kind::Vector {
                element,
                len: len @ (2 | 3 | 4 | 8 | 16),
            } if !self.is_boolean(element) => {
                let element = self.sized(element, depth)?;
                let is_scalar = matches!(self.types[element], Type::Int(_) | Type::Float(_));
                is_scalar.then_some(Type::Vector {
                    element,
                    len: len as u32,
                })?
            }
            Kind::Array { element, lengths } => return self.array(*element, lengths, depth),
            Kind::Composite(composite) => return self.composite(id, composite, depth),
            _ => return None,
        };
        Some(self.types.intern(simple))
    }

    fn is_handle_body(&self, ty: Option<EntityId>) -> bool {
        let entity = self.underlying(ty).map(|id| &self.entities[id]);
        entity.is_some_and(|entity| {
            entity.traits.contains(Traits::DECLARATION) && entity.name.starts_with(b"opencl_")
        })
    }

    /// A vector of these has a bit for each.
    fn is_boolean(&self, ty: Option<EntityId>) -> bool {
        let kind = self.underlying(ty).map(|id| &self.entities[id].kind);
        matches!(
            kind,
            Some(Kind::Basic {
                encoding: Encoding::Boolean,
                ..
            })
        )
    }

    fn array(&mut self, element: Option<EntityId>, lengths: &[u64], depth: u32) -> Option<TypeId> {
        let element = self.sized(element, depth)?;
        lengths.iter().rev().try_fold(element, |element, &len| {
            let fits =
                (1..=limits::TYPE_BYTES).contains(&len.saturating_mul(self.types.size(element)));
            fits.then(|| self.types.array(element, len))
        })
    }
}

/// Structs, unions and classes.
impl<'a> SourceTypes<'a> {
    fn name(&self, id: EntityId) -> &'a [u8] {
        let tag = Some(&*self.entities[id].name).filter(|tag| !tag.is_empty());
        tag.or_else(|| self.aliases.get(&id).copied())
            .unwrap_or(ANONYMOUS)
    }

    fn composite(&mut self, id: EntityId, composite: &'a Composite, depth: u32) -> Option<TypeId> {
        let (name, size) = (self.name(id), composite.bits / 8);
        if self.entities[id].traits.contains(Traits::DECLARATION) {
            return self.declared(id, size);
        }
        let known = self.namesakes.find(name, size, |actual| {
            structs::has_layout(self.types, actual, composite)
        });
        let plain = known.or_else(|| self.new_struct(name, composite, size, depth))?;
        self.settle(id, composite, plain);
        Some(plain)
    }

    /// C++ compilers only declare a class that is described elsewhere, but they state its size.
    fn declared(&mut self, id: EntityId, size: u64) -> Option<TypeId> {
        let name = self.name(id);
        let found = match self.namesakes.find(name, size, |_| true) {
            Some(known) => known,
            None if size > 0 || self.is_handle_body(Some(id)) => return None,
            None => structs::add_incomplete(self.types, name),
        };
        self.namesakes.take(name, size, found);
        Some(found)
    }

    fn settle(&mut self, id: EntityId, composite: &'a Composite, plain: TypeId) {
        self.slots[id] = Slot::Done(plain);
        self.namesakes
            .take(self.name(id), composite.bits / 8, plain);
        self.adopt(composite, plain);
    }

    fn adopt(&mut self, composite: &'a Composite, actual: TypeId) {
        self.unclaimed.push((composite, actual));
        for (field, member) in self.counterparts(composite, actual) {
            match self.as_composite(field.ty) {
                // A base class whose padding holds members of the derived one is a struct of its own.
                Some(base) if field.role == Role::Base && self.is_shortened(base, member.ty) => {
                    self.unclaimed.push((base, member.ty));
                }
                _ => self.identify(field.ty, member.ty),
            }
        }
    }

    fn as_composite(&self, ty: Option<EntityId>) -> Option<&'a Composite> {
        if let Kind::Composite(composite) = &self.entities[self.underlying(ty)?].kind {
            Some(composite)
        } else {
            None
        }
    }

    fn is_shortened(&self, base: &Composite, actual: TypeId) -> bool {
        self.types
            .as_struct(actual)
            .is_some_and(|found| found.name.is_some() && found.size * 8 < base.bits)
    }

    /// Members that cannot be converted, or that would overlap, become padding.
    fn new_struct(
        &mut self,
        name: &[u8],
        composite: &'a Composite,
        size: u64,
        depth: u32,
    ) -> Option<TypeId> {
        let mut candidates = Vec::new();
        for run in composite
            .fields
            .chunk_by(|a, b| a.role == b.role && matches!(a.role, Role::BitField { .. }))
        {
            if let Some((ty, offset)) = self
                .storage(run, depth)
                .filter(|(_, offset)| offset.is_multiple_of(8))
            {
                candidates.push((
                    Member {
                        ty,
                        offset: offset / 8,
                    },
                    &run[0],
                ));
            }
        }
        let mut members = Vec::new();
        for (member, field, room) in structs::arrange(self.types, candidates, size) {
            if self.types.size(member.ty) <= room {
                members.push(member);
            } else if field.role == Role::Base {
                members.extend(
                    self.shortened(field, member.ty, room)
                        .map(|ty| Member { ty, ..member }),
                );
            }
        }
        let id = (size > 0).then(|| structs::add(self.types, name, members, size))??;
        self.heights.admit(self.types, id)
    }

    /// The type and bit offset of one field, or of the integer that holds a run of bit-fields.
    fn storage(&mut self, run: &[Field], depth: u32) -> Option<(TypeId, u64)> {
        let field = &run[0];
        match field.role {
            Role::Static => None,
            Role::Base
                if self
                    .as_composite(field.ty)?
                    .fields
                    .iter()
                    .all(|field| field.role == Role::Static) =>
            {
                None
            }
            Role::Base => Some((self.sized(field.ty, depth)?, field.offset)),
            Role::Member => {
                let plain = self.sized(field.ty, depth)?;
                (self.types.size(plain) * 8 == field.bits).then_some((plain, field.offset))
            }
            Role::BitField { unit } => {
                let end = run
                    .iter()
                    .map(|field| field.offset.saturating_add(field.bits))
                    .max()?;
                let bits = end
                    .checked_sub(unit)
                    .filter(|&bits| bits <= 64)?
                    .next_power_of_two()
                    .max(8);
                Some((self.types.int(bits as u32), unit))
            }
        }
    }

    /// A base class without the padding at its end.
    fn shortened(&mut self, field: &Field, base: TypeId, room: u64) -> Option<TypeId> {
        let mut members = self.types.as_struct(base)?.members.clone();
        members.retain(|member| member.offset + self.types.size(member.ty) <= room);
        let name = [self.name(self.underlying(field.ty)?), b".base"].concat();
        structs::add(self.types, &name, members, room)
    }
}
