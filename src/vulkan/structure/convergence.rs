//! Which code has to run for several work-items together: barriers and sub-group operations.

use rspirv::spirv;

use crate::ir::{BlockId, Body, Constants, FunctionId, IdVec, Module, Op};

/// Whether each function holds such an operation, or calls one that does.
pub struct Convergence(IdVec<FunctionId, bool>);

impl Convergence {
    pub fn of(module: &Module) -> Self {
        let count = module.functions.len();
        let mut callers = IdVec::<FunctionId, Vec<FunctionId>>::filled(count, Vec::new());
        let mut pending = Vec::new();
        for (id, function) in module.functions.iter() {
            for inst in function.body.live() {
                if is_convergent(function.body[inst].op) {
                    pending.push(id);
                    break;
                }
                if let Some(callee) = function.body.callee(&module.constants, inst) {
                    callers[callee].push(id);
                }
            }
        }
        let mut functions = IdVec::filled(count, false);
        while let Some(id) = pending.pop() {
            functions[id] = true;
            pending.append(&mut callers[id]);
        }
        Self(functions)
    }

    pub fn is_needed_in(&self, body: &Body, constants: &Constants, block: BlockId) -> bool {
        body.blocks[block]
            .iter()
            .any(|&id| match body.callee(constants, id) {
                Some(callee) => self.0[callee],
                None => is_convergent(body[id].op),
            })
    }
}

fn is_convergent(op: Op) -> bool {
    use spirv::Op::*;
    let Op::Core(op) = op else {
        return false;
    };
    matches!(op, ControlBarrier | GroupNonUniformRotateKHR)
        || (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op)
}
