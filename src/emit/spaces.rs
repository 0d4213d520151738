//! The address spaces that each instruction may access.

use rspirv::spirv::{Op as Spv, OpenclStd100Op as Std};

use super::Emitter;
use crate::error::{Error, Result};
use crate::ir::{InstId, Op, Space};

const WRITABLE: &[Space] = &[Space::Private, Space::Global, Space::Local, Space::Generic];
const READABLE: &[Space] = &[
    Space::Private,
    Space::Global,
    Space::Local,
    Space::Generic,
    Space::Constant,
];

impl Emitter<'_> {
    /// Checks a store, or a `Core` or `OpenCl` instruction.
    #[inline]
    pub(super) fn check_spaces(&self, id: InstId) -> Result<()> {
        let operands = self.body.operands(id).iter();
        let mut spaces =
            operands.filter_map(|&operand| self.module.types.space(self.type_of(operand)));
        let Some(first) = spaces.next() else {
            return Ok(());
        };
        let (action, allowed) = match self.body[id].op {
            Op::Store(_) | Op::Core(Spv::CopyMemorySized | Spv::SubgroupBlockWriteINTEL) => {
                ("write", WRITABLE)
            }
            Op::Core(op) if crate::spirv::grammar::is_atomic(op) => ("atomic operation", WRITABLE),
            Op::Core(
                Spv::ReadPipe | Spv::WritePipe | Spv::ReservedReadPipe | Spv::ReservedWritePipe,
            ) => ("pipe's packet", &[Space::Generic][..]),
            Op::Core(Spv::GenericPtrMemSemantics) => ("query of fences", &[Space::Generic][..]),
            Op::Core(Spv::LifetimeStart | Spv::LifetimeStop) => {
                ("lifetime marker", &[Space::Private][..])
            }
            Op::Core(Spv::GroupAsyncCopy) => match (first, spaces.next()) {
                (Space::Local, Some(Space::Global)) | (Space::Global, Some(Space::Local)) => {
                    return Ok(());
                }
                _ => {
                    return Err(Error::unsupported(
                        "an asynchronous copy must be between global and local memory",
                    ));
                }
            },
            Op::OpenCl(Std::prefetch) => ("prefetch", &[Space::Global][..]),
            Op::OpenCl(
                Std::vloadn | Std::vload_half | Std::vload_halfn | Std::vloada_halfn | Std::printf,
            ) => ("read by a builtin", READABLE),
            Op::OpenCl(_) => ("write", WRITABLE),
            _ => return Ok(()),
        };
        if allowed.contains(&first) {
            return Ok(());
        }
        let space = format!("{first:?}").to_lowercase();
        Err(Error::unsupported(format!(
            "SPIR-V allows no {action} in the {space} address space"
        )))
    }
}
