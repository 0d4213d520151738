//! `llvm.experimental.constrained.*`. A device raises no exceptions and always rounds to nearest,
//! except in conversions, which can name a mode of their own.

use rspirv::spirv::{self, FPRoundingMode};

use super::{Call, Context, Expansion, table};
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Builder, CastOp, Decoration, FloatPredicate, Op, Operands, TypeId, Value,
};

pub(super) fn lookup(name: &str) -> Option<Expansion> {
    Some(match name {
        "fptrunc" => Expansion::Checked(|b, call| convert(b, CastOp::FpResize, call)),
        "sitofp" => Expansion::Checked(|b, call| convert(b, CastOp::SiToFp, call)),
        "uitofp" => Expansion::Checked(|b, call| convert(b, CastOp::UiToFp, call)),
        "fcmp" | "fcmps" => Expansion::Checked(compare),
        _ => {
            return instruction(name)
                .map(Expansion::Plain)
                .or_else(|| table::lookup(name));
        }
    })
}

/// The floating-point instruction that an intrinsic is named after.
pub(super) fn instruction(name: &str) -> Option<Op> {
    Some(match name {
        "fadd" => Op::Binary(BinaryOp::FAdd),
        "fsub" => Op::Binary(BinaryOp::FSub),
        "fmul" => Op::Binary(BinaryOp::FMul),
        "fdiv" => Op::Binary(BinaryOp::FDiv),
        "frem" => Op::Binary(BinaryOp::FRem),
        "fneg" => Op::FNeg,
        "fpext" | "fptrunc" => Op::Cast(CastOp::FpResize),
        "fptosi" => Op::Cast(CastOp::FpToSi),
        "fptoui" => Op::Cast(CastOp::FpToUi),
        "sitofp" => Op::Cast(CastOp::SiToFp),
        "uitofp" => Op::Cast(CastOp::UiToFp),
        _ => return None,
    })
}

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    inner: Expansion,
    mut call: Call,
) -> Result<Option<Value>> {
    // Conversions and comparisons read their own metadata.
    if !matches!(inner, Expansion::Checked(_)) {
        let values = call
            .arguments
            .partition_point(|&argument| b.type_of(argument) != TypeId::VOID);
        if directed_rounding(call.text(b, values))?.is_some() {
            return Err(Error::unsupported(
                "OpenCL's arithmetic can only round to nearest",
            ));
        }
        call.arguments.truncate(values);
    }
    inner.apply(b, context, &call)
}

fn directed_rounding(text: Option<&[u8]>) -> Result<Option<FPRoundingMode>> {
    match text {
        Some(b"round.towardzero") => Ok(Some(FPRoundingMode::RTZ)),
        Some(b"round.upward") => Ok(Some(FPRoundingMode::RTP)),
        Some(b"round.downward") => Ok(Some(FPRoundingMode::RTN)),
        Some(b"round.tonearestaway") => Err(Error::unsupported(
            "SPIR-V cannot round ties away from zero",
        )),
        _ => Ok(None),
    }
}

/// A conversion to a float, with the rounding mode as its second argument.
pub(super) fn convert(b: &mut Builder, op: CastOp, call: &Call) -> Result<Value> {
    let is_exact = b.type_of(call[0]) == call.ty;
    let Some(mode) = directed_rounding(call.text(b, 1))?.filter(|_| !is_exact) else {
        return Ok(b.cast(op, call[0], call.ty));
    };
    let source = match b.width(call[0]) {
        65.. => {
            return Err(Error::unsupported(
                "an integer of over 64 bits can only be rounded to nearest",
            ));
        }
        bits if op != CastOp::FpResize => b.with_width(
            call[0],
            bits.next_power_of_two().max(8),
            op == CastOp::SiToFp,
        ),
        _ => call[0],
    };
    // Lane by lane, so that no later pass replaces a decorated instruction.
    let element = b.module.types.scalar(call.ty);
    let lanes: Operands = b
        .lanes_of(source)
        .iter()
        .map(|&lane| b.cast(op, lane, element))
        .collect();
    let decoration = Decoration::new(spirv::Decoration::FPRoundingMode, &[mode as u32]);
    b.body.decorations.extend(
        lanes
            .iter()
            .filter_map(|lane| Some((lane.as_inst()?, decoration.clone()))),
    );
    Ok(b.of_lanes(call.ty, &lanes))
}

/// A comparison of floats, with the predicate as its third argument.
pub(super) fn compare(b: &mut Builder, call: &Call) -> Result<Value> {
    let predicate = match call.text(b, 2).unwrap_or_default() {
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
        _ => return Err(Error::invalid("the comparison has no known predicate")),
    };
    Ok(b.fcmp(predicate, call[0], call[1]))
}
