//! What each instruction adds to a function's flow.

use hashbrown::{HashMap, HashSet};

use super::{Context, Flow, Flows, NodeId, Pointer, Source};
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Body, CastOp, Constant, FunctionId, InstId, Module, Op, Site, Space, Value,
};
use crate::spirv::grammar;
use crate::vulkan::pointers::congruence::Congruence;
use crate::vulkan::pointers::erasure::is_logical;
use crate::vulkan::pointers::variables::Home;

/// A pointer that is derived in more steps is a root of its own, so that no access takes long to trace.
const MAX_STEPS: u8 = 12;
/// An address that is masked with less than this only tells its alignment.
const MAX_ALIGNMENT: u64 = 1 << 12;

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
            None if is_offset => {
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
