//! Resolves calls of OpenCL C's builtins and of `__spirv_*` functions. Afterwards:
//!
//! - No builtin is called. Each call has become `Core`, `OpenCl` or ordinary instructions, and what
//!   those need is among the requirements.
//! - A pointer that an instruction needs to have a certain pointee comes through a `View`, and a
//!   handle that the input spells as a pointer through `ToHandle` or `FromHandle`.
//! - Built-in variables are in the input space, and are only loaded, whole.
//! - A sampler that the input spells as an integer has the type of a sampler.
//! - No block literal holds a function's address, and what `!opencl.kernels` lists is attached to
//!   the kernels.
//!
//! A name only chooses an operation, and puts its arguments in SPIR-V's order. What the operation
//! takes and needs stands in [`crate::operations`].
//!
//! Each declaration is demangled and looked up once. A function that the module defines, or whose
//! name or signature is no builtin's, is left alone.

mod addresses;
mod arguments;
mod blocks;
mod call;
mod demangle;
mod families;
mod friendly;
mod identify;
mod integer_samplers;
mod kernels;
mod memory_model;
mod overload;
#[cfg(test)]
mod page;
mod pattern;
mod reserved;
mod row;
mod unsupported;

#[cfg(fuzzing)]
pub use demangle::demangle;
pub use reserved::is_reserved;

use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::ir::{Body, Builder, FunctionId, IdVec, InstId, Module, Rewrite, TypeId};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use call::{Call, FormatCopies};
use identify::{Builtin, Meaning, identify};

/// For each function, the builtin that it stands for.
type Builtins = IdVec<FunctionId, Option<Builtin>>;

/// Replaces every call of a builtin. Runs before `normalize`.
pub fn resolve(
    module: &mut Module,
    _options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    kernels::adopt_listed(module);
    integer_samplers::retype(module)?;
    kernels::claim_handles(module);
    let functions = module.functions.ids();
    let builtins: Builtins = functions.map(|id| identify(module, id)).collect();
    // A use may come before its definition, and some operations must see that an operand is constant.
    if builtins
        .values()
        .flatten()
        .any(Builtin::is_specialization_constant)
    {
        replace_calls(
            module,
            requirements,
            &builtins,
            Builtin::is_specialization_constant,
        )?;
    }
    replace_calls(module, requirements, &builtins, |_| true)?;
    // Without function pointers, emission refuses every address of a function.
    if requirements.allows(Capability::FunctionPointersINTEL) {
        addresses::refuse(module, &builtins)?;
    }
    let has_friendly_globals = friendly::resolve_globals(module, requirements)?;
    let is_friendly = has_friendly_globals || builtins.values().flatten().any(Builtin::is_friendly);
    if is_friendly && !module.types.target().runs_shaders() {
        module.import_built_in_variables();
    }
    blocks::clear_invoke_addresses(module)
}

fn replace_calls(
    module: &mut Module,
    requirements: &mut Requirements,
    builtins: &Builtins,
    is_chosen: fn(&Builtin) -> bool,
) -> Result<()> {
    let chosen_builtin = |module: &Module, body: &Body, id| {
        called_builtin(module, body, id, builtins).filter(|(_, builtin)| is_chosen(builtin))
    };
    let mut format_copies = FormatCopies::new();
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        if !body
            .insts
            .ids()
            .any(|id| chosen_builtin(module, body, id).is_some())
        {
            continue;
        }
        module.rewrite(function, |builder, id| {
            let Some((callee, builtin)) = chosen_builtin(builder.module, &builder.body, id) else {
                return Ok(Rewrite::Keep);
            };
            check_call(builder, id, callee)?;
            let call = Call {
                callee,
                arguments: builder.body.operands(id)[1..].into(),
                sources: &builtin.sources,
                choices: &[],
                result: builder.body[id].ty,
                flags: builder.body[id].flags,
                builder,
                requirements,
                format_copies: &mut format_copies,
            };
            lower(call, builtin)
        })?;
    }
    Ok(())
}

#[inline(always)]
fn called_builtin<'a>(
    module: &Module,
    body: &Body,
    id: InstId,
    builtins: &'a Builtins,
) -> Option<(FunctionId, &'a Builtin)> {
    let callee = body.callee(&module.constants, id)?;
    Some((callee, builtins[callee].as_ref()?))
}

/// LLVM lets a call have other types than its callee.
fn check_call(builder: &Builder, id: InstId, callee: FunctionId) -> Result<()> {
    let signature = &builder.module.types[builder.module.functions[callee].signature];
    let mut arguments = &builder.body.operands(id)[1..];
    if signature.variadic && arguments.len() > signature.parameters.len() {
        arguments = &arguments[..signature.parameters.len()];
    }
    let passed = arguments.iter().map(|&argument| builder.type_of(argument));
    if builder.body[id].ty != signature.result || !passed.eq(signature.parameters.iter().copied()) {
        return Err(Error::invalid(
            "the call does not have the types that the builtin is declared with",
        ));
    }
    Ok(())
}

fn lower<'a>(mut call: Call<'a, '_>, builtin: &'a Builtin) -> Result<Rewrite> {
    let declared = call.result;
    let value = match &builtin.meaning {
        Meaning::OpenCl(overload) => overload.lower(&mut call)?,
        Meaning::Friendly(friendly) => friendly.lower(&mut call)?,
        Meaning::Unsupported(extension) => {
            return Err(Error::unsupported(format!(
                "this belongs to {extension}, which is not supported"
            )));
        }
        Meaning::UnknownImageFunction => {
            return Err(Error::unsupported(
                "this form of the image builtin is not supported",
            ));
        }
    };
    if declared == TypeId::VOID {
        return Ok(Rewrite::Remove);
    }
    Ok(Rewrite::Replace(arguments::result_as_declared(
        call.builder,
        value,
        declared,
    )))
}
