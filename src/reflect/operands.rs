//! The operands of a reflection instruction, which are all ids: of constants, strings and earlier instructions.

use std::fmt::Display;

use rspirv::spirv::{NonsemanticClspvreflectionOp as Fact, Op};

use super::reflection::{Binding, Place};
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Id, Inst};

pub fn damaged(fault: impl Display) -> Error {
    Error::invalid(format!("malformed reflection: {fault}"))
}

/// The operands of one instruction that are not read yet.
pub struct Operands<'c> {
    code: &'c Code,
    pub fact: Fact,
    pub result: Id,
    rest: &'c [Id],
}

impl<'c> Operands<'c> {
    pub fn of(code: &'c Code, inst: Inst) -> Result<Self> {
        let words = &code[inst];
        let (result, number) = (words[2], words[4]);
        let Some(fact) = Fact::from_u32(number) else {
            return Err(Error::unsupported(format!(
                "%{result} is the unknown reflection instruction {number}"
            )));
        };
        Ok(Self {
            code,
            fact,
            result,
            rest: &words[5..],
        })
    }

    pub fn fault(&self, fault: impl Display) -> Error {
        damaged(format_args!("{:?} %{} {fault}", self.fact, self.result))
    }

    pub fn id(&mut self) -> Result<Id> {
        let first = self.rest.split_off_first();
        first.copied().ok_or_else(|| self.fault("lacks an operand"))
    }

    pub fn optional<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        read(self).map(Some)
    }

    pub fn number(&mut self) -> Result<u32> {
        let id = self.id()?;
        let number = self.code.constant(id).and_then(|bits| bits.try_into().ok());
        number.ok_or_else(|| self.fault(format_args!("needs %{id} to be a 32-bit constant")))
    }

    pub fn three_numbers(&mut self) -> Result<[u32; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    /// The size of something that can have only one.
    pub fn size(&mut self, expected: u32) -> Result<u32> {
        match self.number()? {
            size if size == expected => Ok(size),
            size => Err(self.fault(format_args!("has the size {size}, and not {expected}"))),
        }
    }

    pub fn text(&mut self) -> Result<String> {
        let id = self.id()?;
        let string = self.code.definition(id);
        if string.op != Op::String {
            return Err(self.fault(format_args!("needs %{id} to be a string")));
        }
        Ok(String::from_utf8_lossy(&self.code.string(string, 2)).into_owned())
    }

    pub fn data(&mut self) -> Result<Vec<u8>> {
        hex::decode(self.text()?).map_err(|_| self.fault("has data that is not hexadecimal"))
    }

    pub fn pushed(&mut self) -> Result<Place> {
        Ok(Place {
            uniform_buffer: None,
            offset: self.number()?,
            size: self.number()?,
        })
    }

    pub fn binding(&mut self) -> Result<Binding> {
        Ok(Binding {
            set: self.number()?,
            binding: self.number()?,
        })
    }

    pub fn in_uniform_buffer(&mut self) -> Result<Place> {
        Ok(Place {
            uniform_buffer: Some(self.binding()?),
            ..self.pushed()?
        })
    }

    pub fn remaining_numbers(&mut self) -> Result<Vec<u32>> {
        (0..self.rest.len()).map(|_| self.number()).collect()
    }
}
