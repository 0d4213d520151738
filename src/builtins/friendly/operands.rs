//! Fits a call's arguments to the operands that SPIR-V's grammar lists.

use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};

use crate::builtins::call::Call;
use crate::error::Result;
use crate::ir::{TypeId, Value};
use crate::operations::enumerants;
use crate::spirv::grammar;

/// Checks the number of arguments, and turns those that SPIR-V writes as numbers into literals.
pub fn encode(call: &mut Call, operands: &[LogicalOperand]) -> Result<()> {
    if encode_from(call, operands, 0)? < call.arguments.len() {
        return Err(call.misuse("has more arguments than its instruction has operands"));
    }
    Ok(())
}

/// Returns the position of the first argument that is left over.
fn encode_from(call: &mut Call, operands: &[LogicalOperand], mut position: usize) -> Result<usize> {
    for operand in operands {
        if matches!(
            operand.kind,
            OperandKind::IdResult | OperandKind::IdResultType
        ) {
            continue;
        }
        if operand.quantifier == OperandQuantifier::One && position == call.arguments.len() {
            return Err(call.misuse("has fewer arguments than its instruction has operands"));
        }
        while position < call.arguments.len() {
            position = encode_one(call, operand.kind, position)?;
            if operand.quantifier != OperandQuantifier::ZeroOrMore {
                break;
            }
        }
    }
    Ok(position)
}

/// Returns the position after the operand, and after those that the bits of a mask bring.
fn encode_one(call: &mut Call, kind: OperandKind, position: usize) -> Result<usize> {
    let mut next = position + 1;
    // Messages count the arguments from 1.
    let ordinal = position + 1;
    if kind == OperandKind::IdRef {
        return Ok(next);
    }
    if matches!(kind, OperandKind::IdScope | OperandKind::IdMemorySemantics) {
        if call.argument_type(position) != TypeId::I32 {
            return Err(call.misuse(&format!("takes an i32 as argument {ordinal}")));
        }
        return Ok(next);
    }
    let Some(number) = small_constant(call, call.arguments[position]) else {
        return Err(call.misuse(&format!("takes a small constant as argument {ordinal}")));
    };
    if !enumerants::is_defined(kind, number) {
        return Err(call.misuse(&format!(
            "has no such choice as {number} for argument {ordinal}"
        )));
    }
    enumerants::require(call.requirements, kind, number)?;
    call.arguments[position] = Value::literal(number);
    if grammar::is_mask_with_parameters(kind) {
        for bit in grammar::bits(number) {
            let Some(parameters) = grammar::parameters(kind, bit) else {
                return Err(call.misuse(&format!("has an unknown bit in argument {ordinal}")));
            };
            next = encode_from(call, &parameters, next)?;
        }
    }
    Ok(next)
}

/// A constant that a literal can hold.
fn small_constant(call: &Call, value: Value) -> Option<u32> {
    let number = u32::try_from(call.constant(value)?).ok()?;
    (Value::literal(number).as_literal() == Some(number)).then_some(number)
}
