//! Finds the allocas in loops that cannot be hoisted, since all iterations would share their memory.
//!
//! ```c
//! while (more()) { Node *node = alloca(sizeof *node); node->next = list; list = node; }
//! ```
//!
//! An address may travel as a pointer or as a number.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Op as Spv, OpenclStd100Op as Cl};

use crate::ir::cfg::Order;
use crate::ir::intrinsics::{Intrinsic, MemoryOp, is_intrinsic};
use crate::ir::{BinaryOp, Body, CastOp, IdVec, InstId, Module, Op, Users, Value};

/// A mask or a divisor up to this leaves of an address only how it is aligned.
const MAX_ALIGNMENT: u64 = 4096;

/// For each instruction, the seed whose address its result may hold.
type Sources = IdVec<InstId, Option<InstId>>;

/// An alloca in a loop whose address is stored, here or by a callee, or is carried round the loop by a phi.
pub fn outliving_an_iteration(
    module: &Module,
    callees: &mut Callees,
    body: &Body,
) -> Option<InstId> {
    let order = Order::of(body);
    let mut positions = HashMap::new();
    let mut allocas = Vec::new();
    for (position, &block) in body.order.iter().enumerate() {
        for &id in &body.blocks[block] {
            if body.is_variable(id) && order.loop_end(block).is_some() {
                positions.insert(id, position);
                allocas.push(id);
            }
        }
    }
    if allocas.is_empty() {
        return None;
    }
    let sources = sources(module, body, &allocas);
    for (position, &block) in body.order.iter().enumerate() {
        for &id in &body.blocks[block] {
            let operands = body.operands(id);
            let mut given = sources_of(&sources, operands);
            let kept = match body[id].op {
                Op::Phi => given.find(|alloca| position <= positions[alloca]),
                Op::Call => given.next().filter(|_| {
                    passes_number(module, body, &sources, id)
                        || callees.may_keep_addresses(module, operands[0])
                }),
                _ => sources_of(&sources, stored_values(body, id)).next(),
            };
            if kept.is_some() {
                return kept;
            }
        }
    }
    None
}

/// An address with several sources gets the last of the seeds.
fn sources(module: &Module, body: &Body, seeds: &[InstId]) -> Sources {
    let users = Users::among(body, body.live());
    let mut sources = Sources::filled(body.insts.len(), None);
    for &seed in seeds.iter().rev() {
        sources[seed] = Some(seed);
        let mut pending = vec![seed];
        while let Some(id) = pending.pop() {
            for user in users.of(id) {
                if sources[user].is_none() && passes_address_on(module, body, user) {
                    sources[user] = Some(seed);
                    pending.push(user);
                }
            }
        }
    }
    sources
}

fn sources_of(sources: &Sources, values: &[Value]) -> impl Iterator<Item = InstId> {
    values.iter().filter_map(|value| sources[value.as_inst()?])
}

/// Whether the result may hold an address if an operand does.
fn passes_address_on(module: &Module, body: &Body, id: InstId) -> bool {
    let operands = body.operands(id);
    let is_pointer = |value: &Value| holds_pointers(module, body, *value);
    match body[id].op {
        Op::Load(_) | Op::AtomicLoad(_) | Op::ICmp(_) | Op::FCmp(_) => false,
        Op::Binary(BinaryOp::And | BinaryOp::URem) => {
            let right = module.constants.bits(operands[1]);
            right.is_none_or(|right| right > MAX_ALIGNMENT)
        }
        // The distance between two places in one variable.
        Op::Binary(BinaryOp::Sub) => {
            let left = variable_behind(body, operands[0]);
            left.is_none() || left != variable_behind(body, operands[1])
        }
        // What these give for a pointer is what it points to.
        Op::Call if operands[1..].iter().any(is_pointer) => {
            module.types.holds_pointers(body[id].ty)
        }
        Op::Core(_) | Op::OpenCl(_) if operands.iter().any(is_pointer) => {
            module.types.holds_pointers(body[id].ty)
        }
        _ => true,
    }
}

/// The alloca or parameter that a value is an offset or a cast of, if a short search finds one.
fn variable_behind(body: &Body, mut value: Value) -> Option<InstId> {
    const MAX_STEPS: usize = 16;
    for _ in 0..MAX_STEPS {
        let id = value.as_inst()?;
        match body[id].op {
            Op::Alloca { .. } | Op::Parameter => return Some(id),
            Op::Offset { .. } | Op::Cast(_) => value = body.operands(id)[0],
            _ => return None,
        }
    }
    None
}

