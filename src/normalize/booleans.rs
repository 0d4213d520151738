//! `i1` as a number. SPIR-V's booleans have only logic, so arithmetic, order and casts are spelled in that.

use crate::ir::{BinaryOp, Builder, CastOp, IntPredicate, TypeId, Value};

pub fn arithmetic(builder: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    match op {
        BinaryOp::Add | BinaryOp::Sub => builder.binary(BinaryOp::Xor, left, right),
        BinaryOp::Mul => builder.binary(BinaryOp::And, left, right),
        // The only defined divisor is 1, and the only defined shift is by 0.
        BinaryOp::URem | BinaryOp::SRem => builder.zero(builder.type_of(left)),
        _ => left,
    }
}

pub fn order(builder: &mut Builder, predicate: IntPredicate, left: Value, right: Value) -> Value {
    use IntPredicate::{Sgt, Sle, Slt, Uge, Ugt, Ult};
    // As a signed number, true is -1 and so the lesser.
    let (high, low) = if matches!(predicate, Ugt | Uge | Slt | Sle) {
        (left, right)
    } else {
        (right, left)
    };
    let is_low = builder.not(low);
    let is_strict = matches!(predicate, Ugt | Ult | Sgt | Slt);
    let op = if is_strict {
        BinaryOp::And
    } else {
        BinaryOp::Or
    };
    builder.binary(op, high, is_low)
}

pub fn cast_from(builder: &mut Builder, op: CastOp, value: Value, ty: TypeId) -> Value {
    let if_true = match op {
        CastOp::IntToPtr => {
            let address = cast_from(
                builder,
                CastOp::ZExt,
                value,
                builder.module.types.size_type(),
            );
            return builder.cast(op, address, ty);
        }
        CastOp::UiToFp => builder.power_of_two(ty, 0),
        CastOp::SiToFp => builder.minus_power_of_two(ty, 0),
        CastOp::SExt => builder.number(ty, -1),
        _ => builder.number(ty, 1),
    };
    let zero = builder.zero(ty);
    builder.select(value, if_true, zero)
}

pub fn cast_to(builder: &mut Builder, op: CastOp, value: Value) -> Value {
    let ty = if op == CastOp::Trunc {
        builder.type_of(value)
    } else {
        builder.integers_like(value, 32)
    };
    let number = builder.cast(op, value, ty);
    let lowest = builder.binary_with(BinaryOp::And, number, 1);
    builder.icmp_with(IntPredicate::Ne, lowest, 0)
}
