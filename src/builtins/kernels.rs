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
        let Some(kernel) = kernel
            .as_constant()
            .and_then(|kernel| module.constants.function(kernel))
        else {
            continue;
        };
        let kernel = &mut module.functions[kernel];
        kernel.is_kernel |= !kernel.is_declaration();
        for (name, operands) in nodes
            .iter()
            .filter_map(|node| node.operands().split_first())
        {
            if let Some(name) = LISTED
                .into_iter()
                .find(|listed| name.as_text() == Some(listed.as_bytes()))
            {
                kernel
                    .metadata
                    .0
                    .push((name, Metadata::Node(operands.to_vec())));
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
    for (id, function) in functions
        .iter()
        .filter(|(_, function)| !function.metadata.0.is_empty())
    {
        for index in 0..function.parameters.len() {
            if let Some(space) = types.space(types[function.signature].parameters[index])
                && function.parameters[index].storage.is_none()
                && let Some(handle) = declared_handle(function, index)
            {
                let body = types.intern(Type::HandleBody(handle));
                let (subject, ty) = (
                    Subject::Parameter(id, index as u32),
                    types.pointer_to(space, body),
                );
                hints.claims.push(Claim {
                    subject,
                    ty,
                    source: ClaimSource::Declared,
                });
            }
        }
    }
}

fn declared_handle(function: &Function, index: usize) -> Option<Handle> {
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
            handles::from_stem(
                function
                    .argument_text(attachment, index)?
                    .strip_suffix("_t")?,
                access,
            )
        })
}
