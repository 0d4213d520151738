//! What can be told about the values of a variable index.

use smallvec::SmallVec;

use crate::error::Result;
use crate::ir::{BinaryOp, Body, CastOp, InstId, IntPredicate, Module, Op, Rewrite, Value};

/// How many constants a choice may have, and how many instructions are looked at to find them.
const MOST_CHOICES: usize = 4;
const MOST_STEPS: usize = 16;

type Choices = SmallVec<[Value; MOST_CHOICES]>;

/// The bound that a mask or remainder puts on an index, or 0 if it has none.
pub fn largest_value(module: &Module, body: &Body, index: Value) -> u64 {
    let is_extension = |&id: &InstId| matches!(body[id].op, Op::Cast(CastOp::ZExt | CastOp::SExt));
    let narrow = index
        .as_inst()
        .filter(is_extension)
        .map_or(index, |id| body.operands(id)[0]);
    let bound = |id: InstId| match (
        body[id].op,
        module
            .constants
            .signed(&module.types, *body.operands(id).get(1)?)?,
    ) {
        (Op::Binary(BinaryOp::And), mask @ 0..) => Some(mask as u64),
        (Op::Binary(BinaryOp::URem | BinaryOp::SRem), divisor @ 1..) => Some(divisor as u64 - 1),
        _ => None,
    };
    narrow.as_inst().and_then(bound).unwrap_or(0)
}

/// Turns `p + (c ? 8 : 16)` into `c ? p + 8 : p + 16`, since no chain can choose between members.
pub fn split_choices(module: &mut Module) -> Result<()> {
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        if !body
            .insts
            .ids()
            .any(|id| byte_choices(module, body, id).is_some())
        {
            continue;
        }
        module.rewrite(function, |b, id| {
            let Some(choices) = byte_choices(b.module, &b.body, id) else {
                return Ok(Rewrite::Keep);
            };
            let (inst, [base, index]) = (
                b.body[id],
                [0, 1].map(|position| b.body.operands(id)[position]),
            );
            let mut chosen = b.push_flagged(inst.op, inst.ty, &[base, choices[0]], inst.flags);
            for &bytes in &choices[1..] {
                let other = b.push_flagged(inst.op, inst.ty, &[base, bytes], inst.flags);
                let is_other = b.icmp(IntPredicate::Eq, index, bytes);
                chosen = b.select(is_other, other, chosen);
            }
            Ok(Rewrite::Replace(chosen))
        })?;
    }
    Ok(())
}

/// The constants that the index of a byte offset can be, if selects and phis choose it from a few.
#[inline(always)]
fn byte_choices(module: &Module, body: &Body, offset: InstId) -> Option<Choices> {
    let Op::Offset {
        stride: 1,
        source: None,
    } = body[offset].op
    else {
        return None;
    };
    let index = body.operands(offset)[1];
    if index.as_constant().is_some() {
        return None;
    }
    let choices = body.possible_constants(index, MOST_STEPS)?;
    let are_numbers = choices
        .iter()
        .all(|&choice| module.constants.bits(choice).is_some());
    (are_numbers && (2..=MOST_CHOICES).contains(&choices.len())).then_some(choices)
}
