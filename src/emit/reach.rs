//! Which goals each start reaches in a graph, without walking a shared chain once for every start.

use std::ops::Range;

/// A node that leads to at most this many others is replaced by them.
const MOST_SHORTCUTS: usize = 32;

/// The positions of each start and goal that a path joins.
pub fn connected(
    node_count: usize,
    edges: &[(usize, usize)],
    starts: &[usize],
    goals: &[usize],
) -> Vec<(usize, usize)> {
    let mut goal_at = vec![None; node_count];
    goals
        .iter()
        .enumerate()
        .for_each(|(position, &node)| goal_at[node] = Some(position));
    let graph = Graph::new(node_count, edges).shortened(starts, |node| goal_at[node].is_some());
    let mut visitor = vec![usize::MAX; node_count];
    let (mut pairs, mut pending) = (Vec::new(), Vec::new());
    for (position, &start) in starts.iter().enumerate() {
        pending.push(start);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut visitor[node], position) != position {
                pairs.extend(goal_at[node].map(|goal| (position, goal)));
                pending.extend_from_slice(graph.successors(node));
            }
        }
    }
    pairs
}

struct Graph {
    /// Where in `targets` each node's successors are.
    ranges: Vec<Range<usize>>,
    targets: Vec<usize>,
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
        edges.iter().for_each(|&(from, _)| counts[from] += 1);
        let starts = counts.iter().scan(0, |total, count| {
            Some(std::mem::replace(total, *total + count))
        });
        let mut graph = Self {
            ranges: starts.map(|start| start..start).collect(),
            targets: vec![0; edges.len()],
        };
        for &(from, to) in edges {
            graph.targets[graph.ranges[from].end] = to;
            graph.ranges[from].end += 1;
        }
        graph
    }

    fn successors(&self, node: usize) -> &[usize] {
        &self.targets[self.ranges[node].clone()]
    }

    /// A graph in which the starts reach the same goals, and edges pass over most other nodes.
    fn shortened(&self, starts: &[usize], is_goal: impl Fn(usize) -> bool) -> Self {
        let mut short = Self {
            ranges: vec![0..0; self.ranges.len()],
            targets: Vec::new(),
        };
        let mut visits = vec![Visit::Unvisited; self.ranges.len()];
        let mut last_source = vec![usize::MAX; self.ranges.len()];
        // Each node, and whether its successors have been visited.
        let mut stack: Vec<(usize, bool)> = starts.iter().map(|&start| (start, false)).collect();
        let mut candidates = Vec::new();
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                for next in self.successors(node) {
                    let further = short.successors(*next);
                    let is_passed = visits[*next] == Visit::Done
                        && !is_goal(*next)
                        && further.len() <= MOST_SHORTCUTS;
                    candidates.extend_from_slice(if is_passed {
                        further
                    } else {
                        std::slice::from_ref(next)
                    });
                }
                let first = short.targets.len();
                let is_new =
                    |&next: &usize| std::mem::replace(&mut last_source[next], node) != node;
                short.targets.extend(candidates.drain(..).filter(is_new));
                short.ranges[node] = first..short.targets.len();
                visits[node] = Visit::Done;
            } else if visits[node] == Visit::Unvisited {
                visits[node] = Visit::InProgress;
                stack.push((node, true));
                stack.extend(self.successors(node).iter().map(|&next| (next, false)));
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
        for _ in 0..200 {
            let count = random.usize(2..90);
            let edges: Vec<_> = (0..random.usize(..3 * count))
                .map(|_| (random.usize(..count), random.usize(..count)))
                .collect();
            let (starts, goals): (Vec<usize>, Vec<usize>) = (0..count)
                .filter(|node| node % 3 > 0)
                .partition(|node| node % 9 == 1);
            let mut reaches: Vec<u128> = (0..count).map(|node| 1 << node).collect();
            for _ in 0..count {
                edges
                    .iter()
                    .for_each(|&(from, to)| reaches[from] |= reaches[to]);
            }
            let pairs =
                (0..starts.len()).flat_map(|start| (0..goals.len()).map(move |goal| (start, goal)));
            let expected: Vec<_> = pairs
                .filter(|&(start, goal)| reaches[starts[start]] >> goals[goal] & 1 == 1)
                .collect();
            let mut found = connected(count, &edges, &starts, &goals);
            found.sort_unstable();
            assert_eq!(found, expected, "{edges:?}");
        }
    }
}
