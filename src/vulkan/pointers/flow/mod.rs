//! How pointers flow through one function, whatever its arguments are.
//!
//! Each pointer is a *root*, or is *derived* from one by offsets. A root has a node in a graph, whose edges are
//! the phis, selects, casts and calls that hand pointers on. Memory is not followed: a pointer that is stored or
//! turned into an integer is *exposed*, and one that is loaded or made of an integer may be any exposed one. The
//! exception is a *slot*, a variable that is only ever used to store and load a pointer, as at `-O0`.

mod tracer;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::congruence::Congruence;
use super::erasure::Erasure;
use super::variables::{Home, VariableId, Variables};
use crate::ir::{FunctionId, GlobalId, IdVec, InstId, Module, Space, Value, define_id};

define_id!(NodeId);
define_id!(PointerId);

/// What a root may point to, beside what its edges bring.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Edges,
    Parameter(usize),
    Variable(VariableId),
    Global,
    /// Global memory, or any exposed variable.
    Unknown,
}

pub struct Node {
    pub source: Source,
    pub space: Space,
    /// The nodes that take this one's pointer, moved by some bytes.
    pub users: SmallVec<[(NodeId, Congruence); 1]>,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub node: NodeId,
    /// From the root.
    pub offset: Congruence,
    /// Zero for a root.
    pub steps: u8,
    /// Whether it is used for more than accesses and further offsets.
    pub is_value: bool,
}

#[derive(Default)]
pub struct Flow {
    /// Whether the function has any private, local or generic pointer.
    pub is_affected: bool,
    pub nodes: IdVec<NodeId, Node>,
    pointers: IdVec<PointerId, Pointer>,
    of_insts: IdVec<InstId, Option<PointerId>>,
    of_constants: HashMap<Value, PointerId>,
    /// The loads, stores and atomics through those pointers.
    pub accesses: Vec<InstId>,
    pub calls: Vec<(InstId, FunctionId)>,
    /// The local variables that it names.
    pub locals: Vec<VariableId>,
    pub exposed: Vec<NodeId>,
    pub result: Option<NodeId>,
    /// What the result may derive from, and its offset from there.
    result_sources: Vec<(Source, Congruence)>,
}

pub type Flows = IdVec<FunctionId, Flow>;

/// What the flows of all functions share.
pub struct Context {
    pub erasure: Erasure,
    pub variables: Variables,
    pub locals: IdVec<GlobalId, Option<VariableId>>,
}

impl Context {
    pub fn new(module: &Module) -> Self {
        let mut variables = Variables::new();
        let mut locals = IdVec::filled(module.globals.len(), None);
        for (id, global) in module.globals.iter() {
            if global.space == Space::Local {
                locals[id] = Some(variables.add(Home::Local(id), global.storage, global.align));
            }
        }
        Self {
            erasure: Erasure::new(&module.types),
            variables,
            locals,
        }
    }
}

impl Flow {
    /// None for null, undef, and anything that is no private, local or generic pointer.
    #[inline]
    pub fn pointer(&self, value: Value) -> Option<Pointer> {
        Some(self.pointers[self.id_of(value)?])
    }

    #[inline]
    fn id_of(&self, value: Value) -> Option<PointerId> {
        match value.as_inst() {
            Some(id) => *self.of_insts.get(id)?,
            None => self.of_constants.get(&value).copied(),
        }
    }

    /// The variable that a pointer derives from by offsets alone.
    pub fn variable(&self, value: Value) -> Option<VariableId> {
        match self.nodes[self.pointer(value)?.node].source {
            Source::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    fn add_node(&mut self, source: Source, space: Space) -> NodeId {
        self.nodes.push(Node {
            source,
            space,
            users: SmallVec::new(),
        })
    }

    fn add_root(&mut self, source: Source, space: Space) -> PointerId {
        let node = self.add_node(source, space);
        self.pointers.push(Pointer {
            node,
            offset: Congruence::ZERO,
            steps: 0,
            is_value: false,
        })
    }

    /// Walks the edges backward from the result.
    fn summarize(&mut self, result: NodeId) {
        let mut inputs = IdVec::filled(self.nodes.len(), Vec::new());
        for (id, node) in self.nodes.iter() {
            for &(user, offset) in &node.users {
                inputs[user].push((id, offset));
            }
        }
        let mut offsets = IdVec::<NodeId, Option<Congruence>>::filled(self.nodes.len(), None);
        let mut pending = vec![(result, Congruence::ZERO)];
        while let Some((node, offset)) = pending.pop() {
            let joined = offsets[node].map_or(offset, |known| known.or(offset));
            if offsets[node] != Some(joined) {
                offsets[node] = Some(joined);
                let inputs = inputs[node].iter();
                pending.extend(inputs.map(|&(input, step)| (input, joined.plus(step))));
            }
        }
        // Each source stands once, or the list could double at each level of calls.
        let mut positions = HashMap::new();
        for (node, offset) in self.nodes.values().zip(offsets) {
            let Some(offset) = offset else { continue };
            if node.source == Source::Edges {
                continue;
            }
            let position = *positions.entry(node.source).or_insert_with(|| {
                self.result_sources.push((node.source, offset));
                self.result_sources.len() - 1
            });
            let (_, known) = &mut self.result_sources[position];
            *known = known.or(offset);
        }
    }
}
