//! What metadata says about kernels that other stages need to know early.

use crate::ir::handles;
use crate::ir::{Claim, ClaimSource, Function, Handle, Metadata, Module, Subject, Type};

/// What SPIR 1.2 lists after each kernel, and later producers attach to it.
const LISTED: [&str; 7] = [
    "kernel_arg_access_qual",
    "kernel_arg_type",
    "kernel_arg_base_type",
    "kernel_arg_type_qual",
    "reqd_work_group_size",
    "work_group_size_hint",
    "vec_type_hint",
];

/// Turns the entries of `!opencl.kernels` into attachments of their kernels.
pub fn adopt_listed(module: &mut Module) {
    for entry in module.metadata.get("opencl.kernels").unwrap_or_default() {
        let Some((kernel, nodes)) = entry.operands().split_first() else {
            continue;
        };
        let address = kernel.as_constant();
        let Some(kernel) = address.and_then(|address| module.constants.function(address)) else {
            continue;
        };
        let kernel = &mut module.functions[kernel];
        kernel.is_kernel |= !kernel.is_declaration();
        for node in nodes {
            let Some((name, operands)) = node.operands().split_first() else {
                continue;
            };
            let is_named = |listed: &&str| name.as_text() == Some(listed.as_bytes());
            if let Some(name) = LISTED.into_iter().find(is_named) {
                let attachment = Metadata::Node(operands.to_vec());
                kernel.metadata.0.push((name, attachment));
            }
        }
    }
}

/// Tells inference which pointer parameters are handles. One that no builtin takes has no other sign of it.
pub fn claim_handles(module: &mut Module) {
    let Module {
        functions,
        types,
        hints,
        ..
    } = module;
    for (id, function) in functions.iter() {
        if function.metadata.0.is_empty() {
            continue;
        }
        for index in 0..function.parameters.len() {
            if let Some(space) = types.space(types[function.signature].parameters[index])
                && function.parameters[index].storage.is_none()
                && let Some(handle) = declared_handle(function, index)
            {
                let body = types.intern(Type::HandleBody(handle));
                hints.claims.push(Claim {
                    subject: Subject::Parameter(id, index as u32),
                    ty: types.pointer_to(space, body),
                    source: ClaimSource::Declared,
                });
            }
        }
    }
}

pub fn declared_handle(function: &Function, index: usize) -> Option<Handle> {
    let access = match function.argument_text("kernel_arg_access_qual", index) {
        Some("write_only") => 1,
        Some("read_write") => 2,
        _ => 0,
    };
    if function.has_qualifier(index, "pipe") {
        return Some(Handle::Pipe(access));
    }
    ["kernel_arg_base_type", "kernel_arg_type"]
        .into_iter()
        .find_map(|attachment| {
            let name = function.argument_text(attachment, index)?;
            handles::from_stem(name.strip_suffix("_t")?, access)
        })
}
