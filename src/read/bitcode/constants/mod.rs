//! Constants. Their records refer to each other in any order, so they are kept, and converted on first use.

mod expressions;
mod literals;

use std::ops::Range;

use super::codes::constant as code;
use super::container::{Block, SharedAbbreviations, signed, text, too_short};
use super::instruction::Operand;
use super::{Reader, Typed};
use crate::error::{Error, Result};
use crate::ir::{Assembly, Constant, TypeId, Value};
use crate::limits;
use crate::read::types::{Node, NodeId, Nodes};
pub use expressions::decode_expression;

/// What the numbers of values stand for, up to a function's first instruction.
#[derive(Default)]
pub struct Table {
    entries: Vec<Entry>,
    /// The fields of all the records.
    fields: Vec<u64>,
    /// How many entries and fields are the module's own.
    module_level: (usize, usize),
}

struct Entry {
    definition: Definition,
    converted: Option<Converted>,
    is_refused: bool,
}

#[derive(Clone)]
pub enum Definition {
    /// A variable, function or alias.
    Symbol,
    Parameter,
    Record(Record),
}

#[derive(Clone)]
pub struct Record {
    pub code: u64,
    pub ty: NodeId,
    fields: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Converted {
    pub typed: Typed,
    pub form: Form,
    height: u32,
}

/// Of a constant, and so of any that holds it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Plain,
    /// An expression that an initializer can hold, and that a function has to compute.
    Computed,
    /// An expression of an older LLVM, such as a `select`, which only instructions can say. Its value is a dummy.
    Instructions,
}

/// The parts of the constant that is being converted.
pub struct Parts {
    depth: u32,
    height: u32,
    form: Form,
}

