//! Finds the allocas in loops that cannot be hoisted, since all iterations would share their memory.
//!
//! ```c
//! while (more()) { Node *node = alloca(sizeof *node); node->next = list; list = node; }
//! ```

use hashbrown::HashMap;

use crate::ir::intrinsics::is_intrinsic;
use crate::ir::{BlockId, Body, CastOp, IdVec, InstId, Module, Op, Value};

/// An alloca in a loop, from which an address derives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    /// Of its block.
    position: usize,
    alloca: InstId,
}

type Sources = IdVec<InstId, Option<Source>>;

/// An alloca in a loop whose address is stored, here or by a callee, or is carried round the loop by a phi.
pub fn outliving_an_iteration(
    module: &Module,
    callees: &mut Callees,
    body: &Body,
) -> Option<InstId> {
    let sources = sources(module, body);
    for (position, &block) in body.order.iter().enumerate() {
        for &id in &body.blocks[block] {
            let operands = body.operands(id);
            let kept = match body[id].op {
                Op::Store(_) => sources_of(&sources, &operands[1..]).next(),
                Op::Call => match sources_of(&sources, operands).next() {
                    Some(source) if callees.may_keep_addresses(module, operands[0]) => Some(source),
                    _ => None,
                },
                Op::Phi => {
                    sources_of(&sources, operands).find(|source| position <= source.position)
                }
                _ => None,
            };
            if let Some(source) = kept {
                return Some(source.alloca);
            }
        }
    }
    None
}

/// An address with several sources gets the latest.
fn sources(module: &Module, body: &Body) -> Sources {
    let in_loop = blocks_in_loops(body);
    let mut sources = Sources::filled(body.insts.len(), None);
    for (position, &block) in body.order.iter().enumerate() {
        for &id in &body.blocks[block] {
            let op = body[id].op;
            let holds_address =
                module.types.holds_pointers(body[id].ty) || op == Op::Cast(CastOp::PtrToInt);
            sources[id] = match op {
                Op::Alloca { .. } if in_loop[position] => Some(Source {
                    position,
                    alloca: id,
                }),
                Op::Load(_) => None,
                _ if holds_address => sources_of(&sources, body.operands(id)).max(),
                _ => None,
            };
        }
    }
    sources
}

fn sources_of(sources: &Sources, values: &[Value]) -> impl Iterator<Item = Source> {
    values.iter().filter_map(|value| sources[value.as_inst()?])
}

/// By position, whether a block lies between the ends of a backward edge, as each block of a loop does.
fn blocks_in_loops(body: &Body) -> Vec<bool> {
    let mut positions = IdVec::<BlockId, usize>::filled(body.blocks.len(), 0);
    for (position, &block) in body.order.iter().enumerate() {
        positions[block] = position;
    }
    let mut in_loop = vec![false; body.order.len()];
    let mut earliest_target = usize::MAX;
    for (position, &block) in body.order.iter().enumerate().rev() {
        for target in body.successors(block) {
            earliest_target = earliest_target.min(positions[target]);
        }
        in_loop[position] = earliest_target <= position;
    }
    in_loop
}

/// What each function that has been asked about does with the pointers that it is given.
#[derive(Default)]
pub struct Callees(HashMap<Value, PointerUse>);

enum PointerUse {
    /// It may store one other than in its own variables.
    Keeps,
    PassesTo(Vec<Value>),
}

/// A longer search gives up, and assumes that the address is kept.
const MAX_CALLEES: usize = 64;

impl Callees {
    /// Whether a callee, or one that it calls, may store a pointer other than in its own variables.
    fn may_keep_addresses(&mut self, module: &Module, callee: Value) -> bool {
        let mut callees = vec![callee];
        for next in 0..MAX_CALLEES {
            let Some(&callee) = callees.get(next) else {
                return false;
            };
            let known = self.0.entry(callee);
            let PointerUse::PassesTo(further) =
                known.or_insert_with(|| pointer_use(module, callee))
            else {
                return true;
            };
            for &callee in further.iter() {
                add_once(&mut callees, callee);
            }
        }
        true
    }
}

fn add_once(callees: &mut Vec<Value>, callee: Value) {
    if callees.len() <= MAX_CALLEES && !callees.contains(&callee) {
        callees.push(callee);
    }
}

fn pointer_use(module: &Module, caller: Value) -> PointerUse {
    let function_at = |address: Value| {
        let id = module.constants.function(address)?;
        Some(&module.functions[id])
    };
    let body = match function_at(caller) {
        Some(function) if !function.is_declaration() => &function.body,
        _ => return PointerUse::Keeps,
    };
    let is_variable = |pointer: Value| {
        pointer
            .as_inst()
            .is_some_and(|id| matches!(body[id].op, Op::Alloca { .. }))
    };
    let holds_pointers = |&value: &Value| {
        let ty = body.type_of(&module.constants, value);
        module.types.holds_pointers(ty)
    };
    let mut callees = Vec::new();
    for id in body.live() {
        match (body[id].op, body.operands(id)) {
            (Op::Store(_), [pointer, value]) if holds_pointers(value) && !is_variable(*pointer) => {
                return PointerUse::Keeps;
            }
            (Op::Call, [callee, arguments @ ..])
                if arguments.iter().any(holds_pointers)
                    && !function_at(*callee).is_some_and(is_intrinsic) =>
            {
                add_once(&mut callees, *callee);
            }
            _ => {}
        }
    }
    PointerUse::PassesTo(callees)
}
