//! Declares inline assembly, as SPV_INTEL_inline_assembly has it.

use rspirv::spirv::{Decoration, Op, Word};

use super::Emitter;
use crate::error::Result;
use crate::ir::{Assembly, Type, TypeId};
use crate::spirv::words::push_string;

impl Emitter<'_> {
    /// `ty` is the type of a function with the operands and the result of the assembly.
    pub(super) fn assembly(&mut self, ty: TypeId, assembly: &Assembly) -> Result<Word> {
        let Type::Function(signature) = self.module.types[ty] else {
            unreachable!("`address` gives assembly its type");
        };
        let result = self.value_type(self.module.types[signature].result)?;
        let (function, target) = (self.type_id(ty)?, self.assembly_target()?);
        let id = self.out.fresh_id();
        let mut texts = Vec::new();
        push_string(&mut texts, &assembly.text);
        push_string(&mut texts, &assembly.constraints);
        let sections = &mut self.out.sections;
        let head = [result, id, function, target];
        sections
            .declarations
            .push_list(Op::AsmINTEL, &head, &texts)?;
        if assembly.has_side_effects {
            let operands = [id, Decoration::SideEffectsINTEL as u32];
            sections.annotations.push(Op::Decorate, &operands);
        }
        Ok(id)
    }

    fn assembly_target(&mut self) -> Result<Word> {
        if let Some(known) = self.constants.assembly_target {
            return Ok(known);
        }
        let triple: &[u8] = match self.module.types.pointer_bits() {
            32 => b"spir-unknown-unknown",
            _ => b"spir64-unknown-unknown",
        };
        let id = self.out.fresh_id();
        let declarations = &mut self.out.sections.declarations;
        declarations.push_text(Op::AsmTargetINTEL, &[id], triple, &[])?;
        self.constants.assembly_target = Some(id);
        Ok(id)
    }
}
