//! The loops of a function that has been laid out. Each is a run of blocks, up to its merge block.

use rspirv::spirv;

use crate::ir::{BlockId, Body, IdVec, Op, define_id};

define_id!(LoopId);

pub struct Loop {
    pub header: BlockId,
    pub merge: BlockId,
    pub continue_block: BlockId,
    /// It has a lower id.
    pub outer: Option<LoopId>,
}

pub struct Nest {
    pub loops: IdVec<LoopId, Loop>,
    pub innermost: IdVec<BlockId, Option<LoopId>>,
}

impl Nest {
    pub fn of(body: &Body) -> Self {
        let mut loops = IdVec::<LoopId, Loop>::default();
        let mut innermost = IdVec::filled(body.blocks.len(), None);
        let mut current = None;
        for &block in &body.order {
            if let Some(open) = current
                && loops[open].merge == block
            {
                current = loops[open].outer;
            }
            if let [.., merge, _] = body.blocks[block][..]
                && body[merge].op == Op::Core(spirv::Op::LoopMerge)
            {
                let named = |index: usize| body.operands(merge)[index].as_block();
                current = Some(loops.push(Loop {
                    header: block,
                    merge: named(0).expect("a loop has a merge block"),
                    continue_block: named(1).expect("a loop has a continue block"),
                    outer: current,
                }));
            }
            innermost[block] = current;
        }
        Self { loops, innermost }
    }

    /// The header of the innermost loop around a block, other than its own.
    pub fn header_above(&self, block: BlockId) -> Option<BlockId> {
        let inner = &self.loops[self.innermost[block]?];
        if inner.header != block {
            return Some(inner.header);
        }
        Some(self.loops[inner.outer?].header)
    }
}
