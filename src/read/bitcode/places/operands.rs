//! The text of an operand.

use super::listing::Local;
use super::quote::Quoter;
use crate::ir::{Printer, TypeId};
use crate::read::bitcode::codes::constant as code;
use crate::read::bitcode::instruction::Operand;
use crate::read::types::{NodeId, identifier, spell};

impl Quoter<'_, '_> {
    pub fn stated_type(&self, node: NodeId) -> String {
        spell(self.reader.converter.nodes, node)
    }

    /// None for a value that was not reached, or whose type we refuse.
    pub fn type_id(&mut self, operand: Operand) -> Option<TypeId> {
        match self.values.get(operand.number as usize) {
            Some(Some(known)) => Some(known.ty),
            _ => Some(self.reader.constant(operand.number).ok()?.typed.ty),
        }
    }

    /// The type and the value.
    pub fn typed(&mut self, operand: Operand) -> String {
        let record = self.reader.constants.record(operand.number);
        let ty = match operand.ty.or(record.map(|record| record.ty)) {
            Some(node) => self.stated_type(node),
            None => match self.type_id(operand) {
                Some(ty) => Printer::new(&self.reader.module).ty(ty),
                None => "?".into(),
            },
        };
        format!("{ty} {}", self.value(operand))
    }

    pub fn value(&mut self, operand: Operand) -> String {
        if let Some(name) = self.reader.symbols.name(operand.number as usize) {
            return format!("@{}", identifier(name));
        }
        let Some(record) = self.reader.constants.record(operand.number) else {
            return self.listing.name(Local::Value(operand.number.into()));
        };
        let text = match record.code {
            code::POISON => Some("poison".into()),
            code::ASSEMBLY | code::OLD_ASSEMBLY => self
                .reader
                .constants
                .assembly(operand.number)
                .map(|assembly| assembly.to_string()),
            _ => {
                let value = self.reader.optional_constant(operand.number);
                value.map(|value| Printer::new(&self.reader.module).value(value))
            }
        };
        text.unwrap_or_else(|| "...".into())
    }

    pub fn label(&self, block: u64) -> String {
        format!("label {}", self.listing.name(Local::Block(block)))
    }
}
