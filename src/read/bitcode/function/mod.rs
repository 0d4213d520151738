//! Reads the body of a function.
//!
//! Its block holds constants, metadata, instructions, names and attachments, in that order. The function's own debug
//! node is among the last, so locations and debug records wait until the end.

mod alias_scopes;
mod assembly;
mod attachments;
mod calls;
mod debug_records;
mod exceptions;
mod instructions;
mod lifetimes;
mod memory;
mod values;
mod variadics;

use hashbrown::HashMap;

use super::codes::{block, function as code};
use super::constants::Definition;
use super::container::{Block, Entry, too_short};
use super::debug::Position;
use super::instruction::Instruction;
use super::{Reader, Typed};
use crate::error::{Error, Result};
use crate::ir::{
    Body, Expansion, Flags, FunctionId, Id, Inst, InstId, Op, Origin, Site, TypeId, Value,
};
use debug_records::PendingRecord;

/// Tables that are cleared for each function and keep their memory.
#[derive(Default)]
pub struct Scratch {
    body: Body,
    fields: Vec<u64>,
    /// By number: the values met so far. Past the next number are the placeholders of those used before they are
    /// reached. The module's own constants stay from one function to the next.
    pub values: Vec<Option<Typed>>,
    /// The instructions of all blocks, in order.
    sequence: Vec<InstId>,
    /// By origin: where the instructions for a record start in `sequence`.
    starts: Vec<u32>,
    /// By origin. Empty without debug info.
    positions: Vec<Option<Position>>,
    records: Vec<PendingRecord>,
    /// The lifetime markers whose operand is not plainly an alloca.
    lifetimes: Vec<InstId>,
    operands: Vec<Value>,
}

struct BodyReader<'a, 'r> {
    reader: &'a mut Reader<'r>,
    scratch: &'a mut Scratch,
    id: FunctionId,
    /// That of the current instruction. Every record of an instruction counts.
    origin: Origin,
    /// The number that the next value gets.
    next: u32,
    /// Above every number that a block of this length can define.
    number_bound: usize,
    block_count: u64,
    latest_position: Option<Position>,
    /// The number of the function's `DISubprogram`.
    description: Option<u64>,
    names: Option<Block<'r>>,
    /// None if they are not wanted.
    alias_scopes: Option<alias_scopes::State<'r>>,
    expansion: Expansion,
    /// The constants that only instructions can say, by number, and those instructions.
    spelled_out: HashMap<u32, Typed>,
    prelude: Vec<InstId>,
    /// How many such constants are being spelled out.
    depth: u32,
}

impl<'r> Reader<'r> {
    pub(super) fn body(
        &mut self,
        id: FunctionId,
        block: Block<'r>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        self.leave_function();
        scratch.clear(self.constants.len());
        // A third more than is likely, for what the stages add.
        scratch.body = Body::with_room(block.likely_instructions() * 4 / 3);
        let signature = &self.module.types[self.module.functions[id].signature];
        for &ty in &signature.parameters {
            let value = scratch.body.add(Op::Parameter, ty, &[], None).into();
            scratch.values.push(Some(Typed { value, ty }));
            self.constants.push(Definition::Parameter);
        }
        let mut body = BodyReader {
            id,
            origin: Origin::at(0),
            next: scratch.values.len() as u32,
            number_bound: scratch.values.len() + block.max_records(),
            block_count: 0,
            latest_position: None,
            description: None,
            names: None,
            alias_scopes: self.reads_alias_scopes.then(Default::default),
            expansion: Expansion::default(),
            spelled_out: HashMap::new(),
            prelude: Vec::new(),
            depth: 0,
            reader: self,
            scratch,
        };
        body.read(block)?;
        body.finish().map_err(|error| block.locate(error))
    }
}

impl Scratch {
    fn clear(&mut self, module_values: usize) {
        self.values.resize(module_values, None);
        self.sequence.clear();
        self.starts.clear();
        self.positions.clear();
        self.records.clear();
        self.lifetimes.clear();
    }
}

