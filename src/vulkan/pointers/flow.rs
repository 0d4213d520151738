//! How pointers flow through one function, whatever its arguments are.
//!
//! Each pointer is a *root*, or is *derived* from one by offsets. A root has a node in a graph, whose edges are
//! the phis, selects, casts and calls that hand pointers on. Memory is not followed: a pointer that is stored or
//! turned into an integer is *exposed*, and one that is loaded or made of an integer may be any exposed one. The
//! exception is a *slot*, a variable that is only ever used to store and load a pointer, as at `-O0`.

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::congruence::Congruence;
use super::erasure::{Erasure, is_logical};
use super::variables::{Home, VariableId, Variables};
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Body, CastOp, Constant, FunctionId, GlobalId, IdVec, InstId, Module, Op, Site, Space,
    Value, define_id,
};
use crate::spirv::grammar;

define_id!(NodeId);
define_id!(PointerId);

/// A pointer that is derived in more steps is a root of its own, so that no access takes long to trace.
pub const MAX_STEPS: u8 = 12;
/// An address that is masked with less than this only tells its alignment.
const MAX_ALIGNMENT: u64 = 1 << 12;

/// What a root may point to, beside what its edges bring.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    /// `flows` has those of the function's callees.
    pub fn of(
        module: &Module,
        context: &mut Context,
        flows: &Flows,
        function: FunctionId,
    ) -> Result<Self> {
        let mut tracer = Tracer {
            module,
            body: &module.functions[function].body,
            context,
            flows,
            function,
            flow: Self::default(),
            slots: HashMap::new(),
            phis: Vec::new(),
            integers: HashMap::new(),
            composites: HashSet::new(),
        };
        tracer.trace()?;
        Ok(tracer.flow)
    }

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
        for (node, offset) in self.nodes.values().zip(offsets) {
            let Some(offset) = offset else { continue };
            let is_news = match node.source {
                Source::Edges => false,
                Source::Global | Source::Unknown => {
                    let mut known = self.result_sources.iter();
                    known.all(|&(source, _)| source != node.source)
                }
                Source::Parameter(_) | Source::Variable(_) => true,
            };
            if is_news {
                self.result_sources.push((node.source, offset));
            }
        }
    }
}

struct Tracer<'a> {
    module: &'a Module,
    body: &'a Body,
    context: &'a mut Context,
    flows: &'a Flows,
    function: FunctionId,
    flow: Flow,
    /// The node of what each slot holds.
    slots: HashMap<Value, NodeId>,
    phis: Vec<(InstId, NodeId)>,
    /// The node behind each `ptrtoint`.
    integers: HashMap<Value, NodeId>,
    /// The constant aggregates whose pointers have been exposed.
    composites: HashSet<Value>,
}

