//! Keeps the stack private in a module whose other pointers of space 0 have become generic; see
//! [`super::private_variables`].

use rspirv::spirv;

use super::allocas;
use super::intrinsics::memory::copy_bytes;
use crate::error::Result;
use crate::ir::{
    Attributes, Body, CastOp, Flags, FunctionId, IdVec, InstId, Module, Op, Rewrite, Space, TypeId,
};

/// Copies what is passed by value to the stack, where it has to be.
pub fn copy_arguments(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |builder, id| {
        for (index, argument) in builder.operands(id).into_iter().enumerate() {
            let Some(storage) = passed_by_value(builder.module, &builder.body, id, index) else {
                continue;
            };
            let size = builder.module.types.size(storage);
            if size > 0 && builder.space_of(argument) == Some(Space::Private) {
                let length = builder.number(builder.module.types.size_type(), size as i64);
                let copy = allocas::temporary(builder, storage, 1);
                copy_bytes(builder, copy, argument, length, 1, Flags::empty());
                builder.body.operands_mut(id)[index] = copy;
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// Makes allocas and parameters passed by value private again, and gives their users generic casts of them.
pub fn restore(module: &mut Module, function: FunctionId) -> Result<()> {
    let private = module.types.pointer(Space::Private);
    let generic = module.types.pointer(Space::Generic);
    let mut body = std::mem::take(&mut module.functions[function].body);
    let entry = body.order[0];
    let is_variable = |&&id: &&InstId| body.is_variable(id);
    let alloca_count = body.blocks[entry].iter().take_while(is_variable).count();

    let mut stack = body.blocks[entry][..alloca_count].to_vec();
    stack.retain(|&id| body[id].ty == generic);
    let definition = &module.functions[function];
    for (index, parameter) in definition.parameters.iter().enumerate() {
        let ty = module.types[definition.signature].parameters[index];
        if parameter.attributes.contains(Attributes::BY_VALUE) && ty == private {
            stack.push(Body::parameter(index));
        }
    }

    let mut casts = IdVec::<InstId, Option<InstId>>::filled(body.insts.len(), None);
    for &id in &stack {
        body[id].ty = private;
        casts[id] = Some(body.add(Op::Cast(CastOp::Space), generic, &[id.into()], None));
    }
    use_casts(module, &mut body, &casts);
    let new_insts = stack.iter().filter_map(|&id| casts[id]);
    body.blocks[entry].splice(alloca_count..alloca_count, new_insts);
    module.functions[function].body = body;
    restore_run_time_stack(module, function)
}

/// The same for the instructions of SPV_INTEL_variable_length_array, which stand anywhere.
fn restore_run_time_stack(module: &mut Module, function: FunctionId) -> Result<()> {
    let private = module.types.pointer(Space::Private);
    let generic = module.types.pointer(Space::Generic);
    module.rewrite(function, |builder, id| {
        let (op, operands) = (builder.body[id].op, builder.operands(id));
        Ok(match op {
            Op::Alloca { .. } | Op::Core(spirv::Op::SaveMemoryINTEL)
                if builder.body[id].ty == generic =>
            {
                let pointer = builder.push(op, private, &operands);
                Rewrite::Replace(builder.cast(CastOp::Space, pointer, generic))
            }
            Op::Core(spirv::Op::RestoreMemoryINTEL) => {
                builder.body.operands_mut(id)[0] =
                    builder.cast(CastOp::Space, operands[0], private);
                Rewrite::Keep
            }
            _ => Rewrite::Keep,
        })
    })
}

/// Lifetime markers and arguments that are passed by value need the private pointer itself.
fn use_casts(module: &Module, body: &mut Body, casts: &IdVec<InstId, Option<InstId>>) {
    for id in body.live().collect::<Vec<_>>() {
        if let Op::Core(spirv::Op::LifetimeStart | spirv::Op::LifetimeStop) = body[id].op {
            continue;
        }
        for index in 0..body.operands(id).len() {
            if let Some(operand) = body.operands(id)[index].as_inst()
                && let Some(cast) = casts[operand]
                && passed_by_value(module, body, id, index).is_none()
            {
                body.operands_mut(id)[index] = cast.into();
            }
        }
    }
}

/// The memory of the parameter that operand `index` of an instruction is passed to by value.
fn passed_by_value(module: &Module, body: &Body, id: InstId, index: usize) -> Option<TypeId> {
    if body[id].op != Op::Call || index == 0 {
        return None;
    }
    let callee = module.constants.function(body.operands(id)[0])?;
    let parameter = module.functions[callee].parameters.get(index - 1)?;
    if !parameter.attributes.contains(Attributes::BY_VALUE) {
        return None;
    }
    parameter.storage
}
