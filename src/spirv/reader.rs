//! Splits a binary into instructions, and each instruction into operands, by the grammar.
//!
//! An instruction that comes out has all the operands that its opcode requires, every id in it is below the bound,
//! and its result is defined nowhere before. Nothing else is validated.

use std::fmt::Display;

use hashbrown::HashMap;
use rspirv::grammar::{LogicalOperand, OperandKind as Kind, OperandQuantifier as Quantifier};
use rspirv::spirv::{MemoryAccess, Op};

use super::binary::HEADER_WORDS;
use super::binary::Header;
use super::grammar::{self, ExtendedSet};
use super::words::{string_bytes, string_words};
use crate::error::{Error, Result};

/// How to read a literal whose type is given by another operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Unsigned(u16),
    Signed(u16),
    Float(u16),
    /// A float in an encoding other than IEEE 754's.
    Encoded(u16),
}

impl Number {
    /// For the instruction that defines a type.
    fn of_type(op: Op, words: &[u32]) -> Option<Self> {
        let with_width = match op {
            Op::TypeInt if words[3] == 0 => Self::Unsigned,
            Op::TypeInt => Self::Signed,
            Op::TypeFloat if words.len() == 3 => Self::Float,
            Op::TypeFloat => Self::Encoded,
            _ => return None,
        };
        u16::try_from(words[2]).ok().map(with_width)
    }

    fn words(self) -> usize {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) | Self::Encoded(bits)) =
            self;
        usize::from(bits).div_ceil(32).max(1)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum OperandForm {
    ResultType,
    Result,
    Id,
    Integer,
    Number(Number),
    String,
    /// The number of a core or extended instruction, with its name if it is known.
    Opcode(Option<&'static str>),
    /// A value of an enumeration, or a mask.
    Enumerant(Kind),
}

#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub form: OperandForm,
    pub words: &'a [u32],
}

pub struct Parsed<'r, 'a> {
    pub op: Op,
    pub name: &'static str,
    /// The whole instruction, from the word with the opcode on.
    pub words: &'a [u32],
    pub operands: &'r [Operand<'a>],
}

#[derive(Clone, Copy, Default)]
struct Definition {
    seen: bool,
    /// For a numeric type, and for a value of one.
    number: Option<Number>,
}

pub struct Reader<'a> {
    pub header: Header,
    module: &'a [u32],
    position: usize,
    definitions: Vec<Definition>,
    sets: HashMap<u32, (String, ExtendedSet)>,
    op: Op,
    /// The words of the current instruction that no operand has taken yet.
    rest: &'a [u32],
    operands: Vec<Operand<'a>>,
}

impl<'a> Reader<'a> {
    /// Starts on a module in [`native_order`](super::binary::native_order).
    pub fn new(module: &'a [u32]) -> Result<Self> {
        Ok(Self {
            header: Header::read(module)?,
            module,
            position: HEADER_WORDS,
            definitions: Vec::new(),
            sets: HashMap::new(),
            op: Op::Nop,
            rest: &[],
            operands: Vec::new(),
        })
    }

    pub fn next_instruction(&mut self) -> Result<Option<Parsed<'_, 'a>>> {
        let Some(&first) = self.module.get(self.position) else {
            return Ok(None);
        };
        let (count, opcode) = (first as usize >> 16, first & 0xFFFF);
        let Some(grammar) = grammar::instruction(opcode) else {
            return Err(Error::unsupported(format!(
                "unknown opcode {opcode} at word {}",
                self.position
            )));
        };
        self.op = grammar.opcode;
        if count == 0 {
            return Err(self.malformed("has a word count of 0"));
        }
        let Some(words) = self.module.get(self.position..self.position + count) else {
            return Err(self.malformed("runs past the end of the module"));
        };
        self.rest = &words[1..];
        self.operands.clear();
        self.operand_list(grammar.operands)?;
        if !self.rest.is_empty() {
            return Err(self.malformed("has more operands than it takes"));
        }
        self.define(words)?;
        self.position += count;
        Ok(Some(Parsed {
            op: self.op,
            name: grammar.opname,
            words,
            operands: &self.operands,
        }))
    }

