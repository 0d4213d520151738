//! LLVM's intrinsics in terms of plain instructions, with a file for each family of [`Intrinsic`].
//!
//! An expansion counts on the signature that `ir::intrinsics` states. It may use any type, since
//! illegal ones are lowered afterwards. It may use a lane-wise OpenCL.std instruction on any vector,
//! provided that the lanes are floats or native integers.

pub mod bits;
mod constrained;
pub mod float;
mod hints;
pub mod integer;
mod lanewise;
mod masked;
mod matrix;
pub mod memory;
mod predicated;
mod vector;

use super::Context;
use crate::error::{Error, Result};
use crate::ir::intrinsics::{HintOp, Intrinsic, is_intrinsic};
use crate::ir::{
    Builder, Constant, Flags, FunctionId, IdVec, InstId, Module, Operands, Rewrite, TypeId, Value,
};

/// A call of an intrinsic.
struct Call {
    ty: TypeId,
    arguments: Operands,
    /// A literal for each pointer argument, where the input states alignments.
    alignments: Operands,
    flags: Flags,
}

impl Call {
    /// The alignment of the `index`th pointer argument.
    fn align(&self, index: usize) -> u32 {
        self.alignments
            .get(index)
            .and_then(|align| align.as_literal())
            .unwrap_or(0)
            .max(1)
    }

    /// An argument that LLVM requires to be a constant.
    fn immediate(&self, builder: &Builder, index: usize) -> Result<u64> {
        let value = self
            .arguments
            .get(index)
            .and_then(|&argument| builder.module.constants.bits(argument));
        value.ok_or_else(|| {
            Error::invalid(format!(
                "argument {} of the intrinsic is not a constant",
                index + 1
            ))
        })
    }

    /// The flags of the accesses, by an argument that says whether they are volatile.
    fn volatility(&self, builder: &Builder, index: usize) -> Result<Flags> {
        match self.immediate(builder, index)? {
            0 => Ok(Flags::empty()),
            _ => Ok(Flags::VOLATILE),
        }
    }

    /// An argument that is a metadata string.
    fn text<'a>(&self, builder: &'a Builder, index: usize) -> Option<&'a [u8]> {
        match builder.module.constants.get(*self.arguments.get(index)?)? {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl std::ops::Index<usize> for Call {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Function,
    UnknownIntrinsic,
    Intrinsic(Intrinsic),
}

const TRAP: Callee = Callee::Intrinsic(Intrinsic::Hint(HintOp::Trap));

/// The intrinsics that a module declares.
pub struct Declared {
    by_function: IdVec<FunctionId, Callee>,
    has_traps: bool,
}

impl Declared {
    pub fn of(module: &Module) -> Self {
        let by_function: IdVec<FunctionId, Callee> = module
            .functions
            .values()
            .map(|function| match Intrinsic::of(function) {
                Some(intrinsic) => Callee::Intrinsic(intrinsic),
                None if is_intrinsic(function) => Callee::UnknownIntrinsic,
                None => Callee::Function,
            })
            .collect();
        let has_traps = by_function.values().any(|&callee| callee == TRAP);
        Self {
            by_function,
            has_traps,
        }
    }

    pub fn contains(&self, function: FunctionId) -> bool {
        // Helpers are made later, and have no entry.
        !matches!(
            self.by_function.get(function),
            None | Some(Callee::Function)
        )
    }

    pub fn is_trap(&self, function: FunctionId) -> bool {
        self.by_function.get(function) == Some(&TRAP)
    }

    pub fn has_traps(&self) -> bool {
        self.has_traps
    }
}

pub fn expand(
    builder: &mut Builder,
    context: &mut Context,
    id: InstId,
    callee: FunctionId,
) -> Result<Rewrite> {
    let operands = &builder.body.operands(id)[1..];
    let (arguments, alignments) =
        operands.split_at(operands.partition_point(|value| value.as_literal().is_none()));
    let call = Call {
        ty: builder.body[id].ty,
        arguments: arguments.into(),
        alignments: alignments.into(),
        flags: builder.body[id].flags,
    };
    let Callee::Intrinsic(intrinsic) = context.intrinsics.by_function[callee] else {
        return import(builder, context, id, callee, &call);
    };
    let result = match intrinsic {
        Intrinsic::Lanewise(op) => Some(lanewise::expand(builder, context, op, &call)?),
        Intrinsic::Constrained(op) => Some(constrained::expand(builder, context, op, call)?),
        Intrinsic::Predicated(op) => predicated::expand(builder, context, op, call)?,
        Intrinsic::SineAndCosine => {
            float::store_sine_and_cosine(builder, &call);
            None
        }
        Intrinsic::Vector(op) => Some(vector::expand(builder, context, op, &call)?),
        Intrinsic::Matrix(op) => matrix::expand(builder, op, &call)?,
        Intrinsic::Memory(op) => memory::expand(builder, context, op, &call)?,
        Intrinsic::Masked(op) => masked::expand(builder, context, op, &call)?,
        Intrinsic::Hint(op) => hints::expand(builder, context, op, &call)?,
    };
    Ok(match result {
        Some(value) => Rewrite::Replace(value),
        None => Rewrite::Remove,
    })
}

/// Keeps the call of an unknown intrinsic, without the alignments, if the options allow it.
fn import(
    builder: &mut Builder,
    context: &Context,
    id: InstId,
    callee: FunctionId,
    call: &Call,
) -> Result<Rewrite> {
    let name = String::from_utf8_lossy(&builder.module.functions[callee].name);
    if !context.options.may_import(name.as_bytes()) {
        return Err(Error::unsupported(format!(
            "the intrinsic @{name} has no equivalent in SPIR-V"
        ))
        .with_help("if the driver provides it, import it with --spirv-allow-unknown-intrinsics"));
    }
    let is_value = |&argument: &Value| builder.type_of(argument) != TypeId::VOID;
    if builder.module.types[builder.module.functions[callee].signature].variadic
        || !call.arguments.iter().all(is_value)
    {
        return Err(Error::unsupported(format!(
            "@{name} cannot be imported: it is variadic, or takes metadata or tokens"
        )));
    }
    let operands = builder.operands(id);
    builder
        .body
        .set_operands(id, &operands[..=call.arguments.len()]);
    Ok(Rewrite::Keep)
}
