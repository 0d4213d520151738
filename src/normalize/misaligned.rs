//! Splits accesses to local memory into pieces that are aligned for their size.
//!
//! llvmpipe, under Mesa's rusticl, rounds such an address down. It reads the `int` at byte 1 of a
//! packed struct from byte 0, and moves the bytes of a copy in words whatever their alignment.

use rspirv::spirv::{self, MemoryAccess};

use super::stand_ins::limb_type;
use crate::error::Result;
use crate::ir::helpers::Purpose;
use crate::ir::shorthand::align_at;
use crate::ir::{
    Builder, CastOp, Flags, FunctionId, InstId, Module, Op, Rewrite, Space, Type, TypeId, Types,
    Value,
};

/// A longer aggregate that is loaded or stored whole stays as it is.
const MAX_SPLIT_BYTES: u64 = 1024;
/// Mesa moves the bytes of a copy in words of this size.
const COPY_WORD_BYTES: u32 = 4;

/// Where an access goes.
#[derive(Clone, Copy)]
struct Place {
    pointer: Value,
    align: u32,
    flags: Flags,
}

pub fn split(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |builder, id| match builder.body[id].op {
        Op::Load(access) | Op::Store(access) => split_access(builder, id, access.align),
        Op::Core(spirv::Op::CopyMemorySized) => split_copy(builder, id),
        _ => Ok(Rewrite::Keep),
    })
}

fn may_be_rounded(builder: &Builder, pointer: Value) -> bool {
    matches!(
        builder.space_of(pointer),
        Some(Space::Local | Space::Generic)
    )
}

fn split_access(builder: &mut Builder, id: InstId, align: u32) -> Result<Rewrite> {
    let (inst, operands) = (builder.body[id], builder.operands(id));
    let stored = operands.get(1).copied();
    let ty = stored.map_or(inst.ty, |value| builder.type_of(value));
    let types = &builder.module.types;
    let is_at_risk =
        may_be_rounded(builder, operands[0]) && align != 0 && types.size(ty) <= MAX_SPLIT_BYTES;
    if !is_at_risk || is_aligned(types, ty, align) {
        return Ok(Rewrite::Keep);
    }
    let place = Place {
        pointer: operands[0],
        align,
        flags: inst.flags | Flags::INVENTED,
    };
    match stored {
        Some(value) => store(builder, place, value).map(|()| Rewrite::Remove),
        None => load(builder, place, ty).map(Rewrite::Replace),
    }
}

/// Whether each scalar of a value at this alignment is aligned for its size.
fn is_aligned(types: &Types, ty: TypeId, align: u32) -> bool {
    if types.size(ty) <= 1 || matches!(types[ty], Type::Handle(_)) {
        return true;
    }
    if !types.is_aggregate(ty) {
        return types.size(types.scalar(ty)) <= align.into();
    }
    let mut parts = (0..types.part_count(ty)).filter_map(|index| types.part(ty, index));
    parts.all(|part| is_aligned(types, part.ty, align_at(align, part.offset)))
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
        flags: whole.flags,
    };
    Ok((place, part.ty))
}

/// The vector of aligned integers that has the bits of a scalar.
fn pieces_of(types: &mut Types, scalar: TypeId, align: u32) -> TypeId {
    let count = types.size(scalar) as u32 / align;
    types.vector(limb_type(8 * align), count)
}

fn load(builder: &mut Builder, place: Place, ty: TypeId) -> Result<Value> {
    let types = &mut builder.module.types;
    if is_aligned(types, ty, place.align) {
        return Ok(builder.load(ty, place.pointer, place.align, place.flags));
    }
    if types.is_aggregate(ty) || types.lanes(ty).is_some() {
        return load_parts(builder, place, ty);
    }
    let integer = limb_type(8 * types.size(ty) as u32);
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
    if is_aligned(types, ty, place.align) {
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

/// A loop takes the place of the copy. Mesa itself goes by bytes where the length is not constant.
fn split_copy(builder: &mut Builder, id: InstId) -> Result<Rewrite> {
    let &[target, source, length, access, align] = builder.body.operands(id) else {
        return Ok(Rewrite::Keep);
    };
    let bytes = builder.module.constants.bits(length);
    let (Some(bytes @ 2..), Some(access), Some(align @ ..COPY_WORD_BYTES)) =
        (bytes, access.as_literal(), align.as_literal())
    else {
        return Ok(Rewrite::Keep);
    };
    if !may_be_rounded(builder, target) && !may_be_rounded(builder, source) {
        return Ok(Rewrite::Keep);
    }
    let piece = align_at(align, bytes);
    let count = builder.number(builder.type_of(length), (bytes / u64::from(piece)) as i64);
    let mut flags = Flags::INVENTED;
    flags.set(Flags::VOLATILE, access & MemoryAccess::VOLATILE.bits() != 0);
    let (purpose, arguments) = (Purpose::Copy(piece, flags), [target, source, count]);
    builder.call_helper(purpose, TypeId::VOID, &arguments, |builder, parameters| {
        builder.count_to(parameters[2], |builder, index| {
            let target = builder.advance(parameters[0], index, piece.into());
            let source = builder.advance(parameters[1], index, piece.into());
            let value = builder.load(limb_type(8 * piece), source, piece, flags);
            builder.store(target, value, piece, flags);
        });
        builder.finish(None)
    })?;
    Ok(Rewrite::Remove)
}
