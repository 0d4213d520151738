//! Drops the functions that only exceptions would call.
//!
//! They import the C++ runtime, as `__clang_call_terminate` does, and no device has that.

use super::control_flow;
use crate::ir::{Body, FunctionId, IdVec, Linkage, Module};

pub fn drop_handlers(module: &mut Module) {
    let was_called = called_functions(module);
    for function in module.functions.values_mut() {
        if !function.is_declaration() {
            control_flow::normalize(&mut function.body);
        }
    }
    let mut is_kept = module.functions_with_address_taken();
    for (id, function) in module.functions.iter() {
        // SPV_KHR_linkonce_odr exports these, and one that nothing called is there for other modules.
        let is_offered = function.linkage == Linkage::OnceOdr && !was_called[id];
        is_kept[id] |= function.is_kernel || function.linkage.is_public() || is_offered;
    }
    for alias in &module.aliases {
        if let Some(target) = module.constants.function(alias.target) {
            is_kept[target] = true;
        }
    }
    let mut pending: Vec<FunctionId> = module.functions.ids().filter(|&id| is_kept[id]).collect();
    while let Some(caller) = pending.pop() {
        for callee in module.functions[caller].body.callees(&module.constants) {
            if !is_kept[callee] {
                is_kept[callee] = true;
                pending.push(callee);
            }
        }
    }
    for (function, &is_kept) in module.functions.values_mut().zip(is_kept.values()) {
        if !is_kept {
            function.body = Body::EMPTY;
        }
    }
}

fn called_functions(module: &Module) -> IdVec<FunctionId, bool> {
    let mut is_called = IdVec::filled(module.functions.len(), false);
    for caller in module.functions.values() {
        for callee in caller.body.callees(&module.constants) {
            is_called[callee] = true;
        }
    }
    is_called
}
