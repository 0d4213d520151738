//! Decides which kernels get `ContractionOff`.
//!
//! LLVM fuses a product with a sum only where both say `contract`, but a SPIR-V driver may do so
//! anywhere in a kernel that lacks the mode. Mesa then also regroups sums, and makes `x` of
//! `(x + 1e8) - 1e8`. So a kernel gets the mode if it reaches such a pair, or code that we cannot see.

mod terms;

use rspirv::spirv::ExecutionMode;

use super::modes;
use crate::ir::{Flags, FunctionId, IdVec, Module};
use crate::options::FpContract;
use terms::Listing;

pub fn forbid_where_needed(module: &mut Module, setting: FpContract) {
    let forbidden = match setting {
        FpContract::Off => {
            for function in module.functions.values_mut() {
                for inst in function.body.insts.values_mut() {
                    inst.flags -= Flags::CONTRACT;
                }
            }
            IdVec::filled(module.functions.len(), true)
        }
        FpContract::On if module.metadata.get("opencl.enable.FP_CONTRACT").is_none() => {
            reaching_strict_code(module)
        }
        FpContract::On => return,
        FpContract::Fast => {
            for function in module.functions.values_mut() {
                let modes = &mut function.execution_modes;
                modes.retain(|&(mode, _)| mode != ExecutionMode::ContractionOff);
            }
            return;
        }
    };
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if forbidden[id] && function.is_kernel && !function.is_declaration() {
            modes::set(function, ExecutionMode::ContractionOff, Vec::new());
        }
    }
}

/// Whether each function has a strict term or is unseen code, or calls such a function, however
/// indirectly.
fn reaching_strict_code(module: &Module) -> IdVec<FunctionId, bool> {
    let functions = &module.functions;
    let mut listings = IdVec::<FunctionId, Listing>::filled(functions.len(), Listing::default());
    let mut strict = Vec::new();
    // A library's functions are not looked at unless a kernel reaches them.
    let mut pending: Vec<FunctionId> = functions
        .ids()
        .filter(|&id| functions[id].is_kernel)
        .collect();
    while let Some(id) = pending.pop() {
        let body = &functions[id].body;
        if functions[id].is_declaration() {
            strict.push(id);
        }
        for call in listings[id].fill(body) {
            let Some(callee) = body.callee(&module.constants, call) else {
                strict.push(id);
                continue;
            };
            if listings[callee].callers.is_empty() && !functions[callee].is_kernel {
                pending.push(callee);
            }
            listings[callee].callers.push((id, call));
        }
    }
    strict.extend(terms::with_strict_terms(module, &mut listings));

    let mut forbidden = IdVec::filled(functions.len(), false);
    while let Some(id) = strict.pop() {
        if !forbidden[id] {
            forbidden[id] = true;
            strict.extend(listings[id].callers.iter().map(|&(caller, _)| caller));
        }
    }
    forbidden
}
