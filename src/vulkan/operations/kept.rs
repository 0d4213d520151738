//! The instructions of kernels that shaders have too, and their capabilities.

use rspirv::spirv::{Capability, GroupOperation, Op as Spv, Scope};

use super::Group;
use crate::error::{Error, Result};
use crate::ir::{Builder, InstId, Rewrite, TypeId, Value};
use crate::operations;
use crate::spirv::requirements::Requirements;

/// Keeps an instruction that works on numbers and booleans, or refuses it.
pub fn admit(
    builder: &mut Builder,
    requirements: &mut Requirements,
    id: InstId,
    opcode: Spv,
) -> Result<Rewrite> {
    match opcode {
        _ if needs_nothing(opcode) => {}
        Spv::ReadClockKHR => admit_clock(builder, requirements, id)?,
        Spv::GroupNonUniformElect | Spv::GroupNonUniformRotateKHR => {
            admit_in_sub_group(builder, requirements, id, opcode)?
        }
        _ if (Spv::GroupNonUniformAll..=Spv::GroupNonUniformQuadSwap).contains(&opcode) => {
            admit_in_sub_group(builder, requirements, id, opcode)?
        }
        _ => return Err(Error::unsupported(format!("Vulkan has no Op{opcode:?}"))),
    }
    refuse_wide_vectors(builder, id, opcode)?;
    Ok(Rewrite::Keep)
}

fn needs_nothing(opcode: Spv) -> bool {
    [
        Spv::VectorExtractDynamic..=Spv::VectorInsertDynamic,
        Spv::ConvertFToU..=Spv::QuantizeToF16,
        Spv::SNegate..=Spv::VectorTimesScalar,
        Spv::Dot..=Spv::IsInf,
        Spv::LogicalEqual..=Spv::BitCount,
    ]
    .iter()
    .any(|opcodes| opcodes.contains(&opcode))
}

/// An aggregate operand stands for a wide vector, which `normalize` did not know how to take apart.
fn refuse_wide_vectors(builder: &Builder, id: InstId, opcode: Spv) -> Result<()> {
    let is_wide = |&operand: &Value| builder.module.types.is_aggregate(builder.type_of(operand));
    if builder.body.operands(id).iter().any(is_wide) {
        return Err(Error::unsupported(format!(
            "Vulkan has no Op{opcode:?} for vectors of over 4 lanes"
        )));
    }
    Ok(())
}

/// Vulkan has a clock for each sub-group, and one for the device.
fn admit_clock(builder: &mut Builder, requirements: &mut Requirements, id: InstId) -> Result<()> {
    let scope = builder.body.operands(id)[0];
    if scope != Group::Sub.scope(builder) {
        builder.body.operands_mut(id)[0] = builder.number(TypeId::I32, Scope::Device as i64);
    }
    requirements.capability(Capability::ShaderClockKHR)
}

fn admit_in_sub_group(
    builder: &Builder,
    requirements: &mut Requirements,
    id: InstId,
    opcode: Spv,
) -> Result<()> {
    let operands = builder.body.operands(id);
    if Group::named_by(builder, operands[0])? != Group::Sub {
        return Err(Error::unsupported(format!(
            "Vulkan has Op{opcode:?} only for sub-groups"
        )));
    }
    let clustered = Value::literal(GroupOperation::ClusteredReduce as u32);
    let stated = operations::find(builder.body[id].op).and_then(|row| row.capability);
    requirements.capability(match (stated, opcode) {
        (Some(capability), _) => capability,
        (None, Spv::GroupNonUniformBroadcast) => Capability::GroupNonUniformBallot,
        (None, Spv::GroupNonUniformRotateKHR) => Capability::GroupNonUniformRotateKHR,
        (None, _) if operands[1] == clustered => Capability::GroupNonUniformClustered,
        (None, _) => Capability::GroupNonUniformArithmetic,
    })
}
