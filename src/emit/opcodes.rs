//! The opcode for each of the IR's arithmetic operations.

use rspirv::spirv::Op;

use crate::ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate};

pub fn binary_opcode(op: BinaryOp, is_logical: bool) -> Op {
    use BinaryOp::*;
    match op {
        And if is_logical => Op::LogicalAnd,
        Or if is_logical => Op::LogicalOr,
        Xor if is_logical => Op::LogicalNotEqual,
        Add => Op::IAdd,
        Sub => Op::ISub,
        Mul => Op::IMul,
        UDiv => Op::UDiv,
        SDiv => Op::SDiv,
        URem => Op::UMod,
        SRem => Op::SRem,
        Shl => Op::ShiftLeftLogical,
        LShr => Op::ShiftRightLogical,
        AShr => Op::ShiftRightArithmetic,
        And => Op::BitwiseAnd,
        Or => Op::BitwiseOr,
        Xor => Op::BitwiseXor,
        FAdd => Op::FAdd,
        FSub => Op::FSub,
        FMul => Op::FMul,
        FDiv => Op::FDiv,
        FRem => Op::FRem,
    }
}

/// For casts other than between address spaces.
pub fn cast_opcode(op: CastOp) -> Op {
    use CastOp::*;
    match op {
        Trunc | ZExt => Op::UConvert,
        SExt => Op::SConvert,
        FpToUi => Op::ConvertFToU,
        FpToSi => Op::ConvertFToS,
        UiToFp => Op::ConvertUToF,
        SiToFp => Op::ConvertSToF,
        FpResize => Op::FConvert,
        PtrToInt => Op::ConvertPtrToU,
        IntToPtr => Op::ConvertUToPtr,
        Bitcast | Space | CheckedSpace => Op::Bitcast,
    }
}

pub fn int_comparison(predicate: IntPredicate, is_logical: bool) -> Op {
    use IntPredicate::*;
    match predicate {
        Eq if is_logical => Op::LogicalEqual,
        Ne if is_logical => Op::LogicalNotEqual,
        Eq => Op::IEqual,
        Ne => Op::INotEqual,
        Ugt => Op::UGreaterThan,
        Uge => Op::UGreaterThanEqual,
        Ult => Op::ULessThan,
        Ule => Op::ULessThanEqual,
        Sgt => Op::SGreaterThan,
        Sge => Op::SGreaterThanEqual,
        Slt => Op::SLessThan,
        Sle => Op::SLessThanEqual,
    }
}

pub fn float_comparison(predicate: FloatPredicate) -> Option<Op> {
    use FloatPredicate::*;
    Some(match predicate {
        False | True => return None,
        Oeq => Op::FOrdEqual,
        Ogt => Op::FOrdGreaterThan,
        Oge => Op::FOrdGreaterThanEqual,
        Olt => Op::FOrdLessThan,
        Ole => Op::FOrdLessThanEqual,
        One => Op::FOrdNotEqual,
        Ord => Op::Ordered,
        Uno => Op::Unordered,
        Ueq => Op::FUnordEqual,
        Ugt => Op::FUnordGreaterThan,
        Uge => Op::FUnordGreaterThanEqual,
        Ult => Op::FUnordLessThan,
        Ule => Op::FUnordLessThanEqual,
        Une => Op::FUnordNotEqual,
    })
}
