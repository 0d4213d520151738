//! The texts of `__attribute__((annotate))`, by which DPC++ also states decorations.

use super::Reader;
use super::codes::constant as code;
use super::constants::decode_expression;
use super::instruction::{Instruction, Operand};
use crate::ir::{Constant, GlobalId, Module, Site};
use crate::read::types::identifier;
use crate::warning::Warning;

/// Lists the annotations of functions and variables, each as `{symbol, text, file, line, arguments}`.
pub const OF_SYMBOLS: &[u8] = b"llvm.global.annotations";

/// With typed pointers, an address stands behind a `getelementptr` or a `bitcast`, and an `addrspacecast`.
const MAX_CASTS: usize = 3;

/// The text in a variable, if it is in braces as decorations are. Any other is the user's own, and means nothing to a
/// driver.
pub fn decorating_text(module: &Module, variable: GlobalId) -> Option<&[u8]> {
    match module
        .constants
        .get(module.globals[variable].initializer?)?
    {
        Constant::Data(text) if text.starts_with(b"{") => Some(text),
        _ => None,
    }
}

// These go by the records, since converting a constant would make its symbols used ones.
impl Reader<'_> {
    pub(super) fn warn_of_symbol_annotations(&mut self) {
        let Some(list) = self.symbols.initializer_of(OF_SYMBOLS) else {
            return;
        };
        for entry in self.aggregate_parts(list).to_vec() {
            let warning = self.annotation_warning(entry);
            self.module.warnings.extend(warning);
        }
    }

    fn annotation_warning(&self, entry: u64) -> Option<Warning> {
        let &[symbol, text] = self.aggregate_parts(entry).first_chunk()?;
        let Site::Global(variable) = self.symbol_behind_casts(text)? else {
            return None;
        };
        let text = decorating_text(&self.module, variable)?;
        let text = identifier(text.strip_suffix(b"\0").unwrap_or(text));
        let warning = Warning::new(format!("the annotation {text} is dropped"))
            .with_help("state a symbol's decorations in !spirv.Decorations");
        Some(warning.at(self.symbol_behind_casts(symbol)?))
    }

    /// Empty for any other constant.
    fn aggregate_parts(&self, number: u64) -> &[u64] {
        match self.constants.record(Operand::absolute(number).number) {
            Some(record) if record.code == code::AGGREGATE => self.constants.fields(record),
            _ => &[],
        }
    }

    fn symbol_behind_casts(&self, number: u64) -> Option<Site> {
        let mut address = Operand::absolute(number);
        for _ in 0..MAX_CASTS {
            let Some(record) = self.constants.record(address.number) else {
                break;
            };
            let fields = self.constants.fields(record);
            address = match decode_expression(record.code, fields, record.ty).ok()? {
                Instruction::Cast { value, .. } => value,
                Instruction::Address { mut operands, .. } => operands.typed().ok()?,
                _ => return None,
            };
        }
        self.symbols.site(address.number.into())
    }
}
