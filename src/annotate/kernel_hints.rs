//! What DPC++ tells Intel's compilers of a kernel's launches and registers. Each is dropped unless the options allow it.

use rspirv::spirv::{Capability, Decoration, ExecutionMode, NamedMaximumNumberOfRegisters};

use super::{Context, modes, number, set_kind};
use crate::ir::{Attributes, Function, Metadata};
use crate::spirv::requirements::Version;
use crate::spirv::words::push_string;

/// With the number of operands.
const LIMITS: [(&str, ExecutionMode, usize); 3] = [
    (
        "max_work_group_size",
        ExecutionMode::MaxWorkgroupSizeINTEL,
        3,
    ),
    ("max_global_work_dim", ExecutionMode::MaxWorkDimINTEL, 1),
    (
        "no_global_work_offset",
        ExecutionMode::NoGlobalOffsetINTEL,
        0,
    ),
];

/// For an automatic, a small and a large register file, in the words that Intel's GPU compiler looks for.
const THREADS_PER_UNIT: [&str; 3] = [
    "num-thread-per-eu 0",
    "num-thread-per-eu 8",
    "num-thread-per-eu 4",
];

pub fn add(function: &mut Function, context: &mut Context) {
    let requirements = &mut *context.requirements;
    if function.attributes.contains(Attributes::CALLED_INDIRECTLY)
        && requirements.try_capability(Capability::IndirectReferencesINTEL)
    {
        set_kind(
            &mut function.decorations,
            Decoration::ReferencedIndirectlyINTEL,
            &[],
        );
    }
    if function.is_declaration() {
        return;
    }
    if function.is_kernel {
        add_limits(function, context);
    }
    if let Some([choice]) = function.metadata.get("RegisterAllocMode") {
        add_registers(&choice.clone(), function, context);
    }
}

fn add_limits(kernel: &mut Function, context: &mut Context) {
    for (name, mode, count) in LIMITS {
        if let Some(operands) = kernel.metadata.get(name)
            && let Some(mut values) = modes::numbers(operands, context.constants)
            && (count == 0 || (1..=count).contains(&values.len()))
            // `no_global_work_offset(0)` says that there may be one.
            && (count > 0 || values != [0])
            && context.requirements.try_capability(Capability::KernelAttributesINTEL)
        {
            values.resize(count, 1);
            modes::set(kernel, mode, values);
        }
    }
}

/// Under SPV_INTEL_maximum_registers the number counts registers. Without it, it picks from `THREADS_PER_UNIT`.
fn add_registers(choice: &Metadata, function: &mut Function, context: &mut Context) {
    let requirements = &mut *context.requirements;
    let count = number(
        context.constants,
        choice.operands().first().unwrap_or(choice),
    );
    if requirements.allows(Capability::RegisterLimitsINTEL) {
        let (mode, operand) = match count {
            Some(count) => (ExecutionMode::MaximumRegistersINTEL, count),
            None if choice.as_text() == Some(b"AutoINTEL") => (
                ExecutionMode::NamedMaximumRegistersINTEL,
                NamedMaximumNumberOfRegisters::AutoINTEL as u32,
            ),
            None => return,
        };
        if function.is_kernel && requirements.try_capability(Capability::RegisterLimitsINTEL) {
            modes::set(function, mode, vec![operand]);
        }
    } else if let Some(text) = count.and_then(|index| THREADS_PER_UNIT.get(index as usize))
        && requirements.try_version(Version::V1_4)
    {
        let mut words = Vec::new();
        push_string(&mut words, text.as_bytes());
        set_kind(&mut function.decorations, Decoration::UserSemantic, &words);
    }
}
