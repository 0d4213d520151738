//! Turns attributes and metadata into what drivers optimize by. It needs the block order of
//! `normalize`, and keeps that stage's promises but for one: a block that it adds as a loop's merge
//! block has no predecessor, follows the reachable ones, and holds only `Unreachable`. Afterwards:
//!
//! - **Decorations** of variables, functions, parameters and instructions say all that is kept of the
//!   attributes and of `!spirv.Decorations`. A target has a kind once, except for the kinds that
//!   [`may_repeat`]. What a decoration needs is required, but for an instruction's, which waits for
//!   [`require_decoration`]. Those of derived addresses are `Body::operand_decorations`.
//! - **Alias scopes** that are `kept` hold for the whole run of a kernel.
//! - **Execution modes** are only on kernels with a body. A kernel has a mode once, or once for each
//!   width. `ContractionOff` is on those that must not fuse.
//! - **Loop hints** are a `Core(LoopMerge)` just before the `Branch` or `BranchIf` that ends the
//!   loop's header. No two name the same merge block.
//! - `Module::source` and `Module::strings` are set.

mod aliasing;
mod contraction;
mod decorations;
mod kernel_hints;
mod loops;
mod modes;
mod parameters;
mod source;
mod stated;

pub use decorations::{
    lacked_by_target, require as require_decoration, warn_of_symbols as warn_of_symbol_decorations,
};
pub use loops::latch_control;

use rspirv::spirv;

use crate::error::Result;
use crate::ir::{
    Constants, Decoration, Function, FunctionId, Global, Metadata, Module, Name, Site, Types,
};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use crate::warning::Warnings;

/// What the work on each symbol shares.
struct Context<'a> {
    types: &'a Types,
    constants: &'a Constants,
    requirements: &'a mut Requirements,
    warnings: &'a mut Warnings,
}

pub fn module(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    module.source = source::language(module);
    let Module {
        functions,
        globals,
        types,
        constants,
        strings,
        warnings,
        ..
    } = module;
    let context = &mut Context {
        types,
        constants,
        requirements,
        warnings,
    };
    for id in globals.ids() {
        annotate_global(&mut globals[id], Site::Global(id), context)?;
    }
    for id in functions.ids() {
        let (function, site) = (&mut functions[id], Site::Function(id, None));
        parameters::decorate(function, context.types);
        decorations::of_function(function, id, context)?;
        modes::add_attached(
            function,
            context.types,
            context.constants,
            context.requirements,
        )
        .map_err(|error| error.at(site))?;
        kernel_hints::add(function, context);
        loops::add_controls(&mut function.body, context.constants, context.requirements);
        loops::warn_of_fpga_controls(&function.body, id, context.warnings);
        if function.is_kernel && options.kernel_arg_type_strings {
            strings.extend(type_string(function, "kernel_arg_type"));
            strings.extend(type_string(function, "kernel_arg_type_qual"));
        }
    }
    modes::add_listed(module, requirements)?;
    aliasing::keep_sound_scopes(module);
    contraction::forbid_where_needed(module, options.fp_contract);
    Ok(())
}

/// Only the execution modes that the input states.
pub fn kernel_modes(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    for id in module.functions.ids() {
        let kernel = &mut module.functions[id];
        modes::add_attached(kernel, &module.types, &module.constants, requirements)
            .map_err(|error| error.at(Site::Function(id, None)))?;
    }
    modes::add_listed(module, requirements)
}

/// Only the decorations that the input states of a function's results.
pub fn decorate_instructions(
    module: &mut Module,
    function: FunctionId,
    requirements: &Requirements,
) -> Result<()> {
    let context = &mut Context {
        types: &module.types,
        constants: &module.constants,
        requirements: &mut requirements.clone(),
        warnings: &mut module.warnings,
    };
    let body = &mut module.functions[function].body;
    decorations::of_instructions(body, function, context)?;
    body.operand_decorations.clear();
    Ok(())
}

/// The value of an integer operand of metadata.
fn number(constants: &Constants, operand: &Metadata) -> Option<u32> {
    constants.bits(operand.as_constant()?)?.try_into().ok()
}

/// Whether one target may have several decorations of this kind, with different operands.
fn may_repeat(kind: spirv::Decoration) -> bool {
    use spirv::Decoration::*;
    matches!(
        kind,
        FuncParamAttr | UserSemantic | CacheControlLoadINTEL | CacheControlStoreINTEL
    )
}

/// Adds a decoration, in place of any that contradicts or repeats it.
fn set(decorations: &mut Vec<Decoration>, new: Decoration) {
    use spirv::Decoration::{Aliased, CacheControlLoadINTEL, CacheControlStoreINTEL, Restrict};
    if new.kind == Restrict && decorations.iter().any(|old| old.kind == Aliased) {
        return;
    }
    decorations.retain(|old| match new.kind {
        Aliased if old.kind == Restrict => false,
        _ if old.kind != new.kind => true,
        // One for each level of the cache.
        CacheControlLoadINTEL | CacheControlStoreINTEL => old.literals[0] != new.literals[0],
        _ => may_repeat(new.kind) && *old != new,
    });
    decorations.push(new);
}

fn set_kind(decorations: &mut Vec<Decoration>, kind: spirv::Decoration, literals: &[u32]) {
    set(decorations, Decoration::new(kind, literals));
}

fn annotate_global(global: &mut Global, site: Site, context: &mut Context) -> Result<()> {
    let decorations = &mut global.decorations;
    if global.read_only {
        set_kind(decorations, spirv::Decoration::Constant, &[]);
    }
    if global.align != 0 {
        set_kind(decorations, spirv::Decoration::Alignment, &[global.align]);
    }
    decorations::of_global(global, site, context)
}

/// The form in which drivers look for the source types of arguments: `kernel_arg_type.blur.float*,int,`.
fn type_string(kernel: &Function, attachment: &str) -> Option<Name> {
    let mut text = [attachment.as_bytes(), b".", &kernel.name, b"."].concat();
    for entry in kernel.metadata.get(attachment)? {
        text.extend(entry.as_text()?.iter().chain(b","));
    }
    Some(text.into())
}
