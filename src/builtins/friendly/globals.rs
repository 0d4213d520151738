//! Built-in variables that the input declares as `@__spirv_BuiltIn*`.
//!
//! Producers put them in any address space, and optimizers load parts of them through casts and
//! offsets. No pointer into SPIR-V's `Input` storage can be cast, so each load becomes a load of the
//! whole variable and arithmetic on its value.

use super::{Friendly, PREFIX};
use crate::builtins::call::Shared;
use crate::builtins::signature::INTEGERS;
use crate::builtins::variables::Variable;
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Builder, CastOp, Constant, GlobalId, IdVec, InstId, Module, Op, Operands, Rewrite,
    TypeId, Value,
};
use crate::limits;

/// For each global named like a built-in variable, the variable if OpenCL has it.
type Declared = IdVec<GlobalId, Option<Option<Variable>>>;

pub fn resolve_globals(module: &mut Module, shared: &mut Shared) -> Result<()> {
    let declared: Declared = module
        .globals
        .values()
        .map(|global| {
            let name = global
                .name
                .strip_prefix(PREFIX)
                .filter(|name| name.starts_with(b"BuiltIn"))?;
            // The variables that calls have added are in their final form.
            let is_ours = !global.decorations.is_empty();
            (global.initializer.is_none() && !is_ours).then(|| match Friendly::named(name) {
                Friendly::Variable(variable) => Some(variable),
                _ => None,
            })
        })
        .collect();
    if declared.values().all(Option::is_none) {
        return Ok(());
    }
    module
        .functions
        .ids()
        .try_for_each(|function| module.rewrite(function, |b, id| visit(b, shared, &declared, id)))
}

fn visit(b: &mut Builder, shared: &mut Shared, declared: &Declared, id: InstId) -> Result<Rewrite> {
    let Some(global) = b
        .body
        .operands(id)
        .iter()
        .find_map(|&operand| base(b, declared, operand))
    else {
        return Ok(Rewrite::Keep);
    };
    let name = String::from_utf8_lossy(&b.module.globals[global].name);
    let Some(variable) = declared[global].flatten() else {
        return Err(Error::unsupported(format!(
            "@{name} is no built-in variable of OpenCL"
        )));
    };
    let (ty, storage) = (b.body[id].ty, b.module.globals[global].storage);
    let types = &b.module.types;
    let lane = types.part(storage, 0).map_or(storage, |first| first.ty);
    match b.body[id].op {
        op if derives_address(op) || matches!(op, Op::Debug(_)) => Ok(Rewrite::Remove),
        Op::Load(_)
            if INTEGERS.contains(types, ty)
                && INTEGERS.scalars().contains(types, lane)
                && types.bits(types.scalar(ty)) <= types.bits(lane) =>
        {
            load(b, shared, variable, lane, id).map(Rewrite::Replace)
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
fn lineage(b: &Builder, address: Value) -> impl Iterator<Item = Value> {
    let parent = |value: &Value| {
        value
            .as_inst()
            .filter(|&id| derives_address(b.body[id].op))
            .map(|id| b.body.operands(id)[0])
    };
    std::iter::successors(Some(address), parent).take(limits::NESTING as usize)
}

/// The declared variable that a value points into.
fn base(b: &Builder, declared: &Declared, value: Value) -> Option<GlobalId> {
    match *b.module.constants.get(lineage(b, value).last()?)? {
        Constant::Global(global) => declared.get(global)?.map(|_| global),
        _ => None,
    }
}

/// The bytes from the variable's start to an address: a constant, and what is added at run time.
fn offset(b: &mut Builder, address: Value) -> (u64, Option<Value>) {
    let (mut known, mut unknown) = (0u64, None);
    for id in lineage(b, address)
        .filter_map(Value::as_inst)
        .collect::<Vec<_>>()
    {
        let Op::Offset { stride, .. } = b.body[id].op else {
            continue;
        };
        let index = b.body.operands(id)[1];
        if let Some(index) = b.module.constants.signed(&b.module.types, index) {
            known = known.wrapping_add(stride.wrapping_mul(index as u64));
        } else {
            let index = b.resize(index, TypeId::I32, true);
            let bytes = b.binary_with(BinaryOp::Mul, index, stride as i64);
            unknown = Some(unknown.map_or(bytes, |sum| b.binary(BinaryOp::Add, sum, bytes)));
        }
    }
    (known, unknown)
}

/// What a load gives from a variable that the input declares with lanes of the type `lane`.
fn load(
    b: &mut Builder,
    shared: &mut Shared,
    variable: Variable,
    lane: TypeId,
    id: InstId,
) -> Result<Value> {
    let (ty, whole) = (b.body[id].ty, variable.ty(&mut b.module.types));
    let (known, unknown) = offset(b, b.body.operands(id)[0]);
    if (known, unknown, ty) == (0, None, whole) && b.module.types.scalar(ty) == lane {
        return variable.load(b, shared);
    }
    let element = b.module.types.scalar(ty);
    let (element_bytes, lane_bytes) = (b.module.types.size(element), b.module.types.size(lane));
    let mut parts = Operands::new();
    for position in 0..b.module.types.lanes(ty).unwrap_or(1) {
        let known = known.wrapping_add(u64::from(position) * element_bytes);
        let (index, shift) = split(b, known, unknown, lane_bytes);
        let is_vector = b.module.types.lanes(whole).is_some();
        let value = if is_vector {
            variable.load_lane(b, shared, index)?
        } else {
            variable.load(b, shared)?
        };
        let mut value = b.resize(value, lane, false);
        if element != lane && b.module.constants.bits(shift) != Some(0) {
            let shift = b.resize(shift, lane, false);
            value = b.binary(BinaryOp::LShr, value, shift);
        }
        parts.push(b.resize(value, element, false));
    }
    Ok(if ty == element {
        parts[0]
    } else {
        b.construct(ty, &parts)
    })
}

/// The lane that a byte offset falls in, and the bit within it.
fn split(b: &mut Builder, known: u64, unknown: Option<Value>, lane_bytes: u64) -> (Value, Value) {
    let Some(unknown) = unknown else {
        return (
            b.number(TypeId::I32, (known / lane_bytes) as i64),
            b.number(TypeId::I32, (known % lane_bytes * 8) as i64),
        );
    };
    let bytes = b.binary_with(BinaryOp::Add, unknown, known as i64);
    let within = b.binary_with(BinaryOp::URem, bytes, lane_bytes as i64);
    (
        b.binary_with(BinaryOp::UDiv, bytes, lane_bytes as i64),
        b.binary_with(BinaryOp::Mul, within, 8),
    )
}
