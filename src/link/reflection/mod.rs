//! Joins the Vulkan modules that llvm2spv wrote. Their reflection states some things once for all kernels of a module.
//!
//! Offsets, bindings and specialization ids stand only in decorations and in the reflection, so each input is given
//! those of the whole. What the code itself depends on, the places of variables and the ids of `printf` formats,
//! must agree already.

mod descriptors;
mod push_constants;
mod records;
mod specialization;

use crate::error::{Error, Result};
use crate::reflect::interface;
use crate::reflect::reflection::{BufferKind, Reflection};
use crate::spirv::GENERATOR;
use crate::spirv::module::Module;

pub use records::drop_repeats;

/// An input that has our reflection.
struct Shader<'m> {
    /// Among all inputs.
    index: usize,
    module: &'m mut Module,
    /// As it was read.
    reflection: Reflection,
}

/// Makes the inputs agree on what their kernels will share.
pub fn reconcile(modules: &mut [Module]) -> Result<()> {
    let mut shaders = Vec::new();
    let mut foreign = None;
    for (index, module) in modules.iter_mut().enumerate() {
        if interface::instruction_set(module).is_none() {
            continue;
        }
        match interface::read(module) {
            Ok(reflection) if module.generator == GENERATOR => shaders.push(Shader {
                index,
                module,
                reflection,
            }),
            _ => foreign = Some(index),
        }
    }
    if let (Some(ours), Some(foreign)) = (shaders.first(), foreign) {
        let cause = "only one of the modules has a reflection that llvm2spv wrote";
        return Err(conflict(cause, ours.index, foreign));
    }
    if shaders.len() < 2 {
        return Ok(());
    }
    check_memory_models(&shaders)?;
    check_data(&shaders)?;
    check_printf(&shaders)?;
    push_constants::share(&mut shaders)?;
    descriptors::share(&mut shaders);
    specialization::share(&mut shaders);
    Ok(())
}

fn conflict(cause: impl Into<String>, one: usize, other: usize) -> Error {
    let error = Error::unsupported(cause).with_help("pass both IR inputs to one translation");
    error.in_input(one.min(other)).in_input(one.max(other))
}

/// Refuses two inputs that both have a part, unless the parts `agree`.
fn check_shared<'s, Part: Copy>(
    shaders: &'s [Shader],
    part_of: impl Fn(&'s Shader) -> Option<Part>,
    agree: impl Fn(Part, Part) -> bool,
    cause: &str,
) -> Result<()> {
    let mut parts = shaders
        .iter()
        .filter_map(|shader| Some((shader.index, part_of(shader)?)));
    let Some((first_index, first)) = parts.next() else {
        return Ok(());
    };
    match parts.find(|&(_, part)| !agree(first, part)) {
        Some((index, _)) => Err(conflict(cause, first_index, index)),
        None => Ok(()),
    }
}

fn check_memory_models(shaders: &[Shader]) -> Result<()> {
    check_shared(
        shaders,
        |Shader { module, .. }| Some(&module.code[module.memory_model[0]]),
        |one, other| one == other,
        "only one of the modules has the Vulkan memory model, which changes every access",
    )
}

fn check_data(shaders: &[Shader]) -> Result<()> {
    check_shared(
        shaders,
        |shader| shader.reflection.buffers.first(),
        |one, other| {
            let is_constant = [one.kind, other.kind] == [BufferKind::ConstantData; 2];
            is_constant && one.data == other.data
        },
        "each module has its own buffer of program-scope variables or constant data, and a host makes only one",
    )
}

fn check_printf(shaders: &[Shader]) -> Result<()> {
    check_shared(
        shaders,
        |shader| shader.reflection.printf.as_ref(),
        |one, other| one.formats == other.formats,
        "the modules give the same ids to different formats of printf",
    )?;
    check_shared(
        shaders,
        |shader| shader.reflection.printf.as_ref(),
        |one, other| one.buffer_size == other.buffer_size,
        "the modules differ in the size of printf's buffer",
    )
}
