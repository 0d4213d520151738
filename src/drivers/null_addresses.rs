//! Computes the address of an access through a null or undefined pointer.
//!
//! Such an access is sound where it never runs, and optimizers leave them. Mesa refuses the whole
//! module if its address is a constant.

use rspirv::spirv;

use super::expand;
use crate::ir::{
    Body, CastOp, Constant, ConstantId, Constants, IdVec, InstId, Module, Op, Types, Value,
};
use crate::spirv::grammar;

pub fn compute(module: &mut Module) {
    let Module {
        types,
        constants,
        functions,
        ..
    } = module;
    let ids = constants.ids();
    let is_empty: IdVec<ConstantId, bool> = ids
        .map(|id| points_nowhere(types, constants, id.into()))
        .collect();
    let is_empty =
        |value: &Value| value.as_constant().and_then(|id| is_empty.get(id)) == Some(&true);
    for body in functions.values_mut().map(|function| &mut function.body) {
        // The first test is much the quicker, and settles most functions.
        if body.all_operands().iter().any(is_empty)
            && body
                .live()
                .any(|id| addresses(body, id).iter().any(is_empty))
        {
            compute_in(body, types, constants);
        }
    }
}

fn compute_in(body: &mut Body, types: &Types, constants: &mut Constants) {
    remove_undefined_stores(body, constants);
    let zero = constants.number(types, types.size_type(), 0);
    expand(body, |body, id, before| {
        for index in 0..addresses(body, id).len() {
            let operand = body.operands(id)[index];
            if points_nowhere(types, constants, operand) {
                let ty = body.type_of(constants, operand);
                let address = body.add(Op::Cast(CastOp::IntToPtr), ty, &[zero], body[id].origin);
                before.push(address);
                body.operands_mut(id)[index] = address.into();
            }
        }
    });
}

/// LLVM marks unreachable code with such a store. Mesa crashes on a private address that is a number.
fn remove_undefined_stores(body: &mut Body, constants: &Constants) {
    for block in body.blocks.ids() {
        let mut insts = std::mem::take(&mut body.blocks[block]);
        insts.retain(|&id| {
            !matches!(body[id].op, Op::Store(_))
                || constants.get(body.operands(id)[0]) != Some(&Constant::Undef)
        });
        body.blocks[block] = insts;
    }
}

/// The first operands of an instruction, as far as it may access or move a pointer among them.
fn addresses(body: &Body, id: InstId) -> &[Value] {
    match body[id].op {
        Op::Load(_) | Op::Store(_) | Op::Chain => &body.operands(id)[..1],
        Op::Core(op) if grammar::is_atomic(op) => &body.operands(id)[..1],
        Op::Core(spirv::Op::CopyMemorySized) | Op::OpenCl(_) => body.operands(id),
        _ => &[],
    }
}

fn points_nowhere(types: &Types, constants: &Constants, value: Value) -> bool {
    value.as_constant().is_some_and(|id| {
        matches!(constants[id], Constant::Null | Constant::Undef)
            && types.space(constants.type_of(id)).is_some()
    })
}
