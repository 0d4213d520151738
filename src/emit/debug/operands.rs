//! What the debug instructions within functions name: files, scopes, variables and expressions.

use rspirv::spirv::Word;
use smallvec::SmallVec;

use super::writer::Operand::{Id, Number};
use super::writer::{DebugOp, Operand, Writer};
use crate::ir::ConstantId;
use crate::ir::debug::{
    CallId, EntityId, ExpressionId, FileId, Operation, Scope, ScopeId, without_space,
};
use crate::target::Target;

/// An id that a function's draft needs.
#[derive(Clone, Copy)]
pub enum DebugRequest {
    Void,
    Set,
    Path(Option<FileId>),
    Source(Option<FileId>),
    Entity(EntityId),
    Call(CallId),
    /// As the chosen set takes numbers.
    Number(u32),
    Expression(ExpressionId, Reading),
    /// The value of a variable. It is undefined if there is none, or if SPIR-V lacks the constant.
    Value(Option<ConstantId>),
}

/// How a record's expression is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    AsStated,
    /// It gives the variable's address, and has to give its value.
    Dereferenced,
}

/// The function or block, and the call that it was inlined at, if any.
pub fn scope_operands(writer: &mut Writer, scope: ScopeId) -> SmallVec<[Operand<'static>; 3]> {
    let Scope { entity, inlined_at } = writer.info.scopes[scope];
    [
        Some(writer.entity_id(entity)),
        inlined_at.map(|call| writer.call_id(call)),
    ]
    .into_iter()
    .flatten()
    .map(Id)
    .collect()
}

pub fn expression(
    writer: &mut Writer,
    id: ExpressionId,
    reading: Reading,
    target: &Target,
) -> Word {
    let mut operations = writer.info.expressions[id].clone();
    // A logical pointer is no number that a debugger could look up in a space.
    if target.has_logical_pointers {
        operations = without_space(&operations).into();
    }
    if reading == Reading::Dereferenced {
        let fragment = operations
            .iter()
            .position(|step| matches!(step, Operation::Fragment { .. }));
        operations.insert(fragment.unwrap_or(operations.len()), Operation::Deref);
    }
    let steps: Vec<Operand> = operations
        .iter()
        .map(|&step| Id(operation(writer, step)))
        .collect();
    writer.share(DebugOp::DebugExpression, &steps)
}

fn operation(writer: &mut Writer, operation: Operation) -> Word {
    let operands: &[Operand] = match operation {
        Operation::Deref => &[Number(0)],
        Operation::Plus => &[Number(1)],
        Operation::Minus => &[Number(2)],
        Operation::PlusConstant(addend) => &[Number(3), Number(addend)],
        Operation::Swap => &[Number(5)],
        Operation::SpaceDeref => &[Number(6)],
        Operation::StackValue => &[Number(7)],
        Operation::Constant(number) => &[Number(8), Number(number)],
        Operation::Fragment { offset, bits } => &[Number(9), Number(offset), Number(bits)],
    };
    writer.share(DebugOp::DebugOperation, operands)
}
