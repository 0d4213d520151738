//! Turns attributes and metadata into what drivers optimize by. It needs the block order of
//! `normalize`, and keeps that stage's promises but for one: a block that it adds as a loop's merge
//! block has no predecessor, follows the reachable ones, and holds only `Unreachable`. Afterwards:
//!
//! - **Decorations** of variables, functions, parameters and instructions say all that is kept of the
//!   attributes and of `!spirv.Decorations`. A target has a kind once, except for the kinds that
//!   [`may_repeat`]. What a decoration needs is required, but for an instruction's, which waits for
//!   [`require_decoration`].
//! - **Execution modes** are only on kernels with a body. A kernel has a mode once, or once for each
//!   width. `ContractionOff` is on those that must not fuse.
//! - **Loop hints** are a `Core(LoopMerge)` just before the `Branch` or `BranchIf` that ends the
//!   loop's header. No two name the same merge block.
//! - `Module::source` and `Module::strings` are set.

mod contraction;
mod decorations;
mod loops;
mod modes;
mod parameters;
mod source;

pub use decorations::{decorate_instructions, require as require_decoration};
pub use loops::latch_control;

use rspirv::spirv;

use crate::error::{Error, Result};
use crate::ir::{Constants, Decoration, Function, Global, Metadata, Module, Name, Site};
use crate::options::Options;
use crate::spirv::requirements::Requirements;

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
    for id in globals.ids() {
        decorations::warn_of_unknown(&globals[id].metadata, Site::Global(id), constants, warnings);
        annotate_global(&mut globals[id], constants, requirements)
            .map_err(|error| error.at(Site::Global(id)))?;
    }
    for id in functions.ids() {
        let function = &mut functions[id];
        let in_function = |error: Error| error.at(Site::Function(id, None));
        parameters::decorate(function, types);
        decorations::apply_stated(function, id, constants, requirements).map_err(in_function)?;
        modes::add_attached(function, types, constants, requirements).map_err(in_function)?;
        loops::add_controls(&mut function.body, constants, requirements);
        if function.is_kernel && options.kernel_arg_type_strings {
            strings.extend(type_string(function, "kernel_arg_type"));
            strings.extend(type_string(function, "kernel_arg_type_qual"));
        }
    }
    modes::add_listed(module, requirements)?;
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
    decorations.retain(|old| {
        if may_repeat(new.kind) {
            *old != new
        } else {
            old.kind != new.kind
        }
    });
    decorations.push(new);
}

fn set_kind(decorations: &mut Vec<Decoration>, kind: spirv::Decoration, literals: &[u32]) {
    set(decorations, Decoration::new(kind, literals));
}

fn annotate_global(
    global: &mut Global,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    let decorations = &mut global.decorations;
    if global.read_only {
        set_kind(decorations, spirv::Decoration::Constant, &[]);
    }
    if global.align != 0 {
        set_kind(decorations, spirv::Decoration::Alignment, &[global.align]);
    }
    let stated = global
        .metadata
        .get(decorations::ATTACHMENT)
        .unwrap_or_default();
    decorations::add(decorations, stated, constants, requirements)
}

/// The form in which drivers look for the source types of arguments: `kernel_arg_type.blur.float*,int,`.
fn type_string(kernel: &Function, attachment: &str) -> Option<Name> {
    let mut text = [attachment.as_bytes(), b".", &kernel.name, b"."].concat();
    for entry in kernel.metadata.get(attachment)? {
        text.extend(entry.as_text()?.iter().chain(b","));
    }
    Some(text.into())
}
