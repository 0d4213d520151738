//! Steps around a fault of Mesa 22, which loses the last lane when it folds a cast of 64 bits to four lanes of 16.
//! It may find a constant where we see none, so every such cast goes by way of two words.

use crate::error::Result;
use crate::ir::{Builder, CastOp, FunctionId, InstId, Module, Op, Operands, Rewrite, TypeId};

pub fn split_by_words(module: &mut Module, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    let makes_quarters = |&id: &InstId| {
        body[id].op == Op::Cast(CastOp::Bitcast)
            && module.types.lanes(body[id].ty) == Some(4)
            && module
                .types
                .lanes(body.type_of(&module.constants, body.operands(id)[0]))
                .is_none()
            && module.types.size(body[id].ty) == 8
    };
    let casts: Vec<InstId> = body.live().filter(makes_quarters).collect();
    if casts.is_empty() {
        return Ok(());
    }
    let mut casts = casts.into_iter().peekable();
    module.rewrite(function, |builder, id| {
        Ok(casts
            .next_if_eq(&id)
            .map_or(Rewrite::Keep, |id| by_words(builder, id)))
    })
}

fn by_words(builder: &mut Builder, cast: InstId) -> Rewrite {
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
    Rewrite::Replace(builder.construct(ty, &lanes))
}
