//! Turns a choice of offsets into a choice of pointers, since no chain can choose between members.
//!
//! clang compiles `c ? &node->left : &node->right` to `node + (c ? 8 : 16)`. Here it becomes
//! `c ? node + 8 : node + 16` again.

use smallvec::SmallVec;

use crate::error::Result;
use crate::ir::{Body, Builder, InstId, IntPredicate, Module, Op, Rewrite, Value};

/// How many constants a choice may have, and how many values are looked at to find them.
const MAX_CHOICES: usize = 4;
const MAX_STEPS: usize = 16;

type Choices = SmallVec<[Value; MAX_CHOICES]>;

pub fn split(module: &mut Module) -> Result<()> {
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        let has_choices = |id| byte_choices(module, body, id).is_some();
        if body.insts.ids().any(has_choices) {
            module.rewrite(function, |builder, id| Ok(split_offset(builder, id)))?;
        }
    }
    Ok(())
}

fn split_offset(builder: &mut Builder, id: InstId) -> Rewrite {
    let Some(choices) = byte_choices(builder.module, &builder.body, id) else {
        return Rewrite::Keep;
    };
    let inst = builder.body[id];
    let base = builder.body.operands(id)[0];
    let index = builder.body.operands(id)[1];
    let mut chosen = builder.push_flagged(inst.op, inst.ty, &[base, choices[0]], inst.flags);
    for &bytes in &choices[1..] {
        let other = builder.push_flagged(inst.op, inst.ty, &[base, bytes], inst.flags);
        let is_other = builder.icmp(IntPredicate::Eq, index, bytes);
        chosen = builder.select(is_other, other, chosen);
    }
    Rewrite::Replace(chosen)
}

/// The constants that the index of a byte offset can be, if selects and phis choose it from a few.
#[inline(always)]
fn byte_choices(module: &Module, body: &Body, offset: InstId) -> Option<Choices> {
    let Op::Offset {
        stride: 1,
        source: None,
        ..
    } = body[offset].op
    else {
        return None;
    };
    let index = body.operands(offset)[1];
    if index.as_constant().is_some() {
        return None;
    }
    let choices = body.possible_constants(index, MAX_STEPS)?;
    let is_number = |&choice: &Value| module.constants.bits(choice).is_some();
    if !choices.iter().all(is_number) || !(2..=MAX_CHOICES).contains(&choices.len()) {
        return None;
    }
    Some(choices)
}
