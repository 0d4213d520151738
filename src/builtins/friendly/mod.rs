//! SPIR-V friendly IR, whose `__spirv_*` functions and variables name SPIR-V's own operations.

mod extended;
mod globals;
mod instruction;
mod matrices;
mod operands;
mod plain;
mod scopes;
mod signature;
mod specialization;
mod unlisted;
mod wrappers;

pub use globals::resolve_globals;

use rspirv::grammar::{self, ExtInstOp, ExtendedInstruction, Instruction};
use rspirv::spirv::{Op as Spv, OpenclStd100Op as Std};

use super::call::Call;
use crate::error::{Error, Result};
use crate::ir::{Attributes, Op, TypeId, Value};
use crate::operations::variables::Variable;
use crate::operations::{
    self,
    signature::{INTEGERS, OperandType},
};
use crate::spirv::unlisted::Unlisted;

pub const PREFIX: &[u8] = b"__spirv_";

pub enum Friendly {
    Variable(Variable),
    /// With what follows the instruction's name, such as `Ruchar_sat_rte`.
    Core(&'static Instruction<'static>, Box<str>),
    Extended(Std, &'static ExtendedInstruction<'static>),
    Unlisted(&'static Unlisted),
    Unknown,
}

impl Friendly {
    /// What a name stands for, after its prefix.
    pub fn named(name: &[u8]) -> Self {
        let Ok(name) = str::from_utf8(name) else {
            return Self::Unknown;
        };
        let found = if let Some(name) = name.strip_prefix("BuiltIn") {
            name.parse()
                .ok()
                .and_then(Variable::find)
                .map(Self::Variable)
        } else if let Some(name) = name.strip_prefix("ocl_") {
            Self::extended(name)
        } else {
            Self::core(name)
        };
        found.unwrap_or(Self::Unknown)
    }

    fn extended(mut name: &str) -> Option<Self> {
        // A suffix such as `_Rint2` only repeats the type of the result.
        if let Some((stem, _)) = name.split_once("_R") {
            name = stem.trim_end_matches('_');
        }
        let mut instructions = grammar::OPENCL_STD_100_INSTRUCTION_TABLE.iter();
        let found = instructions.find(|found| found.opname == name)?;
        match found.opcode {
            ExtInstOp::OpenclStd100(op) => Some(Self::Extended(op, found)),
            _ => None,
        }
    }

    fn core(name: &str) -> Option<Self> {
        let (name, suffix) = name.split_once('_').unwrap_or((name, ""));
        if let Some(row) = unlisted::named(name) {
            return Some(Self::Unlisted(row));
        }
        let find = |name| {
            grammar::INSTRUCTION_TABLE
                .iter()
                .find(|found| found.opname == name)
        };
        // An instruction keeps its old name after it joins the core.
        let found = find(name).or_else(|| find(name.trim_end_matches("KHR")))?;
        Some(Self::Core(found, suffix.into()))
    }

    pub fn is_specialization_constant(&self) -> bool {
        matches!(self, Self::Core(found, _) if found.opcode == Spv::SpecConstant)
    }

    /// A struct result that LLVM returns through a pointer is stored there.
    pub fn lower(&self, call: &mut Call) -> Result<Value> {
        let signature = self.numeric_signature();
        let Some(storage) = returned_through_pointer(call) else {
            return wrappers::with_bare_values(call, signature, |call| self.value(call));
        };
        let destination = call.arguments.remove(0);
        call.sources = &call.sources[1..];
        call.result = storage;
        let value = wrappers::with_bare_values(call, signature, |call| self.value(call))?;
        call.store(destination, value);
        Ok(value)
    }

    /// The signature of an operation on numbers; empty for any other.
    fn numeric_signature(&self) -> &'static [OperandType] {
        let operation = match self {
            Self::Core(found, _) => operations::find(Op::Core(found.opcode)),
            Self::Extended(op, _) => operations::find(Op::OpenCl(*op)),
            Self::Variable(_) | Self::Unlisted(_) | Self::Unknown => None,
        };
        let numeric = operation.filter(|operation| operation.class.is_some());
        numeric.map_or(&[], |operation| operation.signature)
    }

    fn value(&self, call: &mut Call) -> Result<Value> {
        match self {
            Self::Variable(variable) => read_variable(call, *variable),
            Self::Core(found, suffix) => match found.opcode {
                Spv::SpecConstant => specialization::scalar(call),
                Spv::SpecConstantComposite => specialization::composite(call),
                _ => instruction::lower(call, found, suffix),
            },
            Self::Extended(op, found) => extended::lower(call, *op, found),
            Self::Unlisted(row) => unlisted::lower(call, row),
            Self::Unknown => Err(Error::unsupported(
                "no instruction or built-in variable of OpenCL's SPIR-V has this name",
            )),
        }
    }
}

/// The type that the callee returns through its first parameter, if it does so.
fn returned_through_pointer(call: &Call) -> Option<TypeId> {
    let first = call.builder.module.functions[call.callee]
        .parameters
        .first()?;
    if !first.attributes.contains(Attributes::STRUCT_RETURN) {
        return None;
    }
    first.storage
}

fn read_variable(call: &mut Call, variable: Variable) -> Result<Value> {
    let whole = variable.ty(call.types_mut());
    let types = call.types();
    let lanes = types.lanes(whole);
    let is_scalar_integer = |ty| INTEGERS.scalars().contains(types, ty);
    match call.arguments[..] {
        [] if INTEGERS.contains(types, call.result) && types.lanes(call.result) == lanes => {
            variable.load(call.builder, call.requirements)
        }
        [index]
            if lanes.is_some()
                && is_scalar_integer(call.result)
                && is_scalar_integer(call.argument_type(0)) =>
        {
            variable.load_lane(call.builder, call.requirements, index)
        }
        _ => Err(call.misuse("gives its variable's integers, or one of them for an index")),
    }
}
