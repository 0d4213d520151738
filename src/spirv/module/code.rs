//! The arena that holds every instruction of a module, with the role of each word.

use std::ops::{Index, IndexMut, Range};

use rspirv::spirv::{Op, StorageClass};

use crate::spirv::reader::{Operand, OperandForm, Parsed};
use crate::spirv::words::string_bytes;

pub type Id = u32;

/// A handle to an instruction. `code[inst][0]` is its opcode, so operands are numbered as in the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    start: u32,
    end: u32,
}

impl Inst {
    const MISSING: Self = Self {
        op: Op::Nop,
        start: 0,
        end: 0,
    };

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// rspirv's own test misses the types of some extensions.
    pub fn is_type(self) -> bool {
        let name =
            crate::spirv::grammar::instruction(self.op as u32).map_or("", |grammar| grammar.opname);
        name.starts_with("Type")
    }

    pub fn is_variable(self) -> bool {
        matches!(self.op, Op::Variable | Op::UntypedVariableKHR)
    }

    pub fn is_extended(self) -> bool {
        matches!(self.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
    }

    pub fn is_line(self) -> bool {
        matches!(self.op, Op::Line | Op::NoLine)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Literal,
    /// An id that the instruction uses. Before the result, that is the result's type.
    Use,
    Result,
}

pub type Word = (Role, u32);

pub fn literal(value: u32) -> Word {
    (Role::Literal, value)
}

pub fn used(id: Id) -> Word {
    (Role::Use, id)
}

pub fn result(id: Id) -> Word {
    (Role::Result, id)
}

/// Instructions are only ever added. One leaves the module when no section holds its handle.
pub struct Code {
    words: Vec<u32>,
    roles: Vec<Role>,
    definitions: Vec<Inst>,
}

impl Default for Code {
    fn default() -> Self {
        Self {
            words: Vec::new(),
            roles: Vec::new(),
            definitions: vec![Inst::MISSING],
        }
    }
}

impl Index<Inst> for Code {
    type Output = [u32];

    fn index(&self, inst: Inst) -> &[u32] {
        &self.words[inst.range()]
    }
}

impl IndexMut<Inst> for Code {
    fn index_mut(&mut self, inst: Inst) -> &mut [u32] {
        &mut self.words[inst.range()]
    }
}

impl Code {
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Every id is below this, so it is the length of a table by id.
    pub fn bound(&self) -> usize {
        self.definitions.len()
    }

    pub fn fresh_id(&mut self) -> Id {
        self.definitions.push(Inst::MISSING);
        self.definitions.len() as Id - 1
    }

    /// Adds an instruction, which becomes the definition of its result.
    pub fn add(&mut self, op: Op, operands: impl IntoIterator<Item = Word>) -> Inst {
        let start = self.words.len() as u32;
        for (role, word) in [literal(op as u32)].into_iter().chain(operands) {
            self.roles.push(role);
            self.words.push(word);
        }
        self.finish(op, start)
    }

    /// Adds an instruction that computes a fresh id of the given type.
    pub fn add_value(
        &mut self,
        op: Op,
        type_id: Id,
        operands: impl IntoIterator<Item = Word>,
    ) -> (Inst, Id) {
        let id = self.fresh_id();
        let operands = [used(type_id), result(id)].into_iter().chain(operands);
        (self.add(op, operands), id)
    }

    /// Adds a copy of `inst` with another id as its first operand, which it defines if `inst` defines that one.
    pub fn add_copy(&mut self, inst: Inst, first: Id) -> Inst {
        let mut operands: Vec<Word> = self.operands(inst).collect();
        operands[0].1 = first;
        self.add(inst.op, operands)
    }

    /// Adds an instruction that was read, without its operands. It keeps its opcode even if rspirv lacks that.
    pub(super) fn begin(&mut self, parsed: &Parsed) -> Inst {
        let inst = self.add(parsed.op, []);
        self.words[inst.start as usize] = parsed.words[0] & 0xFFFF;
        inst
    }

    /// Gives more operands to the instruction that was added last.
    pub(super) fn extend(&mut self, last: Inst, operands: &[Operand]) -> Inst {
        for operand in operands {
            let role = match operand.form {
                OperandForm::Result => Role::Result,
                OperandForm::ResultType | OperandForm::Id => Role::Use,
                _ => Role::Literal,
            };
            for &word in operand.words {
                self.roles.push(role);
                self.words.push(word);
            }
        }
        self.finish(last.op, last.start)
    }

    fn finish(&mut self, op: Op, start: u32) -> Inst {
        let inst = Inst {
            op,
            start,
            end: self.words.len() as u32,
        };
        if let Some(id) = self.result(inst) {
            if self.definitions.len() <= id as usize {
                self.definitions.resize(id as usize + 1, Inst::MISSING);
            }
            self.definitions[id as usize] = inst;
        }
        inst
    }

    /// Takes in all of `other` under fresh ids, and returns what moves a handle from there to here.
    pub(super) fn absorb(&mut self, other: &Self) -> impl Fn(Inst) -> Inst + use<> {
        let offset = self.words.len() as u32;
        let moved = move |inst: Inst| Inst {
            start: inst.start + offset,
            end: inst.end + offset,
            ..inst
        };
        let mut ids = vec![0; other.bound()];
        for (id, &definition) in other.definitions.iter().enumerate() {
            if definition != Inst::MISSING {
                ids[id] = self.definitions.len() as Id;
                self.definitions.push(moved(definition));
            }
        }
        let renumbered = |(&word, &role)| {
            if role == Role::Literal {
                word
            } else {
                ids[word as usize]
            }
        };
        self.words
            .extend(other.words.iter().zip(&other.roles).map(renumbered));
        self.roles.extend(&other.roles);
        moved
    }

    /// The first id that is used and never defined.
    pub(super) fn undefined_id(&self) -> Option<Id> {
        let is_undefined = |id: Id| {
            self.definitions
                .get(id as usize)
                .is_none_or(|&inst| inst == Inst::MISSING)
        };
        self.words
            .iter()
            .zip(&self.roles)
            .find(|&(&id, &role)| role == Role::Use && is_undefined(id))
            .map(|(&id, _)| id)
    }

    pub fn operands(&self, inst: Inst) -> impl Iterator<Item = Word> + '_ {
        self.roles[inst.range()]
            .iter()
            .copied()
            .zip(self[inst].iter().copied())
            .skip(1)
    }

    pub fn uses(&self, inst: Inst) -> impl Iterator<Item = Id> + '_ {
        self.operands(inst)
            .filter(|&(role, _)| role == Role::Use)
            .map(|(_, id)| id)
    }

