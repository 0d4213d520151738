//! Functions of a whole work-group, through a small array in local memory for each type.
//!
//! They take no sub-group instruction: those are features of the device, and Vulkan does not say which
//! work-items a sub-group has. A group of any size passes through the array in batches:
//!
//! 1. Each work-item of the batch stores its value.
//! 2. One work-item for each row of the array turns it into running totals.
//! 3. Each work-item adds up the rows' totals, as far as its result includes them.
//!
//! A reduction and the two scans differ only in how many values the result includes: for work-item 5 of 100,
//! those are the first 100, 6 or 5.

use hashbrown::HashMap;
use rspirv::spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, MemorySemantics, Op as Spv};

use super::{Context, Group, bits, glsl, memory_model};
use crate::error::{Error, Result};
use crate::ir::BinaryOp::{self, Add, Mul, Sub};
use crate::ir::helpers::Purpose;
use crate::ir::intrinsics::Sign;
use crate::ir::{Builder, Flags, IntPredicate, Op, Operands, Space, TypeId, Value};
use crate::operations::Request;
use crate::vulkan::variables;

const ROW: i64 = 8;
const BATCH: i64 = ROW * ROW;

/// The array for each type of element.
#[derive(Default)]
pub struct Scratch(HashMap<TypeId, Array>);

#[derive(Clone, Copy)]
struct Array {
    address: Value,
    element: TypeId,
}

impl Scratch {
    fn array(&mut self, builder: &mut Builder, element: TypeId) -> Array {
        *self.0.entry(element).or_insert_with(|| {
            let module = &mut *builder.module;
            let storage = module.types.array(element, BATCH as u64);
            let name = module.fresh_name("scratch");
            let address = variables::add(module, &name, Space::Local, storage, Vec::new());
            Array { address, element }
        })
    }
}

impl Array {
    /// The address and the alignment of an entry.
    fn entry(self, builder: &mut Builder, index: Value) -> (Value, u32) {
        let size = builder.module.types.size(self.element);
        (builder.advance(self.address, index, size), size as u32)
    }

    fn load(self, builder: &mut Builder, index: Value) -> Value {
        let (address, align) = self.entry(builder, index);
        builder.load(self.element, address, align, Flags::empty())
    }

    fn store(self, builder: &mut Builder, index: Value, value: Value) {
        let (address, align) = self.entry(builder, index);
        builder.store(address, value, align, Flags::empty());
    }

    fn store_if(self, builder: &mut Builder, condition: Value, index: Value, value: Value) {
        builder.when(condition, |builder| {
            self.store(builder, index, value);
            None
        });
    }
}

/// `opcode` is the instruction for sub-groups that has the request's meaning.
pub fn expand(
    builder: &mut Builder,
    context: &mut Context,
    opcode: Spv,
    request: &Request,
) -> Result<Value> {
    let operands = &request.operands;
    // The last argument of the helper is a work-item's number, or how many values the result includes.
    let (value, number) = match opcode {
        Spv::GroupNonUniformBroadcast => {
            (operands[1], linear_index(builder, context, operands[2])?)
        }
        Spv::GroupNonUniformAll | Spv::GroupNonUniformAny => {
            (operands[1], Group::Work.size(builder, context)?)
        }
        _ => (operands[2], included_count(builder, context, operands[1])?),
    };
    let mut results = Operands::new();
    for lane in builder.lanes_of(value) {
        results.push(on_scalar(builder, context, opcode, lane, number)?);
    }
    Ok(builder.of_lanes(request.result, &results))
}

fn on_scalar(
    builder: &mut Builder,
    context: &mut Context,
    opcode: Spv,
    value: Value,
    number: Value,
) -> Result<Value> {
    let ty = builder.type_of(value);
    if ty == TypeId::BOOL {
        let [one, zero] = [1, 0].map(|bit| builder.number(TypeId::I32, bit));
        let bit = builder.select(value, one, zero);
        let result = on_scalar(builder, context, opcode, bit, number)?;
        return Ok(builder.icmp_with(IntPredicate::Ne, result, 0));
    }
    let purpose = Purpose::WorkGroup(opcode);
    builder.call_helper(purpose, ty, &[value, number], |builder, parameters| {
        let (value, number) = (parameters[0], parameters[1]);
        let result = match opcode {
            Spv::GroupNonUniformBroadcast => broadcast(builder, context, value, number)?,
            _ => combine(builder, context, opcode, value, number)?,
        };
        builder.finish(Some(result))
    })
}

/// The number of the work-item with these one to three coordinates.
fn linear_index(builder: &mut Builder, context: &mut Context, position: Value) -> Result<Value> {
    let position = bits::low_word(builder, position);
    let mut coordinates = builder.lanes_of(position);
    let mut index = coordinates.pop().expect("there is a coordinate");
    for (dimension, &coordinate) in coordinates.iter().enumerate().rev() {
        let sizes = context.read(builder, BuiltIn::WorkgroupSize)?;
        let size = builder.extract(sizes, dimension as u32);
        let before = builder.binary(Mul, index, size);
        index = builder.binary(Add, before, coordinate);
    }
    Ok(index)
}

fn included_count(builder: &mut Builder, context: &mut Context, kind: Value) -> Result<Value> {
    match kind.as_literal().and_then(GroupOperation::from_u32) {
        Some(GroupOperation::Reduce) => Group::Work.size(builder, context),
        Some(GroupOperation::ExclusiveScan) => Group::Work.own_index(builder, context),
        Some(GroupOperation::InclusiveScan) => {
            let own = Group::Work.own_index(builder, context)?;
            Ok(builder.binary_with(Add, own, 1))
        }
        _ => Err(Error::unsupported(
            "a work-group has only reductions and scans",
        )),
    }
}

