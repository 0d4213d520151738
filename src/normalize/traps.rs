//! SPIR-V cannot abort, and a driver may delete whatever leads to `OpUnreachable`. So a trap returns
//! from its function, and so does the caller of a function that was not expected to return.

use super::control_flow::{prune_phis, reorder, terminator};
use super::intrinsics::Declared;
use crate::ir::{BlockId, Body, Constants, FunctionId, Module, Op, TypeId};

pub fn return_at_traps(module: &mut Module, intrinsics: &Declared, function: FunctionId) {
    let function = &mut module.functions[function];
    let result = module.types[function.signature].result;
    let body = &mut function.body;
    let mut has_changed = false;
    for block in body.order.clone() {
        let Some(end) = first_to_go(body, block, &module.constants, intrinsics) else {
            continue;
        };
        let value = match result {
            TypeId::VOID => None,
            _ => Some(module.constants.zero(&module.types, result)),
        };
        let origin = body[body.blocks[block][end]].origin;
        let exit = body.add(Op::Return, TypeId::VOID, value.as_slice(), origin);
        body.blocks[block].splice(end.., [exit]);
        has_changed = true;
    }
    if has_changed {
        reorder(body);
        prune_phis(body);
    }
}

/// The position of a block's first trap, or else of an `unreachable` that a call comes before.
fn first_to_go(
    body: &Body,
    block: BlockId,
    constants: &Constants,
    intrinsics: &Declared,
) -> Option<usize> {
    let insts = &body.blocks[block];
    let mut has_call = false;
    for (position, &id) in insts.iter().enumerate() {
        if body[id].op != Op::Call {
            continue;
        }
        has_call = true;
        let callee = constants.function(body.operands(id)[0]);
        if callee.is_some_and(|callee| intrinsics.is_trap(callee)) {
            return Some(position);
        }
    }
    if has_call && body[terminator(body, block)].op == Op::Unreachable {
        return Some(insts.len() - 1);
    }
    None
}
