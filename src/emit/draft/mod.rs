//! Writes functions as words, with a symbol in place of each id.
//!
//! A draft depends on nothing but the module, so the functions of a large one are drafted on several
//! threads. Whatever a function needs of the rest of the output is a [`Request`]. `placing` serves
//! those in order, which gives the ids that one walk over all functions would.

mod allocas;
mod debug;
mod function;
mod instructions;

use hashbrown::HashMap;
use rspirv::spirv::{Op, Word};

use super::debug::{DebugRequest, Format};
use super::output::first_word;
use crate::error::Result;
use crate::ir::{
    AliasListId, Attributes, BlockId, Body, ConstantId, Decoration, FunctionId, IdVec, Inst,
    InstId, Module, Site, TypeId, Value, ValueKind,
};

/// Set in a word that is a symbol. The other bits count the draft's symbols.
pub const SYMBOL: Word = 1 << 31;

/// What a symbol stands for, unless it is just a new id.
#[derive(Clone, Copy)]
pub enum Meaning {
    Type(TypeId),
    /// A type that a value has.
    ValueType(TypeId),
    /// A private pointer to an array whose length is a specialization constant.
    ArrayPointer {
        element: TypeId,
        length: Value,
    },
    Constant(ConstantId),
    Function(FunctionId),
    InstructionSet(&'static str),
    /// The mask for these attributes.
    FunctionControl(Attributes),
    AliasList(FunctionId, AliasListId),
    /// A number that would look like a symbol.
    Literal(Word),
    Debug(DebugRequest),
}

/// Each `Word` here is a symbol.
pub enum Request<'m> {
    /// Defines the next symbol.
    Symbol(Meaning),
    Name(Word, &'m [u8]),
    Decorations(Word, &'m [Decoration]),
    /// What it needs is not required yet, since `annotate` cannot know whether the instruction stays.
    InstructionDecoration(Word, &'m Decoration),
    /// Passes on the flags of the instruction that has this result.
    Flags(Word, &'m Inst),
    Alignment(Word, u32),
    /// The function uses a constant that may hold addresses.
    NoteConstant(ConstantId),
    NoteCallee(FunctionId),
    KernelParameters(FunctionId, Box<[Word]>),
    /// A function has ended, which has this many variables.
    CheckSize(usize),
}

pub struct Entry<'m> {
    pub request: Request<'m>,
    pub site: Site,
    /// How many symbols the draft had when it asked.
    pub symbols_before: u32,
}

pub struct Draft<'m> {
    pub words: Vec<Word>,
    pub requests: Vec<Entry<'m>>,
    pub symbol_count: u32,
    /// The word for each symbol that has been placed.
    pub placed: Vec<Word>,

    module: &'m Module,
    /// None if no debug info is written.
    debug_format: Option<Format>,
    /// The symbols so far. These two tables, like the next two, have 0 where there is none yet.
    value_types: IdVec<TypeId, Word>,
    constants: IdVec<ConstantId, Word>,
    values: IdVec<InstId, Word>,
    blocks: IdVec<BlockId, Word>,
    extended_set: Option<Word>,
    /// The variable behind each alloca whose count is a specialization constant.
    arrays: HashMap<InstId, Word>,
    /// What is being written.
    site: Site,
    body: &'m Body,
    variable_count: usize,
}

impl<'m> Draft<'m> {
    pub fn new(module: &'m Module, debug_format: Option<Format>) -> Self {
        static NO_BODY: Body = Body::EMPTY;
        Self {
            words: Vec::new(),
            requests: Vec::new(),
            symbol_count: 0,
            placed: Vec::new(),
            module,
            debug_format,
            value_types: IdVec::filled(module.types.len(), 0),
            constants: IdVec::filled(module.constants.len(), 0),
            values: IdVec::default(),
            blocks: IdVec::default(),
            extended_set: None,
            arrays: HashMap::new(),
            site: Site::Function(FunctionId::at(0), None),
            body: &NO_BODY,
            variable_count: 0,
        }
    }

    fn request(&mut self, request: Request<'m>) {
        self.requests.push(Entry {
            request,
            site: self.site,
            symbols_before: self.symbol_count,
        });
    }

    #[inline]
    fn fresh_id(&mut self) -> Word {
        self.symbol_count += 1;
        SYMBOL | (self.symbol_count - 1)
    }

    fn symbol(&mut self, meaning: Meaning) -> Word {
        self.request(Request::Symbol(meaning));
        self.fresh_id()
    }

    #[inline]
    fn literal(&mut self, number: Word) -> Word {
        if number & SYMBOL == 0 {
            number
        } else {
            self.symbol(Meaning::Literal(number))
        }
    }

    #[inline]
    fn value_type(&mut self, ty: TypeId) -> Word {
        if self.value_types[ty] == 0 {
            self.value_types[ty] = self.symbol(Meaning::ValueType(ty));
        }
        self.value_types[ty]
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(&self.module.constants, value)
    }

    #[inline(always)]
    fn value(&mut self, value: Value) -> Word {
        match value.kind() {
            ValueKind::Inst(id) => self.local_id(id),
            ValueKind::Constant(id) => self.constant(id),
            ValueKind::Block(block) => self.blocks[block],
            ValueKind::Literal(number) => self.literal(number),
        }
    }

    /// A phi may ask for the id of an instruction that comes later.
    #[inline]
    fn local_id(&mut self, id: InstId) -> Word {
        if self.values[id] == 0 {
            self.values[id] = self.fresh_id();
        }
        self.values[id]
    }

    #[inline]
    fn constant(&mut self, id: ConstantId) -> Word {
        if self.constants[id] != 0 {
            return self.constants[id];
        }
        let Module {
            types, constants, ..
        } = self.module;
        // Each function that uses an address must say so.
        if types.holds_pointers(constants.type_of(id)) {
            self.request(Request::NoteConstant(id));
            return self.symbol(Meaning::Constant(id));
        }
        self.constants[id] = self.symbol(Meaning::Constant(id));
        self.constants[id]
    }

    /// Appends an instruction whose length has a small bound.
    #[inline]
    fn push(&mut self, op: Op, operands: &[Word]) {
        self.words
            .push((operands.len() as u32 + 1) << 16 | op as u32);
        self.words.extend_from_slice(operands);
    }

    #[inline]
    fn push_values(&mut self, values: &[Value]) {
        for &value in values {
            let word = self.value(value);
            self.words.push(word);
        }
    }

    /// Starts an instruction of any length, and gives its position.
    #[inline]
    fn begin(&mut self) -> usize {
        self.words.push(0);
        self.words.len() - 1
    }

    #[inline]
    fn end(&mut self, op: Op, start: usize) -> Result<()> {
        self.words[start] = self.literal(first_word(op, self.words.len() - start)?);
        Ok(())
    }
}
