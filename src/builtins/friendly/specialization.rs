//! Specialization constants.

use crate::builtins::call::Call;
use crate::error::Result;
use crate::ir::{CastOp, Constant, Op, TypeId, Value};
use crate::operations::signature::NUMBERS_AND_BOOLEANS;

/// `__spirv_SpecConstant(id, default)`.
pub fn scalar(call: &mut Call) -> Result<Value> {
    if let [id, default] = call.arguments[..]
        && NUMBERS_AND_BOOLEANS
            .scalars()
            .contains(call.types(), call.result)
        && has_default(call)
        && let Some(Ok(id)) = call.constant(id).map(u32::try_from)
        && let Some(default) = call.constant(default)
    {
        let default = match call.result {
            TypeId::BOOL => u64::from(default != 0),
            _ => default,
        };
        let constant = Constant::Specialization { id, default };
        return Ok(call.builder.module.constants.intern(call.result, constant));
    }
    Err(call.misuse("takes a constant id, and a constant scalar as its default"))
}

/// SYCL has given the default of a `bool` as a byte.
fn has_default(call: &Call) -> bool {
    let given = call.argument_type(1);
    given == call.result || (given, call.result) == (TypeId::I8, TypeId::BOOL)
}

/// `__spirv_SpecConstantComposite(part...)`.
pub fn composite(call: &mut Call) -> Result<Value> {
    const MISUSE: &str = "takes each part of its result";
    let count = call.arguments.len();
    if count == 0 || call.types().part_count(call.result) != count as u64 {
        return Err(call.misuse(MISUSE));
    }
    for index in 0..count {
        let given = call.argument_type(index);
        let part = call.types().part(call.result, index as u64);
        match part.map(|part| part.ty) {
            Some(ty) if ty == given => {}
            // A `bool` member is a byte.
            Some(TypeId::I8) if given == TypeId::BOOL => {
                let truth = call.arguments[index];
                call.arguments[index] = call.builder.cast(CastOp::ZExt, truth, TypeId::I8);
            }
            _ => return Err(call.misuse(MISUSE)),
        }
    }
    if call
        .arguments
        .iter()
        .all(|part| part.as_constant().is_some())
    {
        let constant = Constant::Composite(call.arguments[..].into());
        return Ok(call.builder.module.constants.intern(call.result, constant));
    }
    Ok(call
        .builder
        .push(Op::Construct, call.result, &call.arguments))
}
