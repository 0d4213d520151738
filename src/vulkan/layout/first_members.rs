//! Steps around a fault of Mesa 22, which loses the stride of a pointer to a struct's first member.
//!
//! It turns a cast from `struct { uchar tag; ... } *` to `uchar *` into `&s->tag`, even through integers, variables
//! and calls, and then takes `p[n]` for `p[0]`. A cast that starts from `&s->tag` keeps its stride, so where the module
//! indexes pointers to such a member's type, each cast of the struct's address goes through the member.

use hashbrown::HashSet;

use crate::error::Result;
use crate::ir::{Builder, CastOp, InstId, Module, Op, Operands, Rewrite, Space, TypeId, Types};

pub fn cast_through_them(module: &mut Module) -> Result<()> {
    let indexed = indexed_pointees(module);
    for function in module.functions.ids() {
        if !module.functions[function].is_declaration() {
            module.rewrite(function, |builder, id| Ok(reroute(builder, &indexed, id)))?;
        }
    }
    Ok(())
}

/// The pointee of each chain whose first index may not be 0.
fn indexed_pointees(module: &Module) -> HashSet<TypeId> {
    let mut indexed = HashSet::new();
    for function in module.functions.values() {
        let body = &function.body;
        for id in body.live().filter(|&id| body[id].op == Op::Chain) {
            let operands = body.operands(id);
            if module.constants.bits(operands[1]) != Some(0) {
                let pointer = body.type_of(&module.constants, operands[0]);
                let pointee = module.types.pointee(pointer);
                indexed.extend(pointee.map(|ty| in_mesa(&module.types, ty)));
            }
        }
    }
    indexed
}

/// Mesa keeps a pointer in memory as an integer.
fn in_mesa(types: &Types, ty: TypeId) -> TypeId {
    types.space(ty).map_or(ty, |_| TypeId::I64)
}

fn reroute(builder: &mut Builder, indexed: &HashSet<TypeId>, id: InstId) -> Rewrite {
    let Op::Cast(cast @ (CastOp::Bitcast | CastOp::PtrToInt)) = builder.body[id].op else {
        return Rewrite::Keep;
    };
    let pointer = builder.body.operands(id)[0];
    let types = &builder.module.types;
    let Some(mut part) = types.pointee(builder.type_of(pointer)) else {
        return Rewrite::Keep;
    };
    let (mut depth, mut is_at_risk) = (0, false);
    while let Some(first) = types
        .as_struct(part)
        .and_then(|whole| whole.members.first())
        && first.offset == 0
    {
        part = first.ty;
        depth += 1;
        is_at_risk |= indexed.contains(&in_mesa(types, part));
    }
    if !is_at_risk {
        return Rewrite::Keep;
    }
    let mut operands = Operands::from_slice(&[pointer]);
    operands.resize(depth + 2, builder.zero(TypeId::I32));
    let ty = builder.module.types.pointer_to(Space::Global, part);
    let member = builder.push(Op::Chain, ty, &operands);
    Rewrite::Replace(builder.cast(cast, member, builder.body[id].ty))
}