fn holds_pointers(module: &Module, body: &Body, value: Value) -> bool {
    let ty = body.type_of(&module.constants, value);
    module.types.holds_pointers(ty)
}

/// The operands that an instruction may put into memory.
fn stored_values(body: &Body, id: InstId) -> &[Value] {
    let operands = body.operands(id);
    match body[id].op {
        Op::Store(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
            &operands[1..]
        }
        Op::Core(opcode) if (Spv::AtomicStore..=Spv::AtomicXor).contains(&opcode) => &operands[1..],
        Op::OpenCl(Cl::vstoren) => &operands[..1],
        _ => &[],
    }
}

/// Whether a call or a return passes an address as a number, which is not followed further.
fn passes_number(module: &Module, body: &Body, sources: &Sources, id: InstId) -> bool {
    let mut arguments = body.operands(id).iter();
    arguments.any(|&argument| {
        argument.as_inst().is_some_and(|id| sources[id].is_some())
            && !holds_pointers(module, body, argument)
    })
}

/// What each function that has been asked about does with the pointers that it is given.
#[derive(Default)]
pub struct Callees(HashMap<Value, PointerUse>);

enum PointerUse {
    /// It may store one other than in its own variables, or let it go as a number.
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
    let body = match module.constants.function(caller) {
        Some(id) if !module.functions[id].is_declaration() => &module.functions[id].body,
        _ => return PointerUse::Keeps,
    };
    let is_pointer = |&value: &Value| holds_pointers(module, body, value);
    let mut callees = Vec::new();
    // The function's own variables that it stores pointers in.
    let mut holders = HashSet::new();
    for id in body.live() {
        let operands = body.operands(id);
        if stored_values(body, id).iter().any(is_pointer) {
            match operands[0].as_inst() {
                Some(target) if matches!(body[target].op, Op::Alloca { .. }) => {
                    holders.insert(target)
                }
                _ => return PointerUse::Keeps,
            };
        } else if calls_function(module, body, id) && operands[1..].iter().any(is_pointer) {
            add_once(&mut callees, operands[0]);
        }
    }
    if lets_bits_go(module, body, &holders) {
        return PointerUse::Keeps;
    }
    PointerUse::PassesTo(callees)
}

fn calls_function(module: &Module, body: &Body, id: InstId) -> bool {
    let callee = body.callee(&module.constants, id);
    body[id].op == Op::Call && !callee.is_some_and(|callee| is_intrinsic(&module.functions[callee]))
}

/// Whether the bits of some pointer may leave a function: as a number, or in a copy of one of the
/// variables that hold pointers.
fn lets_bits_go(module: &Module, body: &Body, holders: &HashSet<InstId>) -> bool {
    let is_holder =
        |&value: &Value| variable_behind(body, value).is_some_and(|id| holders.contains(&id));
    let mut numbers = Vec::new();
    for id in body.live() {
        let operands = body.operands(id);
        match body[id].op {
            Op::Cast(CastOp::PtrToInt) => numbers.push(id),
            Op::Load(_) if is_holder(&operands[0]) => {
                let is_wide =
                    module.types.size(body[id].ty) * 8 >= module.types.pointer_bits().into();
                if is_wide && !module.types.holds_pointers(body[id].ty) {
                    numbers.push(id);
                }
            }
            _ if copied_memory(module, body, id).is_some_and(is_holder) => return true,
            _ => {}
        }
    }
    if numbers.is_empty() {
        return false;
    }
    let sources = sources(module, body, &numbers);
    body.live().any(|id| {
        if body[id].op == Op::Return || calls_function(module, body, id) {
            return passes_number(module, body, &sources, id);
        }
        let mut stored = sources_of(&sources, stored_values(body, id));
        stored.next().is_some()
    })
}

/// The source of a copy of memory, whether or not the function has been normalized yet.
fn copied_memory<'b>(module: &Module, body: &'b Body, id: InstId) -> Option<&'b Value> {
    if body[id].op == Op::Core(Spv::CopyMemorySized) {
        return body.operands(id).get(1);
    }
    let callee = &module.functions[body.callee(&module.constants, id)?];
    match Intrinsic::of(callee)? {
        Intrinsic::Memory(MemoryOp::Copy | MemoryOp::Move) => body.operands(id).get(2),
        _ => None,
    }
}
