//! `printf`.

use super::prelude::*;
use crate::ir::{Constant, Global, Linkage, Name, Space};

const RELAXED_STRINGS: &str = "SPV_EXT_relaxed_printf_string_address_space";

pub static ROWS: &[Row] = &[row("printf", &[INT, Pointer, Rest], printf)];

pub fn printf(c: &mut Call) -> Result<Value> {
    let space = |c: &Call, index| c.b.module.types.space(c.argument_type(index));
    match space(c, 0) {
        Some(Space::Constant) => {}
        Some(_) if c.shared.requirements.try_extension(RELAXED_STRINGS) => {}
        Some(_) => match constant_copy(c, c.arguments[0]) {
            Some(copy) => c.arguments[0] = copy,
            None => c.shared.requirements.extension(RELAXED_STRINGS)?,
        },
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

/// A copy in constant memory of the string at an address, if that is a variable that never changes.
fn constant_copy(c: &mut Call, address: Value) -> Option<Value> {
    let &Constant::Global(id) = c.b.module.constants.get(c.uncast(address))? else {
        return None;
    };
    let globals = &mut c.b.module.globals;
    if !globals[id].read_only || globals[id].initializer.is_none() {
        return None;
    }
    let copy = *c.shared.constant_copies.entry(id).or_insert_with(|| {
        let original = globals[id].clone();
        globals.push(Global {
            name: Name::default(),
            space: Space::Constant,
            linkage: Linkage::Internal,
            ..original
        })
    });
    Some(c.b.module.address_of_global(copy))
}
