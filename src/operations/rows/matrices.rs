//! SPV_KHR_cooperative_matrix. Arithmetic and conversions on matrices have the rows of their elements.

use super::prelude::*;
use crate::error::Error;
use crate::ir::Matrix;

pub(super) fn row(op: Spv) -> Option<Operation> {
    let operation = match op {
        // The last two are the layout and the stride.
        Spv::CooperativeMatrixLoadKHR => {
            takes(&[AnyMatrix, Pointer, INT, Index]).accesses(Spaces::READ)
        }
        Spv::CooperativeMatrixStoreKHR => {
            takes(&[Void, Pointer, AnyMatrix, INT, Index]).accesses(Spaces::WRITE)
        }
        Spv::CooperativeMatrixMulAddKHR => {
            takes(&[AnyMatrix, AnyMatrix, AnyMatrix, AnyMatrix]).written_by(multiply_add)
        }
        // `emit` writes the operand's type in its place.
        Spv::CooperativeMatrixLengthKHR => takes(&[INT, AnyMatrix]),
        _ => return None,
    };
    Some(operation.needs(Capability::CooperativeMatrixKHR))
}

/// A signature cannot say how the shapes go together.
fn multiply_add(builder: &mut Builder, _: &mut Requirements, request: Request) -> Result<Value> {
    let matrix = |ty| {
        builder
            .module
            .types
            .as_matrix(ty)
            .expect("the signature has matrices")
    };
    let [left, right, addend] =
        [0, 1, 2].map(|index| matrix(builder.type_of(request.operands[index])));
    let has_shape_of_product = |sum: Matrix| (sum.rows, sum.columns) == (left.rows, right.columns);
    if left.columns != right.rows
        || !has_shape_of_product(addend)
        || !has_shape_of_product(matrix(request.result))
    {
        return Err(Error::invalid(
            "the shapes of the matrices do not fit a product and its sum",
        ));
    }
    Ok(request.push(builder))
}
