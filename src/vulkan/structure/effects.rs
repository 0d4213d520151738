//! What an instruction does that bears on the form of the loops around it. A driver inlines each call, so a call does
//! whatever its callee does.

use rspirv::spirv;

use crate::ir::{BlockId, Body, Builder, FunctionId, IdVec, InstId, Module, Op, Space};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Effect: u8 {
        /// It has to run for several work-items together: a barrier or a sub-group operation.
        const CONVERGES = 1;
        const LOADS_FROM_BUFFER = 1 << 1;
        /// A private variable that several functions access, which is in the space `Invocation`.
        const WRITES_OUTER_VARIABLE = 1 << 2;
    }
}

/// Those of each function, with all that it calls.
pub struct Effects(IdVec<FunctionId, Effect>);

impl Effects {
    pub fn of(module: &Module) -> Self {
        let count = module.functions.len();
        let mut callers = IdVec::<FunctionId, Vec<FunctionId>>::filled(count, Vec::new());
        let mut effects = IdVec::filled(count, Effect::empty());
        for (id, function) in module.functions.iter() {
            let body = &function.body;
            for inst in body.live() {
                match body.callee(&module.constants, inst) {
                    Some(callee) => callers[callee].push(id),
                    None => effects[id] |= own_effect(module, body, inst),
                }
            }
        }
        let mut pending: Vec<FunctionId> = module.functions.ids().collect();
        while let Some(callee) = pending.pop() {
            let effect = effects[callee];
            for &caller in &callers[callee] {
                if !effects[caller].contains(effect) {
                    effects[caller] |= effect;
                    pending.push(caller);
                }
            }
        }
        Self(effects)
    }

    pub fn of_instruction(&self, builder: &Builder, id: InstId) -> Effect {
        match builder.body.callee(&builder.module.constants, id) {
            Some(callee) => self.0[callee],
            None => own_effect(builder.module, &builder.body, id),
        }
    }

    pub fn of_block(&self, builder: &Builder, block: BlockId) -> Effect {
        let insts = builder.body.blocks[block].iter();
        insts.map(|&id| self.of_instruction(builder, id)).collect()
    }
}

fn own_effect(module: &Module, body: &Body, id: InstId) -> Effect {
    let space = || {
        let pointer = body.type_of(&module.constants, body.operands(id)[0]);
        module.types.space(pointer)
    };
    match body[id].op {
        Op::Core(op) if is_convergent(op) => Effect::CONVERGES,
        Op::Load(_) if space().is_some_and(Space::is_physical) => Effect::LOADS_FROM_BUFFER,
        Op::Store(_) if space() == Some(Space::Invocation) => Effect::WRITES_OUTER_VARIABLE,
        _ => Effect::empty(),
    }
}

fn is_convergent(op: spirv::Op) -> bool {
    use spirv::Op::*;
    matches!(op, ControlBarrier | GroupNonUniformRotateKHR)
        || (GroupNonUniformElect..=GroupNonUniformQuadSwap).contains(&op)
}
