//! Gives each kernel an entry point that takes no parameters, and describes it to the host.
//!
//! The entry point reads the kernel's [`arguments`] from push constants, notes what the host tells every kernel
//! about its [`launch`], and calls the kernel, which is an ordinary function from then on. Afterwards:
//!
//! - The built-in variables are Vulkan's ([`work_items`]).
//! - No global or constant variable is used. They lie in a buffer that the host makes ([`data`]).
//! - A `local` argument is a variable with the decoration `SpecId`: an array whose length the host sets. If a second
//!   literal is added, the host sets the number of bytes instead, and that literal is the size of an element.

mod arguments;
mod block;
mod data;
mod description;
mod launch;
mod modes;
mod source;
mod specialization;
mod work_items;

use hashbrown::HashSet;

use super::Settings;
use super::images::Descriptors;
use super::printf::Format;
use super::reach::{calls, kernels};
use crate::error::{Error, Result};
use crate::ir::{Attributes, FunctionId, Module, Site, TypeId};
use crate::spirv::requirements::Requirements;
use crate::warning::Warning;
use arguments::Arguments;
use description::Kernel;
use specialization::Specializations;

pub use description::Description;
pub use launch::{Fact, Launch};

pub fn build(
    module: &mut Module,
    mut launch: Launch,
    descriptors: Descriptors,
    formats: Vec<Format>,
    settings: &Settings,
    requirements: &mut Requirements,
) -> Result<Description> {
    let kernels = kernels(module);
    modes::gather(module, requirements)?;
    let mut specializations = Specializations::new(module, &kernels);
    work_items::compute(module, &mut launch, &mut specializations, requirements)?;
    let data = data::move_to_buffer(module, &mut launch, settings)?;
    let calls = calls(module);
    let called: HashSet<FunctionId> = calls.iter().map(|&(_, callee)| callee).collect();
    let needs = launch.needs(module, &calls, &kernels);
    let header = launch.header();
    let mut described = Vec::new();
    for (&kernel, needs) in kernels.iter().zip(&needs) {
        let at_kernel = |error: Error| error.at(Site::Function(kernel, None));
        let attributes = modes::settle(module, kernel, requirements).map_err(at_kernel)?;
        let arguments = Arguments::place(
            module,
            kernel,
            &header,
            &descriptors,
            settings,
            &mut specializations,
        )
        .map_err(at_kernel)?;
        let name = module.functions[kernel].name.clone();
        let entry = module.define(name, TypeId::VOID, &[], |builder, _| {
            let variables = arguments.declare_variables(builder);
            let push_constants = arguments
                .push_constants
                .declare_push_constants(builder.module);
            header.note(builder, needs, &push_constants);
            let values = arguments.read(builder, &push_constants, &variables);
            builder.call(kernel, &values);
            builder.finish(None)
        })?;
        hand_over(module, kernel, entry, called.contains(&kernel));
        described.push(Kernel {
            entry,
            body: kernel,
            attributes,
            prints: needs.iter().any(|&(fact, _)| fact == Fact::PrintfBuffer),
            arguments,
        });
    }
    if kernels.is_empty() {
        add_placeholder(module)?;
    }
    Ok(Description {
        kernels: described,
        header,
        data,
        specializations,
        literal_samplers: descriptors.literals,
        formats,
        printf_bytes: settings.printf_bytes,
    })
}

/// A shader module must have an entry point. The reflection does not describe this one.
fn add_placeholder(module: &mut Module) -> Result<()> {
    let warning =
        Warning::new("the module has no kernel, and Vulkan has no libraries, so nothing is kept");
    module
        .warnings
        .add(warning.with_help("translate it together with the kernels that call it"));
    let name = module.fresh_name("no_kernel");
    let entry = module.define(name, TypeId::VOID, &[], |builder, _| builder.finish(None))?;
    module.functions[entry].is_kernel = true;
    Ok(())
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
    module.debug.describe_entry_point(kernel, entry);
}
