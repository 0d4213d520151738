//! Calls that stand for one instruction of the SPIR-V core or of an extension.

use rspirv::grammar::{Instruction, OperandKind};
use rspirv::spirv::{Capability, GroupOperation, ImageOperands, Op as Spv};

use super::{forms, operands};
use crate::builtins::call::Call;
use crate::builtins::demangle::Base;
use crate::builtins::families::{address_space, atomic, conversion, enqueue};
use crate::builtins::signature::{FLOATS, INTEGERS};
use crate::error::{Error, Result};
use crate::ir::{CastOp, Handle, IntPredicate, Op, RmwOp, Type, TypeId, Value};
use crate::spirv::capabilities::require_any;
use crate::spirv::grammar::is_atomic;
use crate::spirv::requirements::Version;

/// Parts of the names of instructions on objects for which `read` takes no LLVM type.
const NEED_OTHER_TYPES: [&str; 9] = [
    "Cooperative",
    "CoopMat",
    "Tensor",
    "Graph",
    "HitObject",
    "RayQuery",
    "NamedBarrier",
    "Attachment",
    "TaskSequence",
];

pub fn lower(c: &mut Call, instruction: &Instruction, suffix: &str) -> Result<Value> {
    let op = instruction.opcode;
    check_form(c, instruction)?;
    // The storage class of this one is in its result's type, and some producers leave it out.
    if op == Spv::GenericCastToPtrExplicit
        && c.arguments
            .first()
            .is_some_and(|_| is_pointer(c, c.argument_type(0)))
    {
        return address_space::narrow(c);
    }
    operands::encode(c, instruction.operands)?;
    if let Some(value) = as_ordinary(c, op) {
        return Ok(value);
    }
    let op = equivalent(c, op);
    require(c, op, instruction)?;
    prepare_arguments(c, op)?;
    c.result = result_type(c, op);
    forms::core(op).map_or(Ok(()), |form| forms::fit(c, form))?;
    match op {
        _ if within(op, Spv::ConvertFToU, Spv::FConvert) => {
            let rounding = suffix.split('_').find_map(conversion::rounding_mode);
            Ok(conversion::convert(
                c,
                op,
                suffix.split('_').any(|word| word == "sat"),
                rounding,
            ))
        }
        _ if is_atomic(op) => atomic::atomic(c, op, c.result, &c.arguments.clone()),
        Spv::BuildNDRange => Ok(enqueue::build_range(
            c,
            suffix.trim_end_matches('D'),
            c.result,
        )),
        Spv::ImageRead | Spv::ImageSampleExplicitLod | Spv::ImageWrite => image(c, op, suffix),
        _ => c.core(op),
    }
}

fn within(op: Spv, first: Spv, last: Spv) -> bool {
    (first..=last).contains(&op)
}

fn is_vote(op: Spv) -> bool {
    matches!(
        op,
        Spv::GroupAll | Spv::GroupAny | Spv::GroupNonUniformAll | Spv::GroupNonUniformAny
    )
}

fn is_pointer(c: &Call, ty: TypeId) -> bool {
    c.b.module.types.space(ty).is_some()
}

/// Only what computes a value or has an effect can be a call.
fn check_form(c: &Call, instruction: &Instruction) -> Result<()> {
    let (op, name) = (instruction.opcode, instruction.opname);
    let is_lifetime = matches!(op, Spv::LifetimeStart | Spv::LifetimeStop);
    if op.is_type()
        || op.is_constant()
        || op.is_annotation()
        || op.is_debug()
        || (op.is_control_flow() && !is_lifetime)
        || within(op, Spv::Nop, Spv::ImageTexelPointer)
        || within(op, Spv::AccessChain, Spv::ArrayLength)
        || matches!(op, Spv::InBoundsPtrAccessChain | Spv::ExecutionModeId)
        || ["Type", "Constant", "Untyped", "Conditional", "Alias", "Asm"]
            .iter()
            .any(|start| name.starts_with(start))
    {
        return Err(Error::unsupported(format!(
            "a call cannot stand for Op{name}"
        )));
    }
    if NEED_OTHER_TYPES.iter().any(|part| name.contains(part)) {
        return Err(Error::unsupported(format!(
            "Op{name} works on a type that is not supported"
        )));
    }
    let has_result = instruction
        .operands
        .first()
        .is_some_and(|first| first.kind == OperandKind::IdResultType);
    if has_result == (c.result == TypeId::VOID) {
        return Err(c.misuse(if has_result {
            "has a result"
        } else {
            "has no result"
        }));
    }
    Ok(())
}

