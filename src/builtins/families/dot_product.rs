//! `cl_khr_integer_dot_product`.

use rspirv::spirv::PackedVectorFormat;

use super::prelude::*;
use crate::ir::intrinsics::Sign;

const BYTES: Class = Class::of(&[TypeId::I8]).lanes(&[4]);

pub static ROWS: &[Row] = &[
    custom("dot", &[INT, T, T], of_vectors).over(BYTES),
    custom("dot_acc_sat", &[INT, T, T, INT], of_vectors).over(BYTES),
    custom(
        "dot_4x8packed_{uu_uint,ss_int,us_int,su_int}",
        &[INT, INT, INT],
        of_words,
    ),
    custom(
        "dot_acc_sat_4x8packed_{uu_uint,ss_int,us_int,su_int}",
        &[INT, INT, INT, INT],
        of_words,
    ),
];

fn of_vectors(call: &mut Call) -> Result<Value> {
    let op = choose(call, call.sign(0), call.sign(1));
    call.write(Core(op))
}

/// The name has a letter for the sign of each factor.
fn of_words(call: &mut Call) -> Result<Value> {
    let (left, right) = match &call.choices[0][..2] {
        "ss" => (Sign::Signed, Sign::Signed),
        "su" => (Sign::Signed, Sign::Unsigned),
        "us" => (Sign::Unsigned, Sign::Signed),
        _ => (Sign::Unsigned, Sign::Unsigned),
    };
    let op = choose(call, left, right);
    let format = PackedVectorFormat::PackedVectorFormat4x8Bit;
    call.arguments.push(Value::literal(format as u32));
    call.write(Core(op))
}

/// Gives the operation, and puts a signed factor before an unsigned one as SPIR-V has it.
fn choose(call: &mut Call, left: Sign, right: Sign) -> Spv {
    if left == Sign::Unsigned && right == Sign::Signed {
        call.arguments.swap(0, 1);
    }
    let (plain, accumulating) = match (left, right) {
        (Sign::Signed, Sign::Signed) => (Spv::SDot, Spv::SDotAccSat),
        (Sign::Unsigned, Sign::Unsigned) => (Spv::UDot, Spv::UDotAccSat),
        _ => (Spv::SUDot, Spv::SUDotAccSat),
    };
    if call.arguments.len() == 3 {
        accumulating
    } else {
        plain
    }
}
