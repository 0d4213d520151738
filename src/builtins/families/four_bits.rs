//! Conversions to and from E2M1 floats and signed integers of 4 bits. Each has 16 values, so core SPIR-V does.
//!
//! The input holds them in `i4`, or packs them into any integers of as many bits, the first lowest.

use super::prelude::*;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, CastOp, IntPredicate, Operands, Type};

pub static ROWS: &[Row] = &[
    custom(
        "__builtin_spirv_Convert{E2M1,Int4}To{FP16,BF16,E4M3,E5M2}{EXT,INTEL}",
        &[Unchecked, Unchecked],
        widen,
    ),
    custom(
        "__builtin_spirv_Convert{FP16,BF16}To{E2M1,Int4}{EXT,INTEL}",
        &[Unchecked, Unchecked],
        narrow,
    ),
    custom(
        "__builtin_spirv_ConvertInt4ToInt8INTEL",
        &[Unchecked, Unchecked],
        extend,
    ),
];

/// By their bits. The fourth bit is the sign.
const E2M1_MAGNITUDES: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];

/// A wider float.
struct Format {
    /// What the input holds it in.
    ty: TypeId,
    exponent_bits: u32,
    fraction_bits: u32,
}

impl Format {
    fn named(name: &str) -> Self {
        let (ty, exponent_bits, fraction_bits) = match name {
            "FP16" => (TypeId::F16, 5, 10),
            "BF16" => (TypeId::BF16, 8, 7),
            "E4M3" => (TypeId::I8, 4, 3),
            _ => (TypeId::I8, 5, 2),
        };
        Self {
            ty,
            exponent_bits,
            fraction_bits,
        }
    }

    /// The bits of zero, or of a normal number that the format holds exactly.
    fn encode(&self, number: f32) -> i64 {
        let sign =
            i64::from(number.is_sign_negative()) << (self.exponent_bits + self.fraction_bits);
        if number == 0.0 {
            return sign;
        }
        let bias = (1 << (self.exponent_bits - 1)) - 1;
        let with_float_bias = i64::from(number.abs().to_bits() >> (23 - self.fraction_bits));
        sign | (with_float_bias + ((bias - 127) << self.fraction_bits))
    }
}

/// `i4` in as many lanes as `wide` has. Checks that `packed` has those bits, and `wide` this element.
fn nibbles(call: &mut Call, packed: TypeId, wide: TypeId, element: TypeId) -> Result<TypeId> {
    let types = call.types_mut();
    let nibble = types.int(4);
    let nibbles = types.shaped_like(wide, nibble);
    let is_integer = matches!(types[types.scalar(packed)], Type::Int(_));
    if !is_integer || types.bits(packed) != types.bits(nibbles) || types.scalar(wide) != element {
        return Err(call.misuse(
            "converts between integers with 4 bits for each lane, and the numbers of its name",
        ));
    }
    Ok(nibbles)
}

fn widen(call: &mut Call) -> Result<Value> {
    let format = Format::named(call.choices[1]);
    let nibbles = nibbles(call, call.argument_type(0), call.result, format.ty)?;
    let is_float = call.choices[0] == "E2M1";
    let number = |bits: usize| match (is_float, bits) {
        (true, ..8) => E2M1_MAGNITUDES[bits],
        (true, _) => -E2M1_MAGNITUDES[bits - 8],
        (false, ..8) => bits as f32,
        (false, _) => bits as f32 - 16.0,
    };
    let builder = &mut *call.builder;
    let element = builder
        .module
        .types
        .int(builder.module.types.bits(format.ty));
    let entries: Operands = (0..16)
        .map(|bits| builder.number(element, format.encode(number(bits))))
        .collect();
    let table_type = builder.module.types.vector(element, 16);
    let table = builder.construct(table_type, &entries);
    let indices = builder.cast(CastOp::Bitcast, call.arguments[0], nibbles);
    let mut lanes = builder.lanes_of(indices);
    for lane in &mut lanes {
        let index = builder.with_width(*lane, 32, Sign::Unsigned);
        *lane = builder.push(Op::ExtractElement, element, &[table, index]);
    }
    let integers = builder.module.types.shaped_like(call.result, element);
    let bits = builder.of_lanes(integers, &lanes);
    Ok(builder.bits_as(bits, call.result))
}

fn extend(call: &mut Call) -> Result<Value> {
    let nibbles = nibbles(call, call.argument_type(0), call.result, TypeId::I8)?;
    let value = call
        .builder
        .cast(CastOp::Bitcast, call.arguments[0], nibbles);
    Ok(call.builder.cast(CastOp::SExt, value, call.result))
}

fn narrow(call: &mut Call) -> Result<Value> {
    let format = Format::named(call.choices[0]);
    let nibbles = nibbles(call, call.result, call.argument_type(0), format.ty)?;
    let value = match call.choices[1] {
        "Int4" => call
            .builder
            .cast(CastOp::FpToSi, call.arguments[0], nibbles),
        _ => nearest_e2m1(call, &format),
    };
    Ok(call.builder.cast(CastOp::Bitcast, value, call.result))
}

/// Counts the midpoints below the magnitude. E2M1 has no infinity or NaN, so those become 6.
fn nearest_e2m1(call: &mut Call, format: &Format) -> Value {
    let builder = &mut *call.builder;
    let bits = builder.bits_of(call.arguments[0]);
    let magnitude = builder.binary_with(BinaryOp::And, bits, i16::MAX.into());
    let sign = builder.binary(BinaryOp::Xor, bits, magnitude);
    let mut code = builder.shift(BinaryOp::LShr, sign, 12);
    for (lower, pair) in E2M1_MAGNITUDES.windows(2).enumerate() {
        // A tie goes to the even code.
        let predicate = if lower % 2 == 0 {
            IntPredicate::Ugt
        } else {
            IntPredicate::Uge
        };
        let is_past = builder.icmp_with(
            predicate,
            magnitude,
            format.encode(pair[0].midpoint(pair[1])),
        );
        let step = builder.cast(CastOp::ZExt, is_past, builder.type_of(bits));
        code = builder.binary(BinaryOp::Add, code, step);
    }
    builder.with_width(code, 4, Sign::Unsigned)
}
