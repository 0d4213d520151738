//! Writes a module as SPIR-V words.

use crate::error::{Error, Result};
use crate::ir::Module;
use crate::options::Options;
use crate::spirv::requirements::Requirements;

pub struct Emitted {
    pub words: Vec<u32>,
}

pub fn module(_module: Module, _options: &Options, _requirements: Requirements) -> Result<Emitted> {
    Err(Error::unsupported("emission is not implemented yet"))
}
