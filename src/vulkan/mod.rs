//! Rewrites what Vulkan cannot say. It takes the place of `annotate`, and keeps the promises of `normalize`.

use crate::error::Result;
use crate::ir::Module;
use crate::options::Options;
use crate::spirv::requirements::Requirements;

/// `requirements` starts empty: each step requires what it leaves or makes.
pub fn module(
    _module: &mut Module,
    _options: &Options,
    _requirements: &mut Requirements,
) -> Result<()> {
    // reach

    // maths

    // operations

    // interface

    // pointers

    // physical

    // structure

    Ok(())
}
