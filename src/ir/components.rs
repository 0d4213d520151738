//! Which nodes of a graph lie on a cycle together.

use super::{Id, IdVec};

/// For each of `count` nodes, one that stands for all those that it both reaches and is reached from.
/// This is the path-based algorithm for strongly connected components.
pub fn components<I, S>(count: usize, successors: impl Fn(I) -> S) -> IdVec<I, Option<I>>
where
    I: Id + PartialEq,
    S: IntoIterator<Item = I> + FromIterator<I>,
{
    let mut components = IdVec::filled(count, None);
    // The nodes that have no component yet, each one's position there, and where components may start.
    let mut open = Vec::new();
    let mut positions = IdVec::filled(count, None);
    let mut starts: Vec<usize> = Vec::new();
    let all_nodes: S = (0..count).map(I::from_index).collect();
    let mut path = vec![(None, all_nodes.into_iter())];
    while let Some((current, rest)) = path.last_mut() {
        match rest.next().map(|next| (next, positions[next])) {
            Some((next, None)) => {
                positions[next] = Some(open.len());
                starts.push(open.len());
                open.push(next);
                path.push((Some(next), successors(next).into_iter()));
            }
            Some((next, Some(position))) if components[next].is_none() => {
                starts.truncate(starts.partition_point(|&start| start <= position));
            }
            Some(_) => {}
            None => {
                if let Some(start) = starts.pop_if(|&mut start| Some(open[start]) == *current) {
                    open.drain(start..)
                        .for_each(|member| components[member] = *current);
                }
                path.pop();
            }
        }
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::BlockId;

    type Graph = IdVec<BlockId, Vec<BlockId>>;

    fn reaches(graph: &Graph, from: BlockId, to: BlockId) -> bool {
        let mut seen = vec![from];
        for _ in graph.ids() {
            seen.extend(seen.clone().into_iter().flat_map(|id| graph[id].clone()));
            seen.sort();
            seen.dedup();
        }
        seen.contains(&to)
    }

    #[test]
    fn nodes_share_a_component_if_each_reaches_the_other() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..100 {
            let successors = |_| {
                (0..rng.usize(..3))
                    .map(|_| BlockId::at(rng.usize(..8)))
                    .collect()
            };
            let graph: Graph = (0..8).map(successors).collect();
            let components = components(graph.len(), |id| graph[id].clone());
            for (a, b) in graph.ids().flat_map(|a| graph.ids().map(move |b| (a, b))) {
                assert_eq!(
                    components[a] == components[b],
                    reaches(&graph, a, b) && reaches(&graph, b, a)
                );
            }
        }
    }
}
