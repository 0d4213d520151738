//! The capabilities of instructions, decorations and modes that the input names by itself.

use rspirv::dr::Operand;
use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::spirv::requirements::Requirements;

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

fn is_for_kernels(capability: Capability) -> bool {
    use Capability::{Matrix, Shader, VulkanMemoryModel};
    !matches!(capability, Matrix | Shader | VulkanMemoryModel)
        && Operand::Capability(capability)
            .required_capabilities()
            .into_iter()
            .all(is_for_kernels)
}
