//! Imports whose signature holds a type that SPIR-V lacks.
//!
//! A driver defines an imported intrinsic, at the types that it has, so that is an error. Another import may be defined
//! by a module that gets the same stand-ins, so that is a warning.

use hashbrown::HashMap;

use super::bfloat;
use crate::error::{Error, Result};
use crate::ir::intrinsics::{Intrinsic, is_intrinsic};
use crate::ir::legality::{Legal, Legality};
use crate::ir::{FunctionId, Module, Printer, Site, TypeId};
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
    if lacking.is_empty() {
        return Ok(());
    }
    // The declaration of a builtin stays after its calls are gone.
    let mut warnings = Vec::new();
    for (caller, function) in module.functions.iter() {
        for id in function.body.live() {
            let Some(callee) = function.body.callee(&module.constants, id) else {
                continue;
            };
            let Some(ty) = lacking.remove(&callee) else {
                continue;
            };
            let site = Site::Function(caller, function.body[id].origin);
            let cause = cause(module, ty);
            if !is_intrinsic(&module.functions[callee]) {
                let warning = Warning::new(format!("{cause}, so another stands in for it"));
                warnings.push(
                    warning
                        .with_help("translate the definition with llvm2spv too")
                        .at(site),
                );
            } else if options.may_import(&module.functions[callee].name) {
                return Err(Error::unsupported(cause).at(site));
            }
        }
    }
    module.warnings.extend(warnings);
    Ok(())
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
