//! `i1` as a number. SPIR-V's booleans have only logic, so arithmetic, order and casts are spelled in that.

use crate::ir::{BinaryOp, Builder, CastOp, IntPredicate, TypeId, Value};

pub fn arithmetic(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    match op {
        BinaryOp::Add | BinaryOp::Sub => b.binary(BinaryOp::Xor, left, right),
        BinaryOp::Mul => b.binary(BinaryOp::And, left, right),
        // The only defined divisor is 1, and the only defined shift is by 0.
        BinaryOp::URem | BinaryOp::SRem => b.zero(b.type_of(left)),
        _ => left,
    }
}

pub fn order(b: &mut Builder, predicate: IntPredicate, left: Value, right: Value) -> Value {
    use IntPredicate::{Sgt, Sle, Slt, Uge, Ugt, Ult};
    // As a signed number, true is -1 and so the lesser.
    let (high, low) = if matches!(predicate, Ugt | Uge | Slt | Sle) {
        (left, right)
    } else {
        (right, left)
    };
    let is_low = b.not(low);
    b.binary(
        if matches!(predicate, Ugt | Ult | Sgt | Slt) {
            BinaryOp::And
        } else {
            BinaryOp::Or
        },
        high,
        is_low,
    )
}

pub fn cast_from(b: &mut Builder, op: CastOp, value: Value, ty: TypeId) -> Value {
    let if_true = match op {
        CastOp::IntToPtr => {
            let address = cast_from(b, CastOp::ZExt, value, b.module.types.size_type());
            return b.cast(op, address, ty);
        }
        CastOp::UiToFp => b.power_of_two(ty, 0),
        CastOp::SiToFp => b.minus_power_of_two(ty, 0),
        CastOp::SExt => b.number(ty, -1),
        _ => b.number(ty, 1),
    };
    let zero = b.zero(ty);
    b.select(value, if_true, zero)
}

pub fn cast_to(b: &mut Builder, op: CastOp, value: Value) -> Value {
    let ty = if op == CastOp::Trunc {
        b.type_of(value)
    } else {
        b.integers_like(value, 32)
    };
    let number = b.cast(op, value, ty);
    let lowest = b.binary_with(BinaryOp::And, number, 1);
    b.icmp_with(IntPredicate::Ne, lowest, 0)
}