fn float_update(op: Spv) -> Option<RmwOp> {
    match op {
        Spv::AtomicFAddEXT => Some(RmwOp::FAdd),
        Spv::AtomicFMinEXT => Some(RmwOp::FMin),
        Spv::AtomicFMaxEXT => Some(RmwOp::FMax),
        _ => None,
    }
}

fn float_update_capability(op: Spv, ty: TypeId) -> Capability {
    match (op == Spv::AtomicFAddEXT, ty) {
        (true, TypeId::F16) => Capability::AtomicFloat16AddEXT,
        (true, TypeId::F64) => Capability::AtomicFloat64AddEXT,
        (true, _) => Capability::AtomicFloat32AddEXT,
        (false, TypeId::F16) => Capability::AtomicFloat16MinMaxEXT,
        (false, TypeId::F64) => Capability::AtomicFloat64MinMaxEXT,
        (false, _) => Capability::AtomicFloat32MinMaxEXT,
    }
}

/// What later stages must see through: casts of pointers, and float atomics that need a loop.
fn as_ordinary(c: &mut Call, op: Spv) -> Option<Value> {
    let (&first, to) = (c.arguments.first()?, c.result);
    let (from, types) = (c.argument_type(0), &c.b.module.types);
    let is_integer = |ty| INTEGERS.scalars().contains(types, ty);
    let cast = match (op, is_pointer(c, from), is_pointer(c, to)) {
        (
            Spv::PtrCastToGeneric | Spv::GenericCastToPtr | Spv::Bitcast | Spv::CopyObject,
            true,
            true,
        ) => CastOp::Space,
        (Spv::ConvertPtrToU, true, _) if is_integer(to) => CastOp::PtrToInt,
        (Spv::ConvertUToPtr, _, true) if is_integer(from) => CastOp::IntToPtr,
        (Spv::SConvert | Spv::UConvert | Spv::FConvert, ..) if from == to => return Some(first),
        (_, true, _) => {
            let update = float_update(op)
                .filter(|_| FLOATS.scalars().contains(types, to) && c.argument_type(3) == to)?;
            if c.can_use(float_update_capability(op, to)) {
                return None;
            }
            let update = Op::AtomicRmw(update, c.as_llvm_atomic(c.arguments[1], c.arguments[2]));
            return Some(c.b.push(update, to, &[first, c.arguments[3]]));
        }
        _ => return None,
    };
    Some(c.b.cast(cast, first, to))
}

/// Another instruction for one that some versions lack.
fn equivalent(c: &mut Call, op: Spv) -> Spv {
    match op {
        Spv::AtomicCompareExchangeWeak => Spv::AtomicCompareExchange,
        Spv::LessOrGreater => Spv::FOrdNotEqual,
        Spv::GroupNonUniformBroadcast
            if c.constant(c.arguments[2]).is_none()
                && !c.shared.requirements.try_version(Version::V1_5) =>
        {
            Spv::GroupNonUniformShuffle
        }
        _ => op,
    }
}

