//! `printf`.

use super::prelude::*;
use crate::ir::Space;

const RELAXED_STRINGS: &str = "SPV_EXT_relaxed_printf_string_address_space";

pub static ROWS: &[Row] = &[row("printf", &[INT, Pointer, Rest], printf)];

pub fn printf(c: &mut Call) -> Result<Value> {
    let space = |c: &Call, index| c.b.module.types.space(c.argument_type(index));
    match space(c, 0) {
        Some(Space::Constant) => {}
        Some(_) => c.shared.requirements.extension(RELAXED_STRINGS)?,
        None => return Err(c.misuse("takes a pointer to its format")),
    }
    c.arguments[0] = c.b.view(c.arguments[0], TypeId::I8);
    // `%s` needs a pointer to characters, not to their array.
    for index in 1..c.arguments.len() {
        if space(c, index).is_some() {
            c.arguments[index] = c.reinterpret(c.arguments[index], TypeId::I8);
        }
    }
    c.extended(Std::printf)
}
