//! What an older input may hold and the version of the output no longer has.

use rspirv::spirv::{Decoration, Op};

use super::Origins;
use crate::error::{Error, Result};
use crate::spirv::module::{Module, Word};
use crate::spirv::requirements::Version;

pub fn upgrade(module: &mut Module, origins: &Origins) -> Result<()> {
    if module.version < Version::V1_4.word() {
        return Ok(());
    }
    let is_older = |id| origins.input(id).version < Version::V1_4.word();
    if let Some(block) = module
        .decorated(Decoration::BufferBlock)
        .map(|inst| module.code[inst][1])
        .find(|&id| is_older(id))
    {
        let name = module
            .describe(block)
            .unwrap_or_else(|| "a struct".to_owned());
        let error = Error::unsupported(format!(
            "{name} is a BufferBlock, which SPIR-V 1.4 and later do not have"
        ));
        return Err(origins.blame(
            error.with_help("compile all the inputs for one version"),
            &[block],
        ));
    }
    let code = &mut module.code;
    for inst in module
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.insts)
    {
        // The specification gives the two the same meaning.
        if inst.op == Op::AtomicCompareExchangeWeak {
            let operands: Vec<Word> = code.operands(*inst).collect();
            *inst = code.add(Op::AtomicCompareExchange, operands);
        }
    }
    Ok(())
}
