//! Copies debug info.
//!
//! This runs before LLVM's verifier. Whatever is unsound is left out, and nothing here fails.

mod cycles;
mod entities;
mod expressions;
mod nodes;
mod scopes;

use hashbrown::HashSet;

use super::Reader;
use super::function::BodyReader;
use super::llvm::{Kind as ValueKind, Mod, Opcode, Val};
use crate::ir::debug::{EntityId, Kind, Location, Record, ScopeId, without_space};
use crate::ir::{Constant, Flags, FunctionId, GlobalId, Op, TypeId, Value};
pub use cycles::has_endless_scopes;
use entities::{Entities, operand};
use expressions::Expressions;
use nodes::{Node, VariableRecord};
use scopes::Scopes;

const DEFAULT_DWARF_VERSION: u32 = 4;

pub struct State<'m> {
    entities: Entities<'m>,
    scopes: Scopes<'m>,
    expressions: Expressions<'m>,
    /// The outermost scopes that functions have taken.
    taken: HashSet<ScopeId>,
    /// The function being copied, with its outermost scope.
    current: Option<(Val<'m>, ScopeId)>,
}

impl<'m> State<'m> {
    pub fn new(llvm: Mod<'m>) -> Self {
        Self {
            entities: Entities::new(llvm),
            scopes: Scopes::default(),
            expressions: Expressions::default(),
            taken: HashSet::new(),
            current: None,
        }
    }

    /// Whether the instructions of the current function can have locations and records.
    pub fn describes_function(&self) -> bool {
        self.current.is_some()
    }

    fn location(&mut self, node: Option<Node<'m>>) -> Option<Location> {
        self.scopes
            .location(&mut self.entities, node?, self.current?.1)
    }

    /// The variable of a record, if it belongs to the same function as the record's location.
    fn variable(&mut self, node: Node<'m>, location: Location) -> Option<EntityId> {
        let id = self.entities.copy(node);
        let owners = &mut self.scopes.owners;
        if !owners.is_local_at(&self.entities.info, id, location) {
            return None;
        }
        Some(id)
    }

    /// Ties a global variable to the source's, unless it holds only a part or a function of it.
    fn attach_global(&mut self, id: GlobalId, pair: Node<'m>) -> Option<()> {
        let operands = pair.operands(self.entities.llvm);
        let variable = self.entities.copy(operands.node(operand::PAIR_VARIABLE)?);
        let expression = self
            .expressions
            .copy(&mut self.entities, operands.node(operand::PAIR_EXPRESSION)?)?;
        let info = &mut self.entities.info;
        let is_whole =
            expression.is_complete && without_space(&info.expressions[expression.id]).is_empty();
        if is_whole && let Kind::Global { storage, .. } = &mut info.entities[variable].kind {
            *storage = Some(id);
        }
        Some(())
    }
}

impl Reader<'_> {
    /// Gives a function its outermost scope, unless another has taken that.
    pub(super) fn begin_debug_function(&mut self, id: FunctionId) {
        let state = &mut self.debug;
        state.current = None;
        let function = self.functions[id];
        let Some(node) = Node::of_function(function) else {
            return;
        };
        let Some(scope) = state.scopes.outermost(&mut state.entities, node) else {
            return;
        };
        let is_first_user = state.taken.insert(scope);
        if is_first_user {
            state.current = Some((function, scope));
            *state.entities.info.functions.entry(id) = Some(scope);
        }
    }

    /// Runs after the last body.
    pub(super) fn finish_debug_info(&mut self) {
        for unit in self.llvm.named_metadata(c"llvm.dbg.cu").unwrap_or_default() {
            self.debug.entities.copy(Node::from_value(unit));
        }
        let debug_kind = self.llvm.metadata_kind("dbg");
        for (id, &global) in self.globals.iter() {
            for (kind, pair) in self.llvm.attachments(global) {
                if kind == debug_kind {
                    self.debug.attach_global(id, Node::from_value(pair));
                }
            }
        }
        self.module.debug = std::mem::take(&mut self.debug.entities.info);
        self.module.debug.dwarf_version = dwarf_version(self.llvm).unwrap_or(DEFAULT_DWARF_VERSION);
    }
}

impl<'m> BodyReader<'_, 'm> {
    /// Runs before an instruction is copied, with `self.origin` set.
    pub(super) fn debug_info(&mut self, instruction: Val<'m>) {
        *self.body.locations.entry(self.origin) = self
            .reader
            .debug
            .location(Node::of_instruction(instruction));
        // Nothing may come between phis.
        if instruction.opcode() == Opcode::LLVMPHI {
            return;
        }
        for record in VariableRecord::before(instruction) {
            self.record(record);
        }
    }

    fn record(&mut self, source: VariableRecord<'m>) -> Option<()> {
        let state = &mut self.reader.debug;
        let location = state.location(source.location())?;
        let variable = state.variable(source.variable()?, location)?;
        let expression = state
            .expressions
            .copy(&mut state.entities, source.expression()?)?;
        let operand = match source.operand() {
            Some(value) if expression.is_complete => self.record_operand(value),
            _ => None,
        };
        let operand = operand.unwrap_or_else(|| self.reader.module.undefined_operand());
        let is_declaration = source.is_declaration();
        let record = Record {
            variable,
            location,
            expression: expression.id,
            is_declaration,
            operand_type: None,
        };
        let id = self.reader.debug.entities.info.records.push(record);
        self.push(Op::Debug(id), TypeId::VOID, &[operand], Flags::empty());
        Some(())
    }

    /// None for a value that would add code to the module, or keep a variable alive.
    fn record_operand(&mut self, value: Val<'m>) -> Option<Value> {
        use ValueKind::*;
        let is_free = match value.kind() {
            // This is how clang writes the null of a named address space.
            LLVMConstantExprValueKind
                if value.expression_opcode() == Opcode::LLVMAddrSpaceCast
                    && value.operand(0).kind() == LLVMConstantPointerNullValueKind =>
            {
                let ty = self.reader.type_of(value).ok()?;
                return Some(self.reader.module.constants.intern(ty, Constant::Null));
            }
            LLVMInstructionValueKind => nodes::owner(value) == Some(self.reader.debug.current?.0),
            LLVMArgumentValueKind
            | LLVMConstantIntValueKind
            | LLVMConstantFPValueKind
            | LLVMConstantPointerNullValueKind
            | LLVMConstantAggregateZeroValueKind
            | LLVMConstantDataVectorValueKind => true,
            _ => false,
        };
        if !is_free {
            return None;
        }
        self.incoming(value).ok()
    }
}

fn dwarf_version(llvm: Mod) -> Option<u32> {
    let flags = llvm.named_metadata(c"llvm.module.flags")?;
    let mut flags = flags
        .into_iter()
        .map(|flag| Node::from_value(flag).operands(llvm));
    flags
        .find(|flag| flag.text(1) == b"Dwarf Version")?
        .number(2)?
        .try_into()
        .ok()
}
