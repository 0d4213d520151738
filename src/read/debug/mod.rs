//! Copies debug info, and draws from it the source's types as evidence of pointees.
//!
//! This runs before LLVM's verifier. Whatever is unsound is left out, and nothing here fails.

mod cycles;
mod dominance;
mod entities;
mod evidence;
mod expressions;
mod nodes;
mod scopes;
mod source_types;
mod structs;

use hashbrown::HashSet;

use super::Reader;
use super::function::BodyReader;
use super::llvm::{Kind as ValueKind, Mod, Opcode, Val};
use crate::ir::debug::{EntityId, Kind, Location, Record, ScopeId};
use crate::ir::{Constant, Flags, FunctionId, GlobalId, Module, Op, Type, TypeId, Types, Value};
pub use cycles::has_endless_scopes;
use entities::{Entities, operand};
use expressions::{Expressions, without_space};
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
        let (scopes, expressions, taken) = Default::default();
        Self {
            entities: Entities::new(llvm),
            scopes,
            expressions,
            taken,
            current: None,
        }
    }

    fn location(&mut self, node: Option<Node<'m>>) -> Option<Location> {
        self.scopes
            .location(&mut self.entities, node?, self.current?.1)
    }

    /// The variable of a record, if it belongs to the same function as the record's location.
    fn variable(&mut self, node: Node<'m>, location: Location) -> Option<EntityId> {
        let id = self.entities.copy(node);
        let info = &self.entities.info;
        let scope = info.entities[id]
            .parent
            .filter(|_| matches!(info.entities[id].kind, Kind::Local { .. }))?;
        let owner = self.scopes.owner(info, scope);
        (owner == self.scopes.owner(info, info.scopes[location.scope].entity)).then_some(id)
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
    /// Whether the instructions of this function can have locations and records.
    pub(super) fn begin_debug_function(&mut self, id: FunctionId) -> bool {
        let State {
            entities,
            scopes,
            taken,
            current,
            ..
        } = &mut self.debug;
        let function = self.functions[id];
        let scope = Node::of_function(function).and_then(|node| scopes.outermost(entities, node));
        *current = scope
            .filter(|&scope| taken.insert(scope))
            .map(|scope| (function, scope));
        if current.is_some() {
            *entities.info.functions.entry(id) = scope;
        }
        current.is_some()
    }

    /// Runs after the last body.
    pub(super) fn finish_debug_info(&mut self) {
        for unit in self.llvm.named_metadata(c"llvm.dbg.cu").unwrap_or_default() {
            self.debug.entities.copy(Node::from_value(unit));
        }
        let debug_kind = self.llvm.metadata_kind("dbg");
        for (id, &global) in self.globals.iter() {
            for (_, pair) in self
                .llvm
                .attachments(global)
                .into_iter()
                .filter(|&(kind, _)| kind == debug_kind)
            {
                self.debug.attach_global(id, Node::from_value(pair));
            }
        }
        self.module.debug = std::mem::take(&mut self.debug.entities.info);
        self.module.debug.dwarf_version = dwarf_version(self.llvm).unwrap_or(DEFAULT_DWARF_VERSION);
        if !self.module.debug.records.is_empty() {
            let undefined = undefined(&mut self.module);
            for function in self.module.functions.values_mut() {
                dominance::replace_unreached_operands(&mut function.body, undefined);
            }
        }
        if !self.module.debug.entities.is_empty() {
            evidence::gather(&mut self.module);
        }
    }
}

impl<'m> BodyReader<'_, 'm> {
    /// Runs before an instruction is copied, with `self.origin` set.
    pub(super) fn debug_info(&mut self, instruction: Val<'m>) {
        *self.body.locations.entry(self.origin) = self
            .reader
            .debug
            .location(Node::of_instruction(instruction));
        for record in VariableRecord::before(instruction) {
            // Nothing may come between phis.
            if instruction.opcode() != Opcode::LLVMPHI {
                self.record(record);
            }
        }
    }

    fn record(&mut self, source: VariableRecord<'m>) -> Option<()> {
        let state = &mut self.reader.debug;
        let location = state.location(source.location())?;
        let variable = state.variable(source.variable()?, location)?;
        let expression = state
            .expressions
            .copy(&mut state.entities, source.expression()?)?;
        let operand = source
            .operand()
            .filter(|_| expression.is_complete)
            .and_then(|value| self.record_operand(value));
        let operand = operand.unwrap_or_else(|| undefined(&mut self.reader.module));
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
        let ty = is_free.then(|| self.reader.type_of(value).ok())??;
        is_native(&self.reader.module.types, ty).then(|| self.incoming(value).ok())?
    }
}

/// Whether SPIR-V has values of this type as they are.
fn is_native(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Int(1 | 8 | 16 | 32 | 64)
        | Type::Float(_)
        | Type::Pointer { .. }
        | Type::Handle(_) => true,
        Type::Vector {
            element,
            len: 2 | 3 | 4 | 8 | 16,
        } => is_native(types, element) && !types.holds_pointers(element),
        _ => false,
    }
}

fn undefined(module: &mut Module) -> Value {
    module.constants.intern(TypeId::I32, Constant::Undef)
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
