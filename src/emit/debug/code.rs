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

/// How a record's expression is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    AsStated,
    /// It gives the variable's address, and has to give its value.
    Dereferenced,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    file: Option<FileId>,
    line: u32,
    column: u32,
}

impl Line {
    fn of(writer: &Writer, location: Location) -> Self {
        Self {
            file: writer.info.file(location.scope),
            line: location.line,
            column: location.column,
        }
    }
}

/// What is in force at the end of the code so far.
pub struct Cursor {
    outermost: ScopeId,
    /// The function's id, until its first block has tied it to its description.
    undefined_function: Option<Word>,
    scope: Option<ScopeId>,
    line: Option<Line>,
    follows_merge: bool,
    expressions: HashMap<(ExpressionId, Meaning), Word>,
}

impl Cursor {
    pub fn new(outermost: ScopeId, function: Word) -> Self {
        Self {
            outermost,
            undefined_function: Some(function),
            scope: None,
            line: None,
            follows_merge: false,
            expressions: HashMap::new(),
        }
    }

    /// Lines and scopes end with their block.
    pub fn begin_block(&mut self) {
        (self.scope, self.line) = (None, None);
    }

    pub fn before(&mut self, writer: &mut Writer, op: Op, location: Option<Location>) {
        let follows_merge = self.follows_merge;
        self.follows_merge = matches!(
            op,
            Op::Core(spirv::Op::LoopMerge | spirv::Op::SelectionMerge)
        );
        // No scope may start between a merge and its branch, or among phis or variables.
        if follows_merge || matches!(op, Op::Phi | Op::Alloca { .. } | Op::Debug(_)) {
            return;
        }
        // LLVM-based drivers reject a call that is in no scope, so code with no location stays in one.
        let scope = location.map(|location| location.scope).or(self.scope);
        self.enter(writer, scope.unwrap_or(self.outermost));
        self.set_line(writer, location);
    }

    pub fn record(&mut self, writer: &mut Writer, id: RecordId, subject: Subject) {
        let record = &writer.info.records[id];
        let (op, operand, meaning) = match (record.is_declaration, subject) {
            (true, Subject::Undefined(_)) => return,
            (true, Subject::Storage(id)) => (DebugOp::DebugDeclare, id, Meaning::AsStated),
            (true, Subject::Value(id)) => (DebugOp::DebugValue, id, Meaning::Dereferenced),
            (false, Subject::Storage(id) | Subject::Value(id) | Subject::Undefined(id)) => {
                (DebugOp::DebugValue, id, Meaning::AsStated)
            }
        };
        self.enter(writer, record.location.scope);
        if record.is_declaration {
            self.set_line(writer, Some(record.location));
        }
        // Intel's GPU driver of 2022 crashes on a record that has no line. Line 0 will do.
        if self.line.is_none() && !writer.is_non_semantic() {
            self.write_line(writer, Some(Line::of(writer, record.location)));
        }
        let expression = *self
            .expressions
            .entry((record.expression, meaning))
            .or_insert_with(|| expression(writer, record.expression, meaning));
        let variable = writer.entity_id(record.variable);
        writer.execute(op, &[Id(variable), Id(operand), Id(expression)]);
    }

    fn enter(&mut self, writer: &mut Writer, scope: ScopeId) {
        if self.scope == Some(scope) {
            return;
        }
        self.scope = Some(scope);
        let undefined_function = self.undefined_function.take();
        if let Some(function) = undefined_function
            && writer.is_non_semantic()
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
        let next = location.map(|location| Line::of(writer, location));
        if self.line != next {
            self.write_line(writer, next);
        }
    }

    fn write_line(&mut self, writer: &mut Writer, next: Option<Line>) {
        self.line = next;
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

fn expression(writer: &mut Writer, id: ExpressionId, meaning: Meaning) -> Word {
    let mut operations = writer.info.expressions[id].clone();
    if meaning == Meaning::Dereferenced {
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
