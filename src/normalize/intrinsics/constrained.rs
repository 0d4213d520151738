//! `llvm.experimental.constrained.*`. A device raises no exceptions and always rounds to nearest,
//! except in conversions and what `operations::rounding` adds, which can name a mode of their own.

use rspirv::spirv::{self, FPRoundingMode};

use super::{Call, Context, lanewise};
use crate::error::{Error, Result};
use crate::ir::intrinsics::{FloatOp, Lanewise, Sign};
use crate::ir::{Builder, CastOp, Decoration, Operands, TypeId, Value};
use crate::operations::rounding;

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
        let mode = directed_rounding(call.text(builder, value_count))?;
        call.arguments.truncate(value_count);
        if let Some(mode) = mode {
            return rounded_arithmetic(builder, context, op, &call, mode);
        }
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
    let lanes = builder.lanes_of(source);
    let convert =
        |builder: &mut Builder, lane: usize, element| builder.cast(op, lanes[lane], element);
    Ok(round_each_lane(builder, call.ty, mode, convert))
}

fn rounded_arithmetic(
    builder: &mut Builder,
    context: &mut Context,
    op: Lanewise,
    call: &Call,
    mode: FPRoundingMode,
) -> Result<Value> {
    // A `bfloat` is computed as a `float`, and would be rounded a second time.
    let is_bfloat = builder.module.types.scalar(call.ty) == TypeId::BF16;
    let op = match op {
        Lanewise::Instruction(op) if rounding::can_round(op) && !is_bfloat => op,
        _ => return Err(rounding::only_to_nearest()),
    };
    rounding::require(&builder.module.types, context.requirements)?;
    let arguments = call.arguments.iter();
    let arguments: Vec<_> = arguments.map(|&each| builder.lanes_of(each)).collect();
    let compute = |builder: &mut Builder, lane: usize, element| {
        let operands: Operands = arguments.iter().map(|lanes| lanes[lane]).collect();
        builder.push(op, element, &operands)
    };
    Ok(round_each_lane(builder, call.ty, mode, compute))
}

/// Lane by lane, so that no later pass replaces a decorated instruction.
fn round_each_lane(
    builder: &mut Builder,
    ty: TypeId,
    mode: FPRoundingMode,
    compute: impl Fn(&mut Builder, usize, TypeId) -> Value,
) -> Value {
    let types = &builder.module.types;
    let (element, count) = (types.scalar(ty), types.lanes(ty).unwrap_or(1) as usize);
    let lanes: Operands = (0..count)
        .map(|lane| compute(builder, lane, element))
        .collect();
    let decoration = Decoration::new(spirv::Decoration::FPRoundingMode, &[mode as u32]);
    for id in lanes.iter().filter_map(|lane| lane.as_inst()) {
        builder.body.decorations.push((id, decoration.clone()));
    }
    builder.of_lanes(ty, &lanes)
}
