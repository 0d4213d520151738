//! Conditions on an operation's types that its signature cannot state.

use super::signature::OperandType;
use super::{Operation, find};
use crate::error::{Error, Result};
use crate::ir::{Body, Handle, InstId, Module, Op, Type, TypeId, Types, Value};

/// The error completes a sentence that starts with the operation's name.
pub(super) type Rule = fn(&Instance) -> Verdict;
pub(super) type Verdict = std::result::Result<(), &'static str>;

/// An operation with its result type and operands, which fit its signature.
pub(super) struct Instance<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    pub op: Op,
    pub result: TypeId,
    pub operands: &'a [Value],
}

impl Instance<'_> {
    pub fn types(&self) -> &Types {
        &self.module.types
    }

    pub fn type_of(&self, operand: usize) -> TypeId {
        self.body
            .type_of(&self.module.constants, self.operands[operand])
    }

    pub fn handle(&self, ty: TypeId) -> Option<Handle> {
        match self.types()[ty] {
            Type::Handle(handle) => Some(handle),
            _ => None,
        }
    }

    pub fn judge(&self, operation: &Operation) -> Result<()> {
        operation
            .rule
            .map_or(Ok(()), |rule| self.report(rule(self)))
    }

    fn report(&self, verdict: Verdict) -> Result<()> {
        verdict.map_err(|demand| match self.op {
            Op::Core(opcode) => Error::invalid(format!("Op{opcode:?} {demand}")),
            Op::OpenCl(opcode) => Error::invalid(format!("{opcode:?} {demand}")),
            _ => unreachable!("only these have rows"),
        })
    }
}

pub(super) fn demand(holds: bool, text: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(text) }
}

impl Operation {
    /// The input may spell such a handle as a pointer, so the rule waits until inference has run.
    pub(super) fn takes_any_handle(&self) -> bool {
        let is_open = |operand| matches!(operand, &OperandType::AnyImage | &OperandType::Opaque);
        self.signature.iter().any(is_open)
    }
}

/// Checks a `Core` instruction that takes or gives handles, once its types are exact.
pub fn check_handles(module: &Module, body: &Body, id: InstId) -> Result<()> {
    let op = body[id].op;
    let Some(operation) = find(op).filter(Operation::takes_any_handle) else {
        return Ok(());
    };
    let instance = Instance {
        module,
        body,
        op,
        result: body[id].ty,
        operands: body.operands(id),
    };
    let operand_types = (0..instance.operands.len()).map(|index| instance.type_of(index));
    let types = [instance.result].into_iter().chain(operand_types);
    let fits = |(expected, ty): (&OperandType, TypeId)| match expected {
        OperandType::AnyImage => matches!(instance.handle(ty), Some(Handle::Image(_))),
        OperandType::Opaque => instance.handle(ty).is_some(),
        _ => true,
    };
    let has_handles = operation.signature.iter().zip(types).all(fits);
    instance.report(demand(
        has_handles,
        "has something else in the place of an image, a sampler or a pipe",
    ))?;
    instance.judge(&operation)
}