fn barrier(builder: &mut Builder) {
    memory_model::barrier(builder, Group::Work, MemorySemantics::empty());
}

fn broadcast(
    builder: &mut Builder,
    context: &mut Context,
    value: Value,
    source: Value,
) -> Result<Value> {
    let array = context.scratch.array(builder, builder.type_of(value));
    let first = builder.zero(TypeId::I32);
    let own = Group::Work.own_index(builder, context)?;
    let is_source = builder.icmp(IntPredicate::Eq, own, source);
    array.store_if(builder, is_source, first, value);
    barrier(builder);
    let result = array.load(builder, first);
    barrier(builder);
    Ok(result)
}

/// The total of the values of the group's first `count` work-items.
fn combine(
    builder: &mut Builder,
    context: &mut Context,
    opcode: Spv,
    value: Value,
    count: Value,
) -> Result<Value> {
    let ty = builder.type_of(value);
    let array = context.scratch.array(builder, ty);
    let (op, identity) = monoid(builder, opcode, ty);
    let own = Group::Work.own_index(builder, context)?;
    let size = Group::Work.size(builder, context)?;
    let [zero, one, row, batch] = [0, 1, ROW, BATCH].map(|each| builder.number(TypeId::I32, each));
    let take_in = |builder: &mut Builder, total: Value, index: Value| {
        let entry = array.load(builder, index);
        builder.push(op, ty, &[total, entry])
    };
    // Where the row from `start` ends, if the array has `len` entries.
    let end_of_row = |builder: &mut Builder, start: Value, len: Value| {
        let end = builder.binary(Add, start, row);
        glsl(builder, Glsl::UMin, &[end, len])
    };
    let total = builder.fold_below([zero, size, batch], &[identity], |builder, first, total| {
        let slot = builder.binary(Sub, own, first);
        let is_in_batch = builder.icmp(IntPredicate::Ult, slot, batch);
        array.store_if(builder, is_in_batch, slot, value);
        barrier(builder);

        let len = share_of_batch(builder, size, first);
        let start = builder.binary(Mul, own, row);
        let end = end_of_row(builder, start, len);
        builder.fold_below([start, end, one], &[identity], |builder, index, total| {
            let running = take_in(builder, total[0], index);
            array.store(builder, index, running);
            Operands::from_slice(&[running])
        });
        barrier(builder);

        let len = share_of_batch(builder, count, first);
        let total = builder.fold_below([zero, len, row], total, |builder, start, total| {
            let end = end_of_row(builder, start, len);
            let last = builder.binary(Sub, end, one);
            Operands::from_slice(&[take_in(builder, total[0], last)])
        });
        barrier(builder);
        total
    });
    Ok(total[0])
}

/// How many of the first `count` work-items are in the batch that starts with `first`.
fn share_of_batch(builder: &mut Builder, count: Value, first: Value) -> Value {
    let rest = builder.binary(Sub, count, first);
    let [zero, batch] = [0, BATCH].map(|bound| builder.number(TypeId::I32, bound));
    glsl(builder, Glsl::SClamp, &[rest, zero, batch])
}

/// An operation, and the total of no values. Booleans are the integers 0 and 1.
fn monoid(builder: &mut Builder, opcode: Spv, ty: TypeId) -> (Op, Value) {
    const INFINITE: u32 = u32::MAX;
    let bits = builder.module.types.bits(ty);
    let (least, greatest) = builder.bounds(ty, bits, Sign::Signed);
    let [zero, one, all_ones] = [0, 1, -1].map(|number| builder.number(ty, number));
    match opcode {
        Spv::GroupNonUniformIAdd => (Op::Binary(Add), zero),
        Spv::GroupNonUniformFAdd => (Op::Binary(BinaryOp::FAdd), zero),
        Spv::GroupNonUniformIMul => (Op::Binary(Mul), one),
        Spv::GroupNonUniformFMul => (Op::Binary(BinaryOp::FMul), builder.power_of_two(ty, 0)),
        Spv::GroupNonUniformUMin => (Op::Glsl(Glsl::UMin), all_ones),
        Spv::GroupNonUniformSMin => (Op::Glsl(Glsl::SMin), greatest),
        Spv::GroupNonUniformFMin => (Op::Glsl(Glsl::NMin), builder.power_of_two(ty, INFINITE)),
        Spv::GroupNonUniformUMax => (Op::Glsl(Glsl::UMax), zero),
        Spv::GroupNonUniformSMax => (Op::Glsl(Glsl::SMax), least),
        Spv::GroupNonUniformFMax => (
            Op::Glsl(Glsl::NMax),
            builder.minus_power_of_two(ty, INFINITE),
        ),
        Spv::GroupNonUniformBitwiseAnd
        | Spv::GroupNonUniformLogicalAnd
        | Spv::GroupNonUniformAll => (Op::Binary(BinaryOp::And), all_ones),
        Spv::GroupNonUniformBitwiseOr | Spv::GroupNonUniformLogicalOr | Spv::GroupNonUniformAny => {
            (Op::Binary(BinaryOp::Or), zero)
        }
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor => {
            (Op::Binary(BinaryOp::Xor), zero)
        }
        _ => unreachable!("a work-group has no other function"),
    }
}
