//! Dot products of integers. A scalar operand is a word that holds four bytes.

use super::prelude::*;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, CastOp, Type};

pub(super) fn row(op: Spv) -> Option<Operation> {
    let operation = match op {
        Spv::SDot | Spv::UDot | Spv::SUDot => takes(&[Index, T, T, Literal]),
        Spv::SDotAccSat | Spv::UDotAccSat | Spv::SUDotAccSat => {
            takes(&[Index, T, T, Index, Literal])
        }
        _ => return None,
    };
    Some(
        operation
            .over(INTEGERS)
            .provided(widths_agree)
            .needs(Capability::DotProduct)
            .needs_by(input_capability)
            .otherwise(products_and_sums),
    )
}

fn widths_agree(product: &Instance) -> Verdict {
    let (types, factor) = (product.types(), product.type_of(0));
    let has_format = product
        .operands
        .last()
        .is_some_and(|last| last.as_literal().is_some());
    let lane_bits = match types.lanes(factor) {
        Some(_) if !has_format => types.bits(types.scalar(factor)),
        None if has_format && factor == TypeId::I32 => 8,
        _ => return Err("takes vectors, or else words and their packed format"),
    };
    demand(
        types.bits(product.result) >= lane_bits,
        "gives no narrower result than its lanes",
    )?;
    let accumulates = product.operands.len() - usize::from(has_format) == 3;
    demand(
        !accumulates || product.type_of(2) == product.result,
        "takes an accumulator of the result's type",
    )
}

fn input_capability(builder: &Builder, request: &Request) -> Option<Capability> {
    Some(
        match builder.module.types[builder.type_of(request.operands[0])] {
            Type::Int(32) => Capability::DotProductInput4x8BitPacked,
            Type::Vector {
                element: TypeId::I8,
                len: 4,
            } => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        },
    )
}

/// Only the addition of the accumulator saturates. SPIR-V leaves an overflow before it undefined.
fn products_and_sums(
    builder: &mut Builder,
    _: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let (left_sign, right_sign) = match request.op {
        Op::Core(Spv::SDot | Spv::SDotAccSat) => (Sign::Signed, Sign::Signed),
        Op::Core(Spv::UDot | Spv::UDotAccSat) => (Sign::Unsigned, Sign::Unsigned),
        _ => (Sign::Signed, Sign::Unsigned),
    };
    let width = builder.module.types.bits(request.result);
    let left = unpacked(builder, request.operands[0]);
    let left = builder.with_width(left, width, left_sign);
    let right = unpacked(builder, request.operands[1]);
    let right = builder.with_width(right, width, right_sign);

    let products = builder.binary(BinaryOp::Mul, left, right);
    let products = builder.lanes_of(products);
    let mut sum = products[0];
    for &product in &products[1..] {
        sum = builder.binary(BinaryOp::Add, sum, product);
    }
    let add = match request.op {
        Op::Core(Spv::UDotAccSat) => Std::u_add_sat,
        Op::Core(Spv::SDotAccSat | Spv::SUDotAccSat) => Std::s_add_sat,
        _ => return Ok(sum),
    };
    let accumulator = builder.with_width(request.operands[2], width, left_sign);
    Ok(builder.opencl(add, &[sum, accumulator]))
}

fn unpacked(builder: &mut Builder, operand: Value) -> Value {
    if builder.type_of(operand) != TypeId::I32 {
        return operand;
    }
    let bytes = builder.module.types.vector(TypeId::I8, 4);
    builder.cast(CastOp::Bitcast, operand, bytes)
}
