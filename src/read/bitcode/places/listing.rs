//! The records of a function's instructions, with the names that LLVM's text gives its values and blocks.

use std::ops::Range;

use hashbrown::HashMap;

use crate::error::Result;
use crate::ir::FunctionId;
use crate::read::bitcode::Reader;
use crate::read::bitcode::codes::{block, function as code, name};
use crate::read::bitcode::container::{Block, Entry, text};
use crate::read::bitcode::debug::Position;
use crate::read::bitcode::instruction::Instruction;
use crate::read::types::{Nodes, Prototype, identifier};

#[derive(Default)]
pub struct Listing {
    /// By origin.
    pub lines: Vec<Line>,
    fields: Vec<u64>,
    names: HashMap<Local, String>,
}

pub struct Line {
    code: u64,
    fields: Range<usize>,
    /// That of its value, if it has one.
    pub number: u32,
    pub has_value: bool,
    ends_block: bool,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Local {
    Value(u64),
    Block(u64),
}

impl Listing {
    /// As much as can be read. The reader is in the function.
    pub fn read(reader: &Reader, id: FunctionId, block: Block) -> Self {
        let mut listing = Self::default();
        _ = listing.read_records(reader, block);
        let first = reader.constants.module_level_len() as u64;
        let count = reader.module.functions[id].parameters.len() as u64;
        listing.number_the_unnamed(first..first + count);
        listing
    }

    pub fn instruction(&self, line: &Line) -> Result<Instruction<'_>> {
        Instruction::decode(line.code, &self.fields[line.fields.clone()], line.number)
    }

    /// With its `%`.
    pub fn name(&self, local: Local) -> String {
        format!("%{}", self.names.get(&local).map_or("?", String::as_str))
    }

    fn read_records(&mut self, reader: &Reader, block: Block) -> Result<()> {
        let abbreviations = &reader.outline.abbreviations;
        let mut cursor = block.enter(abbreviations);
        let (mut fields, mut latest_position) = (Vec::new(), None);
        let mut next = reader.constants.len() as u32;
        loop {
            match cursor.next(&mut fields)? {
                Entry::End => return Ok(()),
                Entry::Block(inner) if inner.id == block::NAMES => {
                    inner.for_each_record(abbreviations, |code, fields| {
                        self.add_name(code, fields);
                        Ok(())
                    })?;
                }
                Entry::Record(code @ (code::LOCATION | code::SAME_LOCATION)) => {
                    if code == code::LOCATION {
                        latest_position = Position::of_instruction(&fields);
                    }
                    if let Some(line) = self.lines.last_mut() {
                        line.position = latest_position;
                    }
                }
                Entry::Record(code) if code::is_instruction(code) => {
                    let instruction = Instruction::decode(code, &fields, next)?;
                    let (has_value, ends_block) = shape(instruction, reader.converter.nodes);
                    let start = self.fields.len();
                    self.fields.extend_from_slice(&fields);
                    let fields = start..self.fields.len();
                    self.lines.push(Line {
                        code,
                        fields,
                        number: next,
                        has_value,
                        ends_block,
                        position: None,
                    });
                    next += u32::from(has_value);
                }
                Entry::Block(_) | Entry::Record(_) => {}
            }
        }
    }

    fn add_name(&mut self, code: u64, fields: &[u64]) {
        let (local, spelled) = match (code, fields) {
            (name::VALUE, [number, spelled @ ..]) => (Local::Value(*number), spelled),
            (name::BLOCK, [number, spelled @ ..]) => (Local::Block(*number), spelled),
            _ => return,
        };
        self.names.insert(local, identifier(&text(spelled)));
    }

    /// Values and blocks without a name share one count, in the order of the text.
    fn number_the_unnamed(&mut self, parameters: Range<u64>) {
        let mut locals: Vec<Local> = parameters.map(Local::Value).collect();
        let mut block = 0;
        locals.push(Local::Block(block));
        for line in &self.lines {
            if line.has_value {
                locals.push(Local::Value(line.number.into()));
            }
            if line.ends_block {
                block += 1;
                locals.push(Local::Block(block));
            }
        }
        locals.retain(|local| !self.names.contains_key(local));
        let numbered = locals.into_iter().enumerate();
        self.names
            .extend(numbered.map(|(number, local)| (local, number.to_string())));
    }
}

/// Whether an instruction has a value, and whether it ends its block.
fn shape(instruction: Instruction, nodes: &Nodes) -> (bool, bool) {
    use Instruction::*;
    let has_value =
        |signature| Prototype::of(nodes, signature).is_some_and(|found| found.has_value);
    match instruction {
        Branch(_) | BranchIf(..) | Switch { .. } | Return(_) | Resume(_) | Unreachable => {
            (false, true)
        }
        Store { .. } | Fence { .. } | Foreign { .. } => (false, false),
        Call(call) => (has_value(call.signature), false),
        Invoke(call, _) => (has_value(call.signature), true),
        _ => (true, false),
    }
}