    #[cold]
    fn malformed(&self, fault: impl Display) -> Error {
        Error::invalid(format!(
            "malformed SPIR-V: Op{:?} at word {} {fault}",
            self.op, self.position
        ))
    }

    #[cold]
    fn unknown(&self, what: impl Display) -> Error {
        Error::unsupported(format!(
            "Op{:?} at word {} has the unknown {what}",
            self.op, self.position
        ))
    }

    /// Records what later instructions need to know of this one.
    fn define(&mut self, words: &[u32]) -> Result<()> {
        let (result, number) = match self.operands.first().map(|operand| operand.form) {
            // In the grammar, a result follows every result type.
            Some(OperandForm::ResultType) => (words[2], self.number(words[1])),
            Some(OperandForm::Result) => (words[1], Number::of_type(self.op, words)),
            _ => return Ok(()),
        };
        if self.definitions.len() <= result as usize {
            self.definitions
                .resize(result as usize + 1, Definition::default());
        }
        if self.definitions[result as usize].seen {
            return Err(self.malformed(format_args!("defines %{result} a second time")));
        }
        self.definitions[result as usize] = Definition { seen: true, number };
        if self.op == Op::ExtInstImport {
            let name = String::from_utf8_lossy(&string_bytes(&words[2..])).into_owned();
            let set = ExtendedSet::named(&name);
            self.sets.insert(result, (name, set));
        }
        Ok(())
    }

    fn number(&self, id: u32) -> Option<Number> {
        self.definitions.get(id as usize)?.number
    }

    fn operand_list(&mut self, list: &[LogicalOperand]) -> Result<()> {
        for operand in list {
            match operand.quantifier {
                Quantifier::One => self.operand(operand.kind)?,
                Quantifier::ZeroOrOne if self.rest.is_empty() => {}
                Quantifier::ZeroOrOne => self.operand(operand.kind)?,
                Quantifier::ZeroOrMore => self.remainder(operand.kind)?,
            }
        }
        Ok(())
    }

