//! Takes the function addresses out of block literals.
//!
//! Core SPIR-V has no such values. Nothing reads them either: OpenCL C fixes each block variable
//! at compile time, so clang calls a block's function directly.

use crate::error::Result;
use crate::ir::{Constant, Constants, Function, FunctionId, IdVec, Module, Op, Rewrite, Value};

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
    let has_invoke_name = |function: &Function| {
        str::from_utf8(&function.name).is_ok_and(|name| name.contains("_block_invoke"))
    };
    let invokes: IdVec<FunctionId, bool> = module.functions.values().map(has_invoke_name).collect();
    if !invokes.values().any(|&is_invoke| is_invoke) {
        return Ok(());
    }
    clear_in_variables(module, &invokes);
    clear_in_code(module, &invokes)
}

fn clear_in_variables(module: &mut Module, invokes: &IdVec<FunctionId, bool>) {
    let constants = &mut module.constants;
    for global in module.globals.values_mut() {
        let initializer = global.initializer.and_then(|value| constants.get(value));
        let Some(Constant::Composite(members)) = initializer else {
            continue;
        };
        let mut members = members.clone();
        for member in &mut members {
            if let Some(id) = member.as_constant()
                && is_invoke(constants, invokes, *member)
            {
                *member = constants.intern(constants.type_of(id), Constant::Null);
            }
        }
        global.initializer = Some(constants.intern(global.storage, Constant::Composite(members)));
    }
}

/// A literal holds a generic pointer, so the address gets there through a cast.
fn clear_in_code(module: &mut Module, invokes: &IdVec<FunctionId, bool>) -> Result<()> {
    for function in module.functions.ids() {
        module.rewrite(function, |builder, id| {
            if matches!(builder.body[id].op, Op::Cast(_))
                && is_invoke(
                    &builder.module.constants,
                    invokes,
                    builder.body.operands(id)[0],
                )
            {
                return Ok(Rewrite::Replace(builder.zero(builder.body[id].ty)));
            }
            Ok(Rewrite::Keep)
        })?;
    }
    Ok(())
}
