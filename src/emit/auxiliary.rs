//! Writes NonSemantic.AuxData, from which `llvm-spirv -r` restores attributes and metadata.

use hashbrown::HashMap;
use rspirv::spirv::{Op, Word};

use super::{Emitter, globals};
use crate::error::Result;
use crate::ir::{Attachments, Metadata, Site, TypeId};

/// The instructions of the set, for each of the reader's two lists.
type Instructions = [(&'static str, Word); 2];

const OF_FUNCTION: Instructions = [
    (Attachments::ALL_ATTRIBUTES, 1),
    (Attachments::ALL_METADATA, 0),
];
const OF_VARIABLE: Instructions = [
    (Attachments::ALL_ATTRIBUTES, 3),
    (Attachments::ALL_METADATA, 2),
];

type Strings<'m> = HashMap<&'m [u8], Word>;

impl<'m> Emitter<'m> {
    /// Runs after the last function. Only there may an instruction outside functions name one.
    pub(super) fn auxiliary_data(&mut self) -> Result<()> {
        let mut strings = Strings::new();
        for (global, variable) in self.module.globals.iter() {
            if let globals::State::Done(id) = self.globals[global] {
                self.describe(id, &variable.metadata, OF_VARIABLE, &mut strings)
                    .map_err(|error| error.at(Site::Global(global)))?;
            }
        }
        let mut ids = self.function_ids.clone();
        for &(kernel, entry) in self.references.entry_points() {
            ids[kernel] = Some(entry);
        }
        for (function, &id) in ids.iter() {
            if let Some(id) = id {
                let metadata = &self.module.functions[function].metadata;
                self.describe(id, metadata, OF_FUNCTION, &mut strings)
                    .map_err(|error| error.at(Site::Function(function, None)))?;
            }
        }
        Ok(())
    }

    fn describe(
        &mut self,
        symbol: Word,
        attachments: &'m Attachments,
        instructions: Instructions,
        strings: &mut Strings<'m>,
    ) -> Result<()> {
        for (list, instruction) in instructions {
            for entry in attachments.get(list).unwrap_or_default() {
                let operands = entry.operands().iter();
                let operands: Vec<Word> = operands
                    .map(|operand| self.auxiliary_operand(operand, strings))
                    .collect::<Result<_>>()?;
                let requirements = &mut self.out.requirements;
                requirements.extension("SPV_KHR_non_semantic_info")?;
                let head = [
                    self.type_id(TypeId::VOID)?,
                    self.out.fresh_id(),
                    self.out.instruction_set("NonSemantic.AuxData")?,
                    instruction,
                    symbol,
                ];
                let code = &mut self.out.sections.code;
                code.push_list(Op::ExtInst, &head, &operands)?;
            }
        }
        Ok(())
    }

    fn auxiliary_operand(
        &mut self,
        operand: &'m Metadata,
        strings: &mut Strings<'m>,
    ) -> Result<Word> {
        if let Some(value) = operand.as_constant() {
            return self.constant(value);
        }
        let text = operand.as_text().unwrap_or_default();
        if let Some(&known) = strings.get(text) {
            return Ok(known);
        }
        let id = self.out.fresh_id();
        let section = &mut self.out.sections.strings;
        section.push_text(Op::String, &[id], text, &[])?;
        strings.insert(text, id);
        Ok(id)
    }
}
