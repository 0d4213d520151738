//! The address spaces that each instruction may access.

use super::Emitter;
use crate::error::Result;
use crate::ir::InstId;
use crate::operations;

impl Emitter<'_> {
    /// Checks a store, or a `Core` or `OpenCl` instruction.
    #[inline]
    pub(super) fn check_spaces(&self, id: InstId) -> Result<()> {
        let operands = self.body.operands(id).iter();
        let spaces = operands.filter_map(|&operand| self.module.types.space(self.type_of(operand)));
        operations::check_spaces(self.body[id].op, spaces)
    }
}
