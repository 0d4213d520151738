//! Declares the source's types other than structs.
//!
//! spirv-val takes typedefs and vectors only of basic types, and vectors only of up to four lanes.
//! So any other typedef is replaced by its type, and a longer vector by an array.

use rspirv::spirv::{Capability, StorageClass, Word};

use super::entities::{Declarer, Key, Variant};
use super::writer::DebugOp;
use super::writer::Operand::{Constant, Id, Number, Text};
use crate::ir::debug::{Encoding, EntityId, Kind};
use crate::ir::{Name, Space};
use crate::limits;

/// How many members, enumerators or parameters are written, so that they fit in an instruction.
pub const MAX_LIST_LEN: usize = limits::STRUCT_MEMBERS;

impl<'a> Declarer<'a, '_> {
    pub fn is_on_cycle_with(&self, a: EntityId, b: EntityId) -> bool {
        !self.components.is_empty() && self.components[a] == self.components[b]
    }

    /// The variant in which `owner` refers to one of its types.
    pub fn part(&self, (owner, variant): Key, part: EntityId) -> Key {
        let variant = match (&self.entities[owner].kind, variant) {
            _ if !self.is_on_cycle_with(owner, part) => Variant::Whole,
            (Kind::Composite(_), _) if self.precedes_fields[owner] => Variant::Whole,
            (Kind::Composite(_), _) => Variant::Member,
            (Kind::Pointer { .. }, Variant::Member) => Variant::Cut,
            _ => variant,
        };
        let is_held_struct =
            variant == Variant::Member && matches!(self.entities[part].kind, Kind::Composite(_));
        (
            part,
            if is_held_struct {
                Variant::Whole
            } else {
                variant
            },
        )
    }

    fn type_id(&self, owner: Key, ty: Option<EntityId>) -> Option<Word> {
        self.declared(self.part(owner, ty.filter(|&ty| self.entities[ty].kind.is_type())?))
    }

    pub fn type_or_unknown(&mut self, owner: Key, ty: Option<EntityId>) -> Word {
        let name: &[u8] = if ty.is_some() { b"<unknown>" } else { b"void" };
        self.type_id(owner, ty)
            .unwrap_or_else(|| self.basic(name, 0, Encoding::Unspecified))
    }

    /// The type of a function, or one with no parameters where it has none that is sound.
    pub fn signature(&mut self, owner: Key, ty: Option<EntityId>) -> Word {
        let ty = ty.filter(|&ty| matches!(self.entities[ty].kind, Kind::Signature { .. }));
        self.type_id(owner, ty)
            .unwrap_or_else(|| self.function_type(owner, None, &[]))
    }

    pub fn declare_type(&mut self, key: Key) -> Option<Word> {
        let entity = &self.entities[key.0];
        Some(match &entity.kind {
            &Kind::Basic { bits, encoding } => self.basic(&entity.name, bits, encoding),
            &Kind::Pointer { pointee, space } => {
                // The validator inside Mesa refuses `DebugInfoNone` here.
                let pointee = if self.writer.is_non_semantic() {
                    self.type_or_unknown(key, pointee)
                } else {
                    self.type_id(key, pointee)
                        .unwrap_or_else(|| self.writer.none())
                };
                let operands = [
                    Id(pointee),
                    Number(self.storage_class(space) as u32),
                    Number(entity.traits.bits()),
                ];
                self.writer.share(DebugOp::DebugTypePointer, &operands)
            }
            &Kind::Qualified { base, qualifier } => {
                let operands = [
                    Id(self.type_or_unknown(key, base)),
                    Number(qualifier as u32),
                ];
                self.writer.share(DebugOp::DebugTypeQualifier, &operands)
            }
            &Kind::Typedef { base } => {
                let Some(basic) = self.basic_behind(base) else {
                    return self.type_id(key, base);
                };
                let operands =
                    [&[Text(&entity.name), Id(basic)][..], &self.place(entity, 0)].concat();
                self.writer.share(DebugOp::DebugTypedef, &operands)
            }
            &Kind::Vector { element, len } => match self.basic_behind(element) {
                Some(basic) if (1..=4).contains(&len) => self
                    .writer
                    .share(DebugOp::DebugTypeVector, &[Id(basic), Number(len as u32)]),
                _ => self.array(key, element, &[len]),
            },
            Kind::Array { element, lengths } => self.array(key, *element, lengths),
            Kind::Enum {
                base,
                bits: bits @ 1..,
                enumerators,
            } => self.enumeration(key, *base, *bits, enumerators),
            Kind::Signature { result, parameters } => self.function_type(key, *result, parameters),
            Kind::Composite(composite) => self.composite(key, composite),
            _ => return None,
        })
    }

    /// The tag of a struct or enum, or else the name of its typedef.
    pub fn tag(&self, id: EntityId) -> &'a [u8] {
        let own = &*self.entities[id].name;
        if own.is_empty() {
            self.aliases.get(&id).copied().unwrap_or_default()
        } else {
            own
        }
    }

    fn basic(&mut self, name: &[u8], bits: u64, encoding: Encoding) -> Word {
        let operands = [
            Text(name),
            Constant(bits),
            Number(encoding as u32),
            Number(0),
        ];
        let has_flags = self.writer.is_non_semantic();
        self.writer.share(
            DebugOp::DebugTypeBasic,
            &operands[..3 + usize::from(has_flags)],
        )
    }

    fn basic_behind(&self, ty: Option<EntityId>) -> Option<Word> {
        let id = self.writer.info.behind_typedefs(ty)?;
        match self.entities[id].kind {
            Kind::Basic { .. } => self.declared((id, Variant::Whole)),
            _ => None,
        }
    }

    fn storage_class(&mut self, space: Option<Space>) -> StorageClass {
        let target = self.writer.type_map.types.target();
        let requirements = &mut self.writer.out.requirements;
        match space {
            Some(space @ (Space::Global | Space::Constant | Space::Local)) => {
                target.storage_class(space)
            }
            Some(Space::Generic)
                if !target.has_logical_pointers
                    && requirements.try_capability(Capability::GenericPointer) =>
            {
                StorageClass::Generic
            }
            _ => StorageClass::Function,
        }
    }

    /// One instruction for each dimension, since Khronos' reader takes further operands for lower bounds.
    fn array(&mut self, key: Key, element: Option<EntityId>, lengths: &[u64]) -> Word {
        // OpenCL.DebugInfo.100 has no array of unknown length.
        let shortest = u64::from(!self.writer.is_non_semantic());
        lengths
            .iter()
            .rev()
            .fold(self.type_or_unknown(key, element), |element, &len| {
                self.writer.share(
                    DebugOp::DebugTypeArray,
                    &[Id(element), Constant(len.clamp(shortest, u32::MAX.into()))],
                )
            })
    }

    fn enumeration(
        &mut self,
        key: Key,
        base: Option<EntityId>,
        bits: u64,
        enumerators: &[(Name, u64)],
    ) -> Word {
        let entity = &self.entities[key.0];
        let base = self
            .type_id(key, base)
            .unwrap_or_else(|| self.writer.none());
        let mut operands = vec![Text(self.tag(key.0)), Id(base)];
        operands.extend(self.place(entity, 0));
        operands.extend([
            Constant(bits.min(u32::MAX.into())),
            Number(entity.traits.bits()),
        ]);
        let mask = u64::MAX >> (64 - bits.min(64));
        operands.extend(
            enumerators
                .iter()
                .take(MAX_LIST_LEN)
                .flat_map(|(name, value)| [Constant(value & mask), Text(name)]),
        );
        self.writer.share(DebugOp::DebugTypeEnum, &operands)
    }

    fn function_type(
        &mut self,
        key: Key,
        result: Option<EntityId>,
        parameters: &[EntityId],
    ) -> Word {
        let result = if result.is_some() {
            self.type_or_unknown(key, result)
        } else {
            self.writer.void()
        };
        let mut operands = vec![Number(0), Id(result)];
        operands.extend(
            parameters
                .iter()
                .take(MAX_LIST_LEN)
                .map(|&ty| Id(self.type_or_unknown(key, Some(ty)))),
        );
        self.writer.share(DebugOp::DebugTypeFunction, &operands)
    }
}
