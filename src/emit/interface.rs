//! Writes what the host of a shader must know.

use hashbrown::HashMap;
use rspirv::spirv::{BuiltIn, Decoration, Op, Word};

use super::Emitter;
use crate::error::Result;
use crate::ir::TypeId;
use crate::ir::interface::Field;
use crate::spirv::words::push_string;

/// The first revision whose `Kernel` has attributes.
const REFLECTION: &str = "NonSemantic.ClspvReflection.5";

impl Emitter<'_> {
    /// The records follow the functions, since they name them.
    pub(super) fn interface(&mut self) -> Result<()> {
        let interface = &self.module.interface;
        let Some(size) = interface.workgroup_size else {
            return Ok(());
        };
        let size = self.constant(size)?;
        let operands = [
            size,
            Decoration::BuiltIn as u32,
            BuiltIn::WorkgroupSize as u32,
        ];
        self.out.sections.annotations.push(Op::Decorate, &operands);
        self.out
            .requirements
            .extension("SPV_KHR_non_semantic_info")?;
        let set = self.out.instruction_set(REFLECTION)?;
        let (void, int) = (self.type_id(TypeId::VOID)?, self.type_id(TypeId::I32)?);
        let mut ids = Vec::with_capacity(interface.records.len());
        let mut texts = HashMap::new();
        for record in &interface.records {
            let mut operands = Vec::with_capacity(record.fields.len());
            for field in &record.fields {
                operands.push(match field {
                    Field::Number(number) => self.out.scalar(int, 32, (*number).into()),
                    Field::Kernel(kernel) => self.function_id(*kernel),
                    Field::Record(position) => ids[*position],
                    Field::Text(text) => match texts.get(text) {
                        Some(&id) => id,
                        None => *texts.entry(text).or_insert(self.string(text)?),
                    },
                });
            }
            let id = self.out.fresh_id();
            let head = [void, id, set, record.op as u32];
            self.out
                .sections
                .code
                .push_list(Op::ExtInst, &head, &operands)?;
            ids.push(id);
        }
        Ok(())
    }

    /// Data may be longer than a name, and fill the whole instruction.
    fn string(&mut self, text: &[u8]) -> Result<Word> {
        let (id, mut words) = (self.out.fresh_id(), Vec::new());
        push_string(
            &mut words,
            text.split(|&byte| byte == 0).next().unwrap_or_default(),
        );
        self.out
            .sections
            .strings
            .push_list(Op::String, &[id], &words)?;
        Ok(id)
    }
}
