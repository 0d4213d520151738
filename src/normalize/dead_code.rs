//! Removing what the other passes leave unused.

use crate::ir::{Body, Flags, Id, IdVec, InstId, Op};

/// Removes the unused instructions that rewrites made: each `Construct`, and those from `first_new` on.
/// A debug record does not count as a use.
pub fn remove(body: &mut Body, first_new: usize) {
    let is_removable =
        |id: InstId| body[id].op == Op::Construct || (id.index() >= first_new && is_pure(body, id));
    let mut is_used = IdVec::<InstId, bool>::filled(body.insts.len(), false);
    let mut pending: Vec<InstId> = body.live().filter(|&id| !is_removable(id)).collect();
    for &id in pending.iter() {
        is_used[id] = true;
    }
    while let Some(id) = pending.pop() {
        if matches!(body[id].op, Op::Debug(_)) {
            continue;
        }
        for operand in body.operands(id).iter().filter_map(|value| value.as_inst()) {
            if !is_used[operand] {
                is_used[operand] = true;
                pending.push(operand);
            }
        }
    }
    for insts in body.blocks.values_mut() {
        insts.retain(|&id| is_used[id]);
    }
    remove_dangling_records(body);
}

fn is_pure(body: &Body, id: InstId) -> bool {
    match body[id].op {
        Op::Load(_) => !body[id].flags.contains(Flags::VOLATILE),
        op => matches!(
            op,
            Op::Binary(_)
                | Op::ICmp(_)
                | Op::Cast(_)
                | Op::Select
                | Op::ExtractElement
                | Op::ExtractValue
                | Op::Phi
                | Op::Offset { .. }
                | Op::View { .. }
        ),
    }
}

/// Removes the debug records of values that are gone.
pub fn remove_dangling_records(body: &mut Body) {
    let mut is_live: IdVec<InstId, bool> = body
        .insts
        .values()
        .map(|inst| inst.op == Op::Parameter)
        .collect();
    for id in body.live() {
        is_live[id] = true;
    }
    let mut blocks = std::mem::take(&mut body.blocks);
    let is_dangling = |id: InstId| {
        let mut operands = body.operands(id).iter().filter_map(|value| value.as_inst());
        matches!(body[id].op, Op::Debug(_)) && operands.any(|operand| !is_live[operand])
    };
    for insts in blocks.values_mut() {
        insts.retain(|&id| !is_dangling(id));
    }
    body.blocks = blocks;
}
