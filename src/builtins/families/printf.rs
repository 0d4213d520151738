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
    // Local memory has no initial value, so a string that is defined there can only be a copy.
    let prefers_copy = match space {
        Space::Constant => false,
        Space::Local => true,
        _ => !call.requirements.try_extension(RELAXED_STRINGS),
    };
    if prefers_copy {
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
    let &Constant::Global(id) = call.builder.module.constants.get(start_of(call, address))? else {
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

/// The pointer before any casts, and before a `getelementptr` of its first element.
fn start_of(call: &Call, address: Value) -> Value {
    let (address, body) = (call.uncast(address), &call.builder.body);
    match address.as_inst().map(|id| (body[id].op, body.operands(id))) {
        Some((Op::Offset { .. }, &[base, index])) if call.constant(index) == Some(0) => {
            call.uncast(base)
        }
        _ => address,
    }
}
