//! One look at a function, which tells the passes that it needs.

use super::{Context, aggregate_phis, assembly, atomics, calls, operations};
use crate::ir::legality::{Legal, Legality};
use crate::ir::{Body, CastOp, FunctionId, InstId, Module, Op, TypeId};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Needs: u8 {
        const CALLS = 1;
        const ALLOCAS = 1 << 1;
        const TYPES = 1 << 2;
        const FREEZE = 1 << 3;
        const OPERATIONS = 1 << 4;
        const PHIS = 1 << 5;
        /// Illegal types in debug records, which must have no bearing on the code.
        const RECORDS = 1 << 6;
    }
}

pub fn function(module: &Module, context: &mut Context, function: FunctionId) -> Needs {
    context.stand_ins.legality.update(module);
    let definition = &module.functions[function];
    let body = &definition.body;
    let leading_allocas = body
        .live()
        .take_while(|&id| matches!(body[id].op, Op::Alloca { .. }))
        .count();
    let mut needs = Needs::empty();
    let signature = &module.types[definition.signature];
    if !context.stand_ins.legality.of_signature(signature) {
        needs |= Needs::TYPES;
    }
    for (position, &block) in body.order.iter().enumerate() {
        for (index, &id) in body.blocks[block].iter().enumerate() {
            let opens_body = position == 0 && index < leading_allocas;
            needs |= instruction(module, context, body, id, opens_body);
        }
    }
    needs
}

/// What the instructions from `first_new` on need.
pub fn additions(
    module: &Module,
    context: &mut Context,
    function: FunctionId,
    first_new: usize,
) -> Needs {
    context.stand_ins.legality.update(module);
    let body = &module.functions[function].body;
    let opens_body = false;
    (first_new..body.insts.len())
        .map(|index| instruction(module, context, body, InstId::at(index), opens_body))
        .collect()
}

#[inline(always)]
fn instruction(
    module: &Module,
    context: &Context,
    body: &Body,
    id: InstId,
    opens_body: bool,
) -> Needs {
    let op = body[id].op;
    let needs = match op {
        Op::Alloca { .. } if !opens_body || !body.operands(id).is_empty() => Needs::ALLOCAS,
        Op::Call if calls::needs_expansion(module, &context.intrinsics, body, id) => Needs::CALLS,
        Op::VaArg | assembly::CALL => Needs::CALLS,
        _ if atomics::is_atomic(op) => Needs::CALLS,
        Op::Phi if aggregate_phis::is_split(&module.types, body[id].ty) => Needs::PHIS,
        Op::Freeze => Needs::FREEZE,
        _ if operations::is_illegal(module, body, id) => Needs::OPERATIONS,
        _ => Needs::empty(),
    };
    match op {
        _ if !has_illegal_types(module, &context.stand_ins.legality, body, id) => needs,
        Op::Debug(_) => Needs::RECORDS,
        _ => needs | Needs::TYPES,
    }
}

/// Whether an instruction gives or names an illegal type, or has an illegal constant operand.
#[inline(always)]
pub fn has_illegal_types(module: &Module, legality: &Legality, body: &Body, id: InstId) -> bool {
    let inst = &body[id];
    let operands = body.operands(id);
    let type_of = |index: usize| body.type_of(&module.constants, operands[index]);
    let unfit_for_memory = |ty: TypeId| legality.of(ty) != Legal::Everywhere;
    let has_illegal_memory = match inst.op {
        Op::Alloca { storage: ty, .. }
        | Op::View { pointee: ty }
        | Op::Offset {
            source: Some(ty), ..
        } => unfit_for_memory(ty),
        Op::Load(_) => unfit_for_memory(inst.ty),
        Op::Store(_) => unfit_for_memory(type_of(1)),
        Op::Cast(CastOp::Bitcast) => unfit_for_memory(inst.ty) || unfit_for_memory(type_of(0)),
        _ => false,
    };
    if has_illegal_memory || legality.of(inst.ty) == Legal::Nowhere {
        return true;
    }
    if !legality.has_illegal_constants() {
        return false;
    }
    let mut constants = operands.iter().filter_map(|operand| operand.as_constant());
    constants.any(|constant| {
        legality.of(module.constants.type_of(constant)) == Legal::Nowhere
            || legality.is_too_long(constant)
    })
}
