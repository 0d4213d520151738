//! The execution modes of kernels.

use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use rspirv::spirv::{Capability, ExecutionMode};

use super::decorations::literals;
use super::number;
use crate::spirv::capabilities::require_any;

use crate::error::{Error, Result};
use crate::ir::{Constants, Function, Metadata, Module, Site, TypeId, Types};
use crate::spirv::requirements::{Requirements, Version};

/// Adds a mode once. Those of `SPV_KHR_float_controls` come once for each width.
pub fn set(kernel: &mut Function, mode: ExecutionMode, literals: Vec<u32>) {
    let is_per_width =
        (ExecutionMode::DenormPreserve..=ExecutionMode::RoundingModeRTZ).contains(&mode);
    kernel
        .execution_modes
        .retain(|(old, old_literals)| *old != mode || (is_per_width && *old_literals != literals));
    kernel.execution_modes.push((mode, literals));
}

/// The modes for a kernel's attributes in OpenCL C.
pub fn add_attached(
    kernel: &mut Function,
    types: &Types,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    if !kernel.is_kernel || kernel.is_declaration() {
        return Ok(());
    }
    for (name, mode, count) in [
        ("reqd_work_group_size", ExecutionMode::LocalSize, 3),
        ("work_group_size_hint", ExecutionMode::LocalSizeHint, 3),
        ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize, 1),
    ] {
        let Some(operands) = kernel.metadata.get(name) else {
            continue;
        };
        let sizes: Option<Vec<u32>> = operands
            .iter()
            .map(|operand| number(constants, operand))
            .collect();
        let Some(mut sizes) = sizes.filter(|sizes| (1..=count).contains(&sizes.len())) else {
            return Err(Error::invalid(format!(
                "!{name} must hold from one to {count} sizes"
            )));
        };
        // SYCL states only the dimensions that the kernel has.
        sizes.resize(count, 1);
        if mode == ExecutionMode::SubgroupSize {
            requirements.capability(Capability::SubgroupDispatch)?;
        }
        check_sizes(mode, &sizes)?;
        set(kernel, mode, sizes);
    }
    if let Some(operands) = kernel.metadata.get("vec_type_hint")
        && let Some(hint) = vector_hint(operands, types, constants)
    {
        set(kernel, ExecutionMode::VecTypeHint, vec![hint]);
    }
    Ok(())
}

/// The element in the low half of the word, and a vector's length in the high half.
fn vector_hint(operands: &[Metadata], types: &Types, constants: &Constants) -> Option<u32> {
    const ELEMENTS: [TypeId; 7] = [
        TypeId::I8,
        TypeId::I16,
        TypeId::I32,
        TypeId::I64,
        TypeId::F16,
        TypeId::F32,
        TypeId::F64,
    ];
    let ty = constants.type_of(operands.first()?.as_constant()?.as_constant()?);
    if !matches!(types.lanes(ty), None | Some(2 | 3 | 4 | 8 | 16)) {
        return None;
    }
    let element = ELEMENTS
        .iter()
        .position(|&element| element == types.scalar(ty))?;
    Some(types.lanes(ty).unwrap_or(0) << 16 | element as u32)
}

/// The modes in `!spirv.ExecutionMode`: each a kernel, a mode's number and its operands.
pub fn add_listed(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    let Module {
        metadata,
        constants,
        functions,
        ..
    } = module;
    for entry in metadata.get("spirv.ExecutionMode").unwrap_or_default() {
        let [kernel, mode, operands @ ..] = entry.operands() else {
            return Err(malformed());
        };
        // An optimizer leaves a null where it has removed the function.
        let Some(id) = kernel
            .as_constant()
            .and_then(|kernel| constants.function(kernel))
        else {
            continue;
        };
        if functions[id].is_kernel && !functions[id].is_declaration() {
            let (mode, literals) = listed(mode, operands, constants, requirements)
                .map_err(|error| error.at(Site::Function(id, None)))?;
            set(&mut functions[id], mode, literals);
        }
    }
    Ok(())
}

fn listed(
    mode: &Metadata,
    operands: &[Metadata],
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<(ExecutionMode, Vec<u32>)> {
    let mode = number(constants, mode)
        .and_then(ExecutionMode::from_u32)
        .ok_or_else(malformed)?;
    // Here a mode that takes ids has constants for them, so it can be its literal twin.
    let mode = match mode {
        ExecutionMode::LocalSizeId => ExecutionMode::LocalSize,
        ExecutionMode::LocalSizeHintId => ExecutionMode::LocalSizeHint,
        ExecutionMode::SubgroupsPerWorkgroupId => ExecutionMode::SubgroupsPerWorkgroup,
        _ => mode,
    };
    if matches!(mode, ExecutionMode::Initializer | ExecutionMode::Finalizer) {
        requirements.version(Version::V1_1)?;
    }
    require_any(
        requirements,
        &Operand::ExecutionMode(mode).required_capabilities(),
    )?;
    let literals = literals(OperandKind::ExecutionMode, mode as u32, operands, constants)
        .ok_or_else(malformed)?;
    check_sizes(mode, &literals)?;
    Ok((mode, literals))
}

fn check_sizes(mode: ExecutionMode, sizes: &[u32]) -> Result<()> {
    if mode == ExecutionMode::LocalSize && sizes.contains(&0) {
        return Err(Error::invalid("the required size of a work-group is 0"));
    }
    Ok(())
}

fn malformed() -> Error {
    Error::invalid("an entry of !spirv.ExecutionMode is not a kernel, a mode and its operands")
}
