//! Takes the function addresses out of block literals.
//!
//! Core SPIR-V has no such values. Nothing reads them either: OpenCL C fixes each block variable
//! at compile time, so clang calls a block's function directly.

use crate::error::Result;
use crate::ir::{Constant, Constants, FunctionId, IdVec, Module, Op, Rewrite, Value};

/// Whether a constant is the address of a block's function, under any casts.
fn is_invoke(constants: &Constants, invokes: &IdVec<FunctionId, bool>, mut value: Value) -> bool {
    while let Some(&Constant::Cast(_, operand)) = constants.get(value) {
        value = operand;
    }
    constants
        .function(value)
        .is_some_and(|function| invokes[function])
}

pub fn clear_invoke_addresses(module: &mut Module) -> Result<()> {
    let is_named_so =
        |name: &[u8]| str::from_utf8(name).is_ok_and(|name| name.contains("_block_invoke"));
    let invokes: IdVec<FunctionId, bool> = module
        .functions
        .values()
        .map(|function| is_named_so(&function.name))
        .collect();
    if !invokes.values().any(|&is_invoke| is_invoke) {
        return Ok(());
    }
    for global in module.globals.values_mut() {
        let Some(Constant::Composite(members)) = global
            .initializer
            .and_then(|value| module.constants.get(value))
        else {
            continue;
        };
        let mut members = members.clone();
        for member in &mut members {
            if let Some(id) = member
                .as_constant()
                .filter(|_| is_invoke(&module.constants, &invokes, *member))
            {
                *member = module
                    .constants
                    .intern(module.constants.type_of(id), Constant::Null);
            }
        }
        global.initializer = Some(
            module
                .constants
                .intern(global.storage, Constant::Composite(members)),
        );
    }
    // A literal holds a generic pointer, so the address gets there through a cast.
    module.functions.ids().try_for_each(|function| {
        module.rewrite(function, |b, id| {
            let is_address = matches!(b.body[id].op, Op::Cast(_))
                && is_invoke(&b.module.constants, &invokes, b.body.operands(id)[0]);
            Ok(if is_address {
                Rewrite::Replace(b.zero(b.body[id].ty))
            } else {
                Rewrite::Keep
            })
        })
    })
}
