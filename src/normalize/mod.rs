//! Rewrites what SPIR-V cannot say.

use crate::error::Result;
use crate::ir::Module;
use crate::options::Options;
use crate::spirv::requirements::Requirements;

pub fn module(_module: &mut Module, _options: &Options, _requirements: &mut Requirements) -> Result<()> {
    Ok(())
}
