//! `llvm.matrix.*`, whose matrices are vectors that hold one column after the other.

use super::{Call, vector};
use crate::error::{Error, Result};
use crate::ir::intrinsics::{MatrixOp, Sign};
use crate::ir::{BinaryOp, Builder, Flags, Op, Operands, Type, TypeId, Value};

pub(super) fn expand(builder: &mut Builder, op: MatrixOp, call: &Call) -> Result<Option<Value>> {
    match op {
        MatrixOp::Transpose => transpose(builder, call).map(Some),
        MatrixOp::Multiply => multiply(builder, call).map(Some),
        MatrixOp::Load => load(builder, call).map(Some),
        MatrixOp::Store => store(builder, call).map(|()| None),
    }
}

/// The numbers of rows and of columns that the arguments at two positions state for a vector.
fn shape(builder: &Builder, call: &Call, ty: TypeId, positions: [usize; 2]) -> Result<(u64, u64)> {
    let rows = call.immediate(builder, positions[0])?;
    let columns = call.immediate(builder, positions[1])?;
    let lanes = builder.module.types.part_count(ty);
    if rows.checked_mul(columns) != Some(lanes) {
        return Err(Error::invalid(format!(
            "a vector of {lanes} lanes is no matrix of {rows} by {columns}"
        )));
    }
    Ok((rows, columns))
}

fn transpose(builder: &mut Builder, call: &Call) -> Result<Value> {
    let (_, columns) = shape(builder, call, call.ty, [1, 2])?;
    let lanes = builder.lanes_of(call[0]);
    Ok(builder.construct(call.ty, &vector::transposed(&lanes, columns as usize)))
}

fn multiply(builder: &mut Builder, call: &Call) -> Result<Value> {
    let (rows, inner) = shape(builder, call, builder.type_of(call[0]), [2, 3])?;
    shape(builder, call, builder.type_of(call[1]), [3, 4])?;
    shape(builder, call, call.ty, [2, 4])?;
    let left = builder.lanes_of(call[0]);
    let right = builder.lanes_of(call[1]);
    let mut lanes = Operands::new();
    for column in right.chunks(inner as usize) {
        for first in 0..rows as usize {
            builder.check_growth()?;
            let row = left[first..].iter().step_by(rows as usize);
            lanes.extend(sum_of_products(builder, row.zip(column), call.flags));
        }
    }
    Ok(builder.construct(call.ty, &lanes))
}

fn sum_of_products<'a>(
    builder: &mut Builder,
    factors: impl Iterator<Item = (&'a Value, &'a Value)>,
    flags: Flags,
) -> Option<Value> {
    let mut sum = None;
    for (&left, &right) in factors {
        let ty = builder.type_of(left);
        let (times, plus) = match builder.module.types[ty] {
            Type::Float(_) | Type::EncodedFloat(_) => (BinaryOp::FMul, BinaryOp::FAdd),
            _ => (BinaryOp::Mul, BinaryOp::Add),
        };
        let product = builder.push_flagged(Op::Binary(times), ty, &[left, right], flags);
        sum = Some(match sum {
            Some(sum) => builder.push_flagged(Op::Binary(plus), ty, &[sum, product], flags),
            None => product,
        });
    }
    sum
}

/// The address of each element of a matrix of type `ty`. From `first` on, the arguments are the
/// pointer, the stride, whether it is volatile, and the numbers of rows and of columns.
fn addresses(builder: &mut Builder, call: &Call, first: usize, ty: TypeId) -> Result<Operands> {
    let (rows, columns) = shape(builder, call, ty, [first + 3, first + 4])?;
    let types = &builder.module.types;
    let size = types.size(types.scalar(ty));
    let stride = builder.resize_as(call[first + 1], types.size_type(), Sign::Unsigned);
    let mut addresses = Operands::new();
    for column in 0..columns {
        let start = builder.advance(call[first], stride, column * size);
        for row in 0..rows {
            addresses.push(builder.offset(start, row * size));
        }
    }
    Ok(addresses)
}

fn load(builder: &mut Builder, call: &Call) -> Result<Value> {
    let element = builder.module.types.scalar(call.ty);
    let flags = call.volatility(builder, 2)?;
    let mut lanes = Operands::new();
    for address in addresses(builder, call, 0, call.ty)? {
        lanes.push(builder.load(element, address, 1, flags));
    }
    Ok(builder.construct(call.ty, &lanes))
}

fn store(builder: &mut Builder, call: &Call) -> Result<()> {
    let lanes = builder.lanes_of(call[0]);
    let flags = call.volatility(builder, 3)?;
    let addresses = addresses(builder, call, 1, builder.type_of(call[0]))?;
    for (address, lane) in addresses.into_iter().zip(lanes) {
        builder.store(address, lane, 1, flags);
    }
    Ok(())
}
