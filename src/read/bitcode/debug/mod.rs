//! Copies debug info. Whatever is unsound is left out, and nothing here fails.

mod entities;
mod expressions;
mod scopes;
mod traits;
mod types;

use hashbrown::{HashMap, HashSet};

use super::Reader;
use super::allowance::Allowance;
use super::codes::metadata as code;
use super::metadata::{self, Graph, Node};
use crate::ir::debug::{
    DebugInfo, EntityId, Expression, ExpressionId, FileId, Kind, Owners, Record, RecordId, ScopeId,
    without_space,
};
use crate::ir::{FunctionId, GlobalId, Name, Site};
pub use expressions::CopiedExpression;
pub use scopes::Position;
use scopes::Scopes;

const DEFAULT_DWARF_VERSION: u32 = 4;

/// The fields of the pair that a global variable has as its `!dbg`.
const PAIR_VARIABLE: usize = 1;
const PAIR_EXPRESSION: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum RecordKind {
    Value,
    /// The operand is where the variable lives, for all of its life.
    Declaration,
    /// The operand is where the variable lives from here on.
    Address,
    Label,
}

#[derive(Default)]
pub struct State<'r> {
    info: DebugInfo,
    /// The entities that have an id and no contents yet.
    unfilled: Vec<(Node<'r>, EntityId)>,
    paths: HashMap<Name, FileId>,
    expressions: HashMap<Expression, ExpressionId>,
    scopes: Scopes<'r>,
    owners: Owners,
    /// The outermost scopes that functions have taken.
    taken: HashSet<ScopeId>,
}

/// The state, with what it copies from.
pub struct Copier<'a, 'r> {
    state: &'a mut State<'r>,
    graph: &'a Graph<'r>,
    allowance: &'a Allowance,
}

/// A record as the file has it, but for its operand.
#[derive(Clone, Copy)]
pub struct StatedRecord {
    pub kind: RecordKind,
    pub position: Option<Position>,
    /// The numbers of nodes.
    pub variable: u64,
    pub expression: u64,
}

impl State<'_> {
    pub fn info(&mut self) -> &mut DebugInfo {
        &mut self.info
    }
}

impl<'r> Reader<'r> {
    pub(super) fn debug_copier(&mut self) -> Copier<'_, 'r> {
        Copier {
            state: &mut self.debug,
            graph: &self.graph,
            allowance: self.allowance,
        }
    }

    /// Runs after the last body.
    pub(super) fn finish_debug_info(&mut self) {
        let graph = &self.graph;
        let mut copier = Copier {
            state: &mut self.debug,
            graph,
            allowance: self.allowance,
        };
        let units = graph.named("llvm.dbg.cu").unwrap_or_default();
        for unit in units.iter().filter_map(|&number| graph.node(number)) {
            copier.entity(unit);
        }
        for &(symbol, pairs) in &graph.symbol_attachments {
            let Some(Site::Global(id)) = self.symbols.site(symbol) else {
                continue;
            };
            for &[kind, number] in pairs {
                if let Some((_, metadata::Kind::Debug)) = graph.kinds.get(kind) {
                    copier.attach_global(id, number);
                }
            }
        }
        self.module.debug = std::mem::take(&mut self.debug.info);
        self.module.debug.dwarf_version = dwarf_version(graph).unwrap_or(DEFAULT_DWARF_VERSION);
    }
}

impl Copier<'_, '_> {
    /// Gives a function the node with this number as its outermost scope, unless another has taken that.
    pub fn begin_function(&mut self, id: FunctionId, number: u64) -> Option<ScopeId> {
        let scope = self.outermost_scope(self.graph.node(number)?)?;
        if !self.state.taken.insert(scope) {
            return None;
        }
        *self.state.info.functions.entry(id) = Some(scope);
        Some(scope)
    }

    /// A record in the function whose outermost scope is `function`, and whether its operand still means anything.
    pub fn record(&mut self, stated: StatedRecord, function: ScopeId) -> Option<(RecordId, bool)> {
        let location = self.location(stated.position?, function)?;
        let variable = self.entity(self.graph.node(stated.variable)?);
        let State { info, owners, .. } = &mut *self.state;
        if !owners.is_local_at(info, variable, location) {
            return None;
        }
        let mut expression = self.expression(self.graph.node(stated.expression)?)?;
        if stated.kind == RecordKind::Address {
            expression = self.dereferenced(expression)?;
        }
        let id = self.state.info.records.push(Record {
            variable,
            location,
            expression: expression.id,
            is_declaration: stated.kind == RecordKind::Declaration,
        });
        Some((id, expression.is_complete))
    }

    /// Ties a global variable to the source's, unless it holds only a part or a function of it.
    fn attach_global(&mut self, id: GlobalId, number: u64) -> Option<()> {
        let pair = self.graph.node(number)?;
        if pair.code() != code::GLOBAL_WITH_EXPRESSION {
            return None;
        }
        let variable = self.entity(self.graph.child(pair, PAIR_VARIABLE)?);
        let expression = self.expression(self.graph.child(pair, PAIR_EXPRESSION)?)?;
        let info = &mut self.state.info;
        let is_whole =
            expression.is_complete && without_space(&info.expressions[expression.id]).is_empty();
        if is_whole && let Kind::Global { storage, .. } = &mut info.entities[variable].kind {
            *storage = Some(id);
        }
        Some(())
    }
}

/// A flag of the module is `!{behaviour, name, value}`.
fn dwarf_version(graph: &Graph) -> Option<u32> {
    let numbers = graph.named("llvm.module.flags")?;
    let mut flags = numbers.iter().filter_map(|&number| graph.node(number));
    let flag = flags.find(|&flag| graph.text(flag, 1) == b"Dwarf Version")?;
    graph.child(flag, 2)?.count()?.try_into().ok()
}
