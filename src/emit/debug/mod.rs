//! Emits line numbers and debug info.

use rspirv::spirv::Word;

use super::Emitter;
use crate::error::Result;
use crate::ir::debug::RecordId;
use crate::ir::{FunctionId, InstId, Module};
use crate::options::Options;

pub struct State;

impl State {
    pub fn new(_module: &Module, _options: &Options) -> Self {
        Self
    }
}

impl Emitter {
    /// Runs before the function's `OpFunction`, with `self.body` set.
    pub(super) fn begin_debug_function(&mut self, _function: FunctionId, _id: Word) -> Result<()> {
        Ok(())
    }

    /// Runs after each `OpLabel`.
    pub(super) fn begin_debug_block(&mut self) -> Result<()> {
        Ok(())
    }

    pub(super) fn before_instruction(&mut self, _id: InstId) -> Result<()> {
        Ok(())
    }

    pub(super) fn debug_record(&mut self, _id: InstId, _record: RecordId) -> Result<()> {
        Ok(())
    }

    pub(super) fn end_debug_function(&mut self) -> Result<()> {
        Ok(())
    }

    /// Runs when every function and variable has been emitted.
    pub(super) fn finish_debug_info(&mut self) -> Result<()> {
        Ok(())
    }
}
