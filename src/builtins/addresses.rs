//! Refuses the address of a builtin, which would leave it as an import.

use super::Builtins;
use crate::error::{Error, Result};
use crate::ir::{Constant, Module, Site, Value};

/// Runs once the calls are gone, when any use of a builtin is its address.
pub(super) fn refuse(module: &Module, builtins: &Builtins) -> Result<()> {
    let check = |values: &[Value]| {
        for &value in values {
            if let Some(function) = module.constants.function(value)
                && matches!(builtins.get(function), Some(Some(_)))
            {
                return Err(Error::unsupported("a builtin has no address")
                    .with_help("take that of a function that calls it")
                    .at(Site::Function(function, None)));
            }
        }
        Ok(())
    };
    for function in module.functions.values() {
        for id in function.body.live() {
            check(function.body.operands(id))?;
        }
    }
    for global in module.globals.values() {
        check(global.initializer.as_slice())?;
    }
    for id in module.constants.ids() {
        match &module.constants[id] {
            Constant::Composite(parts) => check(parts)?,
            &Constant::Cast(_, operand) => check(&[operand])?,
            _ => {}
        }
    }
    Ok(())
}
