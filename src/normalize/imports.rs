//! Imports whose signature holds a type that SPIR-V lacks.
//!
//! A driver defines an imported intrinsic, at the types that it has, so that is an error. Another import may be defined
//! by a module that gets the same stand-ins, so that is a warning.

use hashbrown::HashMap;

use super::bfloat;
use crate::error::{Error, Result};
use crate::ir::intrinsics::{Intrinsic, is_intrinsic};
use crate::ir::legality::{Legal, Legality};
use crate::ir::{FunctionId, Module, Printer, Site, Space, TypeId};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use crate::warning::Warning;

pub fn check_signatures(
    module: &mut Module,
    options: &Options,
    requirements: &Requirements,
) -> Result<()> {
    let mut legality = Legality::default();
    legality.update_types(&module.types);
    let mut lacking = HashMap::<FunctionId, TypeId>::new();
    for (id, function) in module.functions.iter() {
        if function.is_declaration()
            && let Some(ty) = lacking_type(module, &legality, requirements, id)
            && Intrinsic::of(function).is_none()
        {
            lacking.insert(id, ty);
        }
    }
    for (site, callee, ty) in first_calls(module, lacking) {
        let cause = cause(module, ty);
        if !is_intrinsic(&module.functions[callee]) {
            let warning = Warning::new(format!("{cause}, so another stands in for it"));
            module.warnings.add(
                warning
                    .with_help("translate the definition with llvm2spv too")
                    .at(site),
            );
        } else if options.may_import(&module.functions[callee].name) {
            return Err(Error::unsupported(cause).at(site));
        }
    }
    Ok(())
}

/// For a module whose address space 0 becomes the generic one. Only the definition can tell whether that is right.
pub fn warn_of_generic_pointers(module: &mut Module) {
    let types = &module.types;
    let mut changed = HashMap::new();
    for (id, function) in module.functions.iter() {
        let signature = &types[function.signature];
        let mut all = signature.parameters.iter().chain([&signature.result]);
        if function.is_declaration()
            && Intrinsic::of(function).is_none()
            && let Some(&ty) = all.find(|&&ty| types.space(ty) == Some(Space::Private))
        {
            changed.insert(id, ty);
        }
    }
    if let Some(&(site, ..)) = first_calls(module, changed).first() {
        let warning = Warning::new(
            "imports take address space 0 for the generic one, since a global variable is in it",
        );
        module.warnings.add(
            warning
                .with_help("translate the definition in the same command")
                .at(site),
        );
    }
}

/// The declaration of a builtin stays after its calls are gone, so only a call shows that there is an import.
fn first_calls(
    module: &Module,
    mut imports: HashMap<FunctionId, TypeId>,
) -> Vec<(Site, FunctionId, TypeId)> {
    let mut calls = Vec::new();
    for (caller, function) in module.functions.iter() {
        if imports.is_empty() {
            break;
        }
        for id in function.body.live() {
            if let Some(callee) = function.body.callee(&module.constants, id)
                && let Some(ty) = imports.remove(&callee)
            {
                calls.push((Site::Function(caller, function.body[id].origin), callee, ty));
            }
        }
    }
    calls
}

fn lacking_type(
    module: &Module,
    legality: &Legality,
    requirements: &Requirements,
    id: FunctionId,
) -> Option<TypeId> {
    let types = &module.types;
    let signature = &types[module.functions[id].signature];
    let mut all = signature
        .parameters
        .iter()
        .copied()
        .chain([signature.result]);
    all.find(|&ty| {
        let loses_bfloat =
            types.scalar(ty) == TypeId::BF16 && !bfloat::is_native(types, requirements);
        loses_bfloat || legality.of(ty) == Legal::Nowhere
    })
}

fn cause(module: &Module, ty: TypeId) -> String {
    let types = &module.types;
    let spelled = Printer::new(module).ty(ty);
    let is_odd_length = types
        .lanes(ty)
        .is_some_and(|lanes| !types.target().has_vectors_of(lanes));
    let reason = if is_odd_length {
        "belongs to SPV_INTEL_vector_compute, which is not supported"
    } else if types.scalar(ty) == TypeId::BF16 {
        "needs SPV_KHR_bfloat16"
    } else {
        "is not in SPIR-V"
    };
    format!("the type `{spelled}` of an import {reason}")
}
