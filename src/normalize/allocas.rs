//! Moving allocas to the top of the entry block, where SPIR-V declares a function's variables.

use super::loop_allocas::{Callees, outliving_an_iteration};
use crate::error::{Error, Result};
use crate::ir::{Body, Builder, Flags, FunctionId, InstId, Module, Op, Site, Space, TypeId, Value};

/// Makes a variable, anywhere in a function that is yet to be scanned.
pub fn temporary(builder: &mut Builder, storage: TypeId, align: u32) -> Value {
    let pointer = builder.module.types.pointer(Space::Private);
    let align = align.max(builder.module.types.align(storage) as u32);
    builder.push(Op::Alloca { storage, align }, pointer, &[])
}

/// The same value, of which a driver's optimizer knows nothing.
pub fn opaque_copy(builder: &mut Builder, value: Value) -> Value {
    let ty = builder.type_of(value);
    let align = builder.module.types.align(ty) as u32;
    let variable = temporary(builder, ty, align);
    let flags = Flags::VOLATILE | Flags::INVENTED;
    // PoCL forwards a variable's only store to its loads, even if both are volatile.
    let zero = builder.zero(ty);
    builder.store(variable, zero, align, flags);
    builder.store(variable, value, align, flags);
    builder.load(ty, variable, align, flags)
}

pub fn hoist(module: &mut Module, callees: &mut Callees, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    if let Some(id) = outliving_an_iteration(module, callees, body) {
        let error = Error::unsupported(
            "an alloca in a loop may be in use when the loop allocates the next one",
        );
        return Err(error
            .with_help("allocate an array before the loop")
            .at(Site::Function(function, body[id].origin)));
    }
    gather(&mut module.functions[function].body);
    Ok(())
}

/// Moves the variables to the top of the entry block, those with a count last.
pub fn gather(body: &mut Body) {
    let mut variables: Vec<InstId> = body.live().filter(|&id| body.is_variable(id)).collect();
    variables.sort_by_key(|&id| body.operands(id).len());
    let mut blocks = std::mem::take(&mut body.blocks);
    for block in blocks.values_mut() {
        block.retain(|&id| !body.is_variable(id));
    }
    blocks[body.order[0]].splice(..0, variables);
    body.blocks = blocks;
}