    pub fn uses_mut(&mut self, inst: Inst) -> impl Iterator<Item = &mut Id> {
        let words = self.words[inst.range()]
            .iter_mut()
            .zip(&self.roles[inst.range()]);
        words
            .filter(|&(_, &role)| role == Role::Use)
            .map(|(id, _)| id)
    }

    pub fn result(&self, inst: Inst) -> Option<Id> {
        self.operands(inst)
            .take(2)
            .find(|&(role, _)| role == Role::Result)
            .map(|(_, id)| id)
    }

    pub fn definition(&self, id: Id) -> Inst {
        self.definitions[id as usize]
    }

    /// The words of the definition of `id`, if that has the given opcode.
    pub fn defined_as(&self, id: Id, op: Op) -> Option<&[u32]> {
        let definition = self.definition(id);
        if definition.op != op {
            return None;
        }
        Some(&self[definition])
    }

    pub fn type_of(&self, value: Id) -> Option<Id> {
        self.operands(self.definition(value))
            .next()
            .filter(|&(role, _)| role == Role::Use)
            .map(|(_, id)| id)
    }

    /// The storage class of a pointer type.
    pub fn storage_class(&self, type_id: Id) -> Option<StorageClass> {
        let words = self
            .defined_as(type_id, Op::TypePointer)
            .or(self.defined_as(type_id, Op::TypeUntypedPointerKHR))?;
        StorageClass::from_u32(words[2])
    }

    pub fn pointee(&self, type_id: Id) -> Option<Id> {
        self.defined_as(type_id, Op::TypePointer)
            .map(|words| words[3])
    }

    /// The bits of a scalar constant that cannot be specialized.
    pub fn constant(&self, id: Id) -> Option<u64> {
        let definition = self.definition(id);
        match (definition.op, &self[definition]) {
            (Op::ConstantNull, _) => Some(0),
            (Op::Constant, &[_, _, _, low]) => Some(low.into()),
            (Op::Constant, &[_, _, _, low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    pub fn string(&self, inst: Inst, first_word: usize) -> Vec<u8> {
        string_bytes(&self[inst][first_word..])
    }

    /// Whether `inst` only describes the program, and so neither reads nor writes what it names.
    pub fn is_debug_info(&self, inst: Inst) -> bool {
        if !inst.is_extended() {
            return false;
        }
        let set = self.string(self.definition(self[inst][3]), 2);
        set.starts_with(b"NonSemantic.") || set == b"OpenCL.DebugInfo.100" || set == b"DebugInfo"
    }
}
