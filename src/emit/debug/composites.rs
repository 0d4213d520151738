//! Declares the source's structs, unions and classes, which is where cycles of types are broken.
//!
//! In OpenCL.DebugInfo.100 a struct always comes before its fields and names them by promised ids.
//! The NonSemantic set allows that only with an extension. Without it the fields come first, and a
//! pointer that would close a cycle leads to a mere declaration of the struct.

use rspirv::spirv::{Op, Word};

use super::entities::{Declarer, Key, Variant};
use super::types::MAX_LIST_LEN;
use super::writer::DebugOp;
use super::writer::Operand::{Constant, Id, Number, Text};
use crate::ir::debug::{Composite, EntityId, Field, Keyword, Kind, Role, Traits};

const FORWARD_REFERENCES: &str = "SPV_KHR_relaxed_extended_instruction";

impl<'a> Declarer<'a, '_> {
    fn fields(&self, owner: EntityId) -> &'a [Field] {
        let Kind::Composite(Composite { fields, .. }) = &self.entities[owner].kind else {
            return &[];
        };
        &fields[..fields.len().min(MAX_LIST_LEN)]
    }

    /// Decides the order of a struct and its fields, and tells whether `key` comes after its types.
    pub fn waits_for_parts(&mut self, (id, variant): Key) -> bool {
        if !matches!(self.entities[id].kind, Kind::Composite(_)) {
            return true;
        }
        if variant == Variant::Whole {
            let is_recursive = self
                .fields(id)
                .iter()
                .filter_map(|field| field.ty)
                .any(|ty| self.is_on_cycle_with(id, ty));
            if !self.writer.is_non_semantic() {
                self.precedes_fields[id] = true;
            } else if is_recursive {
                self.precedes_fields[id] = self
                    .writer
                    .out
                    .requirements
                    .try_extension(FORWARD_REFERENCES);
            }
        }
        variant == Variant::Whole && !self.precedes_fields[id]
    }

    pub fn composite(&mut self, (id, variant): Key, composite: &'a Composite) -> Word {
        let entity = &self.entities[id];
        let traits = if variant == Variant::Cut {
            entity.traits | Traits::DECLARATION
        } else {
            entity.traits
        };
        let mut operands = vec![Text(self.tag(id)), Number(composite.keyword as u32)];
        operands.extend(self.place(entity, 0));
        operands.extend([
            Text(&composite.linkage_name),
            Constant(composite.bits),
            Number(traits.bits()),
        ]);
        if variant == Variant::Cut {
            return self.writer.share(DebugOp::DebugTypeComposite, &operands);
        }

        let word = self.writer.entity_id(id);
        let fields: Vec<Word> = self
            .fields(id)
            .iter()
            .map(|_| self.writer.out.fresh_id())
            .collect();
        operands.extend(fields.iter().copied().map(Id));
        let mut opcode = Op::ExtInst;
        if !self.precedes_fields[id] {
            self.define_fields(id, &fields);
        } else {
            self.promised.push((id, fields));
            if self.writer.is_non_semantic() {
                opcode = Op::ExtInstWithForwardRefsKHR;
            }
        }
        self.writer
            .define_as(opcode, word, DebugOp::DebugTypeComposite, &operands)
    }

    /// Declares the fields of a struct that came before them.
    pub fn keep_promise(&mut self, owner: EntityId, ids: &[Word]) {
        for ty in self.fields(owner).iter().filter_map(|field| field.ty) {
            self.declare_with_parts((ty, Variant::Whole));
        }
        self.define_fields(owner, ids);
    }

    fn define_fields(&mut self, owner: EntityId, ids: &[Word]) {
        for (field, &id) in self.fields(owner).iter().zip(ids) {
            self.field(owner, field, id);
        }
    }

    /// spirv-val rejects inheritance in the NonSemantic set, so there a base is a member named after it.
    fn field(&mut self, owner: EntityId, field: &Field, id: Word) -> Word {
        let base = self.base(field);
        let (name, bits) = base.map_or((&*field.name, field.bits), |(base, bits)| {
            (self.tag(base), bits)
        });
        let ty = Id(self.type_or_unknown((owner, Variant::Whole), field.ty));
        let parent = if self.writer.is_non_semantic() {
            None
        } else {
            Some(Id(self.writer.entity_id(owner)))
        };
        let layout = [
            Constant(field.offset),
            Constant(bits),
            Number(field.traits.bits()),
        ];
        if let Some(parent) = parent
            && base.is_some()
            && self.class_bits(owner).is_some()
        {
            return self.writer.define(
                id,
                DebugOp::DebugTypeInheritance,
                &[&[parent, ty][..], &layout].concat(),
            );
        }
        let head = [
            Text(name),
            ty,
            self.source(field.file),
            Number(field.line),
            Number(0),
        ];
        self.writer.define(
            id,
            DebugOp::DebugTypeMember,
            &[&head, parent.as_slice(), &layout].concat(),
        )
    }

    /// The class that a field inherits, with its size.
    fn base(&self, field: &Field) -> Option<(EntityId, u64)> {
        if field.role != Role::Base {
            return None;
        }
        let base = self.writer.info.behind_typedefs(field.ty)?;
        Some((base, self.class_bits(base)?))
    }

    /// The size of a struct or class.
    fn class_bits(&self, id: EntityId) -> Option<u64> {
        match self.entities[id].kind {
            Kind::Composite(Composite {
                keyword: Keyword::Class | Keyword::Struct,
                bits,
                ..
            }) => Some(bits),
            _ => None,
        }
    }
}
