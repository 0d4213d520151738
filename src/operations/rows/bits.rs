//! Operations on bits. Without `SPV_KHR_bit_instructions`, fields and reversal are shifts and masks.

use super::prelude::*;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, IntPredicate};

pub(super) fn row(op: Spv) -> Option<Operation> {
    let operation = match op {
        Spv::Not => takes(&[T, T]),
        Spv::BitwiseOr | Spv::BitwiseXor | Spv::BitwiseAnd => takes(&[T, T, T]),
        Spv::ShiftRightLogical | Spv::ShiftRightArithmetic | Spv::ShiftLeftLogical => {
            takes(&[T, T, Alike(INTEGERS)])
        }
        Spv::BitCount => takes(&[Alike(INTEGERS), T]),
        Spv::BitFieldInsert => takes(&[T, T, T, Index, Index])
            .needs(Capability::BitInstructions)
            .otherwise(insert_by_masks),
        Spv::BitFieldSExtract | Spv::BitFieldUExtract => takes(&[T, T, Index, Index])
            .needs(Capability::BitInstructions)
            .otherwise(extract_by_shifts),
        Spv::BitReverse => takes(&[T, T])
            .needs(Capability::BitInstructions)
            .otherwise(|builder, _, request| Ok(reverse_groups(builder, request.operands[0], 1))),
        _ => return None,
    };
    Some(operation.over(INTEGERS))
}

/// Where a field lies. The numbers have the type of the integers that hold it.
struct Field {
    offset: Value,
    /// How many bits of the type the field does not cover.
    spare: Value,
    /// An empty field may make the shifts as wide as the type, which leaves their results undefined.
    is_empty: Value,
}

impl Field {
    fn new(builder: &mut Builder, ty: TypeId, offset: Value, count: Value) -> Self {
        let lane = builder.module.types.scalar(ty);
        let bits = i64::from(builder.module.types.bits(lane));
        let width = builder.number(builder.type_of(count), bits);
        let spare = builder.binary(BinaryOp::Sub, width, count);
        let [offset, spare] = [offset, spare].map(|amount| {
            let amount = builder.resize_as(amount, lane, Sign::Unsigned);
            builder.splat(amount, ty)
        });
        let is_empty = builder.icmp_with(IntPredicate::Eq, spare, bits);
        Self {
            offset,
            spare,
            is_empty,
        }
    }
}

fn insert_by_masks(builder: &mut Builder, _: &mut Requirements, request: Request) -> Result<Value> {
    let [base, inserted, offset, count] = request.operands[..] else {
        unreachable!("the signature has four operands");
    };
    let field = Field::new(builder, request.result, offset, count);
    let ones = builder.number(request.result, -1);
    let mask = builder.binary(BinaryOp::LShr, ones, field.spare);
    let mask = builder.binary(BinaryOp::Shl, mask, field.offset);
    let inserted = builder.binary(BinaryOp::Shl, inserted, field.offset);
    let merged = builder.opencl(Std::bitselect, &[base, inserted, mask]);
    Ok(builder.select(field.is_empty, base, merged))
}

/// Moves the field to the top of the integer, and from there to the bottom.
fn extract_by_shifts(
    builder: &mut Builder,
    _: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let [base, offset, count] = request.operands[..] else {
        unreachable!("the signature has three operands");
    };
    let shift_down = match request.op {
        Op::Core(Spv::BitFieldSExtract) => BinaryOp::AShr,
        _ => BinaryOp::LShr,
    };
    let field = Field::new(builder, request.result, offset, count);
    let above = builder.binary(BinaryOp::Sub, field.spare, field.offset);
    let at_top = builder.binary(BinaryOp::Shl, base, above);
    let extracted = builder.binary(shift_down, at_top, field.spare);
    let zero = builder.zero(request.result);
    Ok(builder.select(field.is_empty, zero, extracted))
}

/// Reverses the order of the groups of `unit` bits in integers of 8, 16, 32 or 64 bits.
///
/// It swaps neighbouring groups, doubling their size each time. Drivers know this as a byte or bit swap.
pub fn reverse_groups(builder: &mut Builder, mut value: Value, unit: u32) -> Value {
    for step in unit.ilog2()..builder.width(value).ilog2() {
        let group = 1 << step;
        let lower_groups = builder.pattern(builder.type_of(value), |bit| bit & group == 0);
        let lower = builder.binary(BinaryOp::And, value, lower_groups);
        let upper = builder.shift(BinaryOp::LShr, value, group);
        let lower = builder.shift(BinaryOp::Shl, lower, group);
        let upper = builder.binary(BinaryOp::And, upper, lower_groups);
        value = builder.binary(BinaryOp::Or, lower, upper);
    }
    value
}
