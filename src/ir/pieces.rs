//! Splits a load or store into pieces whose scalars are aligned for their size.

use super::shorthand::align_at;
use super::{
    Body, Builder, CastOp, Flags, InstId, Module, Op, Rewrite, Type, TypeId, Types, Value,
};
use crate::error::Result;

/// What becomes of an aggregate whose scalars are all aligned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aggregates {
    Keep,
    Split,
}

/// Where an access goes.
#[derive(Clone, Copy)]
struct Place {
    pointer: Value,
    align: u32,
    flags: Flags,
    aggregates: Aggregates,
}

/// The type that a load or store moves, and its alignment.
pub fn accessed(module: &Module, body: &Body, access: InstId) -> (TypeId, u32) {
    match body[access].op {
        Op::Load(load) => (body[access].ty, load.align),
        Op::Store(store) => {
            let value = body.operands(access)[1];
            (body.type_of(&module.constants, value), store.align)
        }
        op => unreachable!("{op:?} is no load or store"),
    }
}

pub fn is_one_piece(module: &Module, body: &Body, access: InstId, aggregates: Aggregates) -> bool {
    let (ty, align) = accessed(module, body, access);
    is_piece(&module.types, ty, align.max(1), aggregates)
}

pub fn split(builder: &mut Builder, access: InstId, aggregates: Aggregates) -> Result<Rewrite> {
    let (ty, align) = accessed(builder.module, &builder.body, access);
    let operands = builder.operands(access);
    let place = Place {
        pointer: operands[0],
        align: align.max(1),
        flags: builder.body[access].flags | Flags::INVENTED,
        aggregates,
    };
    match operands.get(1) {
        Some(&value) => store(builder, place, value).map(|()| Rewrite::Remove),
        None => load(builder, place, ty).map(Rewrite::Replace),
    }
}

fn is_piece(types: &Types, ty: TypeId, align: u32, aggregates: Aggregates) -> bool {
    if aggregates == Aggregates::Split && types.is_aggregate(ty) {
        return false;
    }
    if types.size(ty) <= 1 || matches!(types[ty], Type::Handle(_)) {
        return true;
    }
    if !types.is_aggregate(ty) {
        return types.size(types.scalar(ty)) <= align.into();
    }
    let mut parts = (0..types.part_count(ty)).filter_map(|index| types.part(ty, index));
    parts.all(|part| is_piece(types, part.ty, align_at(align, part.offset), aggregates))
}

/// Where a lane, element or member lies, and its type.
fn place_of_part(
    builder: &mut Builder,
    whole: Place,
    ty: TypeId,
    index: u64,
) -> Result<(Place, TypeId)> {
    builder.check_growth()?;
    let part = builder
        .module
        .types
        .part(ty, index)
        .expect("the type has this part");
    let place = Place {
        pointer: builder.offset(whole.pointer, part.offset),
        align: align_at(whole.align, part.offset),
        ..whole
    };
    Ok((place, part.ty))
}

/// A vector of smaller integers that has the bits of a scalar. They are aligned if it can have that many lanes.
fn pieces_of(types: &mut Types, scalar: TypeId, align: u32) -> TypeId {
    let size = types.size(scalar) as u32;
    let count = (size / align).min(types.target().max_lanes);
    let piece = types.int(8 * size / count);
    types.vector(piece, count)
}

fn load(builder: &mut Builder, place: Place, ty: TypeId) -> Result<Value> {
    let types = &mut builder.module.types;
    if is_piece(types, ty, place.align, place.aggregates) {
        return Ok(builder.load(ty, place.pointer, place.align, place.flags));
    }
    if types.is_aggregate(ty) || types.lanes(ty).is_some() {
        return load_parts(builder, place, ty);
    }
    let integer = types.int(8 * types.size(ty) as u32);
    let pieces = pieces_of(types, ty, place.align);
    let pieces = load_parts(builder, place, pieces)?;
    let bits = builder.cast(CastOp::Bitcast, pieces, integer);
    Ok(builder.bits_as(bits, ty))
}

fn load_parts(builder: &mut Builder, place: Place, ty: TypeId) -> Result<Value> {
    let mut parts = Vec::new();
    for index in 0..builder.module.types.part_count(ty) {
        let (place, ty) = place_of_part(builder, place, ty, index)?;
        parts.push(load(builder, place, ty)?);
    }
    Ok(builder.construct(ty, &parts))
}

fn store(builder: &mut Builder, place: Place, value: Value) -> Result<()> {
    let ty = builder.type_of(value);
    let types = &mut builder.module.types;
    if is_piece(types, ty, place.align, place.aggregates) {
        builder.store(place.pointer, value, place.align, place.flags);
        return Ok(());
    }
    if types.is_aggregate(ty) || types.lanes(ty).is_some() {
        return store_parts(builder, place, value);
    }
    let pieces = pieces_of(types, ty, place.align);
    let bits = builder.bits_of(value);
    let pieces = builder.cast(CastOp::Bitcast, bits, pieces);
    store_parts(builder, place, pieces)
}

fn store_parts(builder: &mut Builder, place: Place, value: Value) -> Result<()> {
    let ty = builder.type_of(value);
    for index in 0..builder.module.types.part_count(ty) {
        let (place, _) = place_of_part(builder, place, ty, index)?;
        let part = builder.extract(value, index as u32);
        store(builder, place, part)?;
    }
    Ok(())
}
