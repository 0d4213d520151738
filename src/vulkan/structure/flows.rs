//! Which of the input's edges run along each new one, and the phis that follow from that.

use crate::ir::{BlockId, Builder, IdVec, InstId, Op, TypeId, Value, define_id};

/// A target's position on the stack of those that wait for their turn. The lowest comes last.
pub type Slot = usize;

define_id!(NodeId);

/// Where control may have come from.
#[derive(Clone, Copy)]
pub enum Source {
    /// The edge of the input from this block to this slot.
    Edge(BlockId, Slot),
    /// A guard, which has tested this value of `next`.
    Guard(Value),
}

enum Node {
    Source(Source),
    /// A new block, with what comes from each of its several predecessors.
    Junction(BlockId, Vec<(NodeId, BlockId)>),
}

/// Control on its way to one or more targets. A flow is used up when it meets a guard or its target.
#[derive(Clone, Copy)]
pub struct Flow {
    node: NodeId,
    /// The lowest slot that it may be bound for.
    pub farthest: Slot,
}

/// A block that is yet to be laid out, with the flow from each predecessor so far.
pub struct Junction {
    pub block: BlockId,
    pub incoming: Vec<(Flow, BlockId)>,
}

/// All that has run together into a flow. A junction follows what comes into it.
pub struct Upstream(Vec<NodeId>);

#[derive(Default)]
pub struct Flows {
    nodes: IdVec<NodeId, Node>,
    /// What the current call of [`Self::merge_values`] has found.
    values: IdVec<NodeId, Option<Value>>,
    phis: IdVec<BlockId, Vec<InstId>>,
}

impl Flows {
    pub fn start(&mut self, source: Source, farthest: Slot) -> Flow {
        let node = self.nodes.push(Node::Source(source));
        Flow { node, farthest }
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

    pub fn upstream(&self, flow: Flow) -> Upstream {
        let mut nodes = vec![flow.node];
        let mut position = 0;
        while let Some(&node) = nodes.get(position) {
            if let Node::Junction(_, parts) = &self.nodes[node] {
                nodes.extend(parts.iter().map(|&(part, _)| part));
            }
            position += 1;
        }
        nodes.reverse();
        Upstream(nodes)
    }

    pub fn has_guard(&self, upstream: &Upstream) -> bool {
        let mut nodes = upstream.0.iter();
        nodes.any(|&node| matches!(self.nodes[node], Node::Source(Source::Guard(_))))
    }

    /// The slot that a flow is bound for, as a value.
    pub fn next(&mut self, builder: &mut Builder, flow: Flow) -> Value {
        let upstream = self.upstream(flow);
        self.merge_values(builder, &upstream, |builder, source| match source {
            Source::Edge(_, slot) => builder.number(TypeId::I32, slot as i64),
            Source::Guard(next) => next,
        })
    }

    /// The value that belongs to the source from which control has come.
    pub fn merge_values(
        &mut self,
        builder: &mut Builder,
        upstream: &Upstream,
        value_of: impl Fn(&mut Builder, Source) -> Value,
    ) -> Value {
        let mut last = None;
        let mut entries = Vec::new();
        for &node in &upstream.0 {
            last = match &self.nodes[node] {
                &Node::Source(source) => Some(value_of(builder, source)),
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
        last.expect("a flow has a source")
    }

    /// Puts the new phis at the top of their blocks.
    pub fn insert_phis(&self, builder: &mut Builder) {
        for (block, phis) in self.phis.iter().filter(|(_, phis)| !phis.is_empty()) {
            builder.body.blocks[block].splice(..0, phis.iter().copied());
        }
    }
}
