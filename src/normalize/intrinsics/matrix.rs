//! `llvm.matrix.*`, whose matrices are vectors that hold one column after the other.

use super::{Call, vector};
use crate::error::Result;
use crate::ir::{BinaryOp, Builder, Flags, Op, Operands, Type, TypeId, Value};

pub(super) fn transpose(b: &mut Builder, call: &Call) -> Result<Value> {
    let (lanes, columns) = (b.lanes_of(call[0]), call.immediate(b, 2)?);
    Ok(b.construct(call.ty, &vector::transposed(&lanes, columns as usize)))
}

pub(super) fn multiply(b: &mut Builder, call: &Call) -> Result<Value> {
    let (left, right) = (b.lanes_of(call[0]), b.lanes_of(call[1]));
    let (rows, inner) = (
        call.immediate(b, 2)? as usize,
        call.immediate(b, 3)? as usize,
    );
    let element = b.module.types.scalar(call.ty);
    let is_float = matches!(b.module.types[element], Type::Float(_));
    let [times, plus] = if is_float {
        [BinaryOp::FMul, BinaryOp::FAdd]
    } else {
        [BinaryOp::Mul, BinaryOp::Add]
    };
    let mut lanes = Operands::new();
    for (column, row) in right
        .chunks(inner)
        .flat_map(|column| (0..rows).map(move |row| (column, row)))
    {
        b.check_growth()?;
        let mut sum = None;
        for (&left, &right) in left[row..].iter().step_by(rows).zip(column) {
            let product = b.push_flagged(Op::Binary(times), element, &[left, right], call.flags);
            sum = Some(sum.map_or(product, |sum| {
                b.push_flagged(Op::Binary(plus), element, &[sum, product], call.flags)
            }));
        }
        lanes.extend(sum);
    }
    Ok(b.construct(call.ty, &lanes))
}

/// The address of each element, and the flags of the accesses. From `first` on, the arguments are
/// the pointer, the stride, whether it is volatile, and the numbers of rows and of columns.
fn elements(
    b: &mut Builder,
    call: &Call,
    first: usize,
    element: TypeId,
) -> Result<(Operands, Flags)> {
    let (rows, columns) = (call.immediate(b, first + 3)?, call.immediate(b, first + 4)?);
    let (size, stride) = (
        b.module.types.size(element),
        b.resize(call[first + 1], b.module.types.size_type(), false),
    );
    let mut addresses = Operands::new();
    for column in 0..columns {
        let start = b.advance(call[first], stride, column * size);
        addresses.extend((0..rows).map(|row| b.offset(start, row * size)));
    }
    Ok((addresses, super::memory::volatility(b, call, first + 2)?))
}

pub(super) fn load(b: &mut Builder, call: &Call) -> Result<Value> {
    let element = b.module.types.scalar(call.ty);
    let (addresses, flags) = elements(b, call, 0, element)?;
    let lanes: Operands = addresses
        .iter()
        .map(|&address| b.load(element, address, 1, flags))
        .collect();
    Ok(b.construct(call.ty, &lanes))
}

pub(super) fn store(b: &mut Builder, call: &Call) -> Result<Option<Value>> {
    let lanes = b.lanes_of(call[0]);
    let (addresses, flags) = elements(b, call, 1, b.type_of(lanes[0]))?;
    addresses
        .iter()
        .zip(lanes)
        .for_each(|(&address, lane)| b.store(address, lane, 1, flags));
    Ok(None)
}
