//! `convert_*`, with saturation and rounding.

use rspirv::spirv::{self, FPRoundingMode};

use super::prelude::*;
use crate::ir::intrinsics::Sign;
use crate::ir::{CastOp, Decoration};

pub static ROWS: &[Row] = &[
    custom(
        "convert_{char,uchar,short,ushort,int,uint,long,ulong}{,2,3,4,8,16}{,_sat}{,_rte,_rtz,_rtp,_rtn}",
        &[Alike(INTEGERS), T],
        to_integer,
    ),
    custom(
        "convert_{half,float,double}{,2,3,4,8,16}{,_rte,_rtz,_rtp,_rtn}",
        &[Alike(FLOATS), T],
        to_float,
    ),
];

/// What the suffixes of a name ask of a conversion.
#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    saturates: bool,
    rounding: Option<FPRoundingMode>,
}

impl Modifiers {
    /// Reads `sat` and `rte`, with or without their underscores, and passes over other words.
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut modifiers = Self::default();
        for word in words {
            modifiers.saturates |= word.trim_start_matches('_') == "sat";
            modifiers.rounding = modifiers.rounding.or(rounding_mode(word));
        }
        modifiers
    }
}

/// The mode that a suffix such as `_rte` names.
pub fn rounding_mode(suffix: &str) -> Option<FPRoundingMode> {
    match suffix.trim_start_matches('_') {
        "rte" => Some(FPRoundingMode::RTE),
        "rtz" => Some(FPRoundingMode::RTZ),
        "rtp" => Some(FPRoundingMode::RTP),
        "rtn" => Some(FPRoundingMode::RTN),
        _ => None,
    }
}

fn to_integer(call: &mut Call) -> Result<Value> {
    let to_signed = !call.choices[0].starts_with('u');
    let mut modifiers = Modifiers::of(call.choices.iter().copied());
    let from = call.argument_type(0);
    if call.is_float(from) {
        // Toward zero is what the instructions do anyway.
        if modifiers.rounding == Some(FPRoundingMode::RTZ) {
            modifiers.rounding = None;
        }
        let op = if to_signed {
            Spv::ConvertFToS
        } else {
            Spv::ConvertFToU
        };
        return convert(call, op, modifiers);
    }
    let sign = call.sign(0);
    let from_signed = sign == Sign::Signed;
    let (from_bits, to_bits) = (call.types().bits(from), call.types().bits(call.result));
    if modifiers.saturates {
        modifiers.rounding = None;
        // In the remaining cases every value fits.
        if from_signed && !to_signed {
            return call.write(Core(Spv::SatConvertSToU));
        }
        if !from_signed && to_signed && to_bits <= from_bits {
            return call.write(Core(Spv::SatConvertUToS));
        }
        if to_bits < from_bits {
            let op = if to_signed {
                Spv::SConvert
            } else {
                Spv::UConvert
            };
            return convert(call, op, modifiers);
        }
    }
    Ok(call.builder.resize_as(call.arguments[0], call.result, sign))
}

fn to_float(call: &mut Call) -> Result<Value> {
    let from = call.argument_type(0);
    let modifiers = Modifiers::of(call.choices.iter().copied());
    if !call.is_float(from) {
        let op = match call.sign(0) {
            Sign::Signed => Spv::ConvertSToF,
            Sign::Unsigned => Spv::ConvertUToF,
        };
        return convert(call, op, modifiers);
    }
    if call.types().bits(call.result) < call.types().bits(from) {
        return convert(call, Spv::FConvert, modifiers);
    }
    Ok(call
        .builder
        .cast(CastOp::FpResize, call.arguments[0], call.result))
}

/// A conversion of the argument, with its decorations.
pub fn convert(call: &mut Call, op: Spv, modifiers: Modifiers) -> Result<Value> {
    let value = call.write(Core(op))?;
    let id = value.as_inst().expect("a conversion is one instruction");
    let decorations = &mut call.builder.body.decorations;
    if modifiers.saturates {
        decorations.push((
            id,
            Decoration::new(spirv::Decoration::SaturatedConversion, &[]),
        ));
    }
    if let Some(mode) = modifiers.rounding {
        decorations.push((
            id,
            Decoration::new(spirv::Decoration::FPRoundingMode, &[mode as u32]),
        ));
    }
    Ok(value)
}
