//! Operands that SPIR-V takes only as constants.
//!
//! An optimizer turns `c ? f(2) : f(4)` into `f(c ? 2 : 4)`, so a choice among constants must do too.

use crate::ir::{Builder, Constant, Value};

/// The numbers that selects and phis choose `value` from. None if it can be anything else.
pub fn possible_numbers(builder: &Builder, value: Value) -> Option<Vec<u64>> {
    const MAX_VALUES: usize = 64;
    let constants = &builder.module.constants;
    let mut numbers = Vec::new();
    for choice in builder.body.possible_constants(value, MAX_VALUES)? {
        if constants.get(choice) != Some(&Constant::Undef) {
            numbers.push(constants.bits(choice)?);
        }
    }
    (!numbers.is_empty()).then_some(numbers)
}
