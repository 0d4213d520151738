//! Fits a call's arguments to the operands that SPIR-V's grammar lists.

use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};

use crate::builtins::call::Call;
use crate::error::Result;
use crate::ir::{TypeId, Value};
use crate::spirv::{grammar, is_defined};

/// Checks the number of arguments, and turns those that SPIR-V writes as numbers into literals.
pub fn encode(c: &mut Call, operands: &[LogicalOperand]) -> Result<()> {
    if encode_from(c, operands, 0)? < c.arguments.len() {
        return Err(c.misuse("has more arguments than its instruction has operands"));
    }
    Ok(())
}

/// Returns the position of the first argument that is left over.
fn encode_from(c: &mut Call, operands: &[LogicalOperand], mut position: usize) -> Result<usize> {
    for operand in operands.iter().filter(|operand| {
        !matches!(
            operand.kind,
            OperandKind::IdResult | OperandKind::IdResultType
        )
    }) {
        if operand.quantifier == OperandQuantifier::One && position == c.arguments.len() {
            return Err(c.misuse("has fewer arguments than its instruction has operands"));
        }
        while position < c.arguments.len() {
            position = encode_one(c, operand.kind, position)?;
            if operand.quantifier != OperandQuantifier::ZeroOrMore {
                break;
            }
        }
    }
    Ok(position)
}

fn encode_one(c: &mut Call, kind: OperandKind, position: usize) -> Result<usize> {
    let place = position + 1;
    match kind {
        OperandKind::IdRef => return Ok(position + 1),
        OperandKind::IdScope | OperandKind::IdMemorySemantics
            if c.argument_type(position) == TypeId::I32 =>
        {
            return Ok(position + 1);
        }
        OperandKind::IdScope | OperandKind::IdMemorySemantics => {
            return Err(c.misuse(&format!("takes an i32 as argument {place}")));
        }
        _ => {}
    }
    let number = c
        .constant(c.arguments[position])
        .and_then(|number| u32::try_from(number).ok());
    let Some(number) = number.filter(|&number| Value::literal(number).as_literal() == Some(number))
    else {
        return Err(c.misuse(&format!("takes a small constant as argument {place}")));
    };
    if !is_defined(kind, number) {
        return Err(c.misuse(&format!(
            "has no such choice as {number} for argument {place}"
        )));
    }
    c.arguments[position] = Value::literal(number);
    let bits = grammar::bits(if grammar::is_mask_with_parameters(kind) {
        number
    } else {
        0
    });
    bits.into_iter().try_fold(position + 1, |next, bit| {
        match grammar::parameters(kind, bit) {
            Some(parameters) => encode_from(c, &parameters, next),
            None => Err(c.misuse(&format!("has an unknown bit in argument {place}"))),
        }
    })
}
