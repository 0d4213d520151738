//! Writes the instructions of the two debug sets. They number their instructions alike, and differ
//! mostly in that the NonSemantic one takes every number as a constant.

use hashbrown::HashMap;
pub use rspirv::spirv::NonsemanticShaderDebuginfo100Op as DebugOp;
use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

use crate::emit::output::{Output, Section};
use crate::emit::type_map::TypeMap;
use crate::ir::debug::{CallId, DebugInfo, EntityId, FileId};
use crate::ir::{IdVec, Name, TypeId};
use crate::limits;
use crate::spirv::words::{push_string, shortened};

/// For what has no file. Readers take an empty path for a mistake.
const UNKNOWN_FILE: &[u8] = b"<unknown>";

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Id(Word),
    /// A literal in OpenCL.DebugInfo.100.
    Number(u32),
    /// A constant in both sets.
    Constant(u64),
    Text(&'a [u8]),
}

type Words = SmallVec<[Word; 12]>;

/// The chosen set, and the ids of what has been written or promised.
#[derive(Default)]
pub struct Set {
    is_non_semantic: bool,
    import: Word,
    void: Word,
    int: Word,
    strings: HashMap<Name, Word>,
    paths: IdVec<FileId, Option<Word>>,
    /// The instructions that are told apart by their operands alone.
    shared: HashMap<(DebugOp, Words), Word>,
    entities: IdVec<EntityId, Option<Word>>,
    calls: IdVec<CallId, Option<Word>>,
}

impl Set {
    /// Takes the ids of the import, of `void` and of the 32-bit integer.
    pub fn new(is_non_semantic: bool, import: Word, void: Word, int: Word) -> Self {
        Self {
            is_non_semantic,
            import,
            void,
            int,
            ..Self::default()
        }
    }
}

pub struct Writer<'a, 'm> {
    pub info: &'a DebugInfo,
    pub out: &'a mut Output,
    pub set: &'a mut Set,
    pub type_map: &'a mut TypeMap<'m>,
}

impl Writer<'_, '_> {
    pub fn is_non_semantic(&self) -> bool {
        self.set.is_non_semantic
    }

    pub fn void(&self) -> Word {
        self.set.void
    }

    pub fn import(&self) -> Word {
        self.set.import
    }

    /// Code may use this id before the entity is declared.
    pub fn entity_id(&mut self, entity: EntityId) -> Word {
        *self
            .set
            .entities
            .entry(entity)
            .get_or_insert_with(|| self.out.fresh_id())
    }

    pub fn call_id(&mut self, call: CallId) -> Word {
        *self
            .set
            .calls
            .entry(call)
            .get_or_insert_with(|| self.out.fresh_id())
    }

    /// The `OpString` of a file.
    pub fn path(&mut self, file: Option<FileId>) -> Word {
        let Some(file) = file else {
            return self.string(UNKNOWN_FILE);
        };
        let id = self
            .set
            .paths
            .entry(file)
            .unwrap_or_else(|| self.string(&self.info.files[file]));
        *self.set.paths[file].insert(id)
    }

    pub fn source(&mut self, file: Option<FileId>) -> Word {
        let path = self.path(file);
        if self.is_non_semantic() {
            return self.share(DebugOp::DebugSource, &[Operand::Id(path)]);
        }
        // The text is optional, but readers from Khronos 14 or older crash without it.
        let operands = [Operand::Id(path), Operand::Text(b"")];
        self.share(DebugOp::DebugSource, &operands)
    }

    pub fn none(&mut self) -> Word {
        self.share(DebugOp::DebugInfoNone, &[])
    }

    /// Declares an instruction under an id that was taken earlier.
    pub fn define(&mut self, id: Word, op: DebugOp, operands: &[Operand]) -> Word {
        self.define_as(Op::ExtInst, id, op, operands)
    }

    /// `opcode` is `OpExtInst`, or its variant that allows forward references.
    pub fn define_as(&mut self, opcode: Op, id: Word, op: DebugOp, operands: &[Operand]) -> Word {
        let words = self.words(operands);
        self.set
            .encode(&mut self.out.sections.debug_info, opcode, id, op, &words);
        id
    }

    /// Declares an instruction, unless an equal one has been.
    pub fn share(&mut self, op: DebugOp, operands: &[Operand]) -> Word {
        let key = (op, self.words(operands));
        if let Some(&known) = self.set.shared.get(&key) {
            return known;
        }
        let id = self.out.fresh_id();
        self.set.encode(
            &mut self.out.sections.debug_info,
            Op::ExtInst,
            id,
            op,
            &key.1,
        );
        self.set.shared.insert(key, id);
        id
    }

    fn words(&mut self, operands: &[Operand]) -> Words {
        operands.iter().map(|&operand| self.word(operand)).collect()
    }

    pub fn word(&mut self, operand: Operand) -> Word {
        match operand {
            Operand::Id(id) => id,
            Operand::Number(number) if !self.set.is_non_semantic => number,
            Operand::Number(number) => self.constant(number.into()),
            Operand::Constant(number) => self.constant(number),
            Operand::Text(text) => self.string(text),
        }
    }

    /// In 32 bits where it fits, since 64 take a capability.
    fn constant(&mut self, number: u64) -> Word {
        if number > u32::MAX.into()
            && let Ok(long) = self.type_map.id(self.out, TypeId::I64)
        {
            return self.out.scalar(long, 64, number);
        }
        self.out
            .scalar(self.set.int, 32, number.min(u32::MAX.into()))
    }

    /// SPIR-V's strings are UTF-8, hold no NUL and have a longest length, and LLVM's need not.
    fn string(&mut self, text: &[u8]) -> Word {
        *self.set.strings.entry_ref(text).or_insert_with(|| {
            let text = String::from_utf8_lossy(text).replace('\0', "\u{FFFD}");
            let mut operands = vec![self.out.fresh_id()];
            push_string(
                &mut operands,
                shortened(text.as_bytes(), limits::NAME_BYTES),
            );
            self.out.sections.strings.push(Op::String, &operands);
            operands[0]
        })
    }
}

impl Set {
    fn encode(&self, section: &mut Section, opcode: Op, id: Word, op: DebugOp, operands: &[Word]) {
        let head = [self.void, id, self.import, op as Word];
        section.push(
            opcode,
            &head
                .iter()
                .chain(operands)
                .copied()
                .collect::<SmallVec<[Word; 16]>>(),
        );
    }
}
