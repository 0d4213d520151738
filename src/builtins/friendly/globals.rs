//! Built-in variables that the input declares as `@__spirv_BuiltIn*`.
//!
//! Producers put them in any address space, and optimizers load parts of them through casts and
//! offsets. No pointer into SPIR-V's `Input` storage can be cast, so each load becomes a load of the
//! whole variable and arithmetic on its value.

use super::{Friendly, PREFIX};
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::shorthand::align_at;
use crate::ir::{
    BinaryOp, Builder, CastOp, Constant, Global, GlobalId, IdVec, InstId, Member, Module, Op,
    Operands, Rewrite, Type, TypeId, Types, Value,
};
use crate::limits;
use crate::operations::signature::INTEGERS;
use crate::operations::variables::Variable;
use crate::spirv::requirements::Requirements;

/// For each global that is named like a built-in variable, what its name stands for.
type Declared = IdVec<GlobalId, Option<Friendly>>;

/// Gives whether the module declares any.
pub fn resolve_globals(module: &mut Module, requirements: &mut Requirements) -> Result<bool> {
    let declared: Declared = module.globals.values().map(meaning).collect();
    if declared.values().all(Option::is_none) {
        return Ok(false);
    }
    for function in module.functions.ids() {
        module.rewrite(function, |builder, id| {
            visit(builder, requirements, &declared, id)
        })?;
    }
    Ok(true)
}

fn meaning(global: &Global) -> Option<Friendly> {
    let name = global.name.strip_prefix(PREFIX)?;
    // The variables that calls have added are in their final form.
    let is_ours = !global.decorations.is_empty();
    if !name.starts_with(b"BuiltIn") || global.initializer.is_some() || is_ours {
        return None;
    }
    Some(Friendly::named(name))
}

fn visit(
    builder: &mut Builder,
    requirements: &mut Requirements,
    declared: &Declared,
    id: InstId,
) -> Result<Rewrite> {
    let mut operands = builder.body.operands(id).iter();
    let Some(global) = operands.find_map(|&operand| base(builder, declared, operand)) else {
        return Ok(Rewrite::Keep);
    };
    let name = String::from_utf8_lossy(&builder.module.globals[global].name);
    let Some(Friendly::Variable(variable)) = declared[global] else {
        return Err(Error::unsupported(format!(
            "@{name} is no built-in variable of OpenCL"
        )));
    };
    let (ty, storage) = (builder.body[id].ty, builder.module.globals[global].storage);
    let types = &builder.module.types;
    let lane = types.part(storage, 0).map_or(storage, |first| first.ty);
    match builder.body[id].op {
        op if derives_address(op) || matches!(op, Op::Debug(_)) => Ok(Rewrite::Remove),
        Op::Load(access)
            if INTEGERS.scalars().contains(types, lane) && holds_only_numbers(types, ty) =>
        {
            let (start, moved_by) = offset(builder, builder.body.operands(id)[0]);
            let mut load = Load {
                builder,
                requirements,
                variable,
                lane,
                start,
                moved_by,
                align: access.align,
            };
            load.value(ty, 0).map(Rewrite::Replace)
        }
        _ => Err(Error::unsupported(format!(
            "the built-in variable @{name} can only be read, as numbers"
        ))),
    }
}

/// The largest variable has 32 bytes.
fn holds_only_numbers(types: &Types, ty: TypeId) -> bool {
    const MAX_BYTES: u64 = 32;
    let mut parts = (0..types.part_count(ty)).filter_map(|index| types.part(ty, index));
    match types[ty] {
        _ if !(1..=MAX_BYTES).contains(&types.size(ty)) => false,
        Type::Int(_) | Type::Float(_) => true,
        // LLVM packs odd lanes bit against bit.
        Type::Vector { element, .. }
            if u64::from(types.bits(element)) != 8 * types.size(element) =>
        {
            false
        }
        Type::Vector { .. } | Type::Array { .. } | Type::Struct(_) => {
            parts.all(|part| holds_only_numbers(types, part.ty))
        }
        _ => false,
    }
}

fn derives_address(op: Op) -> bool {
    matches!(
        op,
        Op::Cast(CastOp::Space | CastOp::Bitcast) | Op::Offset { .. }
    )
}

/// An address, and then each one that it is derived from.
fn lineage(builder: &Builder, address: Value) -> impl Iterator<Item = Value> {
    let parent = |value: &Value| {
        let id = value.as_inst()?;
        derives_address(builder.body[id].op).then(|| builder.body.operands(id)[0])
    };
    std::iter::successors(Some(address), parent).take(limits::NESTING as usize)
}

/// The declared variable that a value points into.
fn base(builder: &Builder, declared: &Declared, value: Value) -> Option<GlobalId> {
    let root = lineage(builder, value).last()?;
    match *builder.module.constants.get(root)? {
        Constant::Global(global) if matches!(declared.get(global), Some(Some(_))) => Some(global),
        _ => None,
    }
}

