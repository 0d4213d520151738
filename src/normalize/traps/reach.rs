//! Which functions can reach a trap.

use hashbrown::HashMap;

use crate::ir::intrinsics::is_intrinsic;
use crate::ir::{BlockId, Body, FunctionId, IdVec, InstId, Linkage, Module, Op, Signature};
use crate::normalize::intrinsics::Declared;

pub struct Reach {
    /// In order of id.
    pub trapping: Vec<FunctionId>,
    /// Whether the module has a direct call of each function.
    pub is_called: IdVec<FunctionId, bool>,
    /// Whether a function can be entered in another way: by the host, another module or its address.
    pub is_exposed: IdVec<FunctionId, bool>,
}

impl Reach {
    /// None if nothing traps.
    pub fn of(module: &Module, intrinsics: &Declared) -> Option<Self> {
        let functions = &module.functions;
        let mut pending: Vec<FunctionId> = functions
            .ids()
            .filter(|&id| has_trap(module, intrinsics, &functions[id].body))
            .collect();
        if pending.is_empty() {
            return None;
        }
        let is_exposed = exposed(module);
        let mut callers = Callers::of(module);
        let mut is_trapping = IdVec::filled(functions.len(), false);
        while let Some(id) = pending.pop() {
            if is_trapping[id] {
                continue;
            }
            is_trapping[id] = true;
            pending.extend(&callers.direct[id]);
            if is_exposed[id] && !functions[id].is_kernel {
                let signature = &module.types[functions[id].signature];
                pending.extend(callers.indirect.remove(signature).unwrap_or_default());
            }
        }
        Some(Self {
            trapping: functions.ids().filter(|&id| is_trapping[id]).collect(),
            is_called: callers.direct.values().map(|all| !all.is_empty()).collect(),
            is_exposed,
        })
    }
}

fn has_trap(module: &Module, intrinsics: &Declared, body: &Body) -> bool {
    let mut callees = body.callees(&module.constants);
    if intrinsics.has_traps() && callees.any(|callee| intrinsics.is_trap(callee)) {
        return true;
    }
    let mut blocks = body.order.iter();
    blocks.any(|&block| ends_in_unseen_code(module, body, block))
}

/// Whether a block calls an import or a pointer, and is not expected to go on. If the callee traps,
/// it can only return, so arriving at the `unreachable` counts as a trap.
pub fn ends_in_unseen_code(module: &Module, body: &Body, block: BlockId) -> bool {
    let is_unseen = |&id: &InstId| match body.callee(&module.constants, id) {
        Some(callee) => {
            module.functions[callee].is_declaration() && !is_intrinsic(&module.functions[callee])
        }
        None => body[id].op == Op::Call,
    };
    is_dead_end(body, block) && body.blocks[block].iter().any(is_unseen)
}

/// An `invoke` has its `unreachable` in the block that it returns to.
fn is_dead_end(body: &Body, block: BlockId) -> bool {
    match body[body.terminator(block)].op {
        Op::Unreachable => true,
        Op::Branch => body.successors(block).any(|next| {
            let mut ops = body.blocks[next].iter().map(|&id| body[id].op);
            ops.find(|op| !matches!(op, Op::Debug(_))) == Some(Op::Unreachable)
        }),
        _ => false,
    }
}

/// The signature that a call through a pointer expects. None for any other instruction.
pub fn indirect_signature(module: &Module, body: &Body, id: InstId) -> Option<Signature> {
    if body[id].op != Op::Call || body.callee(&module.constants, id).is_some() {
        return None;
    }
    let arguments = body.operands(id)[1..].iter();
    Some(Signature {
        result: body[id].ty,
        parameters: arguments
            .map(|&argument| body.type_of(&module.constants, argument))
            .collect(),
        variadic: false,
    })
}

struct Callers {
    direct: IdVec<FunctionId, Vec<FunctionId>>,
    indirect: HashMap<Signature, Vec<FunctionId>>,
}

impl Callers {
    fn of(module: &Module) -> Self {
        let mut callers = Self {
            direct: IdVec::filled(module.functions.len(), Vec::new()),
            indirect: HashMap::new(),
        };
        for (caller, function) in module.functions.iter() {
            let body = &function.body;
            for id in body.live() {
                if let Some(callee) = body.callee(&module.constants, id) {
                    callers.direct[callee].push(caller);
                } else if let Some(signature) = indirect_signature(module, body, id) {
                    callers.indirect.entry(signature).or_default().push(caller);
                }
            }
        }
        callers
    }
}

fn exposed(module: &Module) -> IdVec<FunctionId, bool> {
    let mut is_exposed = module.functions_with_address_taken();
    for (id, function) in module.functions.iter() {
        is_exposed[id] |= function.is_kernel || function.linkage != Linkage::Internal;
    }
    is_exposed
}
