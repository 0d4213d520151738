//! Steps around two faults that Mesa 22 has with constants of 64 bits. Each such instruction is rewritten, constant
//! or not, since Mesa finds more constants after it has inlined the calls.
//!
//! It loses the last lane of a cast to four lanes of 16 bits, so such a cast goes by way of two words. And it gets
//! `(long)x < 180` wrong, so a signed comparison becomes an unsigned one, with both signs flipped.

use crate::error::Result;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, FunctionId, InstId, IntPredicate, Module, Op, Operands,
    Rewrite, TypeId, Value,
};

pub fn avoid_faults(module: &mut Module, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    let at_risk = body.live().filter(|&id| is_at_risk(module, body, id));
    let mut at_risk = at_risk.collect::<Vec<InstId>>().into_iter().peekable();
    if at_risk.peek().is_none() {
        return Ok(());
    }
    module.rewrite(function, |builder, id| {
        if at_risk.next_if_eq(&id).is_none() {
            return Ok(Rewrite::Keep);
        }
        Ok(Rewrite::Replace(match builder.body[id].op {
            Op::ICmp(predicate) => with_flipped_signs(builder, id, predicate),
            _ => by_words(builder, id),
        }))
    })
}

fn is_at_risk(module: &Module, body: &Body, id: InstId) -> bool {
    let types = &module.types;
    let source = || body.type_of(&module.constants, body.operands(id)[0]);
    match body[id].op {
        Op::Cast(CastOp::Bitcast) => {
            types.lanes(body[id].ty) == Some(4) && matches!(source(), TypeId::I64 | TypeId::F64)
        }
        Op::ICmp(predicate) => predicate.is_signed() && types.scalar(source()) == TypeId::I64,
        _ => false,
    }
}

fn with_flipped_signs(builder: &mut Builder, comparison: InstId, predicate: IntPredicate) -> Value {
    let operands = builder.operands(comparison);
    let [left, right] =
        [0, 1].map(|index| builder.binary_with(BinaryOp::Xor, operands[index], i64::MIN));
    builder.icmp(predicate.unsigned(), left, right)
}

fn by_words(builder: &mut Builder, cast: InstId) -> Value {
    let (value, ty) = (builder.body.operands(cast)[0], builder.body[cast].ty);
    let types = &mut builder.module.types;
    let (words, pair) = (
        types.vector(TypeId::I32, 2),
        types.vector(types.scalar(ty), 2),
    );
    let words = builder.cast(CastOp::Bitcast, value, words);
    let mut lanes = Operands::new();
    for word in builder.lanes_of(words) {
        let pair = builder.cast(CastOp::Bitcast, word, pair);
        lanes.extend(builder.lanes_of(pair));
    }
    builder.construct(ty, &lanes)
}
