//! Declares the source's units, functions, blocks and variables, each after what it refers to.
//!
//! The walk has its own stack. A reference that leads to the wrong kind of entity, or round a cycle
//! that no struct is on, gets a stand-in.

use hashbrown::HashMap;
use rspirv::spirv::{SourceLanguage, Word};
use smallvec::SmallVec;

use super::writer::Operand::{Id, Number, Text};
use super::writer::{DebugOp, Operand, Writer};
use super::{Symbols, cycles, operands};
use crate::ir::IdVec;
use crate::ir::debug::{Entity, EntityId, FileId, Kind, Language, Traits};

/// Of the debug instruction set, as SPIR-V writes versions.
const SET_VERSION: u32 = 1 << 16;

/// The NonSemantic set allows no forward reference, so a type on a cycle has up to three variants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Whole,
    /// As a member of a struct on the cycle: its pointers lead to the next variant.
    Member,
    /// Its structs are only declared.
    Cut,
}

pub type Key = (EntityId, Variant);

#[derive(Clone, Copy)]
enum Visit {
    Unvisited,
    Open,
    /// With its id, unless it is left out.
    Done(Option<Word>),
}

pub struct Declarer<'a, 'm> {
    pub writer: Writer<'a, 'm>,
    pub entities: &'a IdVec<EntityId, Entity>,
    symbols: &'a Symbols,
    main_unit: EntityId,
    visits: IdVec<EntityId, [Visit; 3]>,
    /// Empty where cycles need no cutting.
    pub components: IdVec<EntityId, Option<EntityId>>,
    /// The first typedef of each type.
    pub aliases: HashMap<EntityId, &'a [u8]>,
    /// For each struct that has been met, whether it comes before its fields.
    pub precedes_fields: IdVec<EntityId, bool>,
    /// Structs that have promised these ids to their fields.
    pub promised: Vec<(EntityId, Vec<Word>)>,
}

pub fn declare_all<'a>(writer: Writer<'a, '_>, symbols: &'a Symbols) {
    let info = writer.info;
    let Some(main_unit) = info.main_unit else {
        return;
    };
    let entities = &info.entities;
    let components = if writer.is_non_semantic() {
        cycles::components(entities)
    } else {
        IdVec::default()
    };
    let mut declarer = Declarer {
        writer,
        entities,
        symbols,
        main_unit,
        visits: IdVec::filled(entities.len(), [Visit::Unvisited; 3]),
        components,
        aliases: info.aliases(),
        precedes_fields: IdVec::filled(entities.len(), false),
        promised: Vec::new(),
    };

    // Scopes come first, since a type names its scope only if that has been declared.
    let (scopes, others): (Vec<_>, Vec<_>) = entities.ids().partition(|&id| {
        matches!(
            entities[id].kind,
            Kind::Unit { .. } | Kind::Function { .. } | Kind::Block { .. }
        )
    });
    for id in [main_unit].into_iter().chain(scopes).chain(others) {
        declarer.declare_with_parts((id, Variant::Whole));
        while let Some((owner, ids)) = declarer.promised.pop() {
            declarer.keep_promise(owner, &ids);
        }
    }
    let mut writer = declarer.writer;
    for (call, location) in info.calls.iter() {
        let mut operands = operands::scope_operands(&mut writer, location.scope);
        operands.insert(0, Number(location.line));
        let id = writer.call_id(call);
        writer.define(id, DebugOp::DebugInlinedAt, &operands);
    }
}

