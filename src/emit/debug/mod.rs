//! Declares debug info.
//!
//! Lines, scopes and records are drafted with the code. They use promised ids, for what is declared
//! once every function and variable has its own. Nothing here refuses a module.

mod composites;
mod cycles;
mod entities;
mod operands;
mod types;
mod writer;

use rspirv::spirv::Word;

use super::{Emitter, globals};
use crate::error::Result;
use crate::ir::debug::{EntityId, Kind};
use crate::ir::{ConstantId, IdVec, TypeId};
use crate::options::{DebugFormat, Options};
pub use operands::{DebugRequest, Reading};
pub use writer::{DebugOp, Set};
use writer::{Operand, Writer};

/// The `OpFunction` or `OpVariable` that each entity describes.
type Symbols = IdVec<EntityId, Option<Word>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    OpenCl,
    NonSemantic,
}

impl<'m> Emitter<'m> {
    /// Gives the format, unless no debug info is to be written.
    pub(super) fn begin_debug_info(&mut self, options: &Options) -> Result<Option<Format>> {
        if options.strip_debug || self.module.debug.main_unit.is_none() {
            return Ok(None);
        }
        let is_non_semantic = options.chosen_debug_format() == DebugFormat::NonSemanticShader100;
        let (format, name) = if is_non_semantic {
            self.out
                .requirements
                .extension("SPV_KHR_non_semantic_info")?;
            (Format::NonSemantic, "NonSemantic.Shader.DebugInfo.100")
        } else {
            (Format::OpenCl, "OpenCL.DebugInfo.100")
        };
        self.debug_set = Some(Set::new(
            is_non_semantic,
            self.out.instruction_set(name)?,
            self.type_id(TypeId::VOID)?,
            self.type_id(TypeId::I32)?,
        ));
        Ok(Some(format))
    }

    pub(super) fn debug_id(&mut self, request: DebugRequest) -> Result<Word> {
        let target = self.module.types.target();
        let mut writer = self
            .debug_writer()
            .expect("only a draft with debug info asks");
        Ok(match request {
            DebugRequest::Void => writer.void(),
            DebugRequest::Set => writer.import(),
            DebugRequest::Path(file) => writer.path(file),
            DebugRequest::Source(file) => writer.source(file),
            DebugRequest::Entity(entity) => writer.entity_id(entity),
            DebugRequest::Call(call) => writer.call_id(call),
            DebugRequest::Number(number) => writer.word(Operand::Number(number)),
            DebugRequest::Expression(id, reading) => {
                operands::expression(&mut writer, id, reading, target)
            }
            DebugRequest::Value(constant) => self.debug_value(constant)?,
        })
    }

    fn debug_value(&mut self, constant: Option<ConstantId>) -> Result<Word> {
        if let Some(constant) = constant {
            self.note_symbols_in(self.site, constant.into());
            if let Ok(id) = self.constant(constant.into()) {
                return Ok(id);
            }
        }
        self.undefined(TypeId::I32)
    }

    /// Runs when every function and variable has been emitted.
    pub(super) fn finish_debug_info(&mut self) {
        if self.debug_set.is_none() {
            return;
        }
        let info = &self.module.debug;
        let mut symbols = Symbols::filled(info.entities.len(), None);
        for (function, &scope) in info.functions.iter() {
            if let Some(scope) = scope {
                symbols[info.scopes[scope].entity] = self.function_ids[function];
            }
        }
        for (id, entity) in info.entities.iter() {
            if let Kind::Global {
                storage: Some(global),
                ..
            } = entity.kind
                && let globals::State::Done(variable) = self.globals[global]
            {
                symbols[id] = Some(variable);
            }
        }
        if let Some(writer) = self.debug_writer() {
            entities::declare_all(writer, &symbols);
        }
        if self.module.types.target().runs_shaders() {
            self.describe_entry_points();
        }
    }

    /// Tells a shader debugger which function and unit each entry point belongs to.
    fn describe_entry_points(&mut self) {
        let (module, info) = (self.module, &self.module.debug);
        let (Some(mut writer), Some(main_unit)) = (self.debug_writer(), info.main_unit) else {
            return;
        };
        for (function, &scope) in info.functions.iter() {
            let Some(scope) = scope.filter(|_| module.functions[function].is_kernel) else {
                continue;
            };
            let entity = info.scopes[scope].entity;
            let unit = info.unit_of(entity).unwrap_or(main_unit);
            let [entity, unit] = [entity, unit].map(|id| Operand::Id(writer.entity_id(id)));
            // The compiler's name and its arguments.
            let operands = [entity, unit, Operand::Text(b"llvm2spv"), Operand::Text(b"")];
            writer.share(DebugOp::DebugEntryPoint, &operands);
        }
    }

    fn debug_writer(&mut self) -> Option<Writer<'_, 'm>> {
        Some(Writer {
            info: &self.module.debug,
            set: self.debug_set.as_mut()?,
            out: &mut self.out,
            type_map: &mut self.type_map,
        })
    }
}
