//! Which of the input's edges run along each new one, and the phis that follow from that.

use crate::ir::{BlockId, Builder, IdVec, InstId, Op, TypeId, Value, define_id};

/// A target's position on the stack of those that wait for their turn. The lowest comes last.
pub type Slot = usize;

/// For each of these, a phi that passes guards takes an undefined entry.
const MAX_OTHER_EDGES: usize = 16;

define_id!(NodeId);

/// An edge of the input.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub slot: Slot,
}

enum Node {
    Edge(Edge),
    /// One side of a test of this value of `next`, with what has come to the test.
    Tested(Value, NodeId),
    /// A new block, with what comes from each of its several predecessors.
    Junction(BlockId, Vec<(NodeId, BlockId)>),
}

/// Control on its way to one or more targets.
#[derive(Clone, Copy)]
pub struct Flow {
    node: NodeId,
    /// The lowest slot that it may be bound for.
    pub farthest: Slot,
}

impl Flow {
    /// The part of it that is bound for no lower slot.
    pub fn up_to(self, farthest: Slot) -> Self {
        Self { farthest, ..self }
    }
}

/// A block that is yet to be laid out, with the flow from each predecessor so far.
pub struct Junction {
    pub block: BlockId,
    pub incoming: Vec<(Flow, BlockId)>,
}

/// All that has run together into a flow. A junction follows what comes into it.
pub struct Upstream {
    nodes: Vec<NodeId>,
    /// If not, it ends at each test, whose value of `next` stands for what lies before.
    passes_tests: bool,
}

#[derive(Default)]
pub struct Flows {
    nodes: IdVec<NodeId, Node>,
    /// What the current call of [`Self::merge_values`] has found.
    values: IdVec<NodeId, Option<Value>>,
    phis: IdVec<BlockId, Vec<InstId>>,
}

impl Flows {
    pub fn start(&mut self, edge: Edge) -> Flow {
        let node = self.nodes.push(Node::Edge(edge));
        let farthest = edge.slot;
        Flow { node, farthest }
    }

    /// The slot that a flow is bound for, as a value, and the flow as it is after a test of that.
    pub fn test(&mut self, builder: &mut Builder, flow: Flow) -> (Value, Flow) {
        let upstream = self.search(flow, None).expect("the search has no bound");
        let next = self.merge_values(builder, &upstream, |builder, edge| {
            builder.number(TypeId::I32, edge.slot as i64)
        });
        let node = self.nodes.push(Node::Tested(next, flow.node));
        (next, Flow { node, ..flow })
    }

    /// None if nothing leads to the junction.
    pub fn join(&mut self, junction: Junction) -> Option<Flow> {
        let incoming = junction.incoming.iter();
        let farthest = incoming.clone().map(|(flow, _)| flow.farthest).min()?;
        if let [(only, _)] = junction.incoming[..] {
            return Some(only);
        }
        let parts = incoming.map(|&(flow, from)| (flow.node, from)).collect();
        let node = self.nodes.push(Node::Junction(junction.block, parts));
        Some(Flow { node, farthest })
    }

    /// None if it holds too many edges to other targets, beside the `own_edges` that a phi names.
    pub fn upstream(&self, flow: Flow, own_edges: usize) -> Option<Upstream> {
        self.search(flow, Some(2 * (own_edges + MAX_OTHER_EDGES)))
    }

    /// Without a bound it stops at tests, so that all such searches together meet each node once.
    fn search(&self, flow: Flow, bound: Option<usize>) -> Option<Upstream> {
        let mut nodes = vec![flow.node];
        let mut position = 0;
        while let Some(&node) = nodes.get(position) {
            match &self.nodes[node] {
                Node::Junction(_, parts) => {
                    let wanted = parts.iter().take(bound.unwrap_or(usize::MAX));
                    nodes.extend(wanted.map(|&(part, _)| part));
                }
                &Node::Tested(_, before) if bound.is_some() => nodes.push(before),
                Node::Tested(..) | Node::Edge(_) => {}
            }
            if bound.is_some_and(|bound| nodes.len() > bound) {
                return None;
            }
            position += 1;
        }
        nodes.reverse();
        let passes_tests = bound.is_some();
        Some(Upstream {
            nodes,
            passes_tests,
        })
    }

    /// The value that belongs to the edge along which control has come.
    pub fn merge_values(
        &mut self,
        builder: &mut Builder,
        upstream: &Upstream,
        value_of: impl Fn(&mut Builder, Edge) -> Value,
    ) -> Value {
        let mut last = None;
        let mut entries = Vec::new();
        for &node in &upstream.nodes {
            last = match &self.nodes[node] {
                &Node::Edge(edge) => Some(value_of(builder, edge)),
                &Node::Tested(_, before) if upstream.passes_tests => self.values[before],
                &Node::Tested(next, _) => Some(next),
                Node::Junction(block, parts) => {
                    entries.clear();
                    for &(part, from) in parts {
                        entries.extend(self.values[part]);
                        entries.push(from.into());
                    }
                    if entries.chunks(2).all(|entry| entry[0] == entries[0]) {
                        Some(entries[0])
                    } else {
                        let ty = builder.type_of(entries[0]);
                        let phi = builder.body.add(Op::Phi, ty, &entries, None);
                        self.phis.entry(*block).push(phi);
                        Some(phi.into())
                    }
                }
            };
            *self.values.entry(node) = last;
        }
        last.expect("a flow has an edge")
    }

    /// Puts the new phis at the top of their blocks.
    pub fn insert_phis(&self, builder: &mut Builder) {
        for (block, phis) in self.phis.iter().filter(|(_, phis)| !phis.is_empty()) {
            builder.body.blocks[block].splice(..0, phis.iter().copied());
        }
    }
}
