//! `printf`.

use super::prelude::*;
use crate::ir::{Constant, Global, Linkage, Name, Space};

const RELAXED_STRINGS: &str = "SPV_EXT_relaxed_printf_string_address_space";

pub static ROWS: &[Row] = &[opencl("printf", Std::printf).adapted_by(printf)];

pub fn printf(call: &mut Call, op: Op) -> Result<Value> {
    let mut format = call.arguments[0];
    let Some(space) = call.builder.space_of(format) else {
        return Err(call.misuse("takes a pointer to its format"));
    };
    if space != Space::Constant && !call.requirements.try_extension(RELAXED_STRINGS) {
        match constant_copy(call, format) {
            Some(copy) => format = copy,
            None => call.requirements.extension(RELAXED_STRINGS)?,
        }
    }
    call.arguments[0] = call.builder.view(format, TypeId::I8);
    // `%s` needs a pointer to characters, not to their array.
    for index in 1..call.arguments.len() {
        if call.is_pointer(call.argument_type(index)) {
            call.arguments[index] = call.reinterpret(call.arguments[index], TypeId::I8);
        }
    }
    call.write(op)
}

/// A copy in constant memory of the string at an address, if that is a variable that never changes.
fn constant_copy(call: &mut Call, address: Value) -> Option<Value> {
    let &Constant::Global(id) = call.builder.module.constants.get(call.uncast(address))? else {
        return None;
    };
    let globals = &mut call.builder.module.globals;
    if !globals[id].read_only || globals[id].initializer.is_none() {
        return None;
    }
    let copy = *call.format_copies.entry(id).or_insert_with(|| {
        let original = globals[id].clone();
        globals.push(Global {
            name: Name::default(),
            space: Space::Constant,
            linkage: Linkage::Internal,
            ..original
        })
    });
    Some(call.builder.module.address_of_global(copy))
}
