//! SPIR-V friendly IR, whose `__spirv_*` functions and variables name SPIR-V's own operations.

mod forms;
mod globals;
mod instruction;
mod operands;

pub use globals::resolve_globals;

use rspirv::grammar::{self, ExtInstOp, ExtendedInstruction, Instruction};
use rspirv::spirv::{self, OpenclStd100Op as Std};

use super::call::Call;
use super::families::printf;
use super::signature::{INTEGERS, NUMBERS};
use super::variables::{Form, Variable};
use crate::error::{Error, Result};
use crate::ir::{Attributes, Constant, Flags, Op, TypeId, Value};

pub const PREFIX: &[u8] = b"__spirv_";

pub enum Friendly {
    Variable(Variable),
    /// With what follows the instruction's name, such as `Ruchar_sat_rte`.
    Core(&'static Instruction<'static>, Box<str>),
    Extended(Std, &'static ExtendedInstruction<'static>),
    Unknown,
}

impl Friendly {
    /// What a name stands for, after its prefix.
    pub fn named(name: &[u8]) -> Self {
        str::from_utf8(name)
            .ok()
            .and_then(Self::find)
            .unwrap_or(Self::Unknown)
    }

    fn find(name: &str) -> Option<Self> {
        if let Some(name) = name.strip_prefix("BuiltIn") {
            return Variable::of(name.parse().ok()?).map(Self::Variable);
        }
        if let Some(name) = name.strip_prefix("ocl_") {
            let name = name
                .split_once("_R")
                .map_or(name, |(name, _)| name.trim_end_matches('_'));
            let found = grammar::OPENCL_STD_100_INSTRUCTION_TABLE
                .iter()
                .find(|found| found.opname == name)?;
            return if let ExtInstOp::OpenclStd100(op) = found.opcode {
                Some(Self::Extended(op, found))
            } else {
                None
            };
        }
        let (name, suffix) = name.split_once('_').unwrap_or((name, ""));
        // An instruction keeps its old name after it joins the core.
        let found = [name, name.trim_end_matches("KHR")]
            .into_iter()
            .find_map(|name| {
                grammar::INSTRUCTION_TABLE
                    .iter()
                    .find(|found| found.opname == name)
            })?;
        Some(Self::Core(found, suffix.into()))
    }

    /// A struct result that LLVM returns through a pointer is stored there.
    pub fn lower(&self, c: &mut Call) -> Result<Value> {
        let first = c.b.module.functions[c.callee].parameters.first();
        let returned = first.filter(|first| first.attributes.contains(Attributes::STRUCT_RETURN));
        let Some(storage) = returned.and_then(|first| first.storage) else {
            return self.value(c);
        };
        let destination = c.arguments.remove(0);
        (c.result, c.sources) = (storage, &c.sources[1..]);
        let value = self.value(c)?;
        c.b.store(
            destination,
            value,
            c.b.module.types.align(storage) as u32,
            Flags::empty(),
        );
        Ok(value)
    }

    fn value(&self, c: &mut Call) -> Result<Value> {
        match self {
            Self::Variable(variable) => read_variable(c, *variable),
            Self::Core(found, _) if found.opcode == spirv::Op::SpecConstant => specialization(c),
            Self::Core(found, _) if found.opcode == spirv::Op::SpecConstantComposite => {
                composite(c)
            }
            Self::Core(found, suffix) => instruction::lower(c, found, suffix),
            Self::Extended(Std::printf, _)
                if c.result == TypeId::I32 && !c.arguments.is_empty() =>
            {
                printf::printf(c)
            }
            Self::Extended(op, found) => extended(c, *op, found),
            Self::Unknown => Err(Error::unsupported(
                "no instruction or built-in variable of OpenCL's SPIR-V has this name",
            )),
        }
    }
}

