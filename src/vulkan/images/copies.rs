//! Gives each kernel its own copy of the functions that use images, or call one that does.

use hashbrown::HashMap;

use super::uses_image;
use crate::error::Result;
use crate::ir::{FunctionId, IdVec, InstId, Module, Site};
use crate::vulkan::reach::calls;

/// The one kernel that reaches each such function.
pub type Owners = IdVec<FunctionId, Option<FunctionId>>;

pub fn for_each_kernel(module: &mut Module, kernels: &[FunctionId]) -> Result<Owners> {
    let reaches_images = reaches_images(module);
    let mut owners = Owners::filled(module.functions.len(), None);
    // What each function is a copy of.
    let mut originals: IdVec<FunctionId, FunctionId> = module.functions.ids().collect();
    for &kernel in kernels {
        owners[kernel] = Some(kernel);
    }
    for &kernel in kernels {
        let mut own = HashMap::new();
        let mut pending = vec![kernel];
        while let Some(caller) = pending.pop() {
            for (call, callee) in direct_calls(module, caller) {
                let original = originals[callee];
                if !reaches_images[original] {
                    continue;
                }
                let chosen = *own.entry(original).or_insert_with(|| {
                    let mut chosen = callee;
                    if owners[callee].is_some() {
                        chosen = module.copy_function(callee);
                        originals.push(original);
                    }
                    *owners.entry(chosen) = Some(kernel);
                    pending.push(chosen);
                    chosen
                });
                module
                    .check_growth()
                    .map_err(|error| error.at(Site::Function(kernel, None)))?;
                let address = module.address_of_function(chosen);
                module.functions[caller].body.operands_mut(call)[0] = address;
            }
        }
    }
    Ok(owners)
}

fn direct_calls(module: &Module, caller: FunctionId) -> Vec<(InstId, FunctionId)> {
    let body = &module.functions[caller].body;
    let with_callee = |id| Some((id, body.callee(&module.constants, id)?));
    body.live().filter_map(with_callee).collect()
}

fn reaches_images(module: &Module) -> IdVec<FunctionId, bool> {
    let mut callers =
        IdVec::<FunctionId, Vec<FunctionId>>::filled(module.functions.len(), Vec::new());
    for (caller, callee) in calls(module) {
        callers[callee].push(caller);
    }
    let mut reaches = IdVec::filled(module.functions.len(), false);
    let mut pending: Vec<FunctionId> = module.functions.ids().collect();
    pending.retain(|&id| {
        let body = &module.functions[id].body;
        body.live().any(|id| uses_image(body[id].op))
    });
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut reaches[function], true) {
            pending.append(&mut callers[function]);
        }
    }
    reaches
}
