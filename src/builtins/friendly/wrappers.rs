//! Numbers inside structs. SYCL's `half` is `struct { _Float16 bits; }`, and templates pass it on as it is.

use crate::builtins::call::Call;
use crate::error::Result;
use crate::ir::{Attributes, Flags, TypeId, Types, Value};
use crate::operations::signature::OperandType;

/// Runs `lower` with bare numbers where the call has wrapped ones for the generic type of `signature`.
pub fn with_bare_values(
    call: &mut Call,
    signature: &[OperandType],
    lower: impl FnOnce(&mut Call) -> Result<Value>,
) -> Result<Value> {
    let Some((&result, operands)) = signature.split_first() else {
        return lower(call);
    };
    for (index, &operand) in operands.iter().enumerate().take(call.arguments.len()) {
        if operand == OperandType::T {
            call.arguments[index] = bare_argument(call, index);
        }
    }
    if result != OperandType::T {
        return lower(call);
    }
    let mut wrappers = Vec::new();
    while let Some(inner) = wrapped(call.types(), call.result) {
        wrappers.push(call.result);
        call.result = inner;
    }
    let mut value = lower(call)?;
    for &wrapper in wrappers.iter().rev() {
        value = call.builder.construct(wrapper, &[value]);
    }
    Ok(value)
}

pub fn bare_argument(call: &mut Call, index: usize) -> Value {
    let mut value = call.arguments[index];
    // A parameter for the result may have come first.
    let parameters = &call.builder.module.functions[call.callee].parameters;
    let first = parameters.len().saturating_sub(call.arguments.len());
    if let Some(parameter) = parameters.get(first + index)
        && parameter.attributes.contains(Attributes::BY_VALUE)
        && let Some(storage) = parameter.storage
    {
        let align = match parameter.align {
            0 => call.types().align(storage) as u32,
            stated => stated,
        };
        value = call.builder.load(storage, value, align, Flags::empty());
    }
    while wrapped(call.types(), call.builder.type_of(value)).is_some() {
        value = call.builder.extract(value, 0);
    }
    value
}

/// The one part of a struct or array that has no other.
fn wrapped(types: &Types, ty: TypeId) -> Option<TypeId> {
    if !types.is_aggregate(ty) || types.part_count(ty) != 1 {
        return None;
    }
    Some(types.part(ty, 0)?.ty)
}
