//! One look at a function, which tells the passes that it needs.

use super::legality::{Legal, Legality};
use super::{Context, aggregate_phis, calls, operations};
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
    context.types.legality.update(module);
    let legality = &context.types.legality;
    let body = &module.functions[function].body;
    let mut needs = Needs::empty();
    let parameters = &module.types[module.functions[function].signature].parameters;
    needs.set(Needs::TYPES, parameters.iter().any(|&ty| legality.of(ty) == Legal::Nowhere));
    let mut only_allocas = true;
    for &block in &body.order {
        for &id in &body.blocks[block] {
            let op = body[id].op;
            only_allocas &= matches!(op, Op::Alloca { .. });
            needs |= match op {
                Op::Alloca { .. } if !only_allocas || !body.operands(id).is_empty() => Needs::ALLOCAS,
                Op::Call if calls::needs_expansion(module, &context.intrinsics, body, id) => Needs::CALLS,
                Op::AtomicLoad(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Fence(_) => {
                    Needs::CALLS
                }
                Op::Phi if aggregate_phis::is_split(&module.types, body[id].ty) => Needs::PHIS,
                Op::Freeze => Needs::FREEZE,
                _ if operations::is_illegal(module, body, id) => Needs::OPERATIONS,
                _ => Needs::empty(),
            };
            if has_illegal_types(module, legality, body, id) {
                needs |= if matches!(op, Op::Debug(_)) { Needs::RECORDS } else { Needs::TYPES };
            }
        }
    }
    needs
}

/// Whether an instruction gives or names an illegal type, or has an illegal constant operand.
pub fn has_illegal_types(module: &Module, legality: &Legality, body: &Body, id: InstId) -> bool {
    let (inst, operands) = (&body[id], body.operands(id));
    let type_of = |index: usize| body.type_of(&module.constants, operands[index]);
    let unfit_for_memory = |ty: TypeId| legality.of(ty) != Legal::Everywhere;
    let names_one = match inst.op {
        Op::Alloca { storage: ty, .. } | Op::View { pointee: ty } | Op::Offset { source: Some(ty), .. } => {
            unfit_for_memory(ty)
        }
        Op::Load(_) => unfit_for_memory(inst.ty),
        Op::Store(_) => unfit_for_memory(type_of(1)),
        Op::Cast(CastOp::Bitcast) => unfit_for_memory(inst.ty) || unfit_for_memory(type_of(0)),
        _ => false,
    };
    names_one
        || legality.of(inst.ty) == Legal::Nowhere
        || operands.iter().filter_map(|operand| operand.as_constant()).any(|constant| {
            legality.of(module.constants.type_of(constant)) == Legal::Nowhere || legality.is_too_long(constant)
        })
}
