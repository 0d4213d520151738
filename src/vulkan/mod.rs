//! Rewrites what Vulkan cannot say. It takes the place of `annotate`, and keeps the promises of `normalize`.

mod blocks;
mod constants;
mod floats;
mod folding;
mod images;
mod interface;
mod layout;
mod library;
mod maths;
mod null_tests;
mod operations;
mod physical;
mod pointers;
mod printf;
mod reach;
mod settings;
mod structure;
mod variables;

pub use interface::Fact as LaunchFact;
pub use layout::state as state_layouts;
pub use settings::Settings;

use crate::error::{Error, Result};
use crate::ir::Module;
use crate::options::{DebugFormat, Options};
use crate::spirv::requirements::{Requirements, Version};

/// `requirements` starts empty: each step requires what it leaves or makes.
pub fn module(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    requirements.version(module.types.target().min_version)?;
    reach::keep_what_kernels_call(module)?;
    let mut launch = interface::Launch::default();
    let descriptors = images::lower(module, requirements)?;
    let formats = printf::lower(module, &mut launch, options.vulkan.printf_bytes)?;

    maths::module(module, options)?;

    operations::module(module, requirements)?;

    pointers::expand_copies(module)?;
    let description = interface::build(
        module,
        launch,
        descriptors,
        formats,
        &options.vulkan,
        requirements,
    )?;
    pointers::remove(module, requirements)?;

    module.interface = description.write(module);
    for function in module.functions.ids() {
        null_tests::protect_arms(module, function)?;
        physical::legalize(module, function)?;
        folding::avoid_faults(module, function)?;
    }

    structure::module(module, requirements)?;

    floats::keep_exact(module, options, requirements)
}

/// What `builtins` and `normalize` may use. The steps here rewrite it, or require it anew.
pub fn opencl_requirements(options: &Options) -> Requirements {
    let mut extensions = options.allowed_extensions();
    for (name, is_allowed) in operations::ASSUMED_EXTENSIONS {
        extensions.set(name, is_allowed);
    }
    // The dot products of SPIR-V 1.6 would be a feature of the device.
    Requirements::new(Version::V1_5, extensions)
}

/// Refuses a module before any stage has spent time on it.
pub fn admit(module: &Module, options: &Options) -> Result<()> {
    if options.driver.is_some() {
        return Err(Error::unsupported(
            "--driver names an OpenCL driver, and the target is Vulkan",
        ));
    }
    if options.chosen_debug_format() != DebugFormat::NonSemanticShader100 {
        return Err(Error::unsupported(
            "Vulkan takes debug info only as nonsemantic-shader-100",
        ));
    }
    if module.types.pointer_bits() != 64 {
        return Err(
            Error::unsupported("Vulkan's addresses have 64 bits, and the input's have 32")
                .with_help("compile for spir64"),
        );
    }
    Ok(())
}
