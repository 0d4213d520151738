//! What the order of the blocks tells about which may run before which.

use crate::ir::{BlockId, Body, IdVec};

/// Control moves up the order only along a backward edge. So each loop lies within a stretch of
/// blocks that such edges span without a gap.
pub struct Order {
    positions: IdVec<BlockId, usize>,
    /// By position, the last position of the stretch that holds it.
    stretch_ends: Vec<Option<usize>>,
}

impl Order {
    pub fn of(body: &Body) -> Self {
        let mut positions = IdVec::filled(body.blocks.len(), 0);
        for (position, &block) in body.order.iter().enumerate() {
            positions[block] = position;
        }
        let mut stretch_ends = vec![None; body.order.len()];
        let mut earliest_target = usize::MAX;
        let mut end = 0;
        for (position, &block) in body.order.iter().enumerate().rev() {
            if earliest_target > position {
                end = position;
            }
            for target in body.successors(block) {
                earliest_target = earliest_target.min(positions[target]);
            }
            if earliest_target <= position {
                stretch_ends[position] = Some(end);
            }
        }
        Self {
            positions,
            stretch_ends,
        }
    }

    pub fn position(&self, block: BlockId) -> usize {
        self.positions[block]
    }

    /// The last position from which control may come to `block`. None if only earlier blocks lead
    /// there, so that it is in no loop.
    pub fn loop_end(&self, block: BlockId) -> Option<usize> {
        self.stretch_ends[self.positions[block]]
    }
}
