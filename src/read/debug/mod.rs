//! Copies debug info.

use super::Reader;
use super::function::BodyReader;
use super::llvm::{Mod, Val};
use crate::ir::FunctionId;
use crate::options::Options;

pub struct State<'m>(Mod<'m>);

impl<'m> State<'m> {
    pub fn new(llvm: Mod<'m>, _options: &Options) -> Self {
        Self(llvm)
    }
}

impl Reader<'_> {
    /// Whether the instructions of this function can have locations and records.
    pub(super) fn begin_debug_function(&mut self, _id: FunctionId) -> bool {
        false
    }

    /// Runs after the last body.
    pub(super) fn finish_debug_info(&mut self) {}
}

impl<'m> BodyReader<'_, 'm> {
    /// Runs before an instruction is copied, with `self.origin` set.
    pub(super) fn debug_info(&mut self, _instruction: Val<'m>) {}
}
