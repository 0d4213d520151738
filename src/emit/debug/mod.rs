//! Emits line numbers and debug info.
//!
//! Lines, scopes and records are written with the code. They use promised ids, for what is declared
//! once every function and variable has its own. Nothing here refuses a module.

mod code;
mod composites;
mod cycles;
mod entities;
mod types;
mod writer;

use rspirv::spirv::Word;

use super::{Emitter, globals};
use crate::error::Result;
use crate::ir::debug::{EntityId, Kind, RecordId};
use crate::ir::{Constant, FunctionId, IdVec, InstId, Op, TypeId, Value};
use crate::options::{DebugFormat, Options};
use code::{Cursor, Subject};
use writer::{Set, Writer};

/// The `OpFunction` or `OpVariable` that each entity describes.
type Symbols = IdVec<EntityId, Option<Word>>;

/// Present while debug info is being written.
pub struct State {
    set: Set,
    /// None in a function that has no debug info.
    cursor: Option<Cursor>,
    symbols: Symbols,
}

impl<'m> Emitter<'m> {
    pub(super) fn begin_debug_info(&mut self, options: &Options) -> Result<()> {
        if options.strip_debug || self.module.debug.main_unit.is_none() {
            return Ok(());
        }
        let is_non_semantic = options.chosen_debug_format() == DebugFormat::NonSemanticShader100;
        if is_non_semantic {
            self.out
                .requirements
                .extension("SPV_KHR_non_semantic_info")?;
        }
        let name = if is_non_semantic {
            "NonSemantic.Shader.DebugInfo.100"
        } else {
            "OpenCL.DebugInfo.100"
        };
        let import = self.out.instruction_set(name)?;
        let set = Set::new(
            is_non_semantic,
            import,
            self.type_id(TypeId::VOID)?,
            self.type_id(TypeId::I32)?,
        );
        self.debug = Some(State {
            set,
            cursor: None,
            symbols: IdVec::filled(self.module.debug.entities.len(), None),
        });
        Ok(())
    }

    /// Runs before the function's `OpFunction`.
    pub(super) fn begin_debug_function(&mut self, function: FunctionId, id: Word) {
        let Some(state) = &mut self.debug else { return };
        let scope = self.module.debug.functions.get(function).copied().flatten();
        state.cursor = scope.map(|scope| Cursor::new(scope, id));
        if let Some(scope) = scope {
            state.symbols[self.module.debug.scopes[scope].entity] = Some(id);
        }
    }

    /// Runs after each `OpLabel`.
    pub(super) fn begin_debug_block(&mut self) {
        if let Some(State {
            cursor: Some(cursor),
            ..
        }) = &mut self.debug
        {
            cursor.begin_block();
        }
    }

    #[inline]
    pub(super) fn before_instruction(&mut self, id: InstId) {
        if self.debug.is_some() {
            let (op, location) = (self.body[id].op, self.body.location(id));
            if let Some((mut writer, Some(cursor), _)) = self.debug_writer() {
                cursor.before(&mut writer, op, location);
            }
        }
    }

    /// `address` has kept only the records of functions that have a cursor.
    pub(super) fn debug_record(&mut self, record: RecordId, operand: Value) -> Result<()> {
        let subject = match self.record_subject(operand) {
            Some(subject) => subject,
            None => Subject::Undefined(self.undefined(TypeId::I32)?),
        };
        if let Some((mut writer, Some(cursor), _)) = self.debug_writer() {
            cursor.record(&mut writer, record, subject);
        }
        Ok(())
    }

    /// None for a value that is undefined, or that SPIR-V lacks.
    fn record_subject(&mut self, operand: Value) -> Option<Subject> {
        if self.module.constants.get(operand) == Some(&Constant::Undef) {
            return None;
        }
        let id = self.value(operand).ok()?;
        Some(match operand.as_inst().map(|inst| self.body[inst].op) {
            Some(Op::Alloca { .. } | Op::Parameter) => Subject::Storage(id),
            _ => Subject::Value(id),
        })
    }

    /// Runs when every function and variable has been emitted.
    pub(super) fn finish_debug_info(&mut self) {
        let Some(state) = &mut self.debug else { return };
        for (id, entity) in self.module.debug.entities.iter() {
            if let Kind::Global {
                storage: Some(global),
                ..
            } = entity.kind
                && let globals::State::Done(variable) = self.globals[global]
            {
                state.symbols[id] = Some(variable);
            }
        }
        if let Some((writer, _, symbols)) = self.debug_writer() {
            entities::declare_all(writer, symbols);
        }
    }

    fn debug_writer(&mut self) -> Option<(Writer<'_, 'm>, Option<&mut Cursor>, &Symbols)> {
        let State {
            set,
            cursor,
            symbols,
        } = self.debug.as_mut()?;
        let info = &self.module.debug;
        Some((
            Writer {
                info,
                out: &mut self.out,
                set,
                type_map: &mut self.type_map,
            },
            cursor.as_mut(),
            symbols,
        ))
    }
}
