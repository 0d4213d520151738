//! From LLVM 22 on, a lifetime marker names an alloca. An older one may name a cast of it, or any other pointer.

use hashbrown::{HashMap, HashSet};

use super::{BodyReader, Scratch};
use crate::ir::{Body, CastOp, Constants, InstId, Op, Value};

impl BodyReader<'_, '_> {
    pub(super) fn note_lifetime(&mut self, marker: InstId) {
        let Scratch {
            body, lifetimes, ..
        } = &mut *self.scratch;
        if !is_alloca(body, body.operands(marker)[1]) {
            lifetimes.push(marker);
        }
    }

    /// Points each marker at its alloca, and removes one that has none.
    pub(super) fn settle_lifetimes(&mut self) {
        let Scratch {
            body,
            lifetimes,
            sequence,
            ..
        } = &mut *self.scratch;
        if lifetimes.is_empty() {
            return;
        }
        let constants = &self.reader.module.constants;
        let (mut roots, mut removed) = (HashMap::new(), HashSet::new());
        for &marker in &*lifetimes {
            let pointer = body.operands(marker)[1];
            let root = behind_casts(body, constants, pointer, &mut roots);
            if !is_alloca(body, root) {
                removed.insert(marker);
            } else if body.type_of(constants, root) == body.type_of(constants, pointer) {
                body.operands_mut(marker)[1] = root;
            }
        }
        if !removed.is_empty() {
            sequence.retain(|id| !removed.contains(id));
        }
    }
}

fn is_alloca(body: &Body, value: Value) -> bool {
    value
        .as_inst()
        .is_some_and(|id| matches!(body[id].op, Op::Alloca { .. }))
}

/// `roots` holds the answers so far, and ends the walk on a cycle.
fn behind_casts(
    body: &Body,
    constants: &Constants,
    pointer: Value,
    roots: &mut HashMap<Value, Value>,
) -> Value {
    let mut passed = Vec::new();
    let mut root = pointer;
    while let Some(source) = same_address(body, constants, root) {
        if let Some(&known) = roots.get(&root) {
            root = known;
            break;
        }
        roots.insert(root, root);
        passed.push(root);
        root = source;
    }
    roots.extend(passed.into_iter().map(|value| (value, root)));
    root
}

fn same_address(body: &Body, constants: &Constants, pointer: Value) -> Option<Value> {
    let id = pointer.as_inst()?;
    match (body[id].op, body.operands(id)) {
        (Op::Cast(CastOp::Bitcast | CastOp::Space), &[source]) => Some(source),
        (Op::Offset { .. }, &[base, index]) if constants.bits(index) == Some(0) => Some(base),
        _ => None,
    }
}
