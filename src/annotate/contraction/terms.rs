//! Follows the operands of sums back to their *terms*: the products that a driver might fuse with
//! them, and the sums that it might regroup with them.
//!
//! A driver inlines, unrolls and forwards stores, so the way leads through phis, selects, lanes,
//! calls and memory. A read may see any write that can come before it.

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::ir::cfg::Order;
use crate::ir::{BinaryOp, Body, CastOp, Flags, FunctionId, Id, IdVec, InstId, Module, Op, Value};

/// What the search needs of one function.
#[derive(Clone, Default)]
pub struct Listing {
    /// The direct calls of this function.
    pub callers: Vec<(FunctionId, InstId)>,
    sums: Vec<InstId>,
    /// The search takes each of these once.
    unvisited_results: Vec<Value>,
    /// What may put a term into memory, in order. Calls count.
    writes: Vec<InstId>,
    /// How many of the writes may run before each instruction.
    earlier_writes: IdVec<InstId, u32>,
    visited_writes: usize,
    has_visited_callers: bool,
    is_visited: IdVec<InstId, bool>,
}

impl Listing {
    /// Gives the body's calls.
    pub fn fill(&mut self, body: &Body) -> Vec<InstId> {
        self.earlier_writes.reset(body.insts.len(), 0);
        self.is_visited.reset(body.insts.len(), false);
        let order = Order::of(body);
        let mut in_loop = Vec::new();
        for (position, &block) in body.order.iter().enumerate() {
            for &id in &body.blocks[block] {
                self.add(body, id);
            }
            let Some(end) = order.loop_end(block) else {
                continue;
            };
            in_loop.extend_from_slice(&body.blocks[block]);
            if position == end {
                for id in in_loop.drain(..) {
                    self.earlier_writes[id] = self.writes.len() as u32;
                }
            }
        }
        let writes = self.writes.iter().copied();
        writes.filter(|&id| body[id].op == Op::Call).collect()
    }

    fn add(&mut self, body: &Body, id: InstId) {
        self.earlier_writes[id] = self.writes.len() as u32;
        match body[id].op {
            Op::Binary(BinaryOp::FAdd | BinaryOp::FSub) => self.sums.push(id),
            Op::Store(_) | Op::OpenCl(Cl::vstoren) | Op::Call => self.writes.push(id),
            Op::Return => self.unvisited_results.extend(body.operands(id)),
            _ => {}
        }
    }
}

/// Where a term may be.
enum Place {
    Result(InstId),
    /// In memory, before this instruction runs.
    MemoryBefore(InstId),
    /// In memory, by one of the function's first so many writes.
    Writes(usize),
}

struct Search<'a> {
    module: &'a Module,
    listings: &'a mut IdVec<FunctionId, Listing>,
    pending: Vec<(FunctionId, Place)>,
}

/// The functions, with repeats, that have a term which reaches a sum, where one of the two lacks
/// `contract`.
pub fn with_strict_terms(
    module: &Module,
    listings: &mut IdVec<FunctionId, Listing>,
) -> Vec<FunctionId> {
    let mut search = Search {
        module,
        listings,
        pending: Vec::new(),
    };
    let mut found = Vec::new();
    // The sums that forbid most go first, so that nothing needs a second visit.
    for sums_may_fuse in [false, true] {
        search.start_at_sums(sums_may_fuse);
        while let Some((function, term)) = search.next_term() {
            let flags = module.functions[function].body[term].flags;
            if !sums_may_fuse || !flags.contains(Flags::CONTRACT) {
                found.push(function);
            }
        }
    }
    found
}

impl Search<'_> {
    fn start_at_sums(&mut self, may_fuse: bool) {
        for (function, definition) in self.module.functions.iter() {
            let body = &definition.body;
            for index in 0..self.listings[function].sums.len() {
                let sum = self.listings[function].sums[index];
                if body[sum].flags.contains(Flags::CONTRACT) == may_fuse {
                    self.follow(function, body.operands(sum));
                }
            }
        }
    }

    fn follow(&mut self, function: FunctionId, values: &[Value]) {
        let is_visited = &mut self.listings[function].is_visited;
        for id in values.iter().filter_map(|value| value.as_inst()) {
            if !is_visited[id] {
                is_visited[id] = true;
                self.pending.push((function, Place::Result(id)));
            }
        }
    }

    fn next_term(&mut self) -> Option<(FunctionId, InstId)> {
        loop {
            let (function, place) = self.pending.pop()?;
            let body = &self.module.functions[function].body;
            match place {
                Place::Result(id) if is_term(body[id].op) => {
                    return Some((function, id));
                }
                Place::Result(id) => self.visit_result(function, body, id),
                Place::MemoryBefore(id) => self.visit_memory(function, id),
                Place::Writes(count) => self.visit_writes(function, body, count),
            }
        }
    }

    fn visit_result(&mut self, function: FunctionId, body: &Body, id: InstId) {
        match body[id].op {
            Op::Parameter => {
                for index in 0..self.listings[function].callers.len() {
                    let (caller, call) = self.listings[function].callers[index];
                    let arguments = &self.module.functions[caller].body.operands(call)[1..];
                    self.follow(caller, &[arguments[id.index()]]);
                }
            }
            Op::Call => {
                if let Some(callee) = body.callee(&self.module.constants, id) {
                    let results = std::mem::take(&mut self.listings[callee].unvisited_results);
                    self.follow(callee, &results);
                }
            }
            Op::Load(_) | Op::OpenCl(Cl::vloadn) if self.module.has_writable_operand(body, id) => {
                self.pending.push((function, Place::MemoryBefore(id)));
            }
            op if only_moves(op) => self.follow(function, body.operands(id)),
            _ => {}
        }
    }

    fn visit_memory(&mut self, function: FunctionId, id: InstId) {
        let listing = &mut self.listings[function];
        let count = listing.earlier_writes[id] as usize;
        self.pending.push((function, Place::Writes(count)));
        if !listing.has_visited_callers {
            listing.has_visited_callers = true;
            for &(caller, call) in &listing.callers {
                self.pending.push((caller, Place::MemoryBefore(call)));
            }
        }
    }

    fn visit_writes(&mut self, function: FunctionId, body: &Body, count: usize) {
        while self.listings[function].visited_writes < count {
            let listing = &mut self.listings[function];
            let write = listing.writes[listing.visited_writes];
            listing.visited_writes += 1;
            match (body[write].op, body.callee(&self.module.constants, write)) {
                (_, Some(callee)) => {
                    let count = self.listings[callee].writes.len();
                    self.pending.push((callee, Place::Writes(count)));
                }
                (Op::Store(_), _) => self.follow(function, &body.operands(write)[1..]),
                _ => self.follow(function, &body.operands(write)[..1]),
            }
        }
    }
}

fn is_term(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinaryOp::FMul | BinaryOp::FAdd | BinaryOp::FSub)
    )
}

/// Whether an optimizer can see through an operation, or move a term past it.
fn only_moves(op: Op) -> bool {
    matches!(
        op,
        Op::FNeg
            | Op::Phi
            | Op::Select
            | Op::Construct
            | Op::Shuffle
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ExtractValue
            | Op::InsertValue
            | Op::Cast(CastOp::Bitcast | CastOp::FpResize)
            | Op::OpenCl(Cl::select | Cl::bitselect | Cl::shuffle | Cl::shuffle2 | Cl::fabs)
    )
}
