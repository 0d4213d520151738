//! The operations on scalars or on each lane, which constrained, predicated and reducing intrinsics wrap.

use super::{Call, Context, bits, float, integer};
use crate::error::{Error, Result};
use crate::ir::intrinsics::Lanewise;
use crate::ir::{Builder, Flags, FloatPredicate, IntPredicate, Operands, Value};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: Lanewise,
    call: &Call,
) -> Result<Value> {
    match op {
        Lanewise::Instruction(op) => {
            Ok(builder.push_flagged(op, call.ty, &call.arguments, call.flags))
        }
        Lanewise::CompareIntegers => {
            let predicate = int_predicate(call.text(builder, 2))?;
            Ok(builder.icmp(predicate, call[0], call[1]))
        }
        Lanewise::CompareFloats => {
            let predicate = float_predicate(call.text(builder, 2))?;
            Ok(builder.fcmp(predicate, call[0], call[1]))
        }
        Lanewise::Integer(op) => integer::expand(builder, op, call),
        Lanewise::Bits(op) => bits::expand(builder, context, op, call),
        Lanewise::Float(op) => float::expand(builder, context, op, call),
    }
}

/// Applies an operation whose two operands and result have one type.
pub(super) fn join(
    builder: &mut Builder,
    context: &mut Context,
    op: Lanewise,
    operands: [Value; 2],
    flags: Flags,
) -> Result<Value> {
    let call = Call {
        ty: builder.type_of(operands[0]),
        arguments: Operands::from_slice(&operands),
        alignments: Operands::new(),
        flags,
    };
    expand(builder, context, op, &call)
}

fn int_predicate(text: Option<&[u8]>) -> Result<IntPredicate> {
    Ok(match text.unwrap_or_default() {
        b"eq" => IntPredicate::Eq,
        b"ne" => IntPredicate::Ne,
        b"ugt" => IntPredicate::Ugt,
        b"uge" => IntPredicate::Uge,
        b"ult" => IntPredicate::Ult,
        b"ule" => IntPredicate::Ule,
        b"sgt" => IntPredicate::Sgt,
        b"sge" => IntPredicate::Sge,
        b"slt" => IntPredicate::Slt,
        b"sle" => IntPredicate::Sle,
        _ => return Err(unknown_predicate()),
    })
}

fn float_predicate(text: Option<&[u8]>) -> Result<FloatPredicate> {
    Ok(match text.unwrap_or_default() {
        b"oeq" => FloatPredicate::Oeq,
        b"ogt" => FloatPredicate::Ogt,
        b"oge" => FloatPredicate::Oge,
        b"olt" => FloatPredicate::Olt,
        b"ole" => FloatPredicate::Ole,
        b"one" => FloatPredicate::One,
        b"ord" => FloatPredicate::Ord,
        b"uno" => FloatPredicate::Uno,
        b"ueq" => FloatPredicate::Ueq,
        b"ugt" => FloatPredicate::Ugt,
        b"uge" => FloatPredicate::Uge,
        b"ult" => FloatPredicate::Ult,
        b"ule" => FloatPredicate::Ule,
        b"une" => FloatPredicate::Une,
        _ => return Err(unknown_predicate()),
    })
}

fn unknown_predicate() -> Error {
    Error::invalid("the comparison has no known predicate")
}
