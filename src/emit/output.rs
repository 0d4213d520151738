//! The sections of a module under construction.

use std::borrow::Cow;

use hashbrown::HashMap;
use rspirv::spirv::{self, AddressingModel, MemoryModel, Op, Word};

use crate::error::{Error, Result};
use crate::ir::{Decoration, Module};
use crate::limits;
use crate::spirv::binary::Header;
use crate::spirv::requirements::Requirements;
use crate::spirv::words::push_string;
use crate::spirv::{GENERATOR, host_access};

/// A run of instructions.
#[derive(Default)]
pub struct Section {
    pub words: Vec<Word>,
}

impl Section {
    /// Appends an instruction whose length has a small bound.
    #[inline]
    pub fn push(&mut self, op: Op, operands: &[Word]) {
        self.words
            .push((operands.len() as u32 + 1) << 16 | op as u32);
        self.words.extend_from_slice(operands);
    }

    /// Appends an instruction whose operands end in a list.
    pub fn push_list(&mut self, op: Op, head: &[Word], list: &[Word]) -> Result<()> {
        self.words
            .push(first_word(op, 1 + head.len() + list.len())?);
        self.words.extend_from_slice(head);
        self.words.extend_from_slice(list);
        Ok(())
    }

    /// Appends an instruction that has a string among its operands.
    pub fn push_text(&mut self, op: Op, head: &[Word], text: &[u8], tail: &[Word]) -> Result<()> {
        if text.len() > limits::NAME_BYTES {
            return Err(Error::limit(format!(
                "a name is longer than {} bytes",
                limits::NAME_BYTES
            )));
        }
        if text.contains(&0) {
            return Err(Error::unsupported(
                "a name holds a NUL byte, which ends a string in SPIR-V",
            ));
        }
        let start = self.words.len();
        self.words.push(0);
        self.words.extend_from_slice(head);
        push_string(&mut self.words, text);
        self.words.extend_from_slice(tail);
        self.words[start] = first_word(op, self.words.len() - start)?;
        Ok(())
    }
}

/// That of an instruction of `len` words in all.
#[inline]
pub fn first_word(op: Op, len: usize) -> Result<Word> {
    if len > limits::INSTRUCTION_WORDS {
        return Err(too_long(len));
    }
    Ok((len as u32) << 16 | op as u32)
}

#[cold]
fn too_long(len: usize) -> Error {
    let limit = limits::INSTRUCTION_WORDS;
    Error::limit(format!(
        "an instruction would have {len} words, and SPIR-V allows {limit}"
    ))
}

#[derive(Default)]
pub struct Sections {
    pub imports: Section,
    pub entry_points: Section,
    pub execution_modes: Section,
    pub strings: Section,
    pub names: Section,
    pub alias_scopes: Section,
    pub annotations: Section,
    /// Types, constants and global variables.
    pub declarations: Section,
    pub debug_info: Section,
    pub prototypes: Section,
    pub code: Section,
}

pub struct Output {
    pub sections: Sections,
    pub requirements: Requirements,
    bound: Word,
    /// Scalar constants by type and bits.
    scalars: HashMap<(Word, u64), Word>,
    instruction_sets: Vec<(&'static str, Word)>,
    /// How many levels each struct has.
    struct_levels: HashMap<Word, usize>,
    pub global_variables: usize,
    pub local_variables: usize,
}

impl Output {
    pub fn new(requirements: Requirements) -> Self {
        let (scalars, instruction_sets) = Default::default();
        Self {
            sections: Sections::default(),
            requirements,
            bound: 1,
            scalars,
            instruction_sets,
            struct_levels: HashMap::new(),
            global_variables: 0,
            local_variables: 0,
        }
    }

    pub fn fresh_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    /// Checks the limits on a whole module.
    pub fn check_size(&self) -> Result<()> {
        limits::check_variables(self.global_variables, self.local_variables)?;
        if self.bound > limits::ID_BOUND {
            return Err(Error::limit(format!(
                "the module needs more than SPIR-V's {} ids",
                limits::ID_BOUND
            )));
        }
        Ok(())
    }

