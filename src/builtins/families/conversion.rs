//! `convert_*`, with saturation and rounding.

use rspirv::spirv::{Decoration, FPRoundingMode};

use super::prelude::*;
use crate::ir::CastOp;

pub static ROWS: &[Row] = &[
    row(
        "convert_{char,uchar,short,ushort,int,uint,long,ulong}{,2,3,4,8,16}{,_sat}{,_rte,_rtz,_rtp,_rtn}",
        &[Alike(INTEGERS), T],
        to_integer,
    ),
    row(
        "convert_{half,float,double}{,2,3,4,8,16}{,_rte,_rtz,_rtp,_rtn}",
        &[Alike(FLOATS), T],
        to_float,
    ),
];

/// The mode that a suffix such as `_rte` names.
pub fn rounding_mode(suffix: &str) -> Option<FPRoundingMode> {
    match suffix.strip_prefix('_').unwrap_or(suffix) {
        "rte" => Some(FPRoundingMode::RTE),
        "rtz" => Some(FPRoundingMode::RTZ),
        "rtp" => Some(FPRoundingMode::RTP),
        "rtn" => Some(FPRoundingMode::RTN),
        _ => None,
    }
}

fn to_integer(c: &mut Call) -> Result<Value> {
    let (to_signed, saturates) = (!c.choices[0].starts_with('u'), !c.choices[2].is_empty());
    if c.is_float(c.argument_type(0)) {
        // Toward zero is what the instructions do anyway.
        let rounding = rounding_mode(c.choices[3]).filter(|&mode| mode != FPRoundingMode::RTZ);
        return Ok(convert(
            c,
            if to_signed {
                Spv::ConvertFToS
            } else {
                Spv::ConvertFToU
            },
            saturates,
            rounding,
        ));
    }
    let from_signed = c.is_signed(0);
    let widening =
        c.b.module
            .types
            .bits(c.result)
            .cmp(&c.b.module.types.bits(c.argument_type(0)));
    Ok(match (saturates, from_signed, to_signed) {
        (true, true, false) => convert(c, Spv::SatConvertSToU, false, None),
        (true, false, true) if widening.is_le() => convert(c, Spv::SatConvertUToS, false, None),
        (true, true, true) if widening.is_lt() => convert(c, Spv::SConvert, true, None),
        (true, false, false) if widening.is_lt() => convert(c, Spv::UConvert, true, None),
        _ => c.b.resize(c.arguments[0], c.result, from_signed),
    })
}

fn to_float(c: &mut Call) -> Result<Value> {
    let (from, rounding) = (c.argument_type(0), rounding_mode(c.choices[2]));
    Ok(if !c.is_float(from) {
        convert(
            c,
            if c.is_signed(0) {
                Spv::ConvertSToF
            } else {
                Spv::ConvertUToF
            },
            false,
            rounding,
        )
    } else if c.b.module.types.bits(c.result) < c.b.module.types.bits(from) {
        convert(c, Spv::FConvert, false, rounding)
    } else {
        c.b.cast(CastOp::FpResize, c.arguments[0], c.result)
    })
}

/// A conversion of the first argument, with its decorations.
pub fn convert(c: &mut Call, op: Spv, saturates: bool, rounding: Option<FPRoundingMode>) -> Value {
    let value = c.emit(op, &[c.arguments[0]]);
    if saturates {
        c.decorate(value, Decoration::SaturatedConversion, &[]);
    }
    if let Some(mode) = rounding {
        c.decorate(value, Decoration::FPRoundingMode, &[mode as u32]);
    }
    value
}
