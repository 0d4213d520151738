//! Resolves calls of OpenCL and SPIR-V builtins to operations.

use crate::error::Result;
use crate::ir::Module;
use crate::options::Options;
use crate::spirv::requirements::Requirements;

/// Replaces every call of a builtin. Runs before `normalize`.
pub fn resolve(_module: &mut Module, _options: &Options, _requirements: &mut Requirements) -> Result<()> {
    Ok(())
}

/// Turns attributes and metadata into decorations, execution modes and loop controls. Runs after `normalize`.
pub fn annotate(_module: &mut Module, _options: &Options, _requirements: &mut Requirements) -> Result<()> {
    Ok(())
}
