//! Removes faults that pass the validator and then break a driver. `docs/link-and-legalize.md` has the rules.

mod block_uses;
mod blocks;
mod descriptors;
mod distances;
mod nonuniform;
mod pointers;
mod trimmer;
mod varying;

use crate::error::{Error, Result};
use crate::spirv::binary;
use crate::spirv::module::Module;

/// What [`legalize`] must leave alone.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LegalizeOptions {
    /// Remove no member of a built-in block, because the next stage is in another module and must match it.
    pub keep_builtin_blocks: bool,
}

/// What [`legalize`] made of a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Legalized {
    /// The module. If there are no changes, these are the words of the input.
    pub words: Vec<u32>,
    /// One line for each change, meant for people. Ids are those of the input.
    pub changes: Vec<String>,
}

/// Legalizes a SPIR-V binary in either byte order.
///
/// # Errors
/// If the input is malformed, or holds an instruction that the grammar does not have.
pub fn legalize(input: &[u8], options: &LegalizeOptions) -> Result<Legalized, Error> {
    let words = binary::native_words(input)?;
    let mut module = Module::load(&words)?;
    let mut changes = Vec::new();
    pointers::merge(&mut module, &mut changes);
    let built_ins = block_uses::find(&module);
    distances::declare_used(&mut module, &built_ins, &mut changes);
    if !options.keep_builtin_blocks {
        blocks::trim(&mut module, &built_ins, &mut changes);
    }
    nonuniform::decorate_accesses(&mut module, &mut changes);
    if changes.is_empty() {
        return Ok(Legalized { words, changes });
    }
    module.order_globals()?;
    Ok(Legalized {
        words: module.write()?,
        changes,
    })
}
