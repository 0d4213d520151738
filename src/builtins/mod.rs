//! Resolves calls of OpenCL and SPIR-V builtins to operations.
//!
//! Each declaration is demangled and looked up once. One that the module defines, or whose name or
//! signature is no builtin's, is left alone.

mod blocks;
mod call;
mod demangle;
mod families;
mod friendly;
mod kernels;
mod memory_model;
#[cfg(test)]
mod page;
mod pattern;
mod signature;
mod table;
mod variables;

#[cfg(fuzzing)]
pub use demangle::demangle;

use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::ir::{
    Attributes, Body, Builder, Constant, ConstantId, Function, FunctionId, IdVec, InstId, Module,
    Op, Rewrite, Site, TypeId,
};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use call::{Call, Shared};
use demangle::{SourceType, SourceTypes};
use friendly::Friendly;
use table::Overload;

/// What a declaration stands for.
struct Builtin {
    meaning: Meaning,
    /// One for each parameter that the name spells.
    sources: SourceTypes,
}

enum Meaning {
    OpenCl(Overload),
    Friendly(Friendly),
    /// An image function in a form that no row has, such as SPIR 1.2's with an `i32` sampler.
    UnknownImageFunction,
}

/// Replaces every call of a builtin. Runs before `normalize`.
pub fn resolve(
    module: &mut Module,
    _options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    kernels::adopt_listed(module);
    kernels::claim_handles(module);
    let builtins: IdVec<FunctionId, _> = module
        .functions
        .ids()
        .map(|function| identify(module, function))
        .collect();
    let mut shared = Shared::new(requirements);
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        if body
            .insts
            .ids()
            .any(|id| callee(module, body, id).is_some_and(|callee| builtins[callee].is_some()))
        {
            module.rewrite(function, |b, id| {
                let Some(callee) = callee(b.module, &b.body, id) else {
                    return Ok(Rewrite::Keep);
                };
                builtins[callee]
                    .as_ref()
                    .map_or(Ok(Rewrite::Keep), |builtin| {
                        lower(b, &mut shared, id, callee, builtin)
                    })
            })?;
        }
    }
    // Without function pointers, emission refuses every address of a function.
    if shared
        .requirements
        .allows(Capability::FunctionPointersINTEL)
    {
        refuse_addresses(module, &builtins)?;
    }
    friendly::resolve_globals(module, &mut shared)?;
    blocks::clear_invoke_addresses(module)
}

/// With its calls gone, any use of a builtin is its address, which would leave it as an import.
fn refuse_addresses(module: &Module, builtins: &IdVec<FunctionId, Option<Builtin>>) -> Result<()> {
    let constants = &module.constants;
    let in_code = module
        .functions
        .values()
        .flat_map(|Function { body, .. }| body.live().flat_map(|id| body.operands(id)));
    let in_variables = module
        .globals
        .values()
        .flat_map(|global| &global.initializer);
    let in_constants =
        (0..constants.len()).flat_map(|index| match &constants[ConstantId::at(index)] {
            Constant::Composite(parts) => parts,
            Constant::Cast(_, operand) => std::slice::from_ref(operand),
            _ => &[],
        });
    let mut used = in_code
        .chain(in_variables)
        .chain(in_constants)
        .filter_map(|&value| constants.function(value));
    match used.find(|&function| builtins.get(function).is_some_and(Option::is_some)) {
        Some(builtin) => Err(Error::unsupported("a builtin has no address")
            .with_help("take that of a function that calls it")
            .at(Site::Function(builtin, None))),
        None => Ok(()),
    }
}

fn callee(module: &Module, body: &Body, id: InstId) -> Option<FunctionId> {
    if matches!(body[id].op, Op::Call) {
        module.constants.function(body.operands(id)[0])
    } else {
        None
    }
}

fn identify(module: &mut Module, function: FunctionId) -> Option<Builtin> {
    let Module {
        functions, types, ..
    } = module;
    let function = &functions[function];
    if !function.is_declaration() {
        return None;
    }
    let demangled = demangle::demangle(&function.name);
    let is_mangled = demangled.is_some();
    let (name, mut sources) = demangled.unwrap_or((&function.name, SourceTypes::new()));
    if function
        .parameters
        .first()
        .is_some_and(|first| first.attributes.contains(Attributes::STRUCT_RETURN))
    {
        sources.insert(0, SourceType::OTHER);
    }
    let meaning = if let Some(name) = name.strip_prefix(friendly::PREFIX) {
        Meaning::Friendly(Friendly::named(name))
    } else if is_mangled || name.starts_with(b"__") || name == b"printf" {
        // Overloaded builtins are always mangled, so a plain `sin` is the user's own.
        let overload = table::find(name, types, function.signature, &sources).map(Meaning::OpenCl);
        overload.or_else(|| {
            is_image_function(name, &function.name).then_some(Meaning::UnknownImageFunction)
        })?
    } else {
        return None;
    };
    Some(Builtin { meaning, sources })
}

/// Whether the name is that of an image builtin, and a parameter an image.
fn is_image_function(name: &[u8], symbol: &[u8]) -> bool {
    let families: [&[u8]; 3] = [b"read_image", b"write_image", b"get_image_"];
    families.iter().any(|family| name.starts_with(family))
        && table::has_name(name)
        && symbol
            .windows(b"ocl_image".len())
            .any(|part| part == b"ocl_image")
}

fn lower(
    b: &mut Builder,
    shared: &mut Shared,
    id: InstId,
    callee: FunctionId,
    builtin: &Builtin,
) -> Result<Rewrite> {
    let (declared, flags) = (b.body[id].ty, b.body[id].flags);
    let arguments = &b.body.operands(id)[1..];
    let signature = &b.module.types[b.module.functions[callee].signature];
    let fixed = if signature.variadic {
        signature.parameters.len()
    } else {
        usize::MAX
    };
    let passed = arguments
        .iter()
        .take(fixed)
        .map(|&argument| b.type_of(argument));
    if declared != signature.result || !passed.eq(signature.parameters.iter().copied()) {
        return Err(Error::invalid(
            "the call does not have the types that the builtin is declared with",
        ));
    }
    let (arguments, sources) = (arguments.into(), &builtin.sources[..]);
    let mut call = Call {
        b,
        shared,
        callee,
        arguments,
        sources,
        choices: &[],
        result: declared,
        flags,
    };
    let value = match &builtin.meaning {
        Meaning::OpenCl(overload) => overload.lower(&mut call)?,
        Meaning::Friendly(friendly) => friendly.lower(&mut call)?,
        Meaning::UnknownImageFunction => {
            return Err(Error::unsupported(
                "this form of the image builtin is not supported",
            ));
        }
    };
    Ok(if declared == TypeId::VOID {
        Rewrite::Remove
    } else {
        Rewrite::Replace(call.as_declared(value, declared))
    })
}
