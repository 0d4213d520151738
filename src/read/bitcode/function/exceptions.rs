//! Nothing on a device throws, so an `invoke` is a call, and no edge leads to a landing pad.

use super::{BodyReader, Scratch};
use crate::error::Result;
use crate::ir::{Constant, Flags, InstId, Op, TypeId};
use crate::read::bitcode::instruction::Call;
use crate::read::types::NodeId;

impl BodyReader<'_, '_> {
    #[inline(never)]
    pub(super) fn invoke(&mut self, call: Call, on_return: u64) -> Result<()> {
        if let Some(id) = self.call(call)? {
            self.define(id)?;
        }
        let target = self.block(on_return)?;
        self.push(Op::Branch, TypeId::VOID, &[target], Flags::empty());
        Ok(())
    }

    /// The pad and the phis before it, whose edges are gone, become arbitrary values.
    #[inline(never)]
    pub(super) fn landing_pad(&mut self, ty: NodeId) -> Result<InstId> {
        let ty = self.reader.ty(ty)?;
        let constants = &mut self.reader.module.constants;
        let Scratch { body, sequence, .. } = &mut *self.scratch;
        for &id in sequence.iter().rev() {
            if body[id].op != Op::Phi {
                break;
            }
            body[id].op = Op::Freeze;
            body.set_operands(id, &[constants.intern(body[id].ty, Constant::Undef)]);
        }
        let undefined = constants.intern(ty, Constant::Undef);
        Ok(self.push(Op::Freeze, ty, &[undefined], Flags::empty()))
    }
}
