//! The sub-group functions that have other instructions in Vulkan: OpenCL's uniform ones, and Intel's.

use rspirv::spirv::{BuiltIn, Op as Spv};

use super::{Context, Group, bits};
use crate::error::Result;
use crate::ir::BinaryOp::{Add, Sub};
use crate::ir::{Builder, Flags, IntPredicate, Op, Operands, TypeId, Value};
use crate::operations::Request;
use crate::operations::atomics::without_view;

/// The instruction that does the same with the same operands, for whichever work-items reach it.
pub fn non_uniform(uniform: Spv) -> Option<Spv> {
    Some(match uniform {
        Spv::GroupAll => Spv::GroupNonUniformAll,
        Spv::GroupAny => Spv::GroupNonUniformAny,
        Spv::GroupBroadcast => Spv::GroupNonUniformBroadcast,
        Spv::GroupIAdd => Spv::GroupNonUniformIAdd,
        Spv::GroupFAdd => Spv::GroupNonUniformFAdd,
        Spv::GroupIMulKHR => Spv::GroupNonUniformIMul,
        Spv::GroupFMulKHR => Spv::GroupNonUniformFMul,
        Spv::GroupUMin => Spv::GroupNonUniformUMin,
        Spv::GroupSMin => Spv::GroupNonUniformSMin,
        Spv::GroupFMin => Spv::GroupNonUniformFMin,
        Spv::GroupUMax => Spv::GroupNonUniformUMax,
        Spv::GroupSMax => Spv::GroupNonUniformSMax,
        Spv::GroupFMax => Spv::GroupNonUniformFMax,
        Spv::GroupBitwiseAndKHR => Spv::GroupNonUniformBitwiseAnd,
        Spv::GroupBitwiseOrKHR => Spv::GroupNonUniformBitwiseOr,
        Spv::GroupBitwiseXorKHR => Spv::GroupNonUniformBitwiseXor,
        Spv::GroupLogicalAndKHR => Spv::GroupNonUniformLogicalAnd,
        Spv::GroupLogicalOrKHR => Spv::GroupNonUniformLogicalOr,
        Spv::GroupLogicalXorKHR => Spv::GroupNonUniformLogicalXor,
        _ => return None,
    })
}

/// Intel's shuffles up and down read from two values that stand side by side, a whole sub-group apart.
pub fn shuffle(builder: &mut Builder, context: &mut Context, request: &Request) -> Result<Value> {
    let operands = &request.operands;
    let scope = Group::Sub.scope(builder);
    let fetch = |builder: &mut Builder, opcode, value, index| {
        builder.push(Op::Core(opcode), request.result, &[scope, value, index])
    };
    let &[first, second, distance] = &operands[..] else {
        let opcode = match request.op {
            Op::Core(Spv::SubgroupShuffleXorINTEL) => Spv::GroupNonUniformShuffleXor,
            _ => Spv::GroupNonUniformShuffle,
        };
        return Ok(fetch(builder, opcode, operands[0], operands[1]));
    };
    let own = Group::Sub.own_index(builder, context)?;
    let size = context.read(builder, BuiltIn::SubgroupMaxSize)?;
    let distance = bits::low_word(builder, distance);
    let position = match request.op {
        Op::Core(Spv::SubgroupShuffleDownINTEL) => builder.binary(Add, own, distance),
        _ => {
            let in_second = builder.binary(Add, own, size);
            builder.binary(Sub, in_second, distance)
        }
    };
    let is_in_first = builder.icmp(IntPredicate::Ult, position, size);
    let in_second = builder.binary(Sub, position, size);
    let source = builder.select(is_in_first, position, in_second);
    let [first, second] =
        [first, second].map(|value| fetch(builder, Spv::GroupNonUniformShuffle, value, source));
    let is_in_first = builder.splat(is_in_first, request.result);
    Ok(builder.select(is_in_first, first, second))
}

/// The address of each lane of a work-item's share of a block. The lanes are a whole sub-group apart.
fn places_in_block(
    builder: &mut Builder,
    context: &mut Context,
    block: Value,
    ty: TypeId,
) -> Result<Operands> {
    let types = &builder.module.types;
    let (lanes, stride) = (types.lanes(ty), types.size(types.scalar(ty)));
    let block = without_view(builder, block);
    let own = Group::Sub.own_index(builder, context)?;
    let size = context.read(builder, BuiltIn::SubgroupMaxSize)?;
    let mut places = Operands::from_slice(&[builder.advance(block, own, stride)]);
    for lane in 1..lanes.unwrap_or(1) as usize {
        places.push(builder.advance(places[lane - 1], size, stride));
    }
    Ok(places)
}

pub fn read_block(
    builder: &mut Builder,
    context: &mut Context,
    request: &Request,
) -> Result<Value> {
    let element = builder.module.types.scalar(request.result);
    let align = builder.module.types.align(element) as u32;
    let mut lanes = Operands::new();
    for place in places_in_block(builder, context, request.operands[0], request.result)? {
        lanes.push(builder.load(element, place, align, Flags::empty()));
    }
    Ok(builder.of_lanes(request.result, &lanes))
}

/// The result means nothing.
pub fn write_block(
    builder: &mut Builder,
    context: &mut Context,
    request: &Request,
) -> Result<Value> {
    let (block, value) = (request.operands[0], request.operands[1]);
    let places = places_in_block(builder, context, block, builder.type_of(value))?;
    for (place, lane) in places.into_iter().zip(builder.lanes_of(value)) {
        let align = builder.module.types.align(builder.type_of(lane)) as u32;
        builder.store(place, lane, align, Flags::empty());
    }
    Ok(value)
}
