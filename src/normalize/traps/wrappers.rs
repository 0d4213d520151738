//! Frees a function's signature for change. A wrapper takes over its name, linkage and address, and
//! only calls it. The body stays with its id, by which errors and debug info know it.

use hashbrown::HashMap;

use crate::error::Result;
use crate::ir::{Claim, Function, FunctionId, Module, Subject};

/// Gives the wrapper of each function. Every call then names the wrapper, even the wrapper's own.
pub fn wrap(module: &mut Module, functions: &[FunctionId]) -> Result<Vec<FunctionId>> {
    let wrappers = functions
        .iter()
        .map(|&function| add_wrapper(module, function))
        .collect::<Result<Vec<_>>>()?;
    let wrapper_of: HashMap<FunctionId, FunctionId> =
        std::iter::zip(functions.iter().copied(), wrappers.iter().copied()).collect();
    module.constants.redirect_functions(&wrapper_of);
    for index in 0..module.hints.claims.len() {
        let claim = module.hints.claims[index];
        let subject = match claim.subject {
            Subject::Parameter(function, index) => wrapper_of
                .get(&function)
                .map(|&wrapper| Subject::Parameter(wrapper, index)),
            Subject::Result(function) => wrapper_of.get(&function).copied().map(Subject::Result),
            Subject::Global(_) | Subject::Member(..) => None,
        };
        if let Some(subject) = subject {
            module.hints.claims.push(Claim { subject, ..claim });
        }
    }
    Ok(wrappers)
}

fn add_wrapper(module: &mut Module, id: FunctionId) -> Result<FunctionId> {
    let name = module.fresh_name("trapping");
    let wrapper = module.define_forwarder(name.clone(), id)?;
    let old = &mut module.functions[id];
    let inner = Function {
        attributes: old.attributes,
        parameters: old.parameters.clone(),
        body: std::mem::take(&mut old.body),
        ..Function::new(name, old.signature, &module.types)
    };
    let header = std::mem::replace(old, inner);
    let body = std::mem::take(&mut module.functions[wrapper].body);
    module.functions[wrapper] = Function { body, ..header };
    Ok(wrapper)
}
