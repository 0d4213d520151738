//! A decoration or an execution mode as the input states it: a number, and operands.

use rspirv::grammar::{OperandKind, OperandQuantifier};

use super::number;
use crate::ir::{Constants, Metadata};
use crate::limits;
use crate::operations::enumerants;
use crate::spirv::{grammar, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Operand<'a> {
    /// An integer, or the bits of a float.
    Number(u32),
    Text(&'a [u8]),
    Other,
}

pub struct Stated<'a> {
    pub number: u32,
    pub operands: Vec<Operand<'a>>,
}

impl<'a> Stated<'a> {
    pub fn of_node(node: &'a [Metadata], constants: &Constants) -> Option<Self> {
        let (first, rest) = node.split_first()?;
        let operand = |metadata: &'a Metadata| match metadata.as_text() {
            Some(text) => Operand::Text(text),
            None => number(constants, metadata).map_or(Operand::Other, Operand::Number),
        };
        Some(Self {
            number: number(constants, first)?,
            operands: rest.iter().map(operand).collect(),
        })
    }

    /// The entries of an annotation such as `{6442:"0,1"}{44:16}`. One that starts with a word gives that word instead.
    pub fn in_annotation(text: &'a [u8]) -> impl Iterator<Item = Result<Self, &'a [u8]>> {
        let entries = text.split(|&byte| byte == b'}');
        entries.filter_map(|entry| Some(Self::of_entry(entry.strip_prefix(b"{")?)))
    }

    fn of_entry(entry: &'a [u8]) -> Result<Self, &'a [u8]> {
        let decimal = |word: &[u8]| str::from_utf8(word).ok()?.parse().ok();
        let words = entry.split(|byte| b":,\"".contains(byte));
        let mut words = words.filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        let operand = |word| decimal(word).map_or(Operand::Text(word), Operand::Number);
        Ok(Self {
            number: decimal(first).ok_or(first)?,
            operands: words.map(operand).collect(),
        })
    }

    /// The words for the operands, if they are what the grammar lists for this decoration or mode.
    pub fn literals(&self, of: OperandKind, value: u32) -> Option<Vec<u32>> {
        let mut literals = Vec::new();
        let mut operands = self.operands.iter();
        for parameter in grammar::parameters(of, value)? {
            let count = if parameter.quantifier == OperandQuantifier::One {
                1
            } else {
                operands.len()
            };
            for _ in 0..count {
                push_literal(&mut literals, parameter.kind, *operands.next()?)?;
            }
        }
        (operands.len() == 0).then_some(literals)
    }
}

fn push_literal(literals: &mut Vec<u32>, kind: OperandKind, operand: Operand) -> Option<()> {
    match (kind, operand) {
        (OperandKind::LiteralString, Operand::Text(text))
            if !text.contains(&0) && text.len() <= limits::NAME_BYTES =>
        {
            words::push_string(literals, text);
        }
        (OperandKind::LiteralString | OperandKind::IdRef | OperandKind::IdScope, _) => return None,
        (_, Operand::Number(value)) if enumerants::is_defined(kind, value) => literals.push(value),
        _ => return None,
    }
    Some(())
}