impl<'r> BodyReader<'_, 'r> {
    fn read(&mut self, block: Block<'r>) -> Result<()> {
        let mut cursor = block.enter(&self.reader.outline.abbreviations);
        let mut fields = std::mem::take(&mut self.scratch.fields);
        loop {
            let outcome = match cursor.next(&mut fields)? {
                Entry::Record(code) if code::is_instruction(code) => {
                    self.instruction_record(code, &fields)
                }
                Entry::Record(code) => self.note(code, &fields),
                Entry::Block(inner) => self.inner_block(inner),
                Entry::End => break,
            };
            outcome.map_err(|error| cursor.locate(error))?;
        }
        self.scratch.fields = fields;
        Ok(())
    }

    #[inline(always)]
    fn instruction_record(&mut self, code: u64, fields: &[u64]) -> Result<()> {
        self.origin = Origin::at(self.scratch.starts.len());
        self.scratch.starts.push(self.scratch.sequence.len() as u32);
        let built = Instruction::decode(code, fields, self.next)
            .and_then(|instruction| self.build(instruction));
        let outcome = match built {
            Ok(Some(id)) => self.define(id),
            Ok(None) => Ok(()),
            Err(error) => Err(error),
        };
        outcome.map_err(|error| error.at(Site::Function(self.id, Some(self.origin))))
    }

    /// A record that is no instruction. A location or debug record belongs to the instruction before it.
    #[inline]
    fn note(&mut self, code: u64, fields: &[u64]) -> Result<()> {
        match code {
            code::LOCATION | code::SAME_LOCATION => {
                if code == code::LOCATION {
                    self.latest_position = Position::of_instruction(fields);
                }
                self.scratch.positions.resize(self.origin.index(), None);
                self.scratch.positions.push(self.latest_position);
            }
            code::DECLARE_BLOCKS => self.block_count = *fields.first().ok_or_else(too_short)?,
            // Bundles inform optimizers, and do not change what a call does on a device.
            code::OPERAND_BUNDLE | code::BLOCK_ADDRESS_USERS | code::DEBUG_LABEL => {}
            _ => self.debug_record(code, fields)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn inner_block(&mut self, inner: Block<'r>) -> Result<()> {
        match inner.id {
            block::CONSTANTS if self.scratch.starts.is_empty() => {
                let constants = &mut self.reader.constants;
                constants.read(inner, &self.reader.outline.abbreviations)?;
                self.scratch.values.resize(constants.len(), None);
                self.next = constants.len() as u32;
            }
            block::CONSTANTS => return Err(Error::damaged("constants follow an instruction")),
            block::METADATA => self.reader.read_metadata(inner)?,
            block::ATTACHMENTS => self.attachments(inner)?,
            block::NAMES => self.names = Some(inner),
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        if self.scratch.values.len() > self.next as usize {
            return Err(values::undefined());
        }
        self.name_parameters()?;
        self.add_debug_info();
        self.settle_lifetimes();
        self.form_blocks()?;
        self.finish_alias_scopes();
        self.reader
            .allowance
            .spend::<Inst>(self.expansion.visited_parts)?;
        let body = &mut self.scratch.body;
        body.blocks[body.order[0]].splice(..0, self.prelude);
        self.expansion.finish(body);
        // Calls have made theirs before the block of attachments did.
        body.annotations.sort_by_key(|annotation| annotation.origin);
        body.trim_room();
        self.reader.module.functions[self.id].body = std::mem::take(body);
        Ok(())
    }

    /// Each terminator ends a block.
    fn form_blocks(&mut self) -> Result<()> {
        let Scratch { body, sequence, .. } = &mut *self.scratch;
        let mut start = 0;
        for (index, &id) in sequence.iter().enumerate() {
            if body[id].op.is_terminator() {
                let block = body.add_block();
                body.blocks[block] = sequence[start..=index].to_vec();
                start = index + 1;
            }
        }
        if start == 0 || start < sequence.len() || body.order.len() as u64 != self.block_count {
            return Err(Error::damaged(
                "the blocks and their terminators differ in number",
            ));
        }
        Ok(())
    }

    /// Appends an instruction.
    #[inline(always)]
    fn push(&mut self, op: Op, ty: TypeId, operands: &[Value], flags: Flags) -> InstId {
        let Scratch { body, sequence, .. } = &mut *self.scratch;
        let id = body.add(op, ty, operands, Some(self.origin));
        body[id].flags = flags;
        sequence.push(id);
        id
    }

    /// Appends an instruction with any number of operands, which `gather` adds to a list.
    #[inline(always)]
    fn push_gathered(
        &mut self,
        op: Op,
        ty: TypeId,
        gather: impl FnOnce(&mut Self, &mut Vec<Value>) -> Result<()>,
    ) -> Result<InstId> {
        let mut operands = std::mem::take(&mut self.scratch.operands);
        operands.clear();
        gather(self, &mut operands)?;
        let id = self.push(op, ty, &operands, Flags::empty());
        self.scratch.operands = operands;
        Ok(id)
    }
}
