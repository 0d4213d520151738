//! Which nodes of a graph cannot be told apart by following edges: Hopcroft's partition refinement.
//!
//! A block that splits hands its smaller half on for further work, so each edge is looked at O(log n) times.

use super::MultiMap;

/// The `slot`-th edge out of `from`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub slot: u32,
    pub from: u32,
}

/// Gives each node a class. Nodes share one if they have the same label and, slot by slot, edges into the same class.
///
/// Labels count from 0 without gaps. `incoming` holds the edges by the node that they lead to.
pub fn refine(labels: Vec<u32>, incoming: &MultiMap<Edge>) -> Vec<u32> {
    let mut partition = Partition::new(labels);
    let mut edges = Vec::new();
    let mut splitter = 0;
    while let Some(block) = partition.blocks.get(splitter) {
        edges.clear();
        edges.extend(
            partition.nodes[block.start..block.end]
                .iter()
                .flat_map(|&node| incoming.get(node)),
        );
        edges.sort_unstable();
        for same_slot in edges.chunk_by(|left: &Edge, right| left.slot == right.slot) {
            for edge in same_slot.iter() {
                partition.mark(edge.from);
            }
            partition.split_marked();
        }
        splitter += 1;
    }
    partition.block_of
}

/// A range of `Partition::nodes` that starts with its marked nodes.
struct Block {
    start: usize,
    marked: usize,
    end: usize,
}

struct Partition {
    nodes: Vec<u32>,
    position_of: Vec<usize>,
    block_of: Vec<u32>,
    blocks: Vec<Block>,
    touched: Vec<u32>,
}

impl Partition {
    fn new(labels: Vec<u32>) -> Self {
        let mut nodes: Vec<u32> = (0..labels.len() as u32).collect();
        nodes.sort_unstable_by_key(|&node| labels[node as usize]);
        let mut position_of = vec![0; nodes.len()];
        let mut blocks: Vec<Block> = Vec::new();
        for (position, &node) in nodes.iter().enumerate() {
            position_of[node as usize] = position;
            match blocks.get_mut(labels[node as usize] as usize) {
                Some(block) => block.end += 1,
                None => blocks.push(Block {
                    start: position,
                    marked: 0,
                    end: position + 1,
                }),
            }
        }
        Self {
            nodes,
            position_of,
            block_of: labels,
            blocks,
            touched: Vec::new(),
        }
    }

    /// A node has one edge in a slot, so it is marked at most once between splits.
    fn mark(&mut self, node: u32) {
        let index = self.block_of[node as usize];
        let block = &mut self.blocks[index as usize];
        if block.marked == 0 {
            self.touched.push(index);
        }
        let (from, to) = (self.position_of[node as usize], block.start + block.marked);
        block.marked += 1;
        self.position_of
            .swap(node as usize, self.nodes[to] as usize);
        self.nodes.swap(from, to);
    }

    fn split_marked(&mut self) {
        while let Some(index) = self.touched.pop() {
            let block = &mut self.blocks[index as usize];
            let middle = block.start + block.marked;
            block.marked = 0;
            if middle == block.end {
                continue;
            }
            // The smaller half becomes the new block.
            let (mut start, mut end) = (block.start, block.end);
            if middle - start <= end - middle {
                block.start = middle;
                end = middle;
            } else {
                block.end = middle;
                start = middle;
            }
            for &node in &self.nodes[start..end] {
                self.block_of[node as usize] = self.blocks.len() as u32;
            }
            self.blocks.push(Block {
                start,
                marked: 0,
                end,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(labels: &[u32], successors: &[Vec<u32>]) -> Vec<u32> {
        let edges = (0..).zip(successors).flat_map(|(from, to)| {
            (0..)
                .zip(to)
                .map(move |(slot, &to)| (to, Edge { slot, from }))
        });
        refine(labels.to_vec(), &MultiMap::new(labels.len(), edges))
    }

    /// The definition, applied until nothing changes.
    fn alike(labels: &[u32], successors: &[Vec<u32>]) -> Vec<Vec<bool>> {
        let mut same: Vec<Vec<bool>> = labels
            .iter()
            .map(|left| labels.iter().map(|right| left == right).collect())
            .collect();
        loop {
            let before = same.clone();
            for (row, left) in same.iter_mut().zip(successors) {
                for (cell, right) in row.iter_mut().zip(successors) {
                    *cell &= left
                        .iter()
                        .zip(right)
                        .all(|(&a, &b)| before[a as usize][b as usize]);
                }
            }
            if same == before {
                return same;
            }
        }
    }

    #[test]
    fn agrees_with_the_definition_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.u32(3..24);
            let labels: Vec<u32> = (0..count)
                .map(|node| if node < 3 { node } else { random.u32(1..3) })
                .collect();
            let successors: Vec<Vec<u32>> = labels
                .iter()
                .map(|&label| (0..label).map(|_| random.u32(..count)).collect())
                .collect();
            let found = classes(&labels, &successors);
            let same: Vec<Vec<bool>> = found
                .iter()
                .map(|left| found.iter().map(|right| left == right).collect())
                .collect();
            assert_eq!(
                same,
                alike(&labels, &successors),
                "{labels:?} {successors:?}"
            );
        }
    }

    #[test]
    fn one_odd_node_tells_a_whole_ring_apart() {
        let count = 100_000;
        let labels: Vec<u32> = (0..2 * count)
            .map(|node| u32::from(node % count == 0))
            .collect();
        let successors: Vec<_> = (0..2 * count)
            .map(|node| vec![node / count * count + (node + 1) % count])
            .collect();
        let found = classes(&labels, &successors);
        assert_eq!(found[..count as usize], found[count as usize..]);
        assert_eq!(found.iter().max(), Some(&(count - 1)));
    }
}
