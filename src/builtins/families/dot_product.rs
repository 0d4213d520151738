//! `cl_khr_integer_dot_product`. Without SPIR-V's instructions it becomes products and sums.

use rspirv::spirv::PackedVectorFormat;

use super::prelude::*;
use crate::ir::{BinaryOp, CastOp};

const BYTES: Class = Class::of(&[TypeId::I8]).lanes(&[4]);

pub static ROWS: &[Row] = &[
    row("dot", &[INT, T, T], of_vectors).over(BYTES),
    row("dot_acc_sat", &[INT, T, T, INT], of_vectors).over(BYTES),
    row(
        "dot_4x8packed_{uu_uint,ss_int,us_int,su_int}",
        &[INT, INT, INT],
        of_packed,
    ),
    row(
        "dot_acc_sat_4x8packed_{uu_uint,ss_int,us_int,su_int}",
        &[INT, INT, INT, INT],
        of_packed,
    ),
];

fn of_vectors(c: &mut Call) -> Result<Value> {
    dot(c, [c.is_signed(0), c.is_signed(1)])
}

fn of_packed(c: &mut Call) -> Result<Value> {
    dot(
        c,
        [0, 1].map(|index| c.choices[0].as_bytes()[index] == b's'),
    )
}

/// The product of two vectors of four bytes, or of two words that hold them, and maybe a saturated sum.
fn dot(c: &mut Call, signs: [bool; 2]) -> Result<Value> {
    if !c.can_use(Capability::DotProduct) {
        return Ok(expand(c, signs));
    }
    let (plain, accumulating) = match signs {
        [true, true] => (Spv::SDot, Spv::SDotAccSat),
        [false, false] => (Spv::UDot, Spv::UDotAccSat),
        _ => (Spv::SUDot, Spv::SUDotAccSat),
    };
    let op = if c.arguments.len() == 3 {
        accumulating
    } else {
        plain
    };
    if signs == [false, true] {
        c.arguments.swap(0, 1);
    }
    if c.argument_type(0) == TypeId::I32 {
        c.require(Capability::DotProductInput4x8BitPacked)?;
        c.arguments.push(Value::literal(
            PackedVectorFormat::PackedVectorFormat4x8Bit as u32,
        ));
    } else {
        c.require(Capability::DotProductInput4x8Bit)?;
    }
    c.core(op)
}

/// Four products of bytes cannot overflow a word, so only the last addition saturates.
fn expand(c: &mut Call, signs: [bool; 2]) -> Value {
    let (bytes, words) = (
        c.types().vector(TypeId::I8, 4),
        c.types().vector(TypeId::I32, 4),
    );
    let [left, right] = [0, 1].map(|index| {
        let vector = c.b.cast(CastOp::Bitcast, c.arguments[index], bytes);
        c.b.resize(vector, words, signs[index])
    });
    let products = c.b.binary(BinaryOp::Mul, left, right);
    let [first, rest @ ..] = [0, 1, 2, 3].map(|lane| c.b.extract(products, lane));
    let sum = rest.into_iter().fold(first, |sum, product| {
        c.b.binary(BinaryOp::Add, sum, product)
    });
    let add = if signs == [false, false] {
        Std::u_add_sat
    } else {
        Std::s_add_sat
    };
    c.arguments.get(2).map_or(sum, |&accumulator| {
        c.b.push(Op::OpenCl(add), TypeId::I32, &[sum, accumulator])
    })
}
