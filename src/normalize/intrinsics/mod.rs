//! LLVM's intrinsics in terms of plain instructions.
//!
//! An expansion may use any type, since illegal ones are lowered afterwards. It may use a lane-wise
//! OpenCL.std instruction on any vector, provided that the lanes are floats or native integers.

pub mod bits;
mod constrained;
pub mod float;
mod hints;
pub mod integer;
mod masked;
mod matrix;
pub mod memory;
mod predicated;
mod table;
mod vector;

use super::Context;
use crate::error::{Error, Result};
use crate::ir::{
    Builder, Constant, Flags, FunctionId, IdVec, InstId, Module, Op, Operands, Rewrite, TypeId,
    Value,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Min,
    Max,
}

/// A call of an intrinsic.
#[derive(Clone)]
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
    fn immediate(&self, b: &Builder, index: usize) -> Result<u64> {
        let value = self
            .arguments
            .get(index)
            .and_then(|&argument| b.module.constants.bits(argument));
        value.ok_or_else(|| {
            Error::invalid(format!(
                "argument {} of the intrinsic is not a constant",
                index + 1
            ))
        })
    }

    /// An argument that is a metadata string.
    fn text<'a>(&self, b: &'a Builder, index: usize) -> Option<&'a [u8]> {
        match b.module.constants.get(*self.arguments.get(index)?)? {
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

/// How an intrinsic is expanded.
#[derive(Clone, Copy)]
enum Expansion {
    /// To nothing.
    Ignored,
    /// To its first argument.
    Identity,
    /// To a constant.
    Always(i64),
    /// To a return; see `control_flow::return_at_traps`.
    Trap,
    Plain(Op),
    Pure(fn(&mut Builder, &Call) -> Value),
    Checked(fn(&mut Builder, &Call) -> Result<Value>),
    /// To a value or, if the intrinsic has none, only to an effect.
    General(fn(&mut Builder, &mut Context, &Call) -> Result<Option<Value>>),
}

/// An intrinsic may wrap another, with further arguments.
#[derive(Clone, Copy)]
enum Intrinsic {
    Unknown,
    Basic(Expansion),
    Constrained(Expansion),
    Predicated(predicated::Form),
}

/// The intrinsics that a module declares.
pub struct Known {
    by_function: IdVec<FunctionId, Option<Intrinsic>>,
    has_traps: bool,
}

impl Known {
    pub fn of(module: &Module) -> Self {
        let by_function = module.functions.values().map(|function| {
            let name = function
                .name
                .strip_prefix(b"llvm.")
                .filter(|_| function.is_declaration())?;
            Some(
                std::str::from_utf8(name)
                    .ok()
                    .and_then(identify)
                    .unwrap_or(Intrinsic::Unknown),
            )
        });
        let mut known = Self {
            by_function: by_function.collect(),
            has_traps: false,
        };
        known.has_traps = known
            .by_function
            .ids()
            .any(|function| known.is_trap(function));
        known
    }

    pub fn contains(&self, function: FunctionId) -> bool {
        matches!(self.by_function.get(function), Some(Some(_)))
    }

    pub fn is_trap(&self, function: FunctionId) -> bool {
        matches!(
            self.by_function.get(function),
            Some(Some(Intrinsic::Basic(Expansion::Trap)))
        )
    }

    pub fn has_traps(&self) -> bool {
        self.has_traps
    }
}

/// Finds the longest known name that is followed only by the types of an overload.
fn identify(name: &str) -> Option<Intrinsic> {
    let starts_with_type = |rest: &str| {
        let mut letters = rest.chars();
        matches!(
            (letters.next(), letters.next()),
            (Some('i' | 'f' | 'v' | 'p' | 'a'), Some('0'..='9'))
        ) || ["s_", "sl_", "tspirv"]
            .iter()
            .any(|prefix| rest.starts_with(prefix))
    };
    let ends = name
        .rmatch_indices('.')
        .map(|(dot, _)| dot)
        .filter(|&dot| starts_with_type(&name[dot + 1..]));
    std::iter::once(name.len()).chain(ends).find_map(|end| {
        let stem = &name[..end];
        if let Some(form) = predicated::lookup(stem) {
            Some(Intrinsic::Predicated(form))
        } else if let Some(inner) = stem.strip_prefix("experimental.constrained.") {
            constrained::lookup(inner).map(Intrinsic::Constrained)
        } else {
            table::lookup(stem).map(Intrinsic::Basic)
        }
    })
}

pub fn expand(
    b: &mut Builder,
    context: &mut Context,
    id: InstId,
    callee: FunctionId,
) -> Result<Rewrite> {
    let operands = &b.body.operands(id)[1..];
    let (arguments, alignments) =
        operands.split_at(operands.partition_point(|value| value.as_literal().is_none()));
    let call = Call {
        ty: b.body[id].ty,
        arguments: arguments.into(),
        alignments: alignments.into(),
        flags: b.body[id].flags,
    };
    let result = match context.intrinsics.by_function[callee] {
        Some(Intrinsic::Basic(expansion)) => expansion.apply(b, context, &call)?,
        Some(Intrinsic::Constrained(expansion)) => {
            constrained::expand(b, context, expansion, call)?
        }
        Some(Intrinsic::Predicated(form)) => predicated::expand(b, context, form, call)?,
        Some(Intrinsic::Unknown) | None => return import(b, context, id, callee, &call),
    };
    Ok(match result {
        Some(value) => Rewrite::Replace(value),
        None => Rewrite::Remove,
    })
}

impl Expansion {
    fn apply(self, b: &mut Builder, context: &mut Context, call: &Call) -> Result<Option<Value>> {
        Ok(Some(match self {
            Self::Ignored | Self::Trap => {
                return Ok((call.ty != TypeId::VOID).then(|| b.zero(call.ty)));
            }
            Self::Identity => call[0],
            Self::Always(number) => b.number(call.ty, number),
            Self::Plain(op) => b.push_flagged(op, call.ty, &call.arguments, call.flags),
            Self::Pure(expand) => expand(b, call),
            Self::Checked(expand) => expand(b, call)?,
            Self::General(expand) => return expand(b, context, call),
        }))
    }
}

fn import(
    b: &mut Builder,
    context: &Context,
    id: InstId,
    callee: FunctionId,
    call: &Call,
) -> Result<Rewrite> {
    let name = String::from_utf8_lossy(&b.module.functions[callee].name);
    if !context
        .options
        .importable_intrinsics
        .iter()
        .any(|prefix| name.starts_with(prefix))
    {
        return Err(Error::unsupported(format!(
            "the intrinsic @{name} has no equivalent in SPIR-V"
        ))
        .with_help("if the driver provides it, import it with --spirv-allow-unknown-intrinsics"));
    }
    let is_value = |&argument: &Value| b.type_of(argument) != TypeId::VOID;
    if b.module.types[b.module.functions[callee].signature].variadic
        || !call.arguments.iter().all(is_value)
    {
        return Err(Error::unsupported(format!(
            "@{name} cannot be imported: it is variadic, or takes metadata or tokens"
        )));
    }
    let operands = b.operands(id);
    b.body.set_operands(id, &operands[..=call.arguments.len()]);
    Ok(Rewrite::Keep)
}
