//! Decides which kernels get `ContractionOff`.
//!
//! LLVM fuses a product with a sum only where both say `contract`, but a SPIR-V driver may do so
//! anywhere in a kernel that lacks the mode. So a kernel gets it if it reaches such a pair, or code
//! that we cannot see.

use rspirv::spirv::ExecutionMode;

use super::modes;
use crate::ir::{BinaryOp, Body, Constants, Flags, FunctionId, IdVec, InstId, Module, Op};
use crate::options::FpContract;

pub fn forbid_where_needed(module: &mut Module, setting: FpContract) {
    let forbidden = match setting {
        FpContract::Off => IdVec::filled(module.functions.len(), true),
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

/// Whether each function is strict or a declaration, or calls one that is, however indirectly.
fn reaching_strict_code(module: &Module) -> IdVec<FunctionId, bool> {
    let functions = &module.functions;
    let mut callers = IdVec::<FunctionId, Vec<FunctionId>>::filled(functions.len(), Vec::new());
    let mut products = IdVec::default();
    let mut callees = Vec::new();
    let mut strict = Vec::new();
    // A library's functions are not looked at unless a kernel reaches them.
    let mut pending: Vec<FunctionId> = functions
        .ids()
        .filter(|&id| functions[id].is_kernel)
        .collect();
    while let Some(id) = pending.pop() {
        let body = &functions[id].body;
        if functions[id].is_declaration()
            || is_strict(body, &module.constants, &mut products, &mut callees)
        {
            strict.push(id);
        }
        for callee in callees.drain(..) {
            if callers[callee].is_empty() && !functions[callee].is_kernel {
                pending.push(callee);
            }
            callers[callee].push(id);
        }
    }

    let mut forbidden = IdVec::filled(functions.len(), false);
    while let Some(id) = strict.pop() {
        if !forbidden[id] {
            forbidden[id] = true;
            strict.extend(&callers[id]);
        }
    }
    forbidden
}

/// Ordered so that the larger of two says what may flow from either.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Product {
    None,
    Fusable,
    Strict,
}

/// Whether a body adds a product that must be rounded first, or makes an indirect call. Until that
/// is clear, it lists the body's `callees`. Products are followed through the moves that a driver's
/// optimizer removes; for an `alloca`, `products` says what it holds.
fn is_strict(
    body: &Body,
    constants: &Constants,
    products: &mut IdVec<InstId, Product>,
    callees: &mut Vec<FunctionId>,
) -> bool {
    products.reset(body.insts.len(), Product::None);
    for id in body.live() {
        let may_fuse = body[id].flags.contains(Flags::CONTRACT);
        let operands = || {
            body.operands(id)
                .iter()
                .filter_map(|operand| operand.as_inst())
        };
        let inflow = || {
            operands()
                .map(|operand| products[operand])
                .max()
                .unwrap_or(Product::None)
        };
        match body[id].op {
            Op::Binary(BinaryOp::FMul) if may_fuse => products[id] = Product::Fusable,
            Op::Binary(BinaryOp::FMul) => products[id] = Product::Strict,
            Op::Binary(BinaryOp::FAdd | BinaryOp::FSub) => match inflow() {
                Product::Strict => return true,
                Product::Fusable if !may_fuse => return true,
                Product::Fusable | Product::None => {}
            },
            Op::FNeg | Op::Phi | Op::Select | Op::Load(_) | Op::Construct | Op::Shuffle => {
                products[id] = inflow()
            }
            Op::ExtractElement | Op::InsertElement | Op::ExtractValue | Op::InsertValue => {
                products[id] = inflow()
            }
            Op::Store(_) => {
                if let Some(variable) = body.operands(id)[0].as_inst()
                    && let Op::Alloca { .. } = body[variable].op
                {
                    products[variable] = inflow();
                }
            }
            Op::Call => match constants.function(body.operands(id)[0]) {
                Some(callee) => callees.push(callee),
                None => return true,
            },
            _ => {}
        }
    }
    false
}
