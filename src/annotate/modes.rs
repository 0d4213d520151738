//! The execution modes of kernels.

use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use rspirv::spirv::{Capability, ExecutionMode};

use super::number;
use super::stated::Stated;
use crate::error::{Error, Result};
use crate::ir::{Constants, Function, Metadata, Module, Site, TypeId, Types};
use crate::spirv::capabilities::require_any;
use crate::spirv::requirements::{Requirements, Version};
use crate::warning::Warning;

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
        let sizes = numbers(operands, constants);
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

pub fn numbers(operands: &[Metadata], constants: &Constants) -> Option<Vec<u32>> {
    let numbers = operands.iter().map(|operand| number(constants, operand));
    numbers.collect()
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
        warnings,
        ..
    } = module;
    for entry in metadata.get("spirv.ExecutionMode").unwrap_or_default() {
        let (kernel, rest) = entry.operands().split_first().ok_or_else(malformed)?;
        let stated = Stated::of_node(rest, constants).ok_or_else(malformed)?;
        // An optimizer leaves a null where it has removed the function.
        let Some(id) = kernel
            .as_constant()
            .and_then(|kernel| constants.function(kernel))
        else {
            continue;
        };
        let site = Site::Function(id, None);
        let loss = add_stated(&mut functions[id], &stated, requirements);
        warnings.extend(
            loss.map_err(|error| error.at(site))?
                .map(|loss| loss.at(site)),
        );
    }
    Ok(())
}

/// Gives a warning if the mode is dropped, unless it is a hint.
fn add_stated(
    kernel: &mut Function,
    stated: &Stated,
    requirements: &mut Requirements,
) -> Result<Option<Warning>> {
    let Some(mode) = ExecutionMode::from_u32(stated.number).map(literal_twin) else {
        let message = format!("the unknown execution mode {} is dropped", stated.number);
        return Ok(Some(
            Warning::new(message).with_help("it may be from a newer SPIR-V"),
        ));
    };
    let dropped = |help: &str| {
        let warning = Warning::new(format!("the execution mode {mode:?} is dropped"));
        (!is_hint(mode)).then(|| warning.with_help(help))
    };
    if !kernel.is_kernel || kernel.is_declaration() {
        return Ok(dropped("only a kernel with a body can have one"));
    }
    if matches!(mode, ExecutionMode::Initializer | ExecutionMode::Finalizer) {
        requirements.version(Version::V1_1)?;
    }
    let capabilities = Operand::ExecutionMode(mode).required_capabilities();
    match require_any(requirements, &capabilities) {
        Err(refusal) if is_hint(mode) || is_for_fpgas(mode) => {
            return Ok(dropped(refusal.help().unwrap_or_default()));
        }
        outcome => outcome?,
    }
    let literals = stated.literals(OperandKind::ExecutionMode, mode as u32);
    let literals = literals.ok_or_else(malformed)?;
    check_sizes(mode, &literals)?;
    set(kernel, mode, literals);
    Ok(None)
}

/// Here a mode that takes ids has constants for them.
fn literal_twin(mode: ExecutionMode) -> ExecutionMode {
    match mode {
        ExecutionMode::LocalSizeId => ExecutionMode::LocalSize,
        ExecutionMode::LocalSizeHintId => ExecutionMode::LocalSizeHint,
        ExecutionMode::SubgroupsPerWorkgroupId => ExecutionMode::SubgroupsPerWorkgroup,
        ExecutionMode::MaximumRegistersIdINTEL => ExecutionMode::MaximumRegistersINTEL,
        _ => mode,
    }
}

fn is_hint(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(
        mode,
        LocalSizeHint
            | VecTypeHint
            | MaxWorkgroupSizeINTEL
            | MaxWorkDimINTEL
            | NoGlobalOffsetINTEL
            | MaximumRegistersINTEL
            | NamedMaximumRegistersINTEL
    )
}

fn is_for_fpgas(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(
        mode,
        NumSIMDWorkitemsINTEL
            | SchedulerTargetFmaxMhzINTEL
            | StreamingInterfaceINTEL
            | RegisterMapInterfaceINTEL
    )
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