    fn remainder(&mut self, kind: Kind) -> Result<()> {
        while !self.rest.is_empty() {
            self.operand(kind)?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<()> {
        match kind {
            Kind::IdResultType => self.id(OperandForm::ResultType),
            Kind::IdResult => self.id(OperandForm::Result),
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => self.id(OperandForm::Id),
            Kind::LiteralInteger => self.take(OperandForm::Integer, 1).map(drop),
            Kind::LiteralFloat => self
                .take(OperandForm::Number(Number::Float(32)), 1)
                .map(drop),
            Kind::LiteralString => self.string(),
            Kind::LiteralContextDependentNumber => self.typed_literal(),
            Kind::LiteralExtInstInteger => self.extended_instruction(),
            Kind::LiteralSpecConstantOpInteger => self.nested_instruction(),
            Kind::PairLiteralIntegerIdRef => {
                self.typed_literal()?;
                self.id(OperandForm::Id)
            }
            Kind::PairIdRefLiteralInteger => {
                self.id(OperandForm::Id)?;
                self.operand(Kind::LiteralInteger)
            }
            Kind::PairIdRefIdRef => {
                self.id(OperandForm::Id)?;
                self.id(OperandForm::Id)
            }
            _ => self.enumerant(kind),
        }
    }

    /// Makes an operand of the next `count` words, and returns the first.
    fn take(&mut self, form: OperandForm, count: usize) -> Result<u32> {
        let Some((words, rest)) = self.rest.split_at_checked(count) else {
            return Err(self.malformed("lacks an operand"));
        };
        self.rest = rest;
        self.operands.push(Operand { form, words });
        Ok(words[0])
    }

    fn peek(&self) -> Result<u32> {
        self.rest
            .first()
            .copied()
            .ok_or_else(|| self.malformed("lacks an operand"))
    }

    fn id(&mut self, form: OperandForm) -> Result<()> {
        let id = self.take(form, 1)?;
        if id == 0 || id >= self.header.bound {
            return Err(self.malformed(format_args!(
                "has the id {id}, outside the bound of {}",
                self.header.bound
            )));
        }
        Ok(())
    }

    fn string(&mut self) -> Result<()> {
        let count = string_words(self.rest)
            .ok_or_else(|| self.malformed("has a string that does not end"))?;
        self.take(OperandForm::String, count).map(drop)
    }

    /// The value of a constant or a case of a switch. The first operand gives its type.
    fn typed_literal(&mut self) -> Result<()> {
        let source = self.operands[0].words[0];
        let Some(number) = self.number(source) else {
            return Err(self.malformed(format_args!(
                "needs %{source} to be an earlier integer or float"
            )));
        };
        self.take(OperandForm::Number(number), number.words())
            .map(drop)
    }

    fn extended_instruction(&mut self) -> Result<()> {
        let import = self.operands[2].words[0];
        let number = self.peek()?;
        let Some((name, set)) = self.sets.get(&import) else {
            return Err(self.malformed(format_args!(
                "needs %{import} to be an imported instruction set"
            )));
        };
        let grammar = set.instruction(number);
        let operands = match grammar {
            _ if set.non_semantic => &[LogicalOperand {
                kind: Kind::IdRef,
                quantifier: Quantifier::ZeroOrMore,
            }],
            Some(grammar) => grammar.operands,
            None => return Err(self.unknown(format_args!("instruction {number} of {name:?}"))),
        };
        self.take(
            OperandForm::Opcode(grammar.map(|grammar| grammar.opname)),
            1,
        )?;
        self.operand_list(operands)
    }

    /// The operation of an `OpSpecConstantOp`, which shares that instruction's type and result.
    fn nested_instruction(&mut self) -> Result<()> {
        let opcode = self.peek()?;
        let grammar = grammar::instruction(opcode)
            .ok_or_else(|| self.unknown(format_args!("opcode {opcode}")))?;
        let is_nestable = !matches!(
            grammar.opcode,
            Op::SpecConstantOp | Op::ExtInst | Op::ExtInstWithForwardRefsKHR
        );
        match grammar.operands {
            [first, _, operands @ ..] if first.kind == Kind::IdResultType && is_nestable => {
                self.take(OperandForm::Opcode(Some(grammar.opname)), 1)?;
                self.operand_list(operands)
            }
            _ => Err(self.malformed(format_args!("cannot compute Op{}", grammar.opname))),
        }
    }

    fn enumerant(&mut self, kind: Kind) -> Result<()> {
        let value = self.take(OperandForm::Enumerant(kind), 1)?;
        match kind {
            // Nearly every load and store of a kernel, spared the grammar's allocation.
            Kind::MemoryAccess if value == MemoryAccess::ALIGNED.bits() => {
                self.operand(Kind::LiteralInteger)
            }
            Kind::Decoration | Kind::ExecutionMode => {
                match (grammar::parameters(kind, value), self.op) {
                    (Some(parameters), _) => self.operand_list(&parameters),
                    // The opcode alone tells whether the operands of a newer decoration or mode are ids.
                    (None, Op::DecorateId | Op::MemberDecorateIdEXT | Op::ExecutionModeId) => {
                        self.remainder(Kind::IdRef)
                    }
                    (None, _) => self.remainder(Kind::LiteralInteger),
                }
            }
            _ if grammar::is_mask_with_parameters(kind) => self.mask_parameters(kind, value),
            _ => Ok(()),
        }
    }

    fn mask_parameters(&mut self, kind: Kind, mask: u32) -> Result<()> {
        for bit in grammar::bits(mask) {
            match grammar::parameters(kind, bit) {
                Some(parameters) => self.operand_list(&parameters)?,
                None if self.rest.is_empty() => {}
                None => return Err(self.unknown(format_args!("{kind:?} bit {bit:#x}"))),
            }
        }
        Ok(())
    }
}
