//! Operations on legal types that SPIR-V lacks, or has only in a narrower form.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::booleans;
use crate::error::Result;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, FloatPredicate, FunctionId, InstId, IntPredicate, Module, Op,
    Operands, Rewrite, Space, Type, TypeId, Types, Value,
};

/// An aggregate with more parts is chosen by a branch, and not part by part.
const MAX_SELECTED_PARTS: u64 = 64;

#[inline(always)]
pub fn is_illegal(module: &Module, body: &Body, id: InstId) -> bool {
    let (types, ty, operands) = (&module.types, body[id].ty, body.operands(id));
    let type_of = |index: usize| body.type_of(&module.constants, operands[index]);
    let is_bool = |ty: TypeId| types.scalar(ty) == TypeId::BOOL;
    match body[id].op {
        Op::Binary(BinaryOp::FRem) => true,
        Op::Binary(op) => {
            !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) && is_bool(ty)
        }
        Op::ICmp(predicate) => {
            let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
            types.holds_pointers(type_of(0)) || (is_bool(type_of(0)) && !is_equality)
        }
        Op::FCmp(predicate) => matches!(predicate, FloatPredicate::False | FloatPredicate::True),
        Op::Cast(CastOp::Space) => {
            !is_direct_cast(types.space(type_of(0)), types.space(ty))
                || module.is_generic_null(operands[0])
        }
        Op::Cast(_) => is_bool(ty) || is_bool(type_of(0)) || ty == type_of(0),
        Op::Select => match types[ty] {
            Type::Vector { .. } => type_of(0) == TypeId::BOOL,
            Type::Array { .. } | Type::Struct(_) | Type::Handle(_) => true,
            _ => false,
        },
        Op::ExtractElement | Op::InsertElement => {
            let index = operands.len() - 1;
            match module.constants.bits(operands[index]) {
                _ if is_bool(type_of(index)) => true,
                Some(lane) => lane >= types.part_count(type_of(0)),
                None => false,
            }
        }
        Op::Offset { .. } => type_of(1) == TypeId::BOOL,
        Op::Switch => type_of(0) == TypeId::BOOL,
        _ => false,
    }
}

/// Whether one instruction casts between these spaces.
fn is_direct_cast(from: Option<Space>, to: Option<Space>) -> bool {
    let is_named = |space| matches!(space, Some(Space::Private | Space::Global | Space::Local));
    (from == Some(Space::Generic) && is_named(to)) || (to == Some(Space::Generic) && is_named(from))
}

pub fn legalize(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |builder, id| {
        if !is_illegal(builder.module, &builder.body, id) {
            return Ok(Rewrite::Keep);
        }
        let mark = builder.body.insts.len();
        let rewrite = replace(builder, id)?;
        Ok(builder.in_place(id, mark, rewrite))
    })
}

fn replace(builder: &mut Builder, id: InstId) -> Result<Rewrite> {
    let (ty, operands) = (builder.body[id].ty, builder.operands(id));
    let (first, last) = (operands[0], operands.len() - 1);
    Ok(Rewrite::Replace(match builder.body[id].op {
        // OpenCL states no accuracy for `OpFRem`, while `fmod` is exact.
        Op::Binary(BinaryOp::FRem) => builder.opencl(Cl::fmod, &operands),
        Op::Binary(op) => booleans::arithmetic(builder, op, first, operands[1]),
        Op::ICmp(predicate) if builder.space_of(first).is_some() => {
            let (left, right) = (builder.bits_of(first), builder.bits_of(operands[1]));
            builder.icmp(predicate, left, right)
        }
        Op::ICmp(predicate) => booleans::order(builder, predicate, first, operands[1]),
        Op::FCmp(predicate) => builder.number(ty, (predicate == FloatPredicate::True).into()),
        Op::Cast(_) if builder.type_of(first) == ty => first,
        // clang 22 writes every null so, even for devices without the generic space.
        Op::Cast(CastOp::Space) if builder.module.is_generic_null(first) => builder.zero(ty),
        Op::Cast(CastOp::Space) => {
            let from = builder.type_of(first);
            let mut pointer = first;
            for (op, ty) in space_route(&mut builder.module.types, from, ty) {
                pointer = builder.cast(op, pointer, ty);
            }
            pointer
        }
        Op::Cast(op) if builder.width(first) == 1 => booleans::cast_from(builder, op, first, ty),
        Op::Cast(op) => booleans::cast_to(builder, op, first),
        Op::Select => select(builder, first, operands[1], operands[2])?,
        // The index is a constant that is out of range, which gives poison.
        Op::ExtractElement | Op::InsertElement if builder.width(operands[last]) > 1 => {
            builder.zero(ty)
        }
        Op::ExtractElement | Op::InsertElement => {
            return Ok(widen_operands(builder, id, [last], CastOp::ZExt));
        }
        Op::Offset { .. } => return Ok(widen_operands(builder, id, [1], CastOp::SExt)),
        Op::Switch => {
            let selector_and_cases = (0..=last).step_by(2);
            return Ok(widen_operands(
                builder,
                id,
                selector_and_cases,
                CastOp::ZExt,
            ));
        }
        _ => unreachable!("the operation is legal"),
    }))
}

/// Turns boolean operands into integers.
fn widen_operands(
    builder: &mut Builder,
    id: InstId,
    indices: impl IntoIterator<Item = usize>,
    op: CastOp,
) -> Rewrite {
    for index in indices {
        let operand = builder.body.operands(id)[index];
        builder.body.operands_mut(id)[index] = match builder.module.constants.bits(operand) {
            Some(bit) if op == CastOp::SExt => builder.number(TypeId::I32, -(bit as i64)),
            Some(bit) => builder.number(TypeId::I32, bit as i64),
            None => booleans::cast_from(builder, op, operand, TypeId::I32),
        };
    }
    Rewrite::Keep
}

/// The casts that take a pointer to another space and keep its address. The generic space does not
/// cover constant memory, which counts as global there.
pub fn space_route(types: &mut Types, from: TypeId, to: TypeId) -> Vec<(CastOp, TypeId)> {
    let global = types.pointer(Space::Global);
    let address = (CastOp::PtrToInt, types.size_type());
    match (types.space(from), types.space(to)) {
        (from, to_space) if is_direct_cast(from, to_space) => vec![(CastOp::Space, to)],
        (Some(Space::Generic), _) => vec![(CastOp::Space, global), address, (CastOp::IntToPtr, to)],
        (_, Some(Space::Generic)) => vec![address, (CastOp::IntToPtr, global), (CastOp::Space, to)],
        _ => vec![address, (CastOp::IntToPtr, to)],
    }
}

fn select(
    builder: &mut Builder,
    condition: Value,
    if_true: Value,
    if_false: Value,
) -> Result<Value> {
    let ty = builder.type_of(if_true);
    let count = builder.module.types.part_count(ty);
    if matches!(builder.module.types[ty], Type::Handle(_)) || count > MAX_SELECTED_PARTS {
        return builder.choose(ty, [condition, if_true, if_false]);
    }
    if !builder.module.types.is_aggregate(ty) {
        let condition = builder.splat(condition, ty);
        return Ok(builder.select(condition, if_true, if_false));
    }
    builder.check_growth()?;
    if count == 0 {
        return Ok(builder.zero(ty));
    }
    let mut parts = Operands::new();
    for index in 0..count as u32 {
        let if_true = builder.extract(if_true, index);
        let if_false = builder.extract(if_false, index);
        parts.push(select(builder, condition, if_true, if_false)?);
    }
    Ok(builder.construct(ty, &parts))
}
