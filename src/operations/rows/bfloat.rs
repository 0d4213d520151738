//! Conversions between `float` and the bits of a `bfloat`, which are its upper half.

use rspirv::spirv::FPRoundingMode;

use super::prelude::*;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, IntPredicate};

const CONVERSION: Capability = Capability::BFloat16ConversionINTEL;
const SHORTS: OperandType = Lanes(TypeId::I16);

pub(super) fn row(op: Spv) -> Option<Operation> {
    let signature: &[OperandType] = match op {
        Spv::ConvertFToBF16INTEL => &[SHORTS, T],
        Spv::ConvertBF16ToFINTEL => &[T, SHORTS],
        _ => return None,
    };
    Some(
        takes(signature)
            .over(SINGLES)
            .needs(CONVERSION)
            .otherwise(in_integers),
    )
}

fn in_integers(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    // Nothing else converts a matrix, so this gives the error that names the flag.
    if builder.module.types.as_matrix(request.result).is_some() {
        requirements.capability(CONVERSION)?;
    }
    Ok(match request.op {
        Op::Core(Spv::ConvertBF16ToFINTEL) => widen(builder, request.operands[0]),
        _ => narrow(builder, request.operands[0], FPRoundingMode::RTE),
    })
}

pub fn widen(builder: &mut Builder, bits: Value) -> Value {
    let word = builder.with_width(bits, 32, Sign::Unsigned);
    let word = builder.shift(BinaryOp::Shl, word, 16);
    let floats = builder
        .module
        .types
        .shaped_like(builder.type_of(bits), TypeId::F32);
    builder.bits_as(word, floats)
}

/// Adds to the lower half what makes it carry where the magnitude rounds up.
pub fn narrow(builder: &mut Builder, float: Value, mode: FPRoundingMode) -> Value {
    const INFINITY: i64 = 0x7F80_0000;
    const QUIET: i64 = 0x0040_0000;
    let word = builder.bits_of(float);
    let words = builder.type_of(word);
    let increment = match mode {
        FPRoundingMode::RTE => {
            let upper = builder.shift(BinaryOp::LShr, word, 16);
            let parity = builder.binary_with(BinaryOp::And, upper, 1);
            builder.binary_with(BinaryOp::Add, parity, 0x7FFF)
        }
        FPRoundingMode::RTZ => builder.zero(words),
        FPRoundingMode::RTP | FPRoundingMode::RTN => {
            let is_negative = builder.is_negative(word);
            let [away, toward] = [0xFFFF, 0].map(|number| builder.number(words, number));
            match mode {
                FPRoundingMode::RTN => builder.select(is_negative, away, toward),
                _ => builder.select(is_negative, toward, away),
            }
        }
    };
    let rounded = builder.binary(BinaryOp::Add, word, increment);
    // A NaN must neither carry nor lose its last set bit.
    let magnitude = builder.binary_with(BinaryOp::And, word, i32::MAX.into());
    let is_nan = builder.icmp_with(IntPredicate::Ugt, magnitude, INFINITY);
    let nan = builder.binary_with(BinaryOp::Or, word, QUIET);
    let word = builder.select(is_nan, nan, rounded);
    let upper = builder.shift(BinaryOp::LShr, word, 16);
    builder.with_width(upper, 16, Sign::Unsigned)
}
