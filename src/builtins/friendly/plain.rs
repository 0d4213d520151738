//! Calls for instructions that LLVM has too. They become LLVM's, since later stages must see through
//! those to follow pointers and to replace illegal types.

use rspirv::spirv::Op as Spv;

use crate::builtins::call::Call;
use crate::error::Result;
use crate::ir::{Builder, CastOp, IntPredicate, Op, Operands, TypeId, Types, Value};
use crate::operations::signature::{INTEGERS, NUMBERS};

/// Each part of a value takes an instruction of its own.
const MAX_PARTS: u64 = 1024;

/// None for any other instruction. The arguments match the grammar.
pub fn lower(call: &mut Call, op: Spv) -> Result<Option<Value>> {
    if let Some(value) = cast(call, op) {
        return Ok(Some(value));
    }
    let value = match op {
        Spv::CopyObject => (call.argument_type(0) == call.result).then_some(call.arguments[0]),
        Spv::CopyLogical => copy_logically(call.builder, call.arguments[0], call.result),
        Spv::Bitcast => bitcast(call),
        Spv::Select => select(call),
        Spv::VectorShuffle => shuffle(call),
        Spv::CompositeExtract => extract(call),
        Spv::CompositeInsert => insert(call),
        Spv::CompositeConstruct => construct(call),
        Spv::CompositeConstructReplicateEXT => {
            let count = call.types().part_count(call.result).min(MAX_PARTS);
            call.arguments = Operands::from_elem(call.arguments[0], count as usize);
            construct(call)
        }
        _ => return Ok(None),
    };
    match value {
        Some(value) => Ok(Some(value)),
        None => Err(call.misuse("has types that its instruction does not take")),
    }
}

/// A conversion to the same type is no instruction at all.
fn cast(call: &mut Call, op: Spv) -> Option<Value> {
    let &operand = call.arguments.first()?;
    let (from, to) = (call.argument_type(0), call.result);
    let is_integer = |ty| INTEGERS.scalars().contains(call.types(), ty);
    let cast = match op {
        Spv::PtrCastToGeneric | Spv::GenericCastToPtr | Spv::Bitcast | Spv::CopyObject
            if call.is_pointer(from) && call.is_pointer(to) =>
        {
            CastOp::Space
        }
        Spv::ConvertPtrToU if call.is_pointer(from) && is_integer(to) => CastOp::PtrToInt,
        Spv::ConvertUToPtr if is_integer(from) && call.is_pointer(to) => CastOp::IntToPtr,
        Spv::SConvert | Spv::UConvert | Spv::FConvert if from == to => return Some(operand),
        _ => return None,
    };
    Some(call.builder.cast(cast, operand, to))
}

fn bitcast(call: &mut Call) -> Option<Value> {
    let (types, from, to) = (call.types(), call.argument_type(0), call.result);
    let has_bits = |ty| NUMBERS.contains(types, ty) || call.is_pointer(ty);
    if !has_bits(from) || !has_bits(to) || types.bits(from) != types.bits(to) {
        return None;
    }
    let mut value = call.arguments[0];
    if call.is_pointer(from) {
        value = call.builder.bits_of(value);
    }
    if !call.is_pointer(to) {
        return Some(call.builder.cast(CastOp::Bitcast, value, to));
    }
    let address = call.types().size_type();
    let address = call.builder.cast(CastOp::Bitcast, value, address);
    Some(call.builder.bits_as(address, to))
}

fn select(call: &mut Call) -> Option<Value> {
    let (types, ty) = (call.types(), call.argument_type(0));
    let has_shape = types.lanes(ty).is_none() || types.lanes(ty) == types.lanes(call.result);
    let is_integer = INTEGERS.contains(types, ty);
    let is_truth = is_integer || types.scalar(ty) == TypeId::BOOL;
    if !has_shape || !is_truth || [1, 2].map(|index| call.argument_type(index)) != [call.result; 2]
    {
        return None;
    }
    let mut condition = call.arguments[0];
    if is_integer {
        condition = call.builder.icmp_with(IntPredicate::Ne, condition, 0);
    }
    Some(
        call.builder
            .select(condition, call.arguments[1], call.arguments[2]),
    )
}