/// The grammar lists capabilities as alternatives, where the operands may demand a certain one.
fn require(c: &mut Call, op: Spv, instruction: &Instruction) -> Result<()> {
    let is_clustered =
        c.arguments.get(1) == Some(&Value::literal(GroupOperation::ClusteredReduce as u32));
    match op {
        _ if float_update(op).is_some() => c.require(float_update_capability(op, c.result)),
        _ if is_clustered
            && instruction
                .capabilities
                .contains(&Capability::GroupNonUniformClustered) =>
        {
            c.require(Capability::GroupNonUniformClustered)
        }
        _ if within(op, Spv::SDot, Spv::SUDotAccSat) => {
            c.require(Capability::DotProduct)?;
            let bytes = c.types().vector(TypeId::I8, 4);
            c.require(match c.argument_type(0) {
                TypeId::I32 => Capability::DotProductInput4x8BitPacked,
                ty if ty == bytes => Capability::DotProductInput4x8Bit,
                _ => Capability::DotProductInputAll,
            })
        }
        Spv::GroupNonUniformShuffle => c.require(Capability::GroupNonUniformShuffle),
        Spv::SizeOf => c.shared.requirements.version(Version::V1_1),
        _ if within(op, Spv::CopyLogical, Spv::PtrDiff) => {
            c.shared.requirements.version(Version::V1_4)
        }
        _ => match (instruction.capabilities, instruction.extensions) {
            ([], [_, ..]) => Err(Error::unsupported(format!(
                "OpenCL has no Op{}",
                instruction.opname
            ))),
            (capabilities, _) => require_any(c.shared.requirements, capabilities),
        },
    }
}

/// Gives handles, booleans, pointers and functions the form that the instruction takes.
fn prepare_arguments(c: &mut Call, op: Spv) -> Result<()> {
    for index in 0..c.arguments.len() {
        let (argument, ty) = (c.arguments[index], c.argument_type(index));
        let takes_boolean = matches!(op, Spv::Any | Spv::All)
            || within(op, Spv::LogicalEqual, Spv::LogicalNot)
            || (op, index) == (Spv::Select, 0)
            || (is_vote(op) && index == 1);
        if takes_boolean && INTEGERS.contains(&c.b.module.types, ty) {
            c.arguments[index] = c.b.icmp_with(IntPredicate::Ne, argument, 0);
        } else if is_pointer(c, ty) {
            c.arguments[index] = prepare_pointer(c, op, index)?;
        }
    }
    Ok(())
}

fn prepare_pointer(c: &mut Call, op: Spv, index: usize) -> Result<Value> {
    let pointer = c.arguments[index];
    if c.b.module.constants.function(c.uncast(pointer)).is_some() {
        return enqueue::block_kernel(c, pointer);
    }
    let source = c.sources.get(index).copied();
    let last = c.argument_type(c.arguments.len() - 1);
    let types = &mut c.b.module.types;
    let pointee = match (op, index) {
        (Spv::AtomicFlagTestAndSet | Spv::AtomicFlagClear, 0) => Some(TypeId::I32),
        (Spv::AtomicStore, 0) => Some(last),
        (Spv::Store, 0) => Some(c.argument_type(1)),
        (_, 0) if is_atomic(op) || op == Spv::Load => Some(c.result),
        (Spv::SubgroupBlockReadINTEL, 0) => Some(types.scalar(c.result)),
        (Spv::SubgroupBlockWriteINTEL, 0) => Some(types.scalar(last)),
        (Spv::GroupWaitEvents, 2) => Some(types.intern(Type::Handle(Handle::Event))),
        (Spv::EnqueueKernel, 4 | 5) | (Spv::EnqueueMarker, 2 | 3) => {
            Some(types.intern(Type::Handle(Handle::DeviceEvent)))
        }
        (Spv::GroupAsyncCopy, 5) => return Ok(c.b.as_handle(pointer, Handle::Event)),
        (Spv::EnqueueKernel, 7) | (Spv::GenericPtrMemSemantics, 0) => {
            return Ok(c.reinterpret(pointer, TypeId::I8));
        }
        (Spv::BuildNDRange, _) => None,
        // Friendly names spell a handle as a pointer to it.
        _ => match source.map(|source| source.base) {
            Some(Base::Handle(handle)) => return Ok(c.b.as_handle(pointer, handle)),
            _ => source.and_then(|source| source.value_type(types)),
        },
    };
    if pointee.is_none() && op == Spv::GroupAsyncCopy {
        return Err(c.misuse("needs a mangled name that gives the type of the elements"));
    }
    Ok(pointee.map_or(pointer, |pointee| c.b.view(pointer, pointee)))
}

