//! What a host must know to run a Vulkan module, read from the module's words alone.
//!
//! `interface` reads the instructions of NonSemantic.ClspvReflection, and `device` works out what the code needs.

mod device;
pub mod interface;
#[cfg(feature = "json")]
mod json;
mod operands;
pub mod reflection;

use rspirv::spirv::Capability;

use crate::error::Error;
use crate::spirv::binary;
use crate::spirv::module::Module;
use reflection::Reflection;

/// Describes the kernels of a module that was translated for Vulkan, and what it needs of a device.
///
/// # Errors
///
/// If the module is damaged, is for OpenCL, has no reflection, or has one that llvm2spv does not write.
pub fn reflect(words: &[u32]) -> Result<Reflection, Error> {
    let module = Module::load(&binary::native_order(words)?)?;
    if module.declares(Capability::Kernel) {
        let error = Error::unsupported("this module is for OpenCL, and has no reflection");
        return Err(error.with_help("translate with --target-env vulkan1.2"));
    }
    let mut reflection = interface::read(&module)?;
    reflection.device = device::needs(&module)?;
    Ok(reflection)
}
