//! The arithmetic that can have a rounding mode of its own, as conversions always can.

use rspirv::spirv::{self, OpenclStd100Op};

use crate::error::{Error, Result};
use crate::ir::{BinaryOp, Op, Types};
use crate::spirv::requirements::Requirements;
use crate::spirv::unlisted;

/// Under SPV_INTEL_rounded_divide_sqrt.
pub fn can_round(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinaryOp::FDiv) | Op::Core(spirv::Op::FDiv) | Op::OpenCl(OpenclStd100Op::sqrt)
    )
}

/// Takes what `FPRoundingMode` needs on an operation that `can_round`.
pub fn require(types: &Types, requirements: &mut Requirements) -> Result<()> {
    if types.target().runs_shaders() {
        return Err(only_to_nearest());
    }
    requirements.unlisted_capability(unlisted::ROUNDED_DIVISION)
}

pub fn only_to_nearest() -> Error {
    Error::unsupported("OpenCL's arithmetic can only round to nearest")
}