impl Table {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, definition: Definition) {
        self.entries.push(Entry {
            definition,
            converted: None,
            is_refused: false,
        });
    }

    pub fn read(&mut self, block: Block, abbreviations: &SharedAbbreviations) -> Result<()> {
        let mut ty = NodeId::from_number(u64::MAX);
        block.for_each_record(abbreviations, |code, fields| {
            if code == code::SET_TYPE {
                ty = NodeId::from_number(*fields.first().ok_or_else(too_short)?);
                return Ok(());
            }
            let start = self.fields.len();
            self.fields.extend_from_slice(fields);
            let fields = start..self.fields.len();
            self.push(Definition::Record(Record { code, ty, fields }));
            Ok(())
        })
    }

    pub fn end_module_level(&mut self) {
        self.module_level = (self.entries.len(), self.fields.len());
    }

    pub fn module_level_len(&self) -> usize {
        self.module_level.0
    }

    pub fn leave_function(&mut self) {
        self.entries.truncate(self.module_level.0);
        self.fields.truncate(self.module_level.1);
    }

    /// None for a symbol, a parameter or an instruction.
    pub fn record(&self, number: u32) -> Option<&Record> {
        match &self.entries.get(number as usize)?.definition {
            Definition::Record(record) => Some(record),
            Definition::Symbol | Definition::Parameter => None,
        }
    }

    pub fn fields(&self, record: &Record) -> &[u64] {
        &self.fields[record.fields.clone()]
    }

    /// None for any other value. The record holds flags and two strings, each after its length, and since LLVM 14 a type first.
    #[inline]
    pub fn assembly(&self, number: u32) -> Option<Assembly> {
        const HAS_SIDE_EFFECTS: u64 = 1;
        let record = self.record(number)?;
        let ((code::ASSEMBLY, [_, flags, strings @ ..])
        | (code::OLD_ASSEMBLY, [flags, strings @ ..])) = (record.code, self.fields(record))
        else {
            return None;
        };
        let mut rest = strings;
        let mut string = || {
            let len = usize::try_from(*rest.split_off_first()?).ok()?;
            Some(text(rest.split_off(..len)?).into())
        };
        Some(Assembly {
            text: string()?,
            constraints: string()?,
            has_side_effects: flags & HAS_SIDE_EFFECTS != 0,
        })
    }

    /// A scalar integer of up to 64 bits, sign-extended.
    pub fn integer(&self, nodes: &Nodes, number: u32) -> Option<i64> {
        let record = self.record(number)?;
        match (nodes.get(record.ty)?, record.code, self.fields(record)) {
            (Node::Int(..=64), code::NULL, _) => Some(0),
            (Node::Int(..=64), code::INTEGER, &[field]) => Some(signed(field)),
            _ => None,
        }
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn constant(&mut self, number: u32) -> Result<Converted> {
        self.nested_constant(number, 0)
    }

    /// A constant for use outside any function.
    pub(super) fn static_constant(&mut self, number: u64) -> Result<Value> {
        let constant = self.constant(Operand::absolute(number).number)?;
        if constant.form == Form::Instructions {
            return Err(Error::unsupported(
                "SPIR-V has no constant expression of this kind",
            ));
        }
        Ok(constant.typed.value)
    }

    /// For hints, which are left out where their constant is refused. The refusal is not tried again.
    pub(super) fn optional_constant(&mut self, number: u32) -> Option<Value> {
        if self.constants.entries.get(number as usize)?.is_refused {
            return None;
        }
        let value = self.static_constant(number.into()).ok();
        self.constants.entries[number as usize].is_refused = value.is_none();
        value
    }

    fn nested_constant(&mut self, number: u32, depth: u32) -> Result<Converted> {
        let entry = self
            .constants
            .entries
            .get(number as usize)
            .ok_or_else(no_constant)?;
        if depth + entry.converted.map_or(0, |known| known.height) > limits::NESTING {
            return Err(too_deep());
        }
        if let Some(known) = entry.converted {
            return Ok(known);
        }
        let mut parts = Parts {
            depth: depth + 1,
            height: 0,
            form: Form::Plain,
        };
        let value = match entry.definition.clone() {
            Definition::Symbol => self.address_of_symbol(number as usize, &mut parts)?,
            Definition::Parameter => return Err(no_constant()),
            Definition::Record(record) => self.convert_record(&record, &mut parts)?,
        };
        if depth + parts.height > limits::NESTING {
            return Err(too_deep());
        }
        let ty = self
            .module
            .constants
            .type_of(value.as_constant().ok_or_else(no_constant)?);
        let converted = Converted {
            typed: Typed { value, ty },
            form: parts.form,
            height: parts.height,
        };
        self.constants.entries[number as usize].converted = Some(converted);
        Ok(converted)
    }

    /// Converts a part of a constant.
    pub(super) fn part(&mut self, operand: Operand, parts: &mut Parts) -> Result<Typed> {
        let part = self.nested_constant(operand.number, parts.depth)?;
        parts.height = parts.height.max(part.height + 1);
        parts.require(part.form);
        Ok(part.typed)
    }

    fn convert_record(&mut self, record: &Record, parts: &mut Parts) -> Result<Value> {
        let lacking = |what| Err(Error::unsupported(format!("SPIR-V has no {what}")));
        let ty = self.ty(record.ty)?;
        match record.code {
            code::AGGREGATE => self.aggregate(record, ty, parts),
            code::ASSEMBLY | code::OLD_ASSEMBLY => Err(Error::damaged(
                "inline assembly is cut short, or is not called",
            )),
            code::BLOCK_ADDRESS => lacking("addresses of blocks"),
            code::LOCAL_EQUIVALENT
            | code::NO_CFI
            | code::SIGNED_POINTER
            | code::SIGNED_POINTER_2 => lacking("constant of this kind"),
            _ => {
                let fields = self.constants.fields(record);
                match literals::convert(&mut self.module, self.allowance, record.code, fields, ty)?
                {
                    Some(literal) => Ok(literal),
                    None => self.expression(record, ty, parts),
                }
            }
        }
    }

    fn aggregate(&mut self, record: &Record, ty: TypeId, parts: &mut Parts) -> Result<Value> {
        let types = &self.module.types;
        let has_parts = types.is_aggregate(ty) || types.lanes(ty).is_some();
        if !has_parts || types.part_count(ty) != record.fields.len() as u64 {
            return Err(literals::misfit());
        }
        self.allowance.spend::<Value>(record.fields.len())?;
        let mut values = Vec::with_capacity(record.fields.len());
        for position in record.fields.clone() {
            let operand = Operand::absolute(self.constants.fields[position]);
            let part = self.part(operand, parts)?;
            let expected = self.module.types.part(ty, values.len() as u64);
            if expected.is_none_or(|expected| expected.ty != part.ty) {
                return Err(literals::misfit());
            }
            values.push(part.value);
        }
        Ok(self
            .module
            .constants
            .intern(ty, Constant::Composite(values.into())))
    }
}

impl Parts {
    pub fn require(&mut self, form: Form) {
        self.form = self.form.max(form);
    }
}

#[cold]
fn no_constant() -> Error {
    Error::damaged("a constant is undefined")
}

#[cold]
fn too_deep() -> Error {
    Error::limit(format!("constants nest more than {} deep", limits::NESTING))
}