/// The instruction's own type, where the input has an integer for a boolean or a pointer for a handle.
fn result_type(c: &mut Call, op: Spv) -> TypeId {
    let declared = c.result;
    let is_test = within(op, Spv::Any, Spv::FUnordGreaterThanEqual) && op != Spv::Select;
    if is_test || is_vote(op) || op == Spv::AtomicFlagTestAndSet {
        let is_integer = INTEGERS.contains(&c.b.module.types, declared);
        return if is_integer {
            c.types().shaped_like(declared, TypeId::BOOL)
        } else {
            declared
        };
    }
    let first = c
        .arguments
        .first()
        .map(|_| c.b.module.types[c.argument_type(0)]);
    let handle = match (op, first) {
        _ if !is_pointer(c, declared) => return declared,
        (Spv::SampledImage, Some(Type::Handle(Handle::Image(image)))) => {
            Handle::SampledImage(image)
        }
        (Spv::Image, Some(Type::Handle(Handle::SampledImage(image)))) => Handle::Image(image),
        (Spv::GroupAsyncCopy, _) => Handle::Event,
        (Spv::CreateUserEvent, _) => Handle::DeviceEvent,
        (Spv::GetDefaultQueue, _) => Handle::Queue,
        (Spv::ReserveReadPipePackets | Spv::ReserveWritePipePackets, _) => Handle::ReserveId,
        (Spv::GroupReserveReadPipePackets | Spv::GroupReserveWritePipePackets, _) => {
            Handle::ReserveId
        }
        _ => return declared,
    };
    c.types().intern(Type::Handle(handle))
}

/// The name gives the sign of integer texels, which only SPIR-V 1.4 and later can state.
fn image(c: &mut Call, op: Spv, suffix: &str) -> Result<Value> {
    let (position, is_write) = if op == Spv::ImageWrite {
        (3, true)
    } else {
        (2, false)
    };
    let given = c
        .arguments
        .get(position)
        .and_then(|mask| mask.as_literal())
        .map(ImageOperands::from_bits_retain);
    let (mut mask, signs) = (
        given.unwrap_or(ImageOperands::NONE),
        ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND,
    );
    let named = match (
        c.sources.get(2).map(|texel| texel.base),
        suffix.trim_start_matches('_'),
    ) {
        (Some(Base::Signed(_)), _) if is_write => ImageOperands::SIGN_EXTEND,
        (Some(Base::Unsigned(_)), _) if is_write => ImageOperands::ZERO_EXTEND,
        (_, result) if result.starts_with("Rint") => ImageOperands::SIGN_EXTEND,
        (_, result) if result.starts_with("Ruint") => ImageOperands::ZERO_EXTEND,
        _ => ImageOperands::NONE,
    };
    if !mask.intersects(signs) {
        mask |= named;
    }
    if mask.intersects(signs) && !c.shared.requirements.try_version(Version::V1_4) {
        mask -= signs;
    }
    let level = c
        .arguments
        .get(position + 1)
        .filter(|_| mask.intersects(ImageOperands::LOD | ImageOperands::GRAD));
    if level.is_some_and(|&level| c.constant(level) != Some(0)) {
        c.require(Capability::ImageMipmap)?;
    }
    match given {
        Some(_) => c.arguments[position] = Value::literal(mask.bits()),
        None => c
            .arguments
            .extend((!mask.is_empty()).then_some(Value::literal(mask.bits()))),
    }
    c.core(op)
}
