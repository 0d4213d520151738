//! The execution modes of kernels. Vulkan has few of OpenCL's, and the host learns of others as text.

use rspirv::dr::Operand;
use rspirv::spirv::ExecutionMode;

use crate::annotate;
use crate::error::{Error, Result};
use crate::ir::{Function, FunctionId, Module, Name};
use crate::spirv::requirements::Requirements;

/// The modes that OpenCL C spells as attributes.
const ATTRIBUTES: [(ExecutionMode, &str); 3] = [
    (ExecutionMode::LocalSize, "reqd_work_group_size"),
    (ExecutionMode::LocalSizeHint, "work_group_size_hint"),
    (ExecutionMode::SubgroupSize, "intel_reqd_sub_group_size"),
];

/// Gives the kernels the modes that they would have under OpenCL.
pub fn gather(module: &mut Module, requirements: &Requirements) -> Result<()> {
    annotate::warn_of_symbol_decorations(module);
    annotate::kernel_modes(module, &mut requirements.clone())
}

/// Leaves a kernel the modes that Vulkan has, and gives its attributes.
pub fn settle(
    module: &mut Module,
    id: FunctionId,
    requirements: &mut Requirements,
) -> Result<Name> {
    use ExecutionMode::*;
    let kernel = &mut module.functions[id];
    let attributes = attributes(kernel);
    for (mode, literals) in std::mem::take(&mut kernel.execution_modes) {
        match mode {
            // Hints, and a size that only the host can ask for, when it creates the pipeline.
            LocalSizeHint | VecTypeHint | SubgroupSize => continue,
            // `floats` turns `ContractionOff` into decorations.
            LocalSize | ContractionOff => {}
            DenormPreserve
            | DenormFlushToZero
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | RoundingModeRTZ => {
                requirements.capability(Operand::ExecutionMode(mode).required_capabilities()[0])?;
            }
            _ => {
                let cause = format!("Vulkan has no execution mode {mode:?}");
                return Err(Error::unsupported(cause));
            }
        }
        kernel.execution_modes.push((mode, literals));
    }
    Ok(attributes)
}

fn attributes(kernel: &Function) -> Name {
    let mut attributes = Vec::new();
    for (mode, name) in ATTRIBUTES {
        if let Some(sizes) = operands(kernel, mode) {
            let sizes: Vec<String> = sizes.iter().map(u32::to_string).collect();
            attributes.push(format!("{name}({})", sizes.join(",")));
        }
    }
    attributes.join(" ").into_bytes().into()
}

fn operands(kernel: &Function, mode: ExecutionMode) -> Option<&[u32]> {
    let mut modes = kernel.execution_modes.iter();
    modes
        .find(|(found, _)| *found == mode)
        .map(|(_, literals)| &literals[..])
}

pub fn required_size(kernel: &Function) -> Option<[u32; 3]> {
    operands(kernel, ExecutionMode::LocalSize)?.try_into().ok()
}
