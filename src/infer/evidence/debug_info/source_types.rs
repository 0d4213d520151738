//! Turns the source's types into the IR's. [`super::structs`] continues this for structs.
//!
//! A type is made in two steps. Its *plain* type has no pointees, and needs only the types that it
//! holds by value. Pointees are laid over that. Those of a struct's members are worked out last,
//! from a queue, so a chain of structs costs no stack.

use hashbrown::HashMap;

use crate::infer::evidence::struct_index::StructIndex;
use crate::ir::debug::{Composite, DebugInfo, Encoding, Entity, EntityId, Kind, Traits};
use crate::ir::{Heights, IdVec, Space, Type, TypeId, Types};
use crate::limits;

#[derive(Clone, Copy)]
pub(super) enum Conversion {
    Unvisited,
    /// It is being converted, or it has no counterpart.
    Missing,
    /// The plain type.
    Done(TypeId),
}

pub struct SourceTypes<'a> {
    pub(super) types: &'a mut Types,
    pub(super) entities: &'a IdVec<EntityId, Entity>,
    pub(super) index: &'a mut StructIndex,
    pub(super) conversions: IdVec<EntityId, Conversion>,
    pub(super) heights: Heights,
    /// The typedef that names each struct without a tag.
    pub(super) aliases: HashMap<EntityId, &'a [u8]>,
    /// The first struct for each name and size. Each unit of a linked module describes it anew.
    pub(super) settled: HashMap<(&'a [u8], u64), TypeId>,
    /// Structs whose members have no claims yet.
    pub(super) unclaimed: Vec<(&'a Composite, TypeId)>,
    /// By name and linkage name, for the structs that one unit declares and another defines.
    definitions: HashMap<(&'a [u8], &'a [u8]), EntityId>,
    /// The space that the IR gives the source's private pointers, once one of them has shown it.
    /// `normalize` may have made them all generic.
    private_space: Option<Space>,
}

impl<'a> SourceTypes<'a> {
    pub fn new(types: &'a mut Types, info: &'a DebugInfo, index: &'a mut StructIndex) -> Self {
        let mut definitions = HashMap::new();
        for (id, entity) in info.entities.iter() {
            if let Kind::Composite(composite) = &entity.kind
                && !entity.traits.contains(Traits::DECLARATION)
            {
                let names = (&*entity.name, &*composite.linkage_name);
                definitions.entry(names).or_insert(id);
            }
        }
        Self {
            types,
            entities: &info.entities,
            index,
            conversions: IdVec::filled(info.entities.len(), Conversion::Unvisited),
            heights: Heights::default(),
            aliases: info.aliases(),
            settled: HashMap::new(),
            unclaimed: Vec::new(),
            definitions,
            private_space: None,
        }
    }

    /// Learns from `actual`, which is what the IR has for the source's type.
    pub fn identify(&mut self, source: Option<EntityId>, actual: TypeId) {
        let Some(id) = self.underlying(source) else {
            return;
        };
        match &self.entities[id].kind {
            Kind::Array { element, lengths } => {
                if let Some(inner) = self.element(actual, lengths.len()) {
                    self.identify(*element, inner);
                }
            }
            Kind::Composite(composite) => self.identify_struct(id, composite, actual),
            Kind::Pointer {
                space: Some(Space::Private),
                ..
            } => {
                if let Some(space @ (Space::Private | Space::Generic)) = self.types.space(actual) {
                    self.private_space.get_or_insert(space);
                }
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

    /// Converts a type that nothing has, so that the members of its structs get their claims.
    pub fn meet_structs_of(&mut self, source: Option<EntityId>) {
        self.pointer_to(Space::Generic, source);
    }

    /// Without typedefs and qualifiers, and the definition if it is a declaration.
    pub(super) fn underlying(&self, ty: Option<EntityId>) -> Option<EntityId> {
        let mut id = ty?;
        for _ in 0..limits::NESTING {
            let entity = &self.entities[id];
            match &entity.kind {
                Kind::Typedef { base } | Kind::Qualified { base, .. } => id = (*base)?,
                Kind::Composite(composite) if entity.traits.contains(Traits::DECLARATION) => {
                    let names = (&*entity.name, &*composite.linkage_name);
                    return Some(self.definitions.get(&names).copied().unwrap_or(id));
                }
                _ => return Some(id),
            }
        }
        None
    }

    /// What is left of `array` inside this many levels of arrays.
    fn element(&self, array: TypeId, levels: usize) -> Option<TypeId> {
        let mut ty = array;
        for _ in 0..levels {
            let Type::Array { element, .. } = self.types[ty] else {
                return None;
            };
            ty = element;
        }
        Some(ty)
    }

    /// `array` with `inner` in place of what is inside this many levels.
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

    fn overlay(&mut self, source: Option<EntityId>, actual: TypeId, depth: u32) -> Option<TypeId> {
        if depth >= limits::NESTING {
            return None;
        }
        match &self.entities[self.underlying(source)?].kind {
            &Kind::Pointer { pointee, .. } => {
                self.nested_pointer_to(self.types.space(actual)?, pointee, depth)
            }
            Kind::Array { element, lengths } => {
                let levels = lengths.len();
                let inner = self.element(actual, levels)?;
                let inner = self.overlay(*element, inner, depth + levels as u32)?;
                Some(self.with_element(actual, levels, inner))
            }
            _ => None,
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
        if depth >= limits::NESTING {
            return None;
        }
        let id = self.underlying(source)?;
        match self.conversions[id] {
            Conversion::Done(plain) => return Some(plain),
            Conversion::Missing => return None,
            Conversion::Unvisited => {}
        }
        self.conversions[id] = Conversion::Missing;
        let plain = self.convert(id, depth)?;
        let plain = self.heights.admit(self.types, plain)?;
        self.conversions[id] = Conversion::Done(plain);
        Some(plain)
    }

    /// The plain type of a member or element, which must have a size.
    pub(super) fn part(&mut self, source: Option<EntityId>, depth: u32) -> Option<TypeId> {
        let plain = self.plain(source, depth + 1)?;
        (self.types.size(plain) > 0).then_some(plain)
    }

    /// Gives only legal types, since `normalize` has run.
    fn convert(&mut self, id: EntityId, depth: u32) -> Option<TypeId> {
        match &self.entities[id].kind {
            &Kind::Basic { bits, encoding } => match encoding {
                Encoding::Unspecified => None,
                Encoding::Float => float(bits),
                _ => integer(bits),
            },
            &Kind::Enum { bits, .. } => integer(bits),
            &Kind::Pointer { pointee, space } => self.pointer(pointee, space),
            &Kind::Vector { element, len } => self.vector(element, len, depth),
            Kind::Array { element, lengths } => self.array(*element, lengths, depth),
            Kind::Composite(composite) => self.composite(id, composite, depth),
            _ => None,
        }
    }

    fn pointer(&mut self, pointee: Option<EntityId>, space: Option<Space>) -> Option<TypeId> {
        // Whether the IR has a handle as a pointer depends on the compiler.
        if self.is_handle_body(pointee) {
            return None;
        }
        let space = match space {
            Some(Space::Private) => self.private_space.unwrap_or(Space::Private),
            Some(space) => space,
            // The one that kernels' data is mostly in.
            None => Space::Global,
        };
        Some(self.types.pointer(space))
    }

    pub(super) fn is_handle_body(&self, ty: Option<EntityId>) -> bool {
        let Some(id) = self.underlying(ty) else {
            return false;
        };
        let entity = &self.entities[id];
        entity.traits.contains(Traits::DECLARATION) && entity.name.starts_with(b"opencl_")
    }

    fn vector(&mut self, element: Option<EntityId>, len: u64, depth: u32) -> Option<TypeId> {
        if !matches!(len, 2 | 3 | 4 | 8 | 16) {
            return None;
        }
        // A vector of booleans has a bit for each, although a lone one takes a byte.
        if let Kind::Basic { encoding, .. } = self.entities[self.underlying(element)?].kind
            && encoding == Encoding::Boolean
        {
            return None;
        }
        let element = self.part(element, depth)?;
        if !matches!(self.types[element], Type::Int(_) | Type::Float(_)) {
            return None;
        }
        Some(self.types.stored_vector(element, len as u32))
    }

    fn array(&mut self, element: Option<EntityId>, lengths: &[u64], depth: u32) -> Option<TypeId> {
        let mut ty = self.part(element, depth)?;
        for &len in lengths.iter().rev() {
            let size = len.saturating_mul(self.types.size(ty));
            if size == 0 || size > limits::TYPE_BYTES {
                return None;
            }
            ty = self.types.array(ty, len);
        }
        Some(ty)
    }
}

pub(super) fn integer(bits: u64) -> Option<TypeId> {
    match bits {
        8 => Some(TypeId::I8),
        16 => Some(TypeId::I16),
        32 => Some(TypeId::I32),
        64 => Some(TypeId::I64),
        _ => None,
    }
}

fn float(bits: u64) -> Option<TypeId> {
    match bits {
        16 => Some(TypeId::F16),
        32 => Some(TypeId::F32),
        64 => Some(TypeId::F64),
        _ => None,
    }
}
