//! Which goals each start reaches in a graph, such as the variables that each entry point uses.
//!
//! Many kernels may share one long chain of calls. So edges first skip the nodes that lead to few
//! others, and no search walks such a chain again.

use std::ops::Range;

/// A node that leads to at most this many others is replaced by them.
const MAX_SHORTCUTS: usize = 32;

/// The positions, in `starts` and `goals`, of each pair that a path joins. They are sorted.
pub fn connected(
    node_count: usize,
    edges: &[(usize, usize)],
    starts: &[usize],
    goals: &[usize],
) -> Vec<(usize, usize)> {
    if starts.is_empty() || goals.is_empty() {
        return Vec::new();
    }
    let flip = |(left, right)| (right, left);
    // One search costs up to the whole graph, so the shorter list does the searching.
    let mut pairs = if starts.len() <= goals.len() {
        search(&Graph::new(node_count, edges), starts, goals)
    } else {
        let reversed: Vec<_> = edges.iter().copied().map(flip).collect();
        let pairs = search(&Graph::new(node_count, &reversed), goals, starts);
        pairs.into_iter().map(flip).collect()
    };
    pairs.sort_unstable();
    pairs
}

fn search(graph: &Graph, starts: &[usize], goals: &[usize]) -> Vec<(usize, usize)> {
    let node_count = graph.ranges.len();
    let mut goal_positions = vec![None; node_count];
    for (position, &node) in goals.iter().enumerate() {
        goal_positions[node] = Some(position);
    }
    let graph = graph.shortened(starts, |node| goal_positions[node].is_some());
    let mut last_visitor = vec![None; node_count];
    let mut pairs = Vec::new();
    let mut pending = Vec::new();
    for (position, &start) in starts.iter().enumerate() {
        pending.push(start);
        while let Some(node) = pending.pop() {
            if last_visitor[node] == Some(position) {
                continue;
            }
            last_visitor[node] = Some(position);
            if let Some(goal) = goal_positions[node] {
                pairs.push((position, goal));
            }
            pending.extend_from_slice(graph.successors(node));
        }
    }
    pairs
}

struct Graph {
    /// Where in `targets` each node's successors are.
    ranges: Vec<Range<usize>>,
    targets: Vec<usize>,
}

enum Task {
    Enter(usize),
    /// The node's successors have been visited.
    Leave(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unvisited,
    InProgress,
    Done,
}

impl Graph {
    fn new(node_count: usize, edges: &[(usize, usize)]) -> Self {
        let mut counts = vec![0; node_count];
        for &(from, _) in edges {
            counts[from] += 1;
        }
        let mut ranges = Vec::with_capacity(node_count);
        let mut start = 0;
        for count in counts {
            ranges.push(start..start);
            start += count;
        }
        let mut targets = vec![0; edges.len()];
        for &(from, to) in edges {
            targets[ranges[from].end] = to;
            ranges[from].end += 1;
        }
        Self { ranges, targets }
    }

    fn successors(&self, node: usize) -> &[usize] {
        &self.targets[self.ranges[node].clone()]
    }

    /// A graph in which the starts reach the same goals, and edges pass over most other nodes.
    fn shortened(&self, starts: &[usize], is_goal: impl Fn(usize) -> bool) -> Self {
        let node_count = self.ranges.len();
        let mut short = Self {
            ranges: vec![0..0; node_count],
            targets: Vec::new(),
        };
        let mut visits = vec![Visit::Unvisited; node_count];
        let mut last_source = vec![None; node_count];
        let mut tasks: Vec<Task> = starts.iter().copied().map(Task::Enter).collect();
        let mut candidates = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Enter(node) if visits[node] == Visit::Unvisited => {
                    visits[node] = Visit::InProgress;
                    tasks.push(Task::Leave(node));
                    tasks.extend(self.successors(node).iter().copied().map(Task::Enter));
                }
                Task::Enter(_) => {}
                Task::Leave(node) => {
                    for &next in self.successors(node) {
                        let further = short.successors(next);
                        if visits[next] == Visit::Done
                            && !is_goal(next)
                            && further.len() <= MAX_SHORTCUTS
                        {
                            candidates.extend_from_slice(further);
                        } else {
                            candidates.push(next);
                        }
                    }
                    let first = short.targets.len();
                    for next in candidates.drain(..) {
                        if last_source[next] != Some(node) {
                            last_source[next] = Some(node);
                            short.targets.push(next);
                        }
                    }
                    short.ranges[node] = first..short.targets.len();
                    visits[node] = Visit::Done;
                }
            }
        }
        short
    }
}

#[cfg(test)]
mod tests {
    use super::connected;

    #[test]
    fn agrees_with_the_transitive_closure() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let count = random.usize(2..90);
            let edges: Vec<_> = (0..random.usize(..3 * count))
                .map(|_| (random.usize(..count), random.usize(..count)))
                .collect();
            let (mut starts, mut goals): (Vec<usize>, Vec<usize>) = (0..count)
                .filter(|node| node % 3 > 0)
                .partition(|node| node % 9 == 1);
            if round % 2 == 1 {
                std::mem::swap(&mut starts, &mut goals);
            }
            let mut reaches: Vec<u128> = (0..count).map(|node| 1 << node).collect();
            for _ in 0..count {
                for &(from, to) in &edges {
                    reaches[from] |= reaches[to];
                }
            }
            let pairs =
                (0..starts.len()).flat_map(|start| (0..goals.len()).map(move |goal| (start, goal)));
            let expected: Vec<_> = pairs
                .filter(|&(start, goal)| reaches[starts[start]] >> goals[goal] & 1 == 1)
                .collect();
            assert_eq!(
                connected(count, &edges, &starts, &goals),
                expected,
                "{edges:?}"
            );
        }
    }
}
