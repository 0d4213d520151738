//! Finds the value that an operand's number stands for.

use super::BodyReader;
use crate::error::{Error, Result};
use crate::ir::{BlockId, Inst, InstId, Op, TypeId, Value};
use crate::limits;
use crate::read::bitcode::Typed;
use crate::read::bitcode::codes::constant as code;
use crate::read::bitcode::constants::{Form, decode_expression};
use crate::read::bitcode::instruction::Operand;

/// Spelling out takes far more stack for each level than converting does.
const MAX_SPELLING_DEPTH: u32 = limits::NESTING / 8;

impl BodyReader<'_, '_> {
    /// An operand that states its type if it has to.
    #[inline(always)]
    pub(super) fn value(&mut self, operand: Operand) -> Result<Typed> {
        match self.scratch.values.get(operand.number as usize) {
            Some(&Some(known)) => Ok(known),
            _ => self.new_value(operand, None),
        }
    }

    /// An operand whose type the instruction implies. The verifier checks that it has that type.
    #[inline(always)]
    pub(super) fn value_of(&mut self, operand: Operand, ty: TypeId) -> Result<Value> {
        match self.scratch.values.get(operand.number as usize) {
            Some(&Some(known)) => Ok(known.value),
            _ => Ok(self.new_value(operand, Some(ty))?.value),
        }
    }

    #[inline(always)]
    pub(super) fn block(&self, number: u64) -> Result<Value> {
        if number >= self.block_count.min(self.number_bound as u64) {
            return Err(Error::damaged("a block is undefined"));
        }
        Ok(BlockId::at(number as usize).into())
    }

    #[inline(never)]
    fn new_value(&mut self, operand: Operand, implied: Option<TypeId>) -> Result<Typed> {
        let number = operand.number as usize;
        if operand.number < self.next {
            return self.constant(operand.number);
        }
        if number >= self.number_bound {
            return Err(undefined());
        }
        let ty = match operand.ty {
            Some(stated) => self.reader.ty(stated)?,
            None => implied.ok_or_else(undefined)?,
        };
        let placeholder = self
            .scratch
            .body
            .add(Op::Parameter, ty, &[], Some(self.origin));
        let typed = Typed {
            value: placeholder.into(),
            ty,
        };
        if number >= self.scratch.values.len() {
            self.scratch.values.resize(number + 1, None);
        }
        self.scratch.values[number] = Some(typed);
        Ok(typed)
    }

    /// Gives the next number to `id`, the last instruction so far. If that number was used before, the instruction
    /// moves into the placeholder that those uses name.
    #[inline(always)]
    pub(super) fn define(&mut self, id: InstId) -> Result<()> {
        let typed = Typed {
            value: id.into(),
            ty: self.scratch.body[id].ty,
        };
        let slot = self.scratch.values.get_mut(self.next as usize);
        self.next += 1;
        match slot {
            None => self.scratch.values.push(Some(typed)),
            Some(slot @ None) => *slot = Some(typed),
            Some(&mut Some(placeholder)) => return self.fill(placeholder, id),
        }
        Ok(())
    }

    fn fill(&mut self, placeholder: Typed, id: InstId) -> Result<()> {
        let body = &mut self.scratch.body;
        match (
            placeholder.value.as_inst(),
            self.scratch.sequence.last_mut(),
        ) {
            (Some(target), Some(last)) if placeholder.ty == body[id].ty => {
                body[target] = body[id];
                *last = target;
                Ok(())
            }
            _ => Err(Error::damaged("a value was used with another type")),
        }
    }

    /// Each function computes a constant expression for itself, where it starts.
    fn constant(&mut self, number: u32) -> Result<Typed> {
        let converted = self.reader.constant(number)?;
        let Typed { value, ty } = converted.typed;
        match converted.form {
            Form::Plain => {
                self.scratch.values[number as usize] = Some(converted.typed);
                Ok(converted.typed)
            }
            Form::Computed => {
                let (module, body) = (&mut self.reader.module, &mut self.scratch.body);
                let value = self
                    .expansion
                    .compute(module, body, value, Some(self.origin));
                Ok(Typed { value, ty })
            }
            Form::Instructions => self.spell_out(number, ty),
        }
    }

    #[cold]
    fn spell_out(&mut self, number: u32, ty: TypeId) -> Result<Typed> {
        if let Some(&known) = self.spelled_out.get(&number) {
            return Ok(known);
        }
        if self.depth == MAX_SPELLING_DEPTH {
            return Err(Error::limit(format!(
                "constant expressions of this kind nest more than {MAX_SPELLING_DEPTH} deep"
            )));
        }
        let start = self.scratch.sequence.len();
        self.depth += 1;
        let id = self.instructions_for_constant(number, ty)?;
        self.depth -= 1;
        self.prelude.extend(self.scratch.sequence.drain(start..));
        if self.scratch.body[id].ty != ty {
            return Err(Error::damaged("a constant does not fit its type"));
        }
        let typed = Typed {
            value: id.into(),
            ty,
        };
        self.spelled_out.insert(number, typed);
        Ok(typed)
    }

    fn instructions_for_constant(&mut self, number: u32, ty: TypeId) -> Result<InstId> {
        let constants = &self.reader.constants;
        let alias = || Error::unsupported("SPIR-V has no alias of this constant expression");
        let record = constants.record(number).ok_or_else(alias)?.clone();
        let fields = constants.fields(&record).to_vec();
        self.reader.allowance.spend::<Inst>(fields.len())?;
        if record.code != code::AGGREGATE {
            let instruction = decode_expression(record.code, &fields, record.ty)?;
            return self.build_out_of_line(instruction)?.ok_or_else(undefined);
        }
        self.push_gathered(Op::Construct, ty, |body, operands| {
            for &part in &fields {
                operands.push(body.value(Operand::absolute(part))?.value);
            }
            Ok(())
        })
    }
}

#[cold]
pub fn undefined() -> Error {
    Error::damaged("a value is undefined")
}
