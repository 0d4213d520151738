//! Calls that stand for one instruction of the SPIR-V core or of an extension.

use rspirv::grammar::{Instruction, OperandKind};
use rspirv::spirv::{ImageOperands, Op as Spv};

use super::{matrices, operands, plain, scopes, signature};
use crate::builtins::call::Call;
use crate::builtins::demangle::Base;
use crate::builtins::families::conversion::{self, Modifiers};
use crate::builtins::families::{address_space, enqueue};
use crate::error::{Error, Result};
use crate::ir::{Op, TypeId, Value};
use crate::operations::{self, images};

/// Starts of the names of instructions that declare something or make an address.
const STRUCTURAL: [&str; 6] = ["Type", "Constant", "Untyped", "Conditional", "Alias", "Asm"];

/// These need a function's type, a variable, a place in a loop or a vector of pointers, which only
/// LLVM's own instructions can give.
const SAID_BY_INSTRUCTIONS: [Spv; 5] = [
    Spv::FunctionPointerCallINTEL,
    Spv::VariableLengthArrayINTEL,
    Spv::LoopControlINTEL,
    Spv::MaskedGatherINTEL,
    Spv::MaskedScatterINTEL,
];

/// Parts of the names of instructions on objects for which `read` takes no LLVM type.
const NEED_OTHER_TYPES: [&str; 8] = [
    "Cooperative",
    "CoopMat",
    "Tensor",
    "Graph",
    "HitObject",
    "RayQuery",
    "NamedBarrier",
    "Attachment",
];

pub fn lower(call: &mut Call, instruction: &Instruction, suffix: &str) -> Result<Value> {
    let opcode = instruction.opcode;
    if matches!(opcode, Spv::AccessChain | Spv::UntypedAccessChainKHR) {
        return matrices::element_address(call);
    }
    check_callable(call, instruction)?;
    // The storage class of this one is in its result's type, and some producers leave it out.
    if opcode == Spv::GenericCastToPtrExplicit
        && !call.arguments.is_empty()
        && call.is_pointer(call.argument_type(0))
    {
        return address_space::narrow(call);
    }
    operands::encode(call, instruction.operands)?;
    let opcode = scopes::fit(call, instruction)?;
    let op = Op::Core(opcode);
    let has_matrices = matrices::are_involved(call);
    if !has_matrices && let Some(value) = plain::lower(call, opcode)? {
        return Ok(value);
    }
    if opcode == Spv::BuildNDRange {
        return enqueue::build_range(call, suffix.trim_end_matches('D'));
    }
    if opcode == Spv::MatrixTimesScalar {
        return matrices::scale(call);
    }
    if has_matrices {
        matrices::fit(call, opcode)?;
        matrices::require_packed_layout(call, instruction.opname)?;
    } else {
        signature::fit(call, op)?;
    }
    if (Spv::ConvertFToU..=Spv::FConvert).contains(&opcode) {
        return conversion::convert(call, opcode, Modifiers::of(suffix.split('_')));
    }
    if matches!(
        opcode,
        Spv::ImageRead | Spv::ImageSampleExplicitLod | Spv::ImageWrite
    ) {
        add_sign_of_texels(call, op, suffix);
    }
    call.write(op)
}

/// Only what computes a value or has an effect can be a call.
fn check_callable(call: &Call, instruction: &Instruction) -> Result<()> {
    let (op, name) = (instruction.opcode, instruction.opname);
    let is_lifetime = matches!(op, Spv::LifetimeStart | Spv::LifetimeStop);
    if op.is_type()
        || op.is_constant()
        || op.is_annotation()
        || op.is_debug()
        || (op.is_control_flow() && !is_lifetime)
        || (Spv::Nop..=Spv::ImageTexelPointer).contains(&op)
        || (Spv::AccessChain..=Spv::ArrayLength).contains(&op)
        || matches!(op, Spv::InBoundsPtrAccessChain | Spv::ExecutionModeId)
        || op == Spv::CompositeConstructContinuedINTEL
        || SAID_BY_INSTRUCTIONS.contains(&op)
        || STRUCTURAL.iter().any(|start| name.starts_with(start))
    {
        return Err(Error::unsupported(format!(
            "a call cannot stand for Op{name}"
        )));
    }
    let has_row = operations::find(Op::Core(op)).is_some();
    if !has_row && NEED_OTHER_TYPES.iter().any(|part| name.contains(part)) {
        return Err(Error::unsupported(format!(
            "Op{name} works on a type that is not supported"
        )));
    }
    check_result(call, instruction)
}

pub fn check_result(call: &Call, instruction: &Instruction) -> Result<()> {
    let first = instruction.operands.first();
    let has_result = first.is_some_and(|first| first.kind == OperandKind::IdResultType);
    if has_result && call.result == TypeId::VOID {
        return Err(call.misuse("has a result"));
    }
    if !has_result && call.result != TypeId::VOID {
        return Err(call.misuse("has no result"));
    }
    Ok(())
}

/// Puts the sign of integer texels among the image operands, unless it is there. The name has it in
/// the mangled type of a texel that is written, and in a suffix such as `_Ruint4` for one that is read.
fn add_sign_of_texels(call: &mut Call, op: Op, suffix: &str) {
    let (position, mask) = images::image_operands(op, &call.arguments);
    if mask.intersects(images::SIGNS) {
        return;
    }
    let is_write = op == Op::Core(Spv::ImageWrite);
    let suffix = suffix.trim_start_matches('_');
    let sign = match call.sources.get(2).map(|texel| texel.base) {
        Some(Base::Signed(_)) if is_write => ImageOperands::SIGN_EXTEND,
        Some(Base::Unsigned(_)) if is_write => ImageOperands::ZERO_EXTEND,
        _ if suffix.starts_with("Rint") => ImageOperands::SIGN_EXTEND,
        _ if suffix.starts_with("Ruint") => ImageOperands::ZERO_EXTEND,
        _ => return,
    };
    let mask = Value::literal((mask | sign).bits());
    match call.arguments.get_mut(position) {
        Some(given) => *given = mask,
        None => call.arguments.push(mask),
    }
}
