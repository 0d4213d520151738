//! Turns attributes and metadata into what drivers optimize by.

mod contraction;
mod decorations;
mod loops;
mod modes;
mod parameters;

use rspirv::spirv::{self, SourceLanguage};

use crate::error::Result;
use crate::ir::{Constants, Decoration, Function, Global, Metadata, Module, Name, Site};
use crate::options::Options;
use crate::spirv::requirements::Requirements;

/// Adds decorations, execution modes, loop controls and the source language. Runs after `normalize`.
pub fn module(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    module.source = source(module);
    let Module {
        functions,
        globals,
        types,
        constants,
        strings,
        ..
    } = module;
    for id in globals.ids() {
        annotate_global(&mut globals[id], constants, requirements)
            .map_err(|error| error.at(Site::Global(id)))?;
    }
    for id in functions.ids() {
        let function = &mut functions[id];
        parameters::decorate(function, types, requirements);
        decorations::apply_stated(function, id, constants, requirements)
            .and_then(|()| modes::add_attached(function, types, constants, requirements))
            .map_err(|error| error.at(Site::Function(id, None)))?;
        loops::add_controls(&mut function.body, constants, requirements);
        if function.is_kernel && options.kernel_arg_type_strings {
            strings.extend(
                ["kernel_arg_type", "kernel_arg_type_qual"]
                    .into_iter()
                    .filter_map(|name| type_string(function, name)),
            );
        }
    }
    modes::add_listed(module, requirements)?;
    contraction::forbid_where_needed(module, options.fp_contract);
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
    decorations.retain(|old| {
        if may_repeat(new.kind) {
            *old != new
        } else {
            old.kind != new.kind
        }
    });
    decorations.push(new);
}

fn annotate_global(
    global: &mut Global,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    if global.read_only {
        set(
            &mut global.decorations,
            Decoration::new(spirv::Decoration::Constant, &[]),
        );
    }
    if global.align != 0 {
        set(
            &mut global.decorations,
            Decoration::new(spirv::Decoration::Alignment, &[global.align]),
        );
    }
    let stated = global
        .metadata
        .get(decorations::ATTACHMENT)
        .unwrap_or_default();
    decorations::add(&mut global.decorations, stated, constants, requirements)
}

fn source(module: &Module) -> Option<(SourceLanguage, u32)> {
    let pair = |name| match module.metadata.get(name)?.first()?.operands() {
        [first, second, ..] => Some((
            number(&module.constants, first)?,
            number(&module.constants, second)?,
        )),
        _ => None,
    };
    let version = |name| {
        let (major, minor) = pair(name)?;
        major
            .checked_mul(100)?
            .checked_add(minor)?
            .checked_mul(1000)
    };
    pair("spirv.Source")
        .and_then(|(language, version)| Some((SourceLanguage::from_u32(language)?, version)))
        .or_else(|| {
            Some((
                SourceLanguage::CPP_for_OpenCL,
                version("opencl.cxx.version")?,
            ))
        })
        .or_else(|| Some((SourceLanguage::OpenCL_C, version("opencl.ocl.version")?)))
}

/// The form in which drivers look for the source types of arguments: `kernel_arg_type.blur.float*,int,`.
fn type_string(kernel: &Function, attachment: &str) -> Option<Name> {
    let mut text = [attachment.as_bytes(), b".", &kernel.name, b"."].concat();
    for entry in kernel.metadata.get(attachment)? {
        text.extend(entry.as_text()?.iter().chain(b","));
    }
    Some(text.into())
}