fn read_variable(c: &mut Call, variable: Variable) -> Result<Value> {
    let whole = variable.ty(c.types());
    let is_integer = |c: &Call, ty, lanes| {
        INTEGERS.contains(&c.b.module.types, ty) && c.b.module.types.lanes(ty) == lanes
    };
    match c.arguments[..] {
        [] if is_integer(c, c.result, c.b.module.types.lanes(whole)) => {
            variable.load(c.b, c.shared)
        }
        [index]
            if matches!(variable.1, Form::PerDimension(_) | Form::Mask)
                && is_integer(c, c.result, None)
                && is_integer(c, c.argument_type(0), None) =>
        {
            variable.load_lane(c.b, c.shared, index)
        }
        _ => Err(c.misuse("gives its variable's integers, or one of them for an index")),
    }
}

fn specialization(c: &mut Call) -> Result<Value> {
    let is_scalar =
        c.result == TypeId::BOOL || NUMBERS.scalars().contains(&c.b.module.types, c.result);
    if let [id, default] = c.arguments[..]
        && is_scalar
        && c.argument_type(1) == c.result
        && let (Some(id), Some(default)) = (
            c.constant(id).and_then(|id| id.try_into().ok()),
            c.constant(default),
        )
    {
        return Ok(c
            .b
            .module
            .constants
            .intern(c.result, Constant::Specialization { id, default }));
    }
    Err(c.misuse("takes a constant id, and a constant scalar as its default"))
}

fn composite(c: &mut Call) -> Result<Value> {
    let count = c.arguments.len();
    if count == 0 || c.b.module.types.part_count(c.result) != count as u64 {
        return Err(c.misuse("takes each part of its result"));
    }
    for index in 0..count {
        let (ty, part) = (
            c.argument_type(index),
            c.b.module
                .types
                .part(c.result, index as u64)
                .map(|part| part.ty),
        );
        match part {
            Some(part) if part == ty => {}
            // A `bool` member is a byte.
            Some(TypeId::I8) if ty == TypeId::BOOL => {
                c.arguments[index] = c.b.resize(c.arguments[index], TypeId::I8, false)
            }
            _ => return Err(c.misuse("takes each part of its result")),
        }
    }
    if c.arguments.iter().all(|part| part.as_constant().is_some()) {
        return Ok(c
            .b
            .module
            .constants
            .intern(c.result, Constant::Composite(c.arguments[..].into())));
    }
    Ok(c.b.push(Op::Construct, c.result, &c.arguments))
}

fn extended(c: &mut Call, op: Std, found: &ExtendedInstruction) -> Result<Value> {
    let lanes = c.b.module.types.lanes(c.result);
    // Some producers leave out the length, which the result gives.
    if matches!(op, Std::vloadn | Std::vload_halfn | Std::vloada_halfn) && c.arguments.len() == 2 {
        let lanes = lanes.map(|lanes| c.int(lanes));
        c.arguments.extend(lanes);
    }
    operands::encode(c, found.operands)?;
    forms::fit(c, forms::extended(op))?;
    let counted = matches!(op, Std::vloadn | Std::vload_halfn | Std::vloada_halfn);
    if counted && c.arguments[2].as_literal() != lanes
        || op == Std::shuffle2 && c.argument_type(0) != c.argument_type(1)
    {
        return Err(c.misuse("has vectors whose lengths do not agree"));
    }
    for index in 0..c.arguments.len() {
        if c.b.module.types.space(c.argument_type(index)).is_some() {
            let pointee = extended_pointee(c, op).ok_or_else(|| c.misuse("takes no pointer"))?;
            c.arguments[index] = c.b.view(c.arguments[index], pointee);
        }
    }
    c.extended(op)
}

fn extended_pointee(c: &mut Call, op: Std) -> Option<TypeId> {
    let (result, first) = (c.result, c.argument_type(0));
    let types = &mut c.b.module.types;
    Some(match op {
        Std::fract | Std::modf | Std::sincos => result,
        Std::frexp | Std::lgamma_r | Std::remquo => types.shaped_like(result, TypeId::I32),
        Std::vloadn => types.scalar(result),
        Std::vstoren => types.scalar(first),
        Std::prefetch => c
            .sources
            .first()
            .and_then(|source| source.value_type(types))
            .unwrap_or(TypeId::I8),
        _ if (Std::vload_half..=Std::vstorea_halfn_r).contains(&op) => TypeId::F16,
        _ => return None,
    })
}
