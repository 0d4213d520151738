//! Steps around a fault of lavapipe 26, which loads through the null pointer in `if (p) sum += *p;`.
//!
//! It runs an arm of one short block even if no work-item takes it, and does not mask a load whose address is the same
//! for all. It skips an arm that branches again, so such an arm gets a fence that is never reached:
//!
//! ```c
//! if (p) { if ((ulong)p == 1) mem_fence(CLK_LOCAL_MEM_FENCE); sum += *p; }
//! ```

use hashbrown::HashMap;
use rspirv::spirv::{self, MemorySemantics, Scope};

use super::blocks;
use crate::error::Result;
use crate::ir::{
    BinaryOp, BlockId, Body, Builder, CastOp, Constant, FunctionId, IdVec, IntPredicate, Module,
    Op, Rewrite, Space, TypeId, Value,
};

/// The driver skips an arm of eight instructions, counted after it has optimized them.
const MAX_ARITHMETIC: usize = 16;
/// How many levels of `&&` and `||` are searched for a test, and how many of blocks for a load.
const MAX_DEPTH: u32 = 3;

/// Null pointers must still be constants.
pub fn protect_arms(module: &mut Module, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    let search = Search { module, body };
    let mut tests = Vec::new();
    for &block in &body.order {
        let branch = body.terminator(block);
        if body[branch].op != Op::BranchIf {
            continue;
        }
        for (arm, outcome) in body.successors(block).zip([true, false]) {
            let address = search.not_null(body.operands(branch)[0], outcome, MAX_DEPTH);
            tests.extend(address.map(|address| (arm, address)));
        }
    }
    if tests.is_empty() {
        return Ok(());
    }
    let mut entry_counts = IdVec::filled(body.blocks.len(), 0);
    for successor in body.order.iter().flat_map(|&block| body.successors(block)) {
        entry_counts[successor] += 1;
    }
    let mut starts = HashMap::new();
    for (arm, address) in tests {
        if search.loads_soon(arm, &entry_counts, MAX_DEPTH) {
            starts.insert(body.blocks[arm][body.phis(arm).len()], address);
        }
    }
    if starts.is_empty() {
        return Ok(());
    }
    blocks::rewrite(module, function, |builder, id| {
        if let Some(&address) = starts.get(&id) {
            add_fence(builder, address);
        }
        Ok(Rewrite::Keep)
    })
}

fn add_fence(builder: &mut Builder, address: Value) {
    let never = builder.icmp_with(IntPredicate::Eq, address, 1);
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    let operands = [Scope::Workgroup as i64, semantics.bits().into()]
        .map(|number| builder.number(TypeId::I32, number));
    builder.when(never, |builder| {
        builder.push(Op::Core(spirv::Op::MemoryBarrier), TypeId::VOID, &operands);
        None
    });
}

struct Search<'a> {
    module: &'a Module,
    body: &'a Body,
}

impl Search<'_> {
    /// An address, as an integer, that is not null if `condition` has this outcome. A `select` is taken for `&&` or
    /// `||`, since a needless fence does no harm.
    fn not_null(&self, condition: Value, outcome: bool, depth: u32) -> Option<Value> {
        let id = condition.as_inst()?;
        let operands = self.body.operands(id);
        match (self.body[id].op, outcome) {
            (Op::ICmp(IntPredicate::Ne), true) | (Op::ICmp(IntPredicate::Eq), false) => {
                let null = operands.iter().position(|&each| self.is_null(each))?;
                let address = operands[1 - null];
                self.pointer_behind(address).map(|_| address)
            }
            (Op::Binary(BinaryOp::And), true)
            | (Op::Binary(BinaryOp::Or), false)
            | (Op::Select, _) => {
                let depth = depth.checked_sub(1)?;
                let mut parts = operands.iter();
                parts.find_map(|&part| self.not_null(part, outcome, depth))
            }
            _ => None,
        }
    }

    /// The physical pointer that an integer was made of.
    fn pointer_behind(&self, address: Value) -> Option<Value> {
        let id = address.as_inst()?;
        if self.body[id].op != Op::Cast(CastOp::PtrToInt) {
            return None;
        }
        Some(self.body.operands(id)[0]).filter(|&pointer| self.is_physical(pointer))
    }

    fn is_null(&self, address: Value) -> bool {
        let constants = &self.module.constants;
        match self.pointer_behind(address) {
            Some(pointer) => constants.get(pointer) == Some(&Constant::Null),
            None => constants.bits(address) == Some(0),
        }
    }

    fn is_physical(&self, value: Value) -> bool {
        let ty = self.body.type_of(&self.module.constants, value);
        self.module.types.space(ty).is_some_and(Space::is_physical)
    }

    /// Whether an arm may be short, and loads from a buffer or calls. Mesa merges it with the blocks that only it leads
    /// to, even those of a nested `if`.
    fn loads_soon(&self, block: BlockId, entry_counts: &IdVec<BlockId, u32>, depth: u32) -> bool {
        let body = self.body;
        if entry_counts[block] > 1 {
            return false;
        }
        let (mut arithmetic, mut loads) = (0, false);
        for &id in &body.blocks[block] {
            match body[id].op {
                Op::Binary(_) | Op::Glsl(_) => arithmetic += 1,
                Op::Load(_) => loads |= self.is_physical(body.operands(id)[0]),
                Op::Call => loads = true,
                _ => {}
            }
        }
        let mut next = body.successors(block);
        arithmetic <= MAX_ARITHMETIC
            && (loads || depth > 0 && next.any(|to| self.loads_soon(to, entry_counts, depth - 1)))
    }
}
