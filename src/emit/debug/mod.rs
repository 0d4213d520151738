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

impl Emitter {
    pub(super) fn begin_debug_info(&mut self, options: &Options) -> Result<()> {
        if options.strip_debug || self.module.debug.main_unit.is_none() {
            return Ok(());
        }
        let is_non_semantic = options.debug_format == DebugFormat::NonSemanticShader100;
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

    pub(super) fn debug_record(&mut self, id: InstId, record: RecordId) -> Result<()> {
        if self
            .debug
            .as_ref()
            .is_none_or(|state| state.cursor.is_none())
        {
            return Ok(());
        }
        let subject = match self.record_subject(self.body.operands(id)[0]) {
            Some(subject) => subject,
            None => {
                let undefined = self.module.constants.intern(TypeId::I32, Constant::Undef);
                Subject::Undefined(self.value(undefined)?)
            }
        };
        if let Some((mut writer, Some(cursor), _)) = self.debug_writer() {
            cursor.record(&mut writer, record, subject);
        }
        Ok(())
    }

    /// None for a value that is undefined or gone, or that only a cast would give.
    fn record_subject(&mut self, operand: Value) -> Option<Subject> {
        if self.module.constants.get(operand) == Some(&Constant::Undef) {
            return None;
        }
        let id = match self.module.types.space(self.type_of(operand)) {
            Some(_) => self.pointer_without_cast(operand).ok()??,
            None => self.value(operand).ok()?,
        };
        let is_storage = operand.as_inst().is_some_and(|inst| {
            matches!(self.body[inst].op, Op::Alloca { .. } | Op::Parameter)
                && self.locals.values[inst].id == id
        });
        (id != 0).then_some(if is_storage {
            Subject::Storage(id)
        } else {
            Subject::Value(id)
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

    fn debug_writer(&mut self) -> Option<(Writer<'_>, Option<&mut Cursor>, &Symbols)> {
        let State {
            set,
            cursor,
            symbols,
        } = self.debug.as_mut()?;
        let (info, types) = (&self.module.debug, &mut self.module.types);
        Some((
            Writer {
                info,
                out: &mut self.out,
                set,
                types,
                type_map: &mut self.type_map,
            },
            cursor.as_mut(),
            symbols,
        ))
    }
}
