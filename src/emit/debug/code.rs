//! The debug instructions within a function: lines, scopes, and where variables are.

use hashbrown::HashMap;
use rspirv::spirv::{self, Word};
use smallvec::SmallVec;

use super::writer::Operand::{Id, Number};
use super::writer::{DebugOp, Operand, Writer};
use crate::ir::Op;
use crate::ir::debug::{ExpressionId, FileId, Location, Operation, RecordId, Scope, ScopeId};

/// The operand of a record.
#[derive(Clone, Copy)]
pub enum Subject {
    /// An `OpVariable` or `OpFunctionParameter`, the only things that `DebugDeclare` takes.
    Storage(Word),
    Value(Word),
    Undefined(Word),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    file: Option<FileId>,
    line: u32,
    column: u32,
}

/// What is in force at the end of the code so far.
pub struct Cursor {
    outermost: ScopeId,
    /// The function's id, until its first block has tied it to its description.
    undefined_function: Option<Word>,
    scope: Option<ScopeId>,
    line: Option<Line>,
    follows_merge: bool,
    expressions: HashMap<(ExpressionId, bool), Word>,
}

impl Cursor {
    pub fn new(outermost: ScopeId, function: Word) -> Self {
        let (scope, line, follows_merge, expressions) = Default::default();
        Self {
            outermost,
            undefined_function: Some(function),
            scope,
            line,
            follows_merge,
            expressions,
        }
    }

    /// Lines and scopes end with their block.
    pub fn begin_block(&mut self) {
        (self.scope, self.line) = (None, None);
    }

    pub fn before(&mut self, writer: &mut Writer, op: Op, location: Option<Location>) {
        let is_merge = matches!(
            op,
            Op::Core(spirv::Op::LoopMerge | spirv::Op::SelectionMerge)
        );
        match op {
            // No scope may start between a merge and its branch, or among phis or variables.
            _ if std::mem::replace(&mut self.follows_merge, is_merge) => {}
            Op::Phi | Op::Alloca { .. } | Op::Debug(_) => {}
            _ => {
                // LLVM-based drivers reject a call that is in no scope, so code with no location stays in one.
                self.enter(
                    writer,
                    location
                        .map(|location| location.scope)
                        .or(self.scope)
                        .unwrap_or(self.outermost),
                );
                self.set_line(writer, location);
            }
        }
    }

    pub fn record(&mut self, writer: &mut Writer, id: RecordId, subject: Subject) {
        let record = &writer.info.records[id];
        let (op, operand, is_indirect) = match (record.is_declaration, subject) {
            (true, Subject::Undefined(_)) => return,
            (true, Subject::Storage(id)) => (DebugOp::DebugDeclare, id, false),
            (_, Subject::Storage(id) | Subject::Value(id) | Subject::Undefined(id)) => {
                (DebugOp::DebugValue, id, record.is_declaration)
            }
        };
        self.enter(writer, record.location.scope);
        if record.is_declaration {
            self.set_line(writer, Some(record.location));
        }
        let known = self
            .expressions
            .get(&(record.expression, is_indirect))
            .copied();
        let expression =
            known.unwrap_or_else(|| expression(writer, record.expression, is_indirect));
        self.expressions
            .insert((record.expression, is_indirect), expression);
        let variable = writer.entity_id(record.variable);
        writer.execute(op, &[Id(variable), Id(operand), Id(expression)]);
    }

    fn enter(&mut self, writer: &mut Writer, scope: ScopeId) {
        if self.scope.replace(scope) == Some(scope) {
            return;
        }
        if let Some(function) = self
            .undefined_function
            .take()
            .filter(|_| writer.is_non_semantic())
        {
            let description = writer.entity_id(writer.info.scopes[self.outermost].entity);
            writer.execute(
                DebugOp::DebugFunctionDefinition,
                &[Id(description), Id(function)],
            );
        }
        let operands = scope_operands(writer, scope);
        writer.execute(DebugOp::DebugScope, &operands);
    }

    fn set_line(&mut self, writer: &mut Writer, location: Option<Location>) {
        let location = location.filter(|location| location.line != 0);
        let next = location.map(
            |Location {
                 line,
                 column,
                 scope,
             }| Line {
                file: writer.info.file(scope),
                line,
                column,
            },
        );
        if std::mem::replace(&mut self.line, next) == next {
            return;
        }
        // The NonSemantic set has lines of its own, which are all that its consumers read.
        match next {
            Some(Line { file, line, column }) => {
                let path = writer.path(file);
                writer
                    .out
                    .sections
                    .code
                    .push(spirv::Op::Line, &[path, line, column]);
                if writer.is_non_semantic() {
                    let operands = [
                        Id(writer.source(file)),
                        Number(line),
                        Number(line),
                        Number(column),
                        Number(column),
                    ];
                    writer.execute(DebugOp::DebugLine, &operands);
                }
            }
            None => {
                writer.out.sections.code.push(spirv::Op::NoLine, &[]);
                if writer.is_non_semantic() {
                    writer.execute(DebugOp::DebugNoLine, &[]);
                }
            }
        }
    }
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

/// If `is_indirect`, the expression gives the variable's address, and the result must give its value.
fn expression(writer: &mut Writer, id: ExpressionId, is_indirect: bool) -> Word {
    let mut operations = writer.info.expressions[id].clone();
    if is_indirect {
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
