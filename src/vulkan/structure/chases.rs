//! Finds the loops that would meet a fault of lavapipe 26.
//!
//! It runs the rest of a round even if a `break` or `continue` has left no lane, and does not mask a
//! load whose address is the same for all. So `while (p) p = p->next;` reads the null pointer. That
//! threatens a *chase*: a load from an address that a loop has read from memory. Such a loop takes
//! the form `do { if (p) p = p->next; else next = END; } while (next != END);`.

use super::effects::{Effect, Effects};
use crate::ir::{BlockId, Builder, IdVec, InstId, Op, Space, Value};

/// A value gets round a loop once in each pass. Longer ways are too rare to look for.
const PASSES: usize = 3;

/// What may follow from a load from a buffer. A variable counts if what it holds does.
struct FromMemory {
    values: IdVec<InstId, bool>,
    /// The variables in the space `Invocation` count as one.
    outer_variables: bool,
    has_changed: bool,
}

impl FromMemory {
    fn has(&self, builder: &Builder, value: Value) -> bool {
        if let Some(id) = value.as_inst() {
            return self.values[id];
        }
        self.outer_variables
            && value.as_constant().is_some()
            && builder.space_of(value) == Some(Space::Invocation)
    }

    fn add(&mut self, id: InstId) {
        self.has_changed |= !self.values[id];
        self.values[id] = true;
    }

    fn add_outer_variables(&mut self) {
        self.has_changed |= !self.outer_variables;
        self.outer_variables = true;
    }
}

/// Whether each block holds a chase. `blocks` are those in loops, in order.
pub fn find(builder: &Builder, effects: &Effects, blocks: &[BlockId]) -> IdVec<BlockId, bool> {
    let body = &builder.body;
    let mut has_chase = IdVec::filled(body.blocks.len(), false);
    let mut from_memory = FromMemory {
        values: IdVec::filled(body.insts.len(), false),
        outer_variables: false,
        has_changed: false,
    };
    for _ in 0..PASSES {
        for &block in blocks {
            for &id in &body.blocks[block] {
                let effect = effects.of_instruction(builder, id);
                has_chase[block] |= follow(builder, &mut from_memory, id, effect);
            }
        }
        if !std::mem::take(&mut from_memory.has_changed) {
            break;
        }
    }
    has_chase
}

/// Adds what an instruction gives or writes, and says whether it is a chase. Any load in a callee is taken for one.
fn follow(builder: &Builder, from_memory: &mut FromMemory, id: InstId, effect: Effect) -> bool {
    let (op, operands) = (builder.body[id].op, builder.body.operands(id));
    let loads = effect.contains(Effect::LOADS_FROM_BUFFER);
    let takes_any = match op {
        Op::Store(_) => from_memory.has(builder, operands[1]),
        Op::Call if from_memory.outer_variables => true,
        _ => operands.iter().any(|&each| from_memory.has(builder, each)),
    };
    if !loads && !takes_any {
        return false;
    }
    if effect.contains(Effect::WRITES_OUTER_VARIABLE) {
        from_memory.add_outer_variables();
    }
    match op {
        Op::Store(_) => {
            if let Some(variable) = variable(builder, operands[0]) {
                from_memory.add(variable);
            }
        }
        _ => from_memory.add(id),
    }
    loads && (takes_any || op == Op::Call)
}

/// The function's own variable that an address lies in.
fn variable(builder: &Builder, address: Value) -> Option<InstId> {
    let id = address.as_inst()?;
    match builder.body[id].op {
        Op::Alloca { .. } => Some(id),
        Op::Element { .. } => builder.body.operands(id)[0].as_inst(),
        _ => None,
    }
}