/// SPIR-V's two sources may differ in length, and LLVM's may not, so this goes lane by lane.
fn shuffle(call: &mut Call) -> Option<Value> {
    let element = call.types().scalar(call.result);
    let mut sources = Operands::new();
    for index in 0..2 {
        let ty = call.argument_type(index);
        if call.types().lanes(ty).is_none() || call.types().scalar(ty) != element {
            return None;
        }
        sources.extend(call.builder.lanes_of(call.arguments[index]));
    }
    let lane = |literal: &Value| match literal.as_literal()? {
        // The lane is undefined, so any will do.
        u32::MAX => Some(sources[0]),
        index => sources.get(index as usize).copied(),
    };
    call.arguments = call.arguments[2..]
        .iter()
        .map(lane)
        .collect::<Option<_>>()?;
    call.types().lanes(call.result)?;
    construct(call)
}

/// The type that the literals lead to from `whole`, if they stay inside it.
fn part_type(types: &Types, whole: TypeId, indices: &[Value]) -> Option<TypeId> {
    indices.first()?;
    indices.iter().try_fold(whole, |ty, index| {
        let index = u64::from(index.as_literal()?);
        Some(
            types
                .part(ty, index)
                .filter(|_| index < types.part_count(ty))?
                .ty,
        )
    })
}

fn extract(call: &mut Call) -> Option<Value> {
    if part_type(call.types(), call.argument_type(0), &call.arguments[1..])? != call.result {
        return None;
    }
    let indices = call.arguments[1..]
        .iter()
        .filter_map(|index| index.as_literal());
    Some(indices.fold(call.arguments[0], |whole, index| {
        call.builder.extract(whole, index)
    }))
}

fn insert(call: &mut Call) -> Option<Value> {
    let indices = &call.arguments[2..];
    if call.argument_type(1) != call.result
        || part_type(call.types(), call.result, indices)? != call.argument_type(0)
    {
        return None;
    }
    let builder = &mut *call.builder;
    // The composites on the way in, each with the index into it.
    let mut path = vec![(call.arguments[1], indices[0])];
    for &index in &indices[1..] {
        let (whole, outer) = path[path.len() - 1];
        path.push((builder.extract(whole, outer.as_literal()?), index));
    }
    let mut part = call.arguments[0];
    for (whole, index) in path.into_iter().rev() {
        let ty = builder.type_of(whole);
        part = if builder.module.types.is_aggregate(ty) {
            builder.push(Op::InsertValue, ty, &[whole, part, index])
        } else {
            let lane = builder.number(TypeId::I32, index.as_literal()?.into());
            builder.push(Op::InsertElement, ty, &[whole, part, lane])
        };
    }
    Some(part)
}

/// A vector may be given shorter vectors as its parts.
fn construct(call: &mut Call) -> Option<Value> {
    let mut parts = call.arguments.clone();
    if call.types().lanes(call.result).is_some() {
        parts = parts
            .iter()
            .flat_map(|&part| call.builder.lanes_of(part))
            .collect();
    }
    let types = call.types();
    let expected =
        (0..types.part_count(call.result)).filter_map(|index| types.part(call.result, index));
    let given = parts.iter().map(|&part| call.builder.type_of(part));
    if parts.is_empty() || !given.eq(expected.map(|part| part.ty)) {
        return None;
    }
    Some(call.builder.construct(call.result, &parts))
}

/// The same parts in another array or struct.
fn copy_logically(builder: &mut Builder, value: Value, to: TypeId) -> Option<Value> {
    let (types, from) = (&builder.module.types, builder.type_of(value));
    if from == to {
        return Some(value);
    }
    let count = types.part_count(to);
    let are_alike =
        types.is_aggregate(from) && types.is_aggregate(to) && types.part_count(from) == count;
    if !are_alike || !(1..=MAX_PARTS).contains(&count) || builder.check_growth().is_err() {
        return None;
    }
    let mut parts = Operands::new();
    for index in 0..count {
        let part = builder.extract(value, index as u32);
        parts.push(copy_logically(
            builder,
            part,
            builder.module.types.part(to, index)?.ty,
        )?);
    }
    Some(builder.construct(to, &parts))
}
