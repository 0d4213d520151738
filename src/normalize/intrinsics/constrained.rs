//! `llvm.experimental.constrained.*`. A device raises no exceptions and always rounds to nearest,
//! except in conversions, which can name a mode of their own.

use rspirv::spirv::{self, FPRoundingMode};

use super::{Call, Context, lanewise};
use crate::error::{Error, Result};
use crate::ir::intrinsics::{FloatOp, Lanewise, Sign};
use crate::ir::{Builder, CastOp, Decoration, Operands, TypeId, Value};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: Lanewise,
    mut call: Call,
) -> Result<Value> {
    let reads_metadata = matches!(
        op,
        Lanewise::CompareFloats | Lanewise::Float(FloatOp::Convert(_))
    );
    if !reads_metadata {
        let value_count = call
            .arguments
            .partition_point(|&argument| builder.type_of(argument) != TypeId::VOID);
        if directed_rounding(call.text(builder, value_count))?.is_some() {
            return Err(Error::unsupported(
                "OpenCL's arithmetic can only round to nearest",
            ));
        }
        call.arguments.truncate(value_count);
    }
    lanewise::expand(builder, context, op, &call)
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
pub(super) fn convert(builder: &mut Builder, op: CastOp, call: &Call) -> Result<Value> {
    let mode = match directed_rounding(call.text(builder, 1))? {
        Some(mode) if builder.type_of(call[0]) != call.ty => mode,
        _ => return Ok(builder.cast(op, call[0], call.ty)),
    };
    let bits = builder.width(call[0]);
    if bits > 64 {
        return Err(Error::unsupported(
            "an integer of over 64 bits can only be rounded to nearest",
        ));
    }
    let native_bits = bits.next_power_of_two().max(8);
    let source = match op {
        CastOp::SiToFp => builder.with_width(call[0], native_bits, Sign::Signed),
        CastOp::UiToFp => builder.with_width(call[0], native_bits, Sign::Unsigned),
        _ => call[0],
    };
    // Lane by lane, so that no later pass replaces a decorated instruction.
    let element = builder.module.types.scalar(call.ty);
    let lanes: Operands = builder
        .lanes_of(source)
        .iter()
        .map(|&lane| builder.cast(op, lane, element))
        .collect();
    let decoration = Decoration::new(spirv::Decoration::FPRoundingMode, &[mode as u32]);
    for id in lanes.iter().filter_map(|lane| lane.as_inst()) {
        builder.body.decorations.push((id, decoration.clone()));
    }
    Ok(builder.of_lanes(call.ty, &lanes))
}
