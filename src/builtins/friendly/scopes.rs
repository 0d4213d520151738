//! Holds constant scopes and memory semantics to what OpenCL's environment has.

use rspirv::grammar::{Instruction, OperandKind};
use rspirv::spirv::{MemorySemantics, Op as Spv, Scope};

use crate::builtins::call::Call;
use crate::error::{Error, Result};
use crate::operations::atomics::any_order;
use crate::spirv::grammar;

/// Memory that only shaders have. Ordering it orders nothing.
const SHADER_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::ATOMIC_COUNTER_MEMORY)
    .union(MemorySemantics::OUTPUT_MEMORY);

const KERNEL_MEMORY: MemorySemantics = MemorySemantics::SUBGROUP_MEMORY
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::CROSS_WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY);

/// Checks the arguments, which match the instruction's operands. Gives the instruction that has the call's meaning.
pub fn fit(call: &mut Call, instruction: &Instruction) -> Result<Spv> {
    let opcode = instruction.opcode;
    let kinds = instruction.operands.iter().map(|operand| operand.kind);
    let kinds =
        kinds.filter(|kind| !matches!(kind, OperandKind::IdResult | OperandKind::IdResultType));
    let mut is_execution_scope = has_execution_scope(opcode);
    let mut is_for_one_work_item = false;
    for (position, kind) in kinds.enumerate().take(call.arguments.len()) {
        let number = call.constant(call.arguments[position]);
        match (kind, number) {
            (OperandKind::IdScope, Some(number)) => {
                let scope = scope(call, number as u32)?;
                if is_execution_scope {
                    check_execution_scope(instruction, scope)?;
                    is_for_one_work_item = scope == Scope::Invocation;
                }
            }
            (OperandKind::IdMemorySemantics, Some(number)) => {
                let semantics = semantics(call, number as u32)?;
                call.arguments[position] = call.int(semantics.bits());
            }
            _ => {}
        }
        if kind == OperandKind::IdScope {
            is_execution_scope = false;
        }
    }
    if is_for_one_work_item {
        // Such a barrier waits for nobody.
        call.arguments.remove(0);
        return Ok(Spv::MemoryBarrier);
    }
    Ok(opcode)
}

/// Whether the first scope of an instruction says which work-items take part.
fn has_execution_scope(opcode: Spv) -> bool {
    !grammar::is_atomic(opcode) && !matches!(opcode, Spv::MemoryBarrier | Spv::ReadClockKHR)
}

fn scope(call: &Call, number: u32) -> Result<Scope> {
    match Scope::from_u32(number) {
        Some(scope) if scope <= Scope::Invocation => Ok(scope),
        _ => Err(call.misuse(&format!("has the scope {number}, which OpenCL lacks"))),
    }
}

fn check_execution_scope(instruction: &Instruction, scope: Scope) -> Result<()> {
    let (opcode, name) = (instruction.opcode, instruction.opname);
    let is_allowed = match scope {
        Scope::Subgroup => true,
        Scope::Workgroup => {
            !name.starts_with("GroupNonUniform") || opcode == Spv::GroupNonUniformRotateKHR
        }
        // SYCL's root group waits across the device, which Intel's GPUs can do.
        Scope::Device | Scope::Invocation => opcode == Spv::ControlBarrier,
        _ => false,
    };
    if !is_allowed {
        return Err(Error::unsupported(format!(
            "OpenCL has no Op{name} for the scope {scope:?}"
        )));
    }
    Ok(())
}

fn semantics(call: &Call, number: u32) -> Result<MemorySemantics> {
    let semantics = MemorySemantics::from_bits_retain(number) - SHADER_MEMORY;
    let order = semantics - KERNEL_MEMORY;
    if !any_order().contains(order) || order.bits().count_ones() > 1 {
        return Err(call.misuse(&format!(
            "has the memory semantics {number:#x}, which OpenCL lacks"
        )));
    }
    Ok(semantics)
}
