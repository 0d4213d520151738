//! Gives a function's instructions their locations, and puts debug records between them.

use super::BodyReader;
use crate::error::Result;
use crate::ir::debug::ScopeId;
use crate::ir::{CastOp, Constant, Id, InstId, Op, Origin, Site, Type, TypeId, Value};
use crate::read::bitcode::codes::{constant, function as code};
use crate::read::bitcode::container::too_short;
use crate::read::bitcode::debug::{Position, RecordKind, StatedRecord};
use crate::read::bitcode::instruction::{Operand, OperandFields};
use crate::read::bitcode::metadata::Content;

#[derive(Clone, Copy)]
pub struct PendingRecord {
    stated: StatedRecord,
    /// The number of its value. None for a list of values, and for no value.
    operand: Option<u32>,
    /// The instruction that it stands before, or the call that it was.
    origin: Origin,
    /// It was a call, whose location is its own.
    was_call: bool,
}

impl BodyReader<'_, '_> {
    /// A record of LLVM 19 and later. It follows the instruction that it stands before.
    pub(super) fn debug_record(&mut self, code: u64, fields: &[u64]) -> Result<()> {
        let &[location, variable, expression, operand] =
            fields.first_chunk().ok_or_else(too_short)?;
        let stated = StatedRecord {
            kind: match code {
                code::DEBUG_DECLARE => RecordKind::Declaration,
                _ => RecordKind::Value,
            },
            position: self.reader.graph.node(location).and_then(Position::of_node),
            variable,
            expression,
        };
        let operand = match code {
            code::DEBUG_SIMPLE_VALUE => Some(Operand::relative(self.next, operand).number),
            _ => self.wrapped_value(operand),
        };
        self.scratch.records.push(PendingRecord {
            stated,
            operand,
            origin: self.origin,
            was_call: false,
        });
        Ok(())
    }

    /// A call of `llvm.dbg.*`, whose arguments are nodes.
    pub(super) fn debug_call(
        &mut self,
        kind: RecordKind,
        mut arguments: OperandFields,
    ) -> Result<()> {
        if kind == RecordKind::Label {
            return Ok(());
        }
        let mut node = || {
            arguments
                .untyped()
                .map(|argument| u64::from(argument.number))
        };
        let operand = self.wrapped_value(node()?);
        let stated = StatedRecord {
            kind,
            position: None,
            variable: node()?,
            expression: node()?,
        };
        self.scratch.records.push(PendingRecord {
            stated,
            operand,
            origin: self.origin,
            was_call: true,
        });
        Ok(())
    }

    fn wrapped_value(&self, node: u64) -> Option<u32> {
        match self.reader.graph.node(node)?.content() {
            Content::Value { number, .. } => Some(number),
            Content::Text(_) | Content::Record { .. } => None,
        }
    }

    pub(super) fn add_debug_info(&mut self) {
        let Some(scope) = self
            .description
            .and_then(|node| self.reader.debug_copier().begin_function(self.id, node))
        else {
            return;
        };
        let count = self.scratch.starts.len();
        self.scratch.positions.resize(count, None);
        self.scratch.body.locations.reset(count, None);
        let records = std::mem::take(&mut self.scratch.records);
        let mut waiting = records.iter().peekable();
        let mut merged = Vec::with_capacity(self.scratch.sequence.len() + records.len());
        for index in 0..count {
            let Some(&first) = self.scratch.built_for(index).first() else {
                continue;
            };
            let origin = Origin::at(index);
            if let Some(position) = self.scratch.positions[index] {
                let location = self.reader.debug_copier().location(position, scope);
                self.scratch.body.locations[origin] = location;
                if location.is_none() {
                    self.warn_of_unsound(
                        "a source location whose scope is not in its function is left out",
                        origin,
                    );
                }
            }
            while let Some(&record) = waiting.next_if(|record| record.origin <= origin) {
                // Nothing may come between phis.
                if !matches!(self.scratch.body[first].op, Op::Phi) {
                    merged.extend(self.add_record(record, scope, origin));
                }
            }
            merged.extend(self.scratch.built_for(index).iter().copied());
        }
        self.scratch.sequence = merged;
        self.scratch.records = records;
    }

    fn warn_of_unsound(&mut self, message: &str, origin: Origin) {
        let site = Site::Function(self.id, Some(origin));
        self.reader.warn_of_debug_info(message, Some(site));
    }

    fn add_record(
        &mut self,
        mut record: PendingRecord,
        function: ScopeId,
        origin: Origin,
    ) -> Option<InstId> {
        if record.was_call {
            record.stated.position = self.scratch.positions[record.origin.index()];
        }
        let Some((id, takes_operand)) = self.reader.debug_copier().record(record.stated, function)
        else {
            self.warn_of_unsound("a malformed debug record is left out", origin);
            return None;
        };
        let operand = match record.operand {
            Some(number) if takes_operand => self.record_operand(number),
            _ => None,
        };
        let operand = operand.unwrap_or_else(|| self.reader.module.undefined_operand());
        Some(
            self.scratch
                .body
                .add(Op::Debug(id), TypeId::VOID, &[operand], Some(origin)),
        )
    }

    /// None for a value that would add code to the module, or keep a variable alive.
    fn record_operand(&mut self, number: u32) -> Option<Value> {
        let Some(record) = self.reader.constants.record(number) else {
            let value = (*self.scratch.values.get(number as usize)?)?.value;
            return value.as_inst().is_some().then_some(value);
        };
        let code = record.code;
        let is_null_cast = match *self.reader.constants.fields(record) {
            [_, _, operand] if code == constant::CAST => {
                let operand = self
                    .reader
                    .constants
                    .record(Operand::absolute(operand).number)?;
                operand.code == constant::NULL
            }
            _ => false,
        };
        let is_number = matches!(
            code,
            constant::NULL
                | constant::INTEGER
                | constant::WIDE_INTEGER
                | constant::FLOAT
                | constant::DATA
        );
        if !is_number && !is_null_cast {
            return None;
        }
        let value = self.reader.optional_constant(number)?;
        let module = &mut self.reader.module;
        let id = value.as_constant()?;
        let ty = module.constants.type_of(id);
        match module.constants[id] {
            // This is how clang writes the null of a named address space.
            Constant::Cast(CastOp::Space, _) if module.types.space(ty).is_some() => {
                Some(module.constants.intern(ty, Constant::Null))
            }
            Constant::Cast(..) => None,
            _ if matches!(module.types[ty], Type::Handle(_)) => None,
            _ => Some(value),
        }
    }
}
