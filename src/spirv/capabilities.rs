//! The capabilities of instructions, decorations and modes that the input names by itself.

use rspirv::dr::Operand;
use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::spirv::requirements::{Provider, Requirements};

/// Takes one of the capabilities that the grammar lists as enabling something.
pub fn require_any(requirements: &mut Requirements, capabilities: &[Capability]) -> Result<()> {
    let is_always_declared =
        |capability: &Capability| matches!(capability, Capability::Kernel | Capability::Addresses);
    if capabilities.is_empty() || capabilities.iter().any(is_always_declared) {
        return Ok(());
    }
    let mut usable = capabilities
        .iter()
        .copied()
        .filter(|&capability| is_for_kernels(capability));
    let allowed = usable
        .clone()
        .find(|&capability| requirements.allows(capability));
    // If none is allowed, asking for the first gives the error.
    match allowed.or(usable.next()) {
        Some(capability) => requirements.capability(capability),
        None => Err(Error::unsupported(format!(
            "this needs the capability {:?}, which is for shaders",
            capabilities[0]
        ))),
    }
}

/// The starts of the names of extensions for graphics whose capabilities do not say so.
const FOR_GRAPHICS: [&str; 7] = [
    "SPV_AMD_",
    "SPV_NV_",
    "SPV_QCOM_",
    "SPV_EXT_descriptor_",
    "SPV_EXT_shader_tile_image",
    "SPV_KHR_post_depth_coverage",
    "SPV_KHR_quad_control",
];

fn is_for_kernels(capability: Capability) -> bool {
    use Capability::{Matrix, Shader, VulkanMemoryModel};
    let is_for_graphics = |name: &str| FOR_GRAPHICS.iter().any(|start| name.starts_with(start));
    if matches!(capability, Matrix | Shader | VulkanMemoryModel)
        || Provider::of(capability)
            .extension
            .is_some_and(is_for_graphics)
    {
        return false;
    }
    let implied = Operand::Capability(capability).required_capabilities();
    implied.into_iter().all(is_for_kernels)
}
