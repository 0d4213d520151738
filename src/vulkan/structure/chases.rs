//! Finds the loops that would meet a fault of lavapipe 26.
//!
//! It runs the rest of a round even if a `break` or `continue` has left no lane, and does not mask a
//! load whose address is the same for all. So `while (p) p = p->next;` reads the null pointer. That
//! threatens a *chase*: a load from an address that a loop has read from memory. Such a loop takes
//! the form `do { if (p) p = p->next; else next = END; } while (next != END);`.

use crate::ir::{BlockId, Builder, IdVec, InstId, Op, Space, Value};

/// A value gets round a loop once in each pass. Longer ways are too rare to look for.
const PASSES: usize = 3;

/// Whether each block holds a chase. `blocks` are those in loops, in order.
pub fn find(builder: &Builder, blocks: &[BlockId]) -> IdVec<BlockId, bool> {
    let body = &builder.body;
    let mut has_chase = IdVec::filled(body.blocks.len(), false);
    // A variable counts if what it holds does.
    let mut is_from_memory = IdVec::filled(body.insts.len(), false);
    let is_address = |value: Value| builder.space_of(value).is_some_and(Space::is_physical);
    for _ in 0..PASSES {
        let mut has_changed = false;
        for &block in blocks {
            for &id in &body.blocks[block] {
                let operands = body.operands(id);
                let is_read = |value: &Value| value.as_inst().is_some_and(|id| is_from_memory[id]);
                let found = match body[id].op {
                    Op::Store(_) if is_read(&operands[1]) => variable(builder, operands[0]),
                    Op::Load(_) | Op::Call if operands.iter().any(|&each| is_address(each)) => {
                        let mut addresses = operands.iter().filter(|&&each| is_address(each));
                        has_chase[block] |= addresses.any(is_read);
                        Some(id)
                    }
                    _ => operands.iter().any(is_read).then_some(id),
                };
                if let Some(found) = found {
                    has_changed |= !is_from_memory[found];
                    is_from_memory[found] = true;
                }
            }
        }
        if !has_changed {
            break;
        }
    }
    has_chase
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
