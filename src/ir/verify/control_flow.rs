//! Blocks, phis and dominance.

use std::cell::OnceCell;

use rspirv::spirv;
use smallvec::SmallVec;

use super::{Check, Fault, require};
use crate::ir::cfg::{Dominators, tangle_edges};
use crate::ir::{BlockId, Body, IdVec, InstId, Op, Stage, Value, ValueKind};

struct Graph<'b> {
    body: &'b Body,
    stage: Stage,
    /// The place of each live block in the order.
    ranks: IdVec<BlockId, Option<usize>>,
    /// The block of each live instruction, and its position there.
    places: IdVec<InstId, Option<(BlockId, u32)>>,
    /// Sorted, each once.
    predecessors: IdVec<BlockId, SmallVec<[BlockId; 4]>>,
    /// Many functions need none: their values are used in their own block, or come from the entry.
    dominators: OnceCell<Dominators>,
}

pub fn check(body: &Body, stage: Stage) -> Result<(), Fault> {
    let mut graph = Graph {
        body,
        stage,
        ranks: IdVec::filled(body.blocks.len(), None),
        places: IdVec::filled(body.insts.len(), None),
        predecessors: IdVec::filled(body.blocks.len(), SmallVec::new()),
        dominators: OnceCell::new(),
    };
    graph.find_places()?;
    graph.find_predecessors()?;
    for &block in &body.order {
        if stage >= Stage::Normalize {
            graph
                .block_promises(block)
                .map_err(|rule| (body.blocks[block].first().copied(), rule))?;
        }
        let insts = &body.blocks[block];
        for (position, &id) in insts.iter().enumerate() {
            let outcome = graph
                .position(block, insts, position)
                .and_then(|()| graph.operands(id, block, position as u32));
            outcome.map_err(|rule| (Some(id), rule))?;
        }
    }
    if stage >= Stage::Normalize
        && let Some(edge) = tangle_edges(body).first()
    {
        return Err((Some(edge.terminator), "a loop must have one entry"));
    }
    Ok(())
}

impl Graph<'_> {
    fn find_places(&mut self) -> Result<(), Fault> {
        for (rank, &block) in self.body.order.iter().enumerate() {
            if self.ranks[block].is_some() || self.body.blocks[block].is_empty() {
                return Err((None, "a block must stand once, and not be empty"));
            }
            self.ranks[block] = Some(rank);
            for (position, &id) in self.body.blocks[block].iter().enumerate() {
                if self.places[id].is_some() {
                    return Err((Some(id), "an instruction must stand once"));
                }
                self.places[id] = Some((block, position as u32));
            }
        }
        Ok(())
    }

    fn find_predecessors(&mut self) -> Result<(), Fault> {
        for block in self.body.blocks.ids() {
            if self.ranks[block].is_none() {
                continue;
            }
            for successor in self.body.successors(block) {
                if !matches!(self.ranks.get(successor), Some(Some(1..))) {
                    return Err((
                        self.body.blocks[block].last().copied(),
                        "a branch must lead to a live block other than the entry",
                    ));
                }
                if self.predecessors[successor].last() != Some(&block) {
                    self.predecessors[successor].push(block);
                }
            }
        }
        Ok(())
    }

    fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::of(self.body))
    }

    fn block_promises(&self, block: BlockId) -> Check {
        // `annotate` adds such a block for a loop's merge instruction to name.
        let is_bare = self.body[self.body.blocks[block][0]].op == Op::Unreachable;
        if is_bare && self.stage >= Stage::Annotate {
            return Ok(());
        }
        require(
            self.dominators().is_reachable(block),
            "every block must be reachable",
        )?;
        // Then some path to the block has only earlier ones, and its dominators lie on that path.
        let follows_predecessor = self.predecessors[block]
            .iter()
            .any(|&from| self.ranks[from] < self.ranks[block]);
        require(
            follows_predecessor || self.ranks[block] == Some(0),
            "a block must follow one of its predecessors",
        )
    }

    /// Whether an instruction may stand where it does.
    #[inline]
    fn position(&self, block: BlockId, insts: &[InstId], position: usize) -> Check {
        let op = self.body[insts[position]].op;
        let previous = || Some(self.body[*insts[..position].last()?].op);
        require(
            op.is_terminator() == (position + 1 == insts.len()),
            "a block must have one terminator, at its end",
        )?;
        match op {
            Op::Parameter => Err("a parameter must be in no block"),
            Op::Phi => require(
                matches!(previous(), None | Some(Op::Phi)),
                "phis must open their block",
            ),
            Op::Alloca { .. }
                if self.stage >= Stage::Normalize && self.body.is_variable(insts[position]) =>
            {
                let opens_block = matches!(previous(), None | Some(Op::Alloca { .. }));
                require(
                    opens_block && self.ranks[block] == Some(0),
                    "allocas must open the entry block",
                )
            }
            Op::Core(spirv::Op::LoopMerge | spirv::Op::SelectionMerge) => require(
                position + 2 == insts.len(),
                "a merge must directly precede its branch",
            ),
            _ => Ok(()),
        }
    }

    #[inline]
    fn operands(&self, id: InstId, block: BlockId, position: u32) -> Check {
        let operands = self.body.operands(id);
        if matches!(self.body[id].op, Op::Phi) {
            return self.phi(block, operands);
        }
        operands
            .iter()
            .try_for_each(|&operand| self.available(operand, block, position))
    }

    fn phi(&self, block: BlockId, operands: &[Value]) -> Check {
        let mut incoming = SmallVec::<[_; 8]>::with_capacity(operands.len() / 2);
        for pair in operands.chunks(2) {
            let from = pair
                .get(1)
                .and_then(|from| from.as_block())
                .ok_or("a phi must have pairs of a value and a block")?;
            incoming.push((from, pair[0]));
        }
        incoming.sort_unstable();
        // LLVM names a predecessor once for each edge.
        if self.stage < Stage::Normalize {
            incoming.dedup();
        }
        let blocks = incoming.iter().map(|(from, _)| from);
        require(
            blocks.eq(&self.predecessors[block]),
            "a phi must have one value for each predecessor",
        )?;
        incoming
            .into_iter()
            .try_for_each(|(from, value)| self.available(value, from, u32::MAX))
    }

    /// Whether a value can be used at this position of a block.
    #[inline(always)]
    fn available(&self, value: Value, block: BlockId, position: u32) -> Check {
        let id = match value.kind() {
            ValueKind::Inst(id) => id,
            ValueKind::Block(named) => {
                return require(
                    matches!(self.ranks.get(named), Some(Some(_))),
                    "a named block must be live",
                );
            }
            ValueKind::Constant(_) | ValueKind::Literal(_) => return Ok(()),
        };
        let Some(&Some((home, defined_at))) = self.places.get(id) else {
            let is_parameter = self
                .body
                .insts
                .get(id)
                .is_some_and(|inst| matches!(inst.op, Op::Parameter));
            return require(is_parameter, "an operand must be a live instruction");
        };
        let dominates = if home == block {
            defined_at < position
        } else {
            home == self.body.order[0] || self.dominators().dominates(home, block)
        };
        require(
            dominates || !self.dominators().is_reachable(block),
            "a definition must dominate its uses",
        )
    }
}
