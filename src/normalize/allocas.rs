//! Moving allocas to the top of the entry block, where SPIR-V declares a function's variables.

use super::loop_allocas::{Callees, outliving_an_iteration};
use crate::error::{Error, Result};
use crate::ir::{
    Body, Builder, Constant, Flags, FunctionId, InstId, Module, Op, Site, Space, TypeId, Value,
};
use crate::limits;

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
    let site = |body: &Body, id: InstId| Site::Function(function, body[id].origin);
    if let Some(id) = outliving_an_iteration(module, callees, body) {
        let error = Error::unsupported(
            "an alloca in a loop may be in use when the loop allocates the next one",
        );
        return Err(error
            .with_help("allocate an array before the loop")
            .at(site(body, id)));
    }
    for id in gather(&mut module.functions[function].body) {
        fold_count(module, function, id)
            .map_err(|error| error.at(site(&module.functions[function].body, id)))?;
    }
    Ok(())
}

/// Moves all allocas to the top of the entry block, and gives them.
pub fn gather(body: &mut Body) -> Vec<InstId> {
    let is_alloca = |id: InstId| matches!(body.insts[id].op, Op::Alloca { .. });
    let allocas: Vec<InstId> = body.live().filter(|&id| is_alloca(id)).collect();
    for block in body.blocks.values_mut() {
        block.retain(|&id| !is_alloca(id));
    }
    body.blocks[body.order[0]].splice(..0, allocas.iter().copied());
    allocas
}

/// Makes `alloca T, N` an `alloca [N x T]`.
fn fold_count(module: &mut Module, function: FunctionId, id: InstId) -> Result<()> {
    let body = &mut module.functions[function].body;
    let (Op::Alloca { storage, align }, &[count]) = (body[id].op, body.operands(id)) else {
        return Ok(());
    };
    let count = match module.constants.get(count) {
        Some(Constant::Bits(count)) => *count,
        Some(Constant::Wide(limbs)) if limbs[1..].iter().all(|&limb| limb == 0) => limbs[0],
        Some(Constant::Undef) => 1,
        _ => {
            return Err(Error::unsupported(
                "core SPIR-V has no alloca whose size is known only at run time",
            ));
        }
    };
    if count.saturating_mul(module.types.size(storage)) > limits::TYPE_BYTES {
        return Err(Error::limit(format!(
            "an alloca takes more than {} bytes",
            limits::TYPE_BYTES
        )));
    }
    body[id].op = Op::Alloca {
        storage: module.types.array(storage, count),
        align,
    };
    body.set_operands(id, &[]);
    Ok(())
}