impl<'a> Declarer<'a, '_> {
    pub fn declare_with_parts(&mut self, root: Key) {
        let mut stack = vec![root];
        while let Some(&key) = stack.last() {
            match *self.visit(key) {
                Visit::Unvisited => {
                    *self.visit(key) = Visit::Open;
                    let needed = self.needs(key).into_iter().rev();
                    stack.extend(
                        needed.filter(|&part| matches!(self.visit(part), Visit::Unvisited)),
                    );
                }
                Visit::Open => *self.visit(key) = Visit::Done(self.declare(key)),
                Visit::Done(_) => _ = stack.pop(),
            }
        }
    }

    fn visit(&mut self, (id, variant): Key) -> &mut Visit {
        &mut self.visits[id][variant as usize]
    }

    pub fn declared(&self, (id, variant): Key) -> Option<Word> {
        if let Visit::Done(word) = self.visits[id][variant as usize] {
            word
        } else {
            None
        }
    }

    /// What must be declared first. A type never waits for a function or struct as its scope, nor a
    /// function for another, since that could close a cycle.
    fn needs(&mut self, key: Key) -> SmallVec<[Key; 4]> {
        let entity = &self.entities[key.0];
        let parent = entity
            .parent
            .filter(|&parent| match self.entities[parent].kind {
                Kind::Unit { .. } | Kind::Namespace => true,
                Kind::Composite(_) => {
                    matches!(entity.kind, Kind::Function { .. } | Kind::Global { .. })
                }
                Kind::Function { .. } | Kind::Block { .. } => {
                    matches!(
                        entity.kind,
                        Kind::Block { .. } | Kind::Local { .. } | Kind::Global { .. }
                    )
                }
                _ => false,
            });
        let parts = if self.waits_for_parts(key) {
            cycles::parts(entity)
        } else {
            SmallVec::new()
        };
        let types = parts
            .into_iter()
            .filter(|&part| self.entities[part].kind.is_type());
        parent
            .map(|parent| (parent, Variant::Whole))
            .into_iter()
            .chain(types.map(|part| self.part(key, part)))
            .collect()
    }

    fn declare(&mut self, key: Key) -> Option<Word> {
        let (id, entity) = (key.0, &self.entities[key.0]);
        let (op, operands) = match &entity.kind {
            Kind::Unknown => return None,
            &Kind::Unit { language } => {
                (DebugOp::DebugCompilationUnit, self.unit(entity, language))
            }
            Kind::Namespace => (
                DebugOp::DebugLexicalBlock,
                [&self.place(entity, 0)[..], &[Text(&entity.name)]].concat(),
            ),
            &Kind::Block { column } => {
                self.local_scope(entity)?;
                // A block that only changes the file has no line, which Khronos' reader cannot take.
                let [source, _, column, parent] = self.place(entity, column);
                (
                    DebugOp::DebugLexicalBlock,
                    vec![source, Number(entity.line.max(1)), column, parent],
                )
            }
            Kind::Function { .. } if !entity.traits.contains(Traits::DEFINITION) => return None,
            Kind::Function {
                signature,
                linkage_name,
                body_line,
            } => {
                let mut operands = vec![Text(&entity.name), Id(self.signature(key, *signature))];
                operands.extend(self.place(entity, 0));
                operands.extend([
                    Text(linkage_name),
                    Number(entity.traits.bits()),
                    Number(*body_line),
                ]);
                // The NonSemantic set says this in the function.
                if !self.writer.is_non_semantic() {
                    operands.push(self.symbol(id));
                }
                (DebugOp::DebugFunction, operands)
            }
            &Kind::Local { ty, argument } => {
                self.local_scope(entity)?;
                let mut operands = self.variable(key, ty);
                operands.push(Number(entity.traits.bits()));
                operands.extend(argument.map(Number));
                (DebugOp::DebugLocalVariable, operands)
            }
            Kind::Global {
                ty, linkage_name, ..
            } => {
                let mut operands = self.variable(key, *ty);
                operands.extend([
                    Text(linkage_name),
                    self.symbol(id),
                    Number(entity.traits.bits()),
                ]);
                (DebugOp::DebugGlobalVariable, operands)
            }
            _ => return self.declare_type(key),
        };
        let word = self.writer.entity_id(id);
        Some(self.writer.define(word, op, &operands))
    }

    fn unit(&mut self, unit: &Entity, language: Language) -> Vec<Operand<'a>> {
        let language = match language {
            Language::C => SourceLanguage::OpenCL_C,
            Language::Cpp => SourceLanguage::CPP_for_OpenCL,
        };
        let source = Id(self.writer.source(unit.file));
        vec![
            Number(SET_VERSION),
            Number(self.writer.info.dwarf_version),
            source,
            Number(language as u32),
        ]
    }

    fn variable(&mut self, key: Key, ty: Option<EntityId>) -> Vec<Operand<'a>> {
        let entity = &self.entities[key.0];
        [Text(&entity.name), Id(self.type_or_unknown(key, ty))]
            .into_iter()
            .chain(self.place(entity, 0))
            .collect()
    }

    fn symbol(&mut self, entity: EntityId) -> Operand<'a> {
        Id(self.symbols[entity].unwrap_or_else(|| self.writer.none()))
    }

    fn local_scope(&self, entity: &Entity) -> Option<Word> {
        let parent = entity.parent?;
        match self.entities[parent].kind {
            Kind::Function { .. } | Kind::Block { .. } => self.declared((parent, Variant::Whole)),
            _ => None,
        }
    }

    /// The source, line, column and scope.
    pub fn place(&mut self, entity: &Entity, column: u32) -> [Operand<'a>; 4] {
        let is_scope = |&parent: &EntityId| match self.entities[parent].kind {
            Kind::Unit { .. } | Kind::Namespace | Kind::Function { .. } | Kind::Block { .. } => {
                true
            }
            Kind::Composite(_) => !matches!(entity.kind, Kind::Namespace),
            _ => false,
        };
        let parent = entity
            .parent
            .filter(is_scope)
            .and_then(|parent| self.declared((parent, Variant::Whole)));
        let parent = parent.unwrap_or_else(|| self.writer.entity_id(self.main_unit));
        [
            self.source(entity.file),
            Number(entity.line),
            Number(column),
            Id(parent),
        ]
    }

    pub fn source(&mut self, file: Option<FileId>) -> Operand<'a> {
        Id(self
            .writer
            .source(file.or(self.entities[self.main_unit].file)))
    }
}
