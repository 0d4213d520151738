//! The debug instructions within a function: lines, scopes, and where variables are.

use hashbrown::HashMap;
use rspirv::spirv::{self, Word};
use smallvec::SmallVec;

use super::{Draft, Meaning};
use crate::emit::debug::{DebugOp, DebugRequest, Format, Reading};
use crate::ir::debug::{ExpressionId, FileId, Location, RecordId, Scope, ScopeId};
use crate::ir::{Constant, FunctionId, Op, Space, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    file: Option<FileId>,
    line: u32,
    column: u32,
}

impl Line {
    fn of(draft: &Draft, location: Location) -> Self {
        Self {
            file: draft.module.debug.file(location.scope),
            line: location.line,
            column: location.column,
        }
    }
}

/// What is in force at the end of the code so far.
pub struct Cursor {
    format: Format,
    /// The symbols of `void` and of the instruction set.
    head: [Word; 2],
    outermost: ScopeId,
    /// The function's symbol, until its first block has tied it to its description.
    undefined_function: Option<Word>,
    scope: Option<ScopeId>,
    line: Option<Line>,
    follows_merge: bool,
    expressions: HashMap<(ExpressionId, Reading), Word>,
}

impl Draft<'_> {
    fn debug_symbol(&mut self, request: DebugRequest) -> Word {
        self.symbol(Meaning::Debug(request))
    }
}

impl Cursor {
    /// None for a function that gets no debug info.
    pub fn for_function(draft: &mut Draft, function: FunctionId, symbol: Word) -> Option<Self> {
        let format = draft.debug_format?;
        let outermost = (*draft.module.debug.functions.get(function)?)?;
        Some(Self {
            format,
            head: [DebugRequest::Void, DebugRequest::Set].map(|id| draft.debug_symbol(id)),
            outermost,
            undefined_function: Some(symbol),
            scope: None,
            line: None,
            follows_merge: false,
            expressions: HashMap::new(),
        })
    }

    /// Lines and scopes end with their block.
    pub fn begin_block(&mut self) {
        (self.scope, self.line) = (None, None);
    }

    pub fn before(&mut self, draft: &mut Draft, op: Op, location: Option<Location>) {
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
        self.enter(draft, scope.unwrap_or(self.outermost));
        self.set_line(draft, location);
    }

    pub fn record(&mut self, draft: &mut Draft, id: RecordId, operand: Value) {
        let record = &draft.module.debug.records[id];
        let is_undefined = draft.module.constants.get(operand) == Some(&Constant::Undef);
        let subject = match operand.as_constant() {
            _ if is_undefined => draft.debug_symbol(DebugRequest::Value(None)),
            Some(constant) => draft.debug_symbol(DebugRequest::Value(Some(constant))),
            None => draft.value(operand),
        };
        // `DebugDeclare` takes only an `OpVariable` or an `OpFunctionParameter`.
        let definition = operand
            .as_inst()
            .map(|inst| (draft.body[inst].op, draft.body.operands(inst)));
        let is_storage = match draft.module.constants.get(operand) {
            // In a shader, a local variable that other functions access has become such a one.
            Some(&Constant::Global(id)) => draft.module.globals[id].space == Space::Invocation,
            _ => matches!(definition, Some((Op::Alloca { .. } | Op::Parameter, []))),
        };
        let (op, reading) = match record.is_declaration {
            true if is_undefined => return,
            true if is_storage => (DebugOp::DebugDeclare, Reading::AsStated),
            true => (DebugOp::DebugValue, Reading::Dereferenced),
            false => (DebugOp::DebugValue, Reading::AsStated),
        };
        self.enter(draft, record.location.scope);
        if record.is_declaration {
            self.set_line(draft, Some(record.location));
        }
        // Intel's GPU driver of 2022 crashes on a record that has no line. Line 0 will do.
        if self.line.is_none() && self.format == Format::OpenCl {
            self.write_line(draft, Some(Line::of(draft, record.location)));
        }
        let request = DebugRequest::Expression(record.expression, reading);
        let expression = *self
            .expressions
            .entry((record.expression, reading))
            .or_insert_with(|| draft.debug_symbol(request));
        let variable = draft.debug_symbol(DebugRequest::Entity(record.variable));
        self.execute(draft, op, &[variable, subject, expression]);
    }

    fn enter(&mut self, draft: &mut Draft, scope: ScopeId) {
        if self.scope == Some(scope) {
            return;
        }
        self.scope = Some(scope);
        let scopes = &draft.module.debug.scopes;
        let undefined_function = self.undefined_function.take();
        if let Some(function) = undefined_function
            && self.format == Format::NonSemantic
        {
            let entity = DebugRequest::Entity(scopes[self.outermost].entity);
            let operands = [draft.debug_symbol(entity), function];
            self.execute(draft, DebugOp::DebugFunctionDefinition, &operands);
        }
        let Scope { entity, inlined_at } = scopes[scope];
        let mut operands = SmallVec::<[Word; 2]>::new();
        operands.push(draft.debug_symbol(DebugRequest::Entity(entity)));
        operands.extend(inlined_at.map(|call| draft.debug_symbol(DebugRequest::Call(call))));
        self.execute(draft, DebugOp::DebugScope, &operands);
    }

    fn set_line(&mut self, draft: &mut Draft, location: Option<Location>) {
        let location = location.filter(|location| location.line != 0);
        let next = location.map(|location| Line::of(draft, location));
        if self.line != next {
            self.write_line(draft, next);
        }
    }

    /// The NonSemantic set has lines of its own, which are all that its consumers read.
    fn write_line(&mut self, draft: &mut Draft, next: Option<Line>) {
        self.line = next;
        let Some(Line { file, line, column }) = next else {
            draft.push(spirv::Op::NoLine, &[]);
            if self.format == Format::NonSemantic {
                self.execute(draft, DebugOp::DebugNoLine, &[]);
            }
            return;
        };
        let path = draft.debug_symbol(DebugRequest::Path(file));
        let operands = [path, draft.literal(line), draft.literal(column)];
        draft.push(spirv::Op::Line, &operands);
        if self.format == Format::NonSemantic {
            let source = draft.debug_symbol(DebugRequest::Source(file));
            let line = draft.debug_symbol(DebugRequest::Number(line));
            let column = draft.debug_symbol(DebugRequest::Number(column));
            let operands = [source, line, line, column, column];
            self.execute(draft, DebugOp::DebugLine, &operands);
        }
    }

    fn execute(&self, draft: &mut Draft, op: DebugOp, operands: &[Word]) {
        let [void, set] = self.head;
        let mut words = SmallVec::<[Word; 9]>::new();
        words.extend([void, draft.fresh_id(), set, op as Word]);
        words.extend_from_slice(operands);
        draft.push(spirv::Op::ExtInst, &words);
    }
}