impl Tracer<'_> {
    fn trace(&mut self) -> Result<()> {
        let (module, body) = (self.module, self.body);
        let signature = &module.types[module.functions[self.function].signature];
        for (index, &ty) in signature.parameters.iter().enumerate() {
            self.flow.is_affected |= self.context.erasure.affects(ty);
            self.define_root(Body::parameter(index), Source::Parameter(index));
        }
        self.flow.is_affected |= self.context.erasure.affects(signature.result);
        let result_space = module.types.space(signature.result);
        if let Some(space) = result_space.filter(|&space| is_logical(space)) {
            self.flow.result = Some(self.flow.add_node(Source::Edges, space));
        }
        self.find_slots();
        for id in body.live() {
            // These take no pointers, and are most of the code.
            if !matches!(body[id].op, Op::Binary(_)) {
                self.instruction(id)
                    .map_err(|error| error.at(Site::Function(self.function, body[id].origin)))?;
            }
        }
        for (phi, node) in std::mem::take(&mut self.phis) {
            for &incoming in body.operands(phi).iter().step_by(2) {
                self.hand_on(incoming, node, Congruence::ZERO);
            }
        }
        self.expose_integers();
        if let Some(result) = self.flow.result {
            self.flow.summarize(result);
        }
        Ok(())
    }

    /// The space of a private, local or generic pointer.
    fn space_of(&self, value: Value) -> Option<Space> {
        let ty = self.body.type_of(&self.module.constants, value);
        let space = self.module.types.space(ty);
        space.filter(|&space| is_logical(space))
    }

    /// C++ reaches its variables through casts to the generic space.
    fn without_cast(&self, pointer: Value) -> Value {
        match pointer.as_inst() {
            Some(id) if self.body[id].op == Op::Cast(CastOp::Space) => self.body.operands(id)[0],
            _ => pointer,
        }
    }

    fn find_slots(&mut self) {
        let body = self.body;
        for id in body.live() {
            let Op::Alloca { storage, .. } = body[id].op else {
                break;
            };
            if self.module.types.space(storage).is_some_and(is_logical) {
                let node = self.flow.add_node(Source::Edges, Space::Generic);
                self.slots.insert(id.into(), node);
            }
        }
        if self.slots.is_empty() {
            return;
        }
        for id in body.live() {
            let operands = body.operands(id);
            let harmless = match body[id].op {
                Op::Load(_) => self.space_of(id.into()).is_some(),
                Op::Store(_) => self.space_of(operands[1]).is_some(),
                Op::Cast(CastOp::Space) => self.without_cast(operands[0]) == operands[0],
                Op::Debug(_) => true,
                _ => false,
            };
            for &operand in &operands[usize::from(harmless)..] {
                self.slots.remove(&self.without_cast(operand));
            }
        }
    }

    fn slot(&self, pointer: Value) -> Option<NodeId> {
        self.slots.get(&self.without_cast(pointer)).copied()
    }

    fn instruction(&mut self, id: InstId) -> Result<()> {
        let (body, constants) = (self.body, &self.module.constants);
        let (op, mut operands) = (body[id].op, body.operands(id));
        let callee = body.callee(constants, id);
        if let Some(callee) = callee {
            self.flow.calls.push((id, callee));
            operands = &operands[1..];
        }
        let erasure = &self.context.erasure;
        let is_affected = |&operand: &Value| erasure.affects(body.type_of(constants, operand));
        if !erasure.affects(body[id].ty) && !operands.iter().any(is_affected) {
            return Ok(());
        }
        self.flow.is_affected = true;
        for &operand in operands {
            self.define_constant(operand);
        }
        match op {
            Op::Alloca { storage, align } => {
                let home = Home::Alloca(self.function, id);
                let variable = self.context.variables.add(home, storage, align);
                self.define_root(id, Source::Variable(variable));
            }
            Op::Offset { .. } => {
                let offset = Congruence::of(body.displacement(self.module, id));
                self.derive(id, operands[0], offset);
            }
            Op::View { .. } => self.derive(id, operands[0], Congruence::ZERO),
            Op::Cast(CastOp::Space) if self.space_of(id.into()) == Some(Space::Generic) => {
                match self.space_of(operands[0]) {
                    Some(_) => self.derive(id, operands[0], Congruence::ZERO),
                    None => drop(self.define_root(id, Source::Global)),
                }
            }
            Op::Cast(CastOp::Space | CastOp::CheckedSpace) => self.join(id, operands),
            Op::Cast(CastOp::PtrToInt) => {
                let node = self.use_value(operands[0]).map(|pointer| pointer.node);
                self.integers.extend(node.map(|node| (id.into(), node)));
            }
            Op::Select => self.join(id, &operands[1..]),
            Op::Phi => {
                let node = self.define_root(id, Source::Edges);
                self.phis.extend(node.map(|node| (id, node)));
            }
            Op::Load(_) | Op::Store(_) => self.access(id),
            Op::Core(opcode) if grammar::is_atomic(opcode) => self.access(id),
            Op::Call => self.call(id, callee, operands),
            Op::Return => {
                if let Some(result) = self.flow.result {
                    self.hand_on(operands[0], result, Congruence::ZERO);
                }
            }
            Op::Cast(CastOp::IntToPtr) | Op::ExtractValue => {
                self.define_root(id, Source::Unknown);
            }
            Op::InsertValue | Op::Construct => {
                operands.iter().for_each(|&part| self.expose(part));
            }
            Op::Debug(_) => {}
            _ => {
                return Err(Error::unsupported(
                    "Vulkan has this operation only for pointers to global memory",
                ));
            }
        }
        Ok(())
    }

    fn define_constant(&mut self, value: Value) {
        if let Some(Constant::Composite(parts)) = self.module.constants.get(value)
            && (self.context.erasure).affects(self.body.type_of(&self.module.constants, value))
            && self.composites.insert(value)
        {
            for &part in parts {
                self.define_constant(part);
                self.expose(part);
            }
        }
        if let Some(&Constant::Global(global)) = self.module.constants.get(value)
            && let Some(variable) = self.context.locals[global]
            && !self.flow.of_constants.contains_key(&value)
        {
            let root = self.flow.add_root(Source::Variable(variable), Space::Local);
            self.flow.of_constants.insert(value, root);
            self.flow.locals.push(variable);
        }
    }

    /// Does nothing unless the instruction gives a private, local or generic pointer.
    fn define_root(&mut self, id: InstId, source: Source) -> Option<NodeId> {
        let root = self.flow.add_root(source, self.space_of(id.into())?);
        *self.flow.of_insts.entry(id) = Some(root);
        Some(self.flow.pointers[root].node)
    }

    fn derive(&mut self, id: InstId, base: Value, offset: Congruence) {
        let is_offset = matches!(self.body[id].op, Op::Offset { .. });
        match self.flow.pointer(base) {
            Some(base) if base.steps < MAX_STEPS => {
                let derived = self.flow.pointers.push(Pointer {
                    node: base.node,
                    offset: base.offset.plus(offset),
                    steps: base.steps + 1,
                    is_value: false,
                });
                *self.flow.of_insts.entry(id) = Some(derived);
            }
            // Null plus an integer is one more spelling of `inttoptr`.
            None if is_offset && offset.modulus != 0 => {
                self.define_root(id, Source::Unknown);
            }
            _ => {
                if let Some(node) = self.define_root(id, Source::Edges) {
                    self.hand_on(base, node, offset);
                }
            }
        }
    }

    /// The result is one of these pointers.
    fn join(&mut self, id: InstId, pointers: &[Value]) {
        let node = self.define_root(id, Source::Edges);
        for &pointer in pointers {
            match node {
                Some(node) => self.hand_on(pointer, node, Congruence::ZERO),
                None => drop(self.use_value(pointer)),
            }
        }
    }

    fn use_value(&mut self, value: Value) -> Option<Pointer> {
        let id = self.flow.id_of(value)?;
        self.flow.pointers[id].is_value = true;
        Some(self.flow.pointers[id])
    }

    fn hand_on(&mut self, value: Value, user: NodeId, offset: Congruence) {
        if let Some(pointer) = self.use_value(value) {
            let edge = (user, pointer.offset.plus(offset));
            self.flow.nodes[pointer.node].users.push(edge);
        }
    }

    fn expose(&mut self, value: Value) {
        let node = self.use_value(value).map(|pointer| pointer.node);
        self.flow.exposed.extend(node);
    }

    fn access(&mut self, id: InstId) {
        let operands = self.body.operands(id);
        if self.flow.id_of(operands[0]).is_some() {
            self.flow.accesses.push(id);
        }
        match (self.body[id].op, self.slot(operands[0])) {
            (Op::Load(_), Some(slot)) => {
                let node = self.define_root(id, Source::Edges);
                let edge = node.map(|node| (node, Congruence::ZERO));
                self.flow.nodes[slot].users.extend(edge);
            }
            (Op::Store(_), Some(slot)) => self.hand_on(operands[1], slot, Congruence::ZERO),
            (Op::Store(_), None) => self.expose(operands[1]),
            _ => drop(self.define_root(id, Source::Unknown)),
        }
    }

    fn call(&mut self, id: InstId, callee: Option<FunctionId>, arguments: &[Value]) {
        for &argument in arguments {
            self.use_value(argument);
        }
        let (Some(callee), Some(result)) = (callee, self.define_root(id, Source::Edges)) else {
            return;
        };
        for &(source, offset) in &self.flows[callee].result_sources {
            match source {
                Source::Parameter(index) => self.hand_on(arguments[index], result, offset),
                // The callee's variables end with it.
                Source::Variable(variable)
                    if matches!(self.context.variables.0[variable].home, Home::Alloca(..)) => {}
                _ => {
                    let node = self.flow.add_node(source, Space::Generic);
                    self.flow.nodes[node].users.push((result, offset));
                }
            }
        }
    }

    /// No pointer can be made of an address that is only compared, or asked for its alignment.
    fn expose_integers(&mut self) {
        if self.integers.is_empty() {
            return;
        }
        for id in self.body.live() {
            let operands = self.body.operands(id);
            let is_harmless = match self.body[id].op {
                Op::ICmp(_) | Op::Debug(_) => true,
                Op::Binary(BinaryOp::And) => {
                    let mask = self.module.constants.bits(operands[1]);
                    mask.is_some_and(|mask| mask < MAX_ALIGNMENT)
                }
                _ => false,
            };
            if !is_harmless {
                let nodes = operands.iter().filter_map(|used| self.integers.get(used));
                self.flow.exposed.extend(nodes);
            }
        }
    }
}
