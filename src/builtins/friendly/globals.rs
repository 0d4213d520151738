//! Built-in variables that the input declares as `@__spirv_BuiltIn*`.
//!
//! Producers put them in any address space, and optimizers load parts of them through casts and
//! offsets. No pointer into SPIR-V's `Input` storage can be cast, so each load becomes a load of the
//! whole variable and arithmetic on its value.

use super::{Friendly, PREFIX};
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Builder, CastOp, Constant, Global, GlobalId, IdVec, InstId, Module, Op, Operands,
    Rewrite, TypeId, Value,
};
use crate::limits;
use crate::operations::signature::INTEGERS;
use crate::operations::variables::Variable;
use crate::spirv::requirements::Requirements;

/// For each global that is named like a built-in variable, what its name stands for.
type Declared = IdVec<GlobalId, Option<Friendly>>;

pub fn resolve_globals(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    let declared: Declared = module.globals.values().map(meaning).collect();
    if declared.values().all(Option::is_none) {
        return Ok(());
    }
    for function in module.functions.ids() {
        module.rewrite(function, |builder, id| {
            visit(builder, requirements, &declared, id)
        })?;
    }
    Ok(())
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
        Op::Load(_)
            if INTEGERS.contains(types, ty)
                && INTEGERS.scalars().contains(types, lane)
                && types.bits(types.scalar(ty)) <= types.bits(lane) =>
        {
            load(builder, requirements, variable, lane, id).map(Rewrite::Replace)
        }
        _ => Err(Error::unsupported(format!(
            "the built-in variable @{name} can only be read, as integers"
        ))),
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

/// What a load gives from a variable that the input declares with lanes of the type `lane`.
fn load(
    builder: &mut Builder,
    requirements: &mut Requirements,
    variable: Variable,
    lane: TypeId,
    id: InstId,
) -> Result<Value> {
    let ty = builder.body[id].ty;
    let whole = variable.ty(&mut builder.module.types);
    let (known, unknown) = offset(builder, builder.body.operands(id)[0]);
    let is_at_start = known == 0 && unknown.is_none();
    if is_at_start && ty == whole && builder.module.types.scalar(ty) == lane {
        return variable.load(builder, requirements);
    }
    let element = builder.module.types.scalar(ty);
    let element_bytes = builder.module.types.size(element);
    let lane_bytes = builder.module.types.size(lane);
    let mut parts = Operands::new();
    for position in 0..builder.module.types.lanes(ty).unwrap_or(1) {
        let known = known.wrapping_add(u64::from(position) * element_bytes);
        let (index, shift) = split(builder, known, unknown, lane_bytes);
        let is_vector = builder.module.types.lanes(whole).is_some();
        let value = if is_vector {
            variable.load_lane(builder, requirements, index)?
        } else {
            variable.load(builder, requirements)?
        };
        let mut value = builder.resize_as(value, lane, Sign::Unsigned);
        if element != lane && builder.module.constants.bits(shift) != Some(0) {
            let shift = builder.resize_as(shift, lane, Sign::Unsigned);
            value = builder.binary(BinaryOp::LShr, value, shift);
        }
        parts.push(builder.resize_as(value, element, Sign::Unsigned));
    }
    Ok(builder.of_lanes(ty, &parts))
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
