//! Makes a chain on a physical pointer count in the twin of its pointee.

use super::twins::Twins;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Builder, CastOp, Flags, InstId, Op, Operands, Rewrite, TypeId, Value};

pub fn fit(builder: &mut Builder, twins: &mut Twins, id: InstId) -> Rewrite {
    if builder.body[id].op != Op::Chain {
        return Rewrite::Keep;
    }
    let operands = builder.operands(id);
    let pointee = builder.module.types.pointee(builder.type_of(operands[0]));
    let pointee = pointee.expect("`address` has given each pointer a pointee");
    let Some(renumbered) = in_twin(builder, twins, pointee, &operands) else {
        let address = as_arithmetic(builder, pointee, &operands);
        return Rewrite::Replace(builder.cast(CastOp::IntToPtr, address, builder.body[id].ty));
    };
    builder.body.operands_mut(id).copy_from_slice(&renumbered);
    // A shader has no `OpInBoundsPtrAccessChain`.
    builder.body[id].flags.remove(Flags::IN_BOUNDS);
    Rewrite::Keep
}

/// The operands with the twin's numbers for members, if it has them all and the chain ends at no lane of a vector.
fn in_twin(
    builder: &mut Builder,
    twins: &mut Twins,
    mut ty: TypeId,
    operands: &[Value],
) -> Option<Operands> {
    let mut twin = twins.of_pointee(&mut builder.module.types, ty)?;
    let mut renumbered = Operands::from_slice(operands);
    for index in &mut renumbered[2..] {
        let types = &builder.module.types;
        // Where Mesa 22 knows the whole vector from an earlier access, it takes the first lane for any.
        if types.lanes(ty).is_some() {
            return None;
        }
        let (Some(original), Some(kept)) = (types.as_struct(ty), types.as_struct(twin)) else {
            (ty, twin) = (types.part(ty, 0)?.ty, types.part(twin, 0)?.ty);
            continue;
        };
        let member = original.members[builder.module.constants.bits(*index)? as usize];
        let position = kept
            .members
            .binary_search_by_key(&member.offset, |each| each.offset);
        // An empty member shares its offset with the next.
        let position = position.ok().filter(|_| types.size(member.ty) > 0)?;
        (ty, twin) = (member.ty, kept.members[position].ty);
        *index = builder.number(TypeId::I32, position as i64);
    }
    Some(renumbered)
}

fn as_arithmetic(builder: &mut Builder, pointee: TypeId, operands: &[Value]) -> Value {
    let mut address = builder.cast(CastOp::PtrToInt, operands[0], TypeId::I64);
    let mut constant_bytes = 0i64;
    let mut whole = None;
    for &index in &operands[1..] {
        let types = &builder.module.types;
        let known = builder.module.constants.signed(types, index);
        if let Some(definition) = whole.and_then(|whole| types.as_struct(whole)) {
            let member = definition.members[known.expect("a member's index is constant") as usize];
            constant_bytes = constant_bytes.wrapping_add(member.offset as i64);
            whole = Some(member.ty);
            continue;
        }
        let counted = whole.and_then(|whole| types.part(whole, 0));
        let counted = *whole.insert(counted.map_or(pointee, |part| part.ty));
        let size = types.size(counted) as i64;
        if let Some(count) = known {
            constant_bytes = constant_bytes.wrapping_add(count.wrapping_mul(size));
            continue;
        }
        let mut bytes = builder.resize_as(index, TypeId::I64, Sign::Signed);
        if size != 1 {
            bytes = builder.binary_with(BinaryOp::Mul, bytes, size);
        }
        address = builder.binary(BinaryOp::Add, address, bytes);
    }
    match constant_bytes {
        0 => address,
        bytes => builder.binary_with(BinaryOp::Add, address, bytes),
    }
}
