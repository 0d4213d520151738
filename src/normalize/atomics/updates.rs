//! The arithmetic of `atomicrmw`, for where no atomic instruction does it.

use crate::ir::intrinsics::{Extreme, Sign};
use crate::ir::{BinaryOp, Builder, Flags, IntPredicate, RmwOp, Value};
use crate::normalize::intrinsics::{float, integer};

/// What an `atomicrmw` leaves in memory.
pub fn apply(builder: &mut Builder, op: RmwOp, old: Value, value: Value) -> Value {
    match op {
        RmwOp::Xchg => value,
        RmwOp::Add => builder.binary(BinaryOp::Add, old, value),
        RmwOp::Sub => builder.binary(BinaryOp::Sub, old, value),
        RmwOp::And => builder.binary(BinaryOp::And, old, value),
        RmwOp::Or => builder.binary(BinaryOp::Or, old, value),
        RmwOp::Xor => builder.binary(BinaryOp::Xor, old, value),
        RmwOp::FAdd => builder.binary(BinaryOp::FAdd, old, value),
        RmwOp::FSub => builder.binary(BinaryOp::FSub, old, value),
        RmwOp::Nand => {
            let both = builder.binary(BinaryOp::And, old, value);
            builder.not(both)
        }
        RmwOp::Max => integer::extreme(builder, Extreme::Max, Sign::Signed, old, value),
        RmwOp::Min => integer::extreme(builder, Extreme::Min, Sign::Signed, old, value),
        RmwOp::UMax => integer::extreme(builder, Extreme::Max, Sign::Unsigned, old, value),
        RmwOp::UMin => integer::extreme(builder, Extreme::Min, Sign::Unsigned, old, value),
        RmwOp::FMax => float::extreme_number(builder, Extreme::Max, old, value, Flags::empty()),
        RmwOp::FMin => float::extreme_number(builder, Extreme::Min, old, value, Flags::empty()),
        RmwOp::FMaximum => float::extreme(builder, Extreme::Max, old, value, Flags::empty()),
        RmwOp::FMinimum => float::extreme(builder, Extreme::Min, old, value, Flags::empty()),
        RmwOp::UIncWrap => {
            let wraps = builder.icmp(IntPredicate::Uge, old, value);
            let next = builder.binary_with(BinaryOp::Add, old, 1);
            let zero = builder.zero(builder.type_of(old));
            builder.select(wraps, zero, next)
        }
        RmwOp::UDecWrap => {
            // Zero wraps to the greatest number, so one comparison covers both `old == 0` and `old > value`.
            let previous = builder.binary_with(BinaryOp::Sub, old, 1);
            integer::extreme(builder, Extreme::Min, Sign::Unsigned, previous, value)
        }
        RmwOp::USubCond => {
            let fits = builder.icmp(IntPredicate::Uge, old, value);
            let difference = builder.binary(BinaryOp::Sub, old, value);
            builder.select(fits, difference, old)
        }
        RmwOp::USubSat => integer::saturating(builder, BinaryOp::Sub, Sign::Unsigned, old, value),
    }
}