/// The bytes from the variable's start to an address: a constant, and what is added at run time.
fn offset(builder: &mut Builder, address: Value) -> (u64, Option<Value>) {
    let (mut known, mut unknown) = (0u64, None);
    let steps: Vec<InstId> = lineage(builder, address)
        .filter_map(Value::as_inst)
        .collect();
    for id in steps {
        let Op::Offset { stride, .. } = builder.body[id].op else {
            continue;
        };
        let index = builder.body.operands(id)[1];
        if let Some(index) = builder
            .module
            .constants
            .signed(&builder.module.types, index)
        {
            known = known.wrapping_add(stride.wrapping_mul(index as u64));
        } else {
            let index = builder.resize_as(index, TypeId::I32, Sign::Signed);
            let bytes = builder.binary_with(BinaryOp::Mul, index, stride as i64);
            unknown = Some(match unknown {
                Some(sum) => builder.binary(BinaryOp::Add, sum, bytes),
                None => bytes,
            });
        }
    }
    (known, unknown)
}

/// One load from a variable.
struct Load<'a, 'm> {
    builder: &'a mut Builder<'m>,
    requirements: &'a mut Requirements,
    variable: Variable,
    /// The type of the variable's lanes, as the input declares it.
    lane: TypeId,
    /// The constant part of the address's offset, and the other.
    start: u64,
    moved_by: Option<Value>,
    align: u32,
}

impl Load<'_, '_> {
    /// The value of this type that lies `offset` bytes past the address.
    fn value(&mut self, ty: TypeId, offset: u64) -> Result<Value> {
        let types = &mut self.builder.module.types;
        let is_at_start = self.start.wrapping_add(offset) == 0 && self.moved_by.is_none();
        if is_at_start && ty == self.variable.ty(types) && types.scalar(ty) == self.lane {
            return self.variable.load(self.builder, self.requirements);
        }
        let indices = 0..types.part_count(ty);
        let parts: Vec<Member> = indices.filter_map(|index| types.part(ty, index)).collect();
        if parts.is_empty() {
            return self.scalar(ty, offset);
        }
        let mut values = Operands::new();
        for part in parts {
            values.push(self.value(part.ty, offset + part.offset)?);
        }
        Ok(self.builder.construct(ty, &values))
    }

    /// Joins a scalar from pieces that each lie within one lane.
    fn scalar(&mut self, ty: TypeId, offset: u64) -> Result<Value> {
        let types = &mut self.builder.module.types;
        let (bits, lane_bytes) = (types.bits(ty), types.size(self.lane));
        let integer = types.int(bits);
        let bytes = u64::from(bits.div_ceil(8));
        let aligned_to = match self.moved_by {
            Some(_) => align_at(self.align, offset),
            None => align_at(lane_bytes as u32, self.start.wrapping_add(offset)),
        };
        let piece_bytes = lane_bytes.min(aligned_to.into());
        let mut joined = None;
        for first in (0..bytes).step_by(piece_bytes as usize) {
            let mut piece = self.rest_of_lane(offset + first)?;
            if piece_bytes < bytes {
                piece = self
                    .builder
                    .with_width(piece, 8 * piece_bytes as u32, Sign::Unsigned);
            }
            let piece = self.builder.resize_as(piece, integer, Sign::Unsigned);
            let piece = self.builder.shift(BinaryOp::Shl, piece, 8 * first as u32);
            joined = Some(match joined {
                Some(lower) => self.builder.binary(BinaryOp::Or, lower, piece),
                None => piece,
            });
        }
        Ok(self
            .builder
            .bits_as(joined.expect("a scalar has a byte"), ty))
    }

    /// The bytes from an offset to the end of its lane, in the low bits of a lane.
    fn rest_of_lane(&mut self, offset: u64) -> Result<Value> {
        let builder = &mut *self.builder;
        let lane_bytes = builder.module.types.size(self.lane);
        let (index, shift) = split(
            builder,
            self.start.wrapping_add(offset),
            self.moved_by,
            lane_bytes,
        );
        let whole = self.variable.ty(&mut builder.module.types);
        let value = match builder.module.types.lanes(whole) {
            Some(_) => self.variable.load_lane(builder, self.requirements, index)?,
            None => self.variable.load(builder, self.requirements)?,
        };
        let value = builder.resize_as(value, self.lane, Sign::Unsigned);
        if builder.module.constants.bits(shift) == Some(0) {
            return Ok(value);
        }
        let shift = builder.resize_as(shift, self.lane, Sign::Unsigned);
        Ok(builder.binary(BinaryOp::LShr, value, shift))
    }
}

/// The lane that a byte offset falls in, and the bit within it.
fn split(
    builder: &mut Builder,
    known: u64,
    unknown: Option<Value>,
    lane_bytes: u64,
) -> (Value, Value) {
    let Some(unknown) = unknown else {
        return (
            builder.number(TypeId::I32, (known / lane_bytes) as i64),
            builder.number(TypeId::I32, (known % lane_bytes * 8) as i64),
        );
    };
    let bytes = builder.binary_with(BinaryOp::Add, unknown, known as i64);
    let within = builder.binary_with(BinaryOp::URem, bytes, lane_bytes as i64);
    (
        builder.binary_with(BinaryOp::UDiv, bytes, lane_bytes as i64),
        builder.binary_with(BinaryOp::Mul, within, 8),
    )
}
