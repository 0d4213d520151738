//! The opcode for each of the IR's arithmetic operations.

use rspirv::spirv::Op;

use crate::error::{Error, Result};
use crate::ir::{self, BinaryOp, CastOp, FloatPredicate, IntPredicate, TypeId, Types};

/// `scalar` is the type of the operands, or of their lanes.
pub fn binary_opcode(op: BinaryOp, scalar: TypeId) -> Op {
    use BinaryOp::*;
    let is_logical = scalar == TypeId::BOOL;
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

pub fn cast_opcode(types: &Types, op: CastOp, from: TypeId, to: TypeId) -> Result<Op> {
    use CastOp::*;
    Ok(match op {
        Trunc | ZExt => Op::UConvert,
        SExt => Op::SConvert,
        FpToUi => Op::ConvertFToU,
        FpToSi => Op::ConvertFToS,
        UiToFp => Op::ConvertUToF,
        SiToFp => Op::ConvertSToF,
        FpResize => Op::FConvert,
        PtrToInt => Op::ConvertPtrToU,
        IntToPtr => Op::ConvertUToPtr,
        Bitcast => Op::Bitcast,
        CheckedSpace => Op::GenericCastToPtrExplicit,
        Space => match (types.space(from), types.space(to)) {
            (Some(from), Some(to @ ir::Space::Generic)) if from.casts_to(to) => {
                Op::PtrCastToGeneric
            }
            (Some(from), Some(to)) if from.casts_to(to) => Op::GenericCastToPtr,
            _ => {
                return Err(Error::unsupported(
                    "SPIR-V has no cast between these address spaces",
                ));
            }
        },
    })
}

/// `scalar` is the type of the operands, or of their lanes.
pub fn int_comparison(predicate: IntPredicate, scalar: TypeId) -> Op {
    use IntPredicate::*;
    let is_logical = scalar == TypeId::BOOL;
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

pub fn float_comparison(predicate: FloatPredicate) -> Op {
    use FloatPredicate::*;
    match predicate {
        False | True => unreachable!("`normalize` leaves no constant comparison"),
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
    }
}
