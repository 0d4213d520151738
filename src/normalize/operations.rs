//! Operations on legal types that SPIR-V lacks, or has only in a narrower form.

use super::booleans;
use crate::error::Result;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, FloatPredicate, FunctionId, InstId, IntPredicate, Module, Op,
    Operands, Rewrite, Space, Type, TypeId, Types, Value,
};

/// Larger aggregates are chosen by a branch, and not part by part.
const SELECTED_PARTS: u64 = 64;

#[inline]
pub fn is_illegal(module: &Module, body: &Body, id: InstId) -> bool {
    let (types, ty, operands) = (&module.types, body[id].ty, body.operands(id));
    let type_of = |index: usize| body.type_of(&module.constants, operands[index]);
    let is_bool = |ty: TypeId| types.scalar(ty) == TypeId::BOOL;
    match body[id].op {
        Op::Binary(op) => {
            !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) && is_bool(ty)
        }
        Op::ICmp(predicate) => {
            types.holds_pointers(type_of(0))
                || is_bool(type_of(0)) && !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
        }
        Op::FCmp(predicate) => matches!(predicate, FloatPredicate::False | FloatPredicate::True),
        Op::Cast(CastOp::Space) => !is_direct_cast(types.space(type_of(0)), types.space(ty)),
        Op::Cast(_) => is_bool(ty) || is_bool(type_of(0)) || ty == type_of(0),
        Op::Select => match types[ty] {
            Type::Vector { .. } => type_of(0) == TypeId::BOOL,
            Type::Array { .. } | Type::Struct(_) | Type::Handle(_) => true,
            _ => false,
        },
        Op::ExtractElement | Op::InsertElement => {
            let index = operands.len() - 1;
            is_bool(type_of(index))
                || module
                    .constants
                    .bits(operands[index])
                    .is_some_and(|lane| lane >= types.part_count(type_of(0)))
        }
        Op::Offset { .. } => type_of(1) == TypeId::BOOL,
        Op::Switch => type_of(0) == TypeId::BOOL,
        Op::Freeze => true,
        _ => false,
    }
}

/// Whether one instruction casts between these spaces.
fn is_direct_cast(from: Option<Space>, to: Option<Space>) -> bool {
    let is_named = |space| matches!(space, Some(Space::Private | Space::Global | Space::Local));
    from == Some(Space::Generic) && is_named(to) || to == Some(Space::Generic) && is_named(from)
}

pub fn legalize(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |b, id| {
        if !is_illegal(b.module, &b.body, id) {
            return Ok(Rewrite::Keep);
        }
        let mark = b.body.insts.len();
        replace(b, id).map(|rewrite| b.in_place(id, mark, rewrite))
    })
}

fn replace(b: &mut Builder, id: InstId) -> Result<Rewrite> {
    let (ty, operands) = (b.body[id].ty, b.operands(id));
    let (first, last) = (operands[0], operands.len() - 1);
    Ok(Rewrite::Replace(match b.body[id].op {
        Op::Binary(op) => booleans::arithmetic(b, op, first, operands[1]),
        Op::ICmp(predicate) if b.space_of(first).is_some() => {
            let (left, right) = (b.bits_of(first), b.bits_of(operands[1]));
            b.icmp(predicate, left, right)
        }
        Op::ICmp(predicate) => booleans::order(b, predicate, first, operands[1]),
        Op::FCmp(predicate) => b.number(ty, (predicate == FloatPredicate::True).into()),
        Op::Cast(_) if b.type_of(first) == ty => first,
        Op::Cast(CastOp::Space) => {
            let from = b.type_of(first);
            space_route(&mut b.module.types, from, ty)
                .into_iter()
                .fold(first, |value, (op, ty)| b.cast(op, value, ty))
        }
        Op::Cast(op) if b.width(first) == 1 => booleans::cast_from(b, op, first, ty),
        Op::Cast(op) => booleans::cast_to(b, op, first),
        Op::Select => select(b, first, operands[1], operands[2])?,
        Op::ExtractElement | Op::InsertElement if b.width(operands[last]) > 1 => b.zero(ty),
        Op::ExtractElement | Op::InsertElement => {
            return Ok(widen_operands(b, id, [last], CastOp::ZExt));
        }
        Op::Offset { .. } => return Ok(widen_operands(b, id, [1], CastOp::SExt)),
        Op::Switch => return Ok(widen_operands(b, id, (0..=last).step_by(2), CastOp::ZExt)),
        // `freeze::pin_operands` has made the operand of a freeze as good as its result.
        _ => first,
    }))
}

/// Turns boolean operands into integers.
fn widen_operands(
    b: &mut Builder,
    id: InstId,
    indices: impl IntoIterator<Item = usize>,
    op: CastOp,
) -> Rewrite {
    for index in indices {
        let operand = b.body.operands(id)[index];
        b.body.operands_mut(id)[index] = match b.module.constants.bits(operand) {
            Some(bit) => b.number(
                TypeId::I32,
                if op == CastOp::SExt {
                    -(bit as i64)
                } else {
                    bit as i64
                },
            ),
            None => booleans::cast_from(b, op, operand, TypeId::I32),
        };
    }
    Rewrite::Keep
}

/// The casts that take a pointer to another space and keep its address. The generic space does not
/// cover constant memory, which counts as global there.
pub fn space_route(types: &mut Types, from: TypeId, to: TypeId) -> Vec<(CastOp, TypeId)> {
    let (global, address) = (
        types.pointer(Space::Global),
        (CastOp::PtrToInt, types.size_type()),
    );
    match (types.space(from), types.space(to)) {
        (from, to_space) if is_direct_cast(from, to_space) => vec![(CastOp::Space, to)],
        (Some(Space::Generic), _) => vec![(CastOp::Space, global), address, (CastOp::IntToPtr, to)],
        (_, Some(Space::Generic)) => vec![address, (CastOp::IntToPtr, global), (CastOp::Space, to)],
        _ => vec![address, (CastOp::IntToPtr, to)],
    }
}

fn select(b: &mut Builder, condition: Value, if_true: Value, if_false: Value) -> Result<Value> {
    let ty = b.type_of(if_true);
    let count = b.module.types.part_count(ty);
    if matches!(b.module.types[ty], Type::Handle(_)) || count > SELECTED_PARTS {
        return b.choose(ty, [condition, if_true, if_false]);
    }
    if !b.module.types.is_aggregate(ty) {
        let condition = b.splat(condition, ty);
        return Ok(b.select(condition, if_true, if_false));
    }
    b.check_growth()?;
    let parts = (0..count as u32).map(|index| {
        let (if_true, if_false) = (b.extract(if_true, index), b.extract(if_false, index));
        select(b, condition, if_true, if_false)
    });
    let parts = parts.collect::<Result<Operands>>()?;
    Ok(if parts.is_empty() {
        b.zero(ty)
    } else {
        b.construct(ty, &parts)
    })
}