    /// Takes the ids of a new struct and its members' types, and returns how many levels it has.
    pub fn note_struct(&mut self, id: Word, members: &[Word]) -> usize {
        let inner = members.iter().filter_map(|ty| self.struct_levels.get(ty));
        let levels = 1 + inner.max().unwrap_or(&0);
        self.struct_levels.insert(id, levels);
        levels
    }

    /// The `OpConstant` with these bits, of an integer or float type that is `width` bits wide.
    pub fn scalar(&mut self, ty: Word, width: u32, bits: u64) -> Word {
        *self.scalars.entry((ty, bits)).or_insert_with(|| {
            let words = [ty, self.bound, bits as u32, (bits >> 32) as u32];
            self.sections
                .declarations
                .push(Op::Constant, &words[..if width > 32 { 4 } else { 3 }]);
            self.bound += 1;
            words[1]
        })
    }

    /// The id of an extended instruction set.
    pub fn instruction_set(&mut self, name: &'static str) -> Result<Word> {
        if let Some(&(_, id)) = self
            .instruction_sets
            .iter()
            .find(|(known, _)| *known == name)
        {
            return Ok(id);
        }
        let id = self.fresh_id();
        self.instruction_sets.push((name, id));
        self.sections
            .imports
            .push_text(Op::ExtInstImport, &[id], name.as_bytes(), &[])?;
        Ok(id)
    }

    /// Names an id, if SPIR-V can hold the name.
    pub fn name(&mut self, id: Word, name: &[u8]) -> Result<()> {
        if name.is_empty() || name.len() > limits::NAME_BYTES || name.contains(&0) {
            return Ok(());
        }
        self.sections.names.push_text(Op::Name, &[id], name, &[])
    }

    pub fn decorate(&mut self, id: Word, decorations: &[Decoration]) -> Result<()> {
        for each in decorations {
            let (mut kind, mut literals) = (each.kind as u32, Cow::from(&each.literals[..]));
            if each.kind == spirv::Decoration::HostAccessINTEL && self.has_draft_host_access() {
                kind = host_access::DRAFT_DECORATION;
                literals.to_mut()[0] = host_access::qualifier_to_draft(literals[0]);
            }
            let annotations = &mut self.sections.annotations;
            annotations.push_list(Op::Decorate, &[id, kind], &literals)?;
        }
        Ok(())
    }

    fn has_draft_host_access(&self) -> bool {
        let capabilities = self.requirements.needed_unlisted_capabilities();
        capabilities.contains(&host_access::DRAFT.number)
    }

    /// Joins the sections behind a header.
    pub fn finish(mut self, module: &Module) -> Result<Vec<Word>> {
        for text in &module.strings {
            let id = self.fresh_id();
            self.sections
                .strings
                .push_text(Op::String, &[id], text, &[])?;
        }
        if let Some((language, version)) = module.source {
            self.sections
                .strings
                .push(Op::Source, &[language as u32, version]);
        }
        self.check_size()?;
        let header = Header {
            version: self.requirements.needed_version().word(),
            generator: GENERATOR,
            bound: self.bound,
        };
        let mut head = Section {
            words: header.words().into(),
        };
        for &capability in self.requirements.needed_capabilities() {
            head.push(Op::Capability, &[capability as u32]);
        }
        for &number in self.requirements.needed_unlisted_capabilities() {
            head.push(Op::Capability, &[number]);
        }
        for extension in self.requirements.needed_extensions() {
            head.push_text(Op::Extension, &[], extension.as_bytes(), &[])?;
        }
        let target = module.types.target();
        let addressing = match module.types.pointer_bits() {
            32 => AddressingModel::Physical32,
            _ => target.addressing_model,
        };
        let memory_model = match module.coherence_scope {
            Some(_) => MemoryModel::Vulkan,
            None => target.memory_model,
        };
        let mut all = self.sections;
        all.imports
            .push(Op::MemoryModel, &[addressing as u32, memory_model as u32]);
        let before_code = [
            head,
            all.imports,
            all.entry_points,
            all.execution_modes,
            all.strings,
            all.names,
            all.alias_scopes,
            all.annotations,
            all.declarations,
            all.debug_info,
            all.prototypes,
        ];
        // The code is most of a module, so the rest moves in front of it and not the other way round.
        all.code
            .words
            .splice(..0, before_code.map(|section| section.words).concat());
        Ok(all.code.words)
    }
}
