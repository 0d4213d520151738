//! Decides which kernels get `ContractionOff`.
//!
//! LLVM fuses a product with a sum only where both say `contract`, but a SPIR-V driver may do so
//! anywhere in a kernel that lacks the mode. So a kernel gets it if it reaches such a pair, or code
//! that we cannot see.

use rspirv::spirv::ExecutionMode;

use super::modes;
use crate::ir::{BinaryOp, Body, Flags, FunctionId, IdVec, InstId, Module, Op, Value};
use crate::options::FpContract;

pub fn forbid_where_needed(module: &mut Module, setting: FpContract) {
    let forbidden = match setting {
        FpContract::Off => IdVec::filled(module.functions.len(), true),
        FpContract::On if module.metadata.get("opencl.enable.FP_CONTRACT").is_none() => {
            reaching_strict_code(module)
        }
        FpContract::On => return,
        FpContract::Fast => {
            let modes = module
                .functions
                .values_mut()
                .map(|function| &mut function.execution_modes);
            return modes.for_each(|modes| {
                modes.retain(|&(mode, _)| mode != ExecutionMode::ContractionOff)
            });
        }
    };
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if forbidden[id] && function.is_kernel && !function.is_declaration() {
            modes::set(function, ExecutionMode::ContractionOff, Vec::new());
        }
    }
}

fn reaching_strict_code(module: &Module) -> IdVec<FunctionId, bool> {
    let mut callers =
        IdVec::<FunctionId, Vec<FunctionId>>::filled(module.functions.len(), Vec::new());
    let (mut pending, mut products) = (Vec::new(), IdVec::default());
    // A library's functions are not looked at unless a kernel reaches them.
    let mut reached: Vec<FunctionId> = module
        .functions
        .ids()
        .filter(|&id| module.functions[id].is_kernel)
        .collect();
    while let Some(id) = reached.pop() {
        let function = &module.functions[id];
        let mut on_call = |callee: Value| {
            let Some(callee) = module.constants.function(callee) else {
                return false;
            };
            if callers[callee].is_empty() && !module.functions[callee].is_kernel {
                reached.push(callee);
            }
            callers[callee].push(id);
            true
        };
        if function.is_declaration() || is_strict(&function.body, &mut products, &mut on_call) {
            pending.push(id);
        }
    }
    let mut forbidden = IdVec::filled(module.functions.len(), false);
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut forbidden[id], true) {
            pending.extend(&callers[id]);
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

/// Whether a body adds a product that must be rounded first, or makes a call that `on_call` cannot
/// follow. Products are followed through the moves that a driver's optimizer removes; for an
/// `alloca`, `products` says what it holds.
fn is_strict(
    body: &Body,
    products: &mut IdVec<InstId, Product>,
    on_call: &mut impl FnMut(Value) -> bool,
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
            Op::Binary(BinaryOp::FMul) => {
                products[id] = if may_fuse {
                    Product::Fusable
                } else {
                    Product::Strict
                }
            }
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
                if let Some(slot) = body.operands(id)[0]
                    .as_inst()
                    .filter(|&slot| matches!(body[slot].op, Op::Alloca { .. }))
                {
                    products[slot] = inflow();
                }
            }
            Op::Call if !on_call(body.operands(id)[0]) => return true,
            _ => {}
        }
    }
    false
}
