//! Gives each kernel an entry point that takes no parameters, and describes it to the host.
//!
//! The entry point reads the kernel's [`arguments`] from push constants, notes what the host tells every kernel
//! about its [`launch`], and calls the kernel, which is an ordinary function from then on. Afterwards:
//!
//! - The built-in variables are Vulkan's ([`work_items`]).
//! - No global or constant variable is used. They lie in a buffer that the host makes ([`data`]).
//! - A `local` argument is a variable with the decoration `SpecId`: an array whose length the host sets.

mod arguments;
mod block;
mod data;
mod description;
mod launch;
mod modes;
mod specialization;
mod work_items;

use hashbrown::HashSet;
use rspirv::spirv;

use super::reach::kernels;
use crate::error::Result;
use crate::ir::{
    Attributes, Decoration, FunctionId, Global, GlobalId, Linkage, Module, Name, Site, Space,
    TypeId, Value,
};
use crate::spirv::requirements::Requirements;
use arguments::Arguments;
use description::Kernel;
use launch::Launch;
use specialization::Specializations;

pub use description::Description;

pub fn build(module: &mut Module, requirements: &mut Requirements) -> Result<Description> {
    let kernels = kernels(module);
    modes::gather(module, requirements)?;
    let mut specializations = Specializations::new(module, &kernels);
    let mut launch = Launch::default();
    work_items::compute(module, &mut launch, &mut specializations, requirements)?;
    let data = data::move_to_buffer(module, &mut launch)?;
    let calls = calls(module);
    let called: HashSet<FunctionId> = calls.iter().map(|&(_, callee)| callee).collect();
    let needs = launch.needs(module, &calls, &kernels);
    let header = launch.header();
    let mut described = Vec::new();
    for (&kernel, needs) in kernels.iter().zip(&needs) {
        let attributes = modes::settle(module, kernel, requirements)?;
        let arguments = Arguments::place(module, kernel, &header, &mut specializations)
            .map_err(|error| error.at(Site::Function(kernel, None)))?;
        let name = module.functions[kernel].name.clone();
        let entry = module.define(name, TypeId::VOID, &[], |builder, _| {
            let variables = arguments.declare_variables(builder);
            let push_constants = arguments.push_constants(builder.module);
            header.note(builder, needs, &push_constants);
            let values = arguments.read(builder, &push_constants, &variables);
            builder.call(kernel, &values);
            builder.finish(None)
        });
        let entry = entry.map_err(|error| error.at(Site::Function(kernel, None)))?;
        hand_over(module, kernel, entry, called.contains(&kernel));
        described.push(Kernel {
            entry,
            attributes,
            arguments,
        });
    }
    Ok(Description {
        kernels: described,
        header,
        data,
        specializations,
    })
}

/// Each caller with each of its callees.
fn calls(module: &Module) -> Vec<(FunctionId, FunctionId)> {
    let mut calls = Vec::new();
    for (caller, function) in module.functions.iter() {
        let body = &function.body;
        let callees = body
            .live()
            .filter_map(|id| body.callee(&module.constants, id));
        calls.extend(callees.map(|callee| (caller, callee)));
    }
    calls
}

/// Makes `entry` the kernel in place of `kernel`.
fn hand_over(module: &mut Module, kernel: FunctionId, entry: FunctionId, has_other_callers: bool) {
    let name = [&module.functions[kernel].name[..], b".body"].concat();
    let function = &mut module.functions[kernel];
    function.name = name.into();
    function.is_kernel = false;
    if !has_other_callers {
        function.attributes.remove(Attributes::NO_INLINE);
        // The entry point's copy of a struct is the kernel's own.
        for parameter in &mut function.parameters {
            parameter.attributes.remove(Attributes::BY_VALUE);
            parameter.storage = None;
        }
    }
    let modes = std::mem::take(&mut function.execution_modes);
    module.functions[entry].is_kernel = true;
    module.functions[entry].execution_modes = modes;
}

/// Adds a variable that has no initial value.
fn add_variable(
    module: &mut Module,
    name: Name,
    space: Space,
    storage: TypeId,
    decorations: &[(spirv::Decoration, u32)],
) -> GlobalId {
    let decorations = decorations.iter();
    module.globals.push(Global {
        name,
        storage,
        space,
        initializer: None,
        linkage: Linkage::Internal,
        read_only: false,
        align: 0,
        metadata: Default::default(),
        decorations: decorations
            .map(|&(kind, number)| Decoration::new(kind, &[number]))
            .collect(),
    })
}

/// The address of a variable that has just been added.
fn address_of_new(
    module: &mut Module,
    name: &str,
    space: Space,
    storage: TypeId,
    decorations: &[(spirv::Decoration, u32)],
) -> Value {
    let global = add_variable(module, name.as_bytes().into(), space, storage, decorations);
    module.address_of_global(global)
}
