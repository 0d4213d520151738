//! Finds what each pointer may reach, from the kernels down.
//!
//! A function has an *instance* for each choice of memory that its callers pass. A first search finds the variables
//! that must share a region, and the others are then overlaid, so that a second needs fewer instances. Once those
//! have used up their budget, further calls say less of their arguments, so that few instances serve.

use std::collections::BTreeSet;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::calls;
use super::congruence::Congruence;
use super::flow::{Flow, Flows, NodeId, Source};
use super::variables::{Home, Memory, STACK, Target, VariableId, Variables};
use crate::error::{Error, Result};
use crate::ir::{Body, FunctionId, Id, IdVec, InstId, Module, Site, Space, define_id};
use crate::{limits, reach};

define_id!(InstanceId);

/// Copies may add so many instructions for each one of the module, and then the next.
const GROWTH_FACTOR: usize = 2;
const FREE_GROWTH: usize = 20_000;

pub struct Instance {
    pub original: FunctionId,
    /// The original, or a copy of it.
    pub function: FunctionId,
    /// The only kernel that runs it, if that decides which local variables it reaches.
    kernel: Option<FunctionId>,
    pub targets: IdVec<NodeId, Target>,
    /// For each call of the flow.
    pub callees: Vec<InstanceId>,
}

pub type Instances = IdVec<InstanceId, Instance>;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    original: FunctionId,
    kernel: Option<FunctionId>,
    arguments: SmallVec<[Memory; 2]>,
}

/// What the searches share.
struct Program<'a> {
    module: &'a Module,
    /// Callers first.
    order: &'a [FunctionId],
    flows: &'a Flows,
    /// Whether each function, or one that it calls, has a pointer that may reach exposed local variables.
    needs_kernel: IdVec<FunctionId, bool>,
    /// Those of each such kernel that has any.
    locals: HashMap<FunctionId, Vec<VariableId>>,
    /// Otherwise nothing is gained by exposing a private variable.
    reaches_stack: bool,
    budget: usize,
}

struct Search<'a> {
    program: &'a Program<'a>,
    variables: &'a mut Variables,
    instances: Instances,
    by_key: HashMap<Key, InstanceId>,
    by_original: IdVec<FunctionId, Vec<InstanceId>>,
    /// What a further instance of a function costs.
    cost: &'a dyn Fn(FunctionId) -> usize,
    spent: usize,
}

/// `order` has callers first. Afterwards each instance has a function, and targets name all their variables.
pub fn find(
    module: &mut Module,
    order: &[FunctionId],
    flows: &Flows,
    variables: &mut Variables,
) -> Result<Instances> {
    let program = Program::new(module, order, flows, variables);
    let effort = |id: FunctionId| 1 + flows[id].nodes.len() + flows[id].calls.len();
    let mut instances = program.search(variables, &effort)?;
    if instances.len() > order.len() {
        variables.gather_stack();
        calls::gather_arguments(module, order, flows, variables);
        instances = program.search(variables, &|id| size_of(module, id))?;
    }
    for instance in instances.values_mut() {
        let locals = instance.kernel.map(|kernel| &program.locals[&kernel][..]);
        for target in instance.targets.values_mut() {
            settle(variables, &mut target.memory, locals.unwrap_or(&[]));
        }
    }
    variables.gather_stack();
    let mut is_taken = IdVec::filled(flows.len(), false);
    for instance in instances.values_mut() {
        if std::mem::replace(&mut is_taken[instance.original], true) {
            instance.function = module.copy_function(instance.original);
        }
    }
    Ok(instances)
}

impl<'a> Program<'a> {
    fn new(
        module: &'a Module,
        order: &'a [FunctionId],
        flows: &'a Flows,
        variables: &Variables,
    ) -> Self {
        let mut needs_kernel = IdVec::filled(module.functions.len(), false);
        for &function in order.iter().rev() {
            let flow = &flows[function];
            needs_kernel[function] = has_unknown_pointer(flow, Space::Local)
                || flow.calls.iter().any(|&(_, callee)| needs_kernel[callee]);
        }
        let size: usize = order.iter().map(|&id| size_of(module, id)).sum();
        Self {
            module,
            order,
            flows,
            locals: locals_of_kernels(module, flows, variables, &needs_kernel),
            needs_kernel,
            reaches_stack: (flows.values()).any(|flow| has_unknown_pointer(flow, Space::Private)),
            budget: GROWTH_FACTOR * size + FREE_GROWTH,
        }
    }

    fn search(
        &self,
        variables: &mut Variables,
        cost: &dyn Fn(FunctionId) -> usize,
    ) -> Result<Instances> {
        let mut search = Search {
            program: self,
            variables,
            instances: Instances::default(),
            by_key: HashMap::new(),
            by_original: IdVec::filled(self.flows.len(), Vec::new()),
            cost,
            spent: 0,
        };
        for &original in self.order {
            if search.by_original[original].is_empty() {
                search.instance(Key {
                    original,
                    kernel: Some(original).filter(|kernel| self.locals.contains_key(kernel)),
                    arguments: SmallVec::new(),
                });
            }
            for instance in std::mem::take(&mut search.by_original[original]) {
                search.evaluate(instance)?;
            }
        }
        Ok(search.instances)
    }
}

fn size_of(module: &Module, function: FunctionId) -> usize {
    module.functions[function].body.insts.len()
}

fn has_unknown_pointer(flow: &Flow, space: Space) -> bool {
    let mut nodes = flow.nodes.values();
    nodes
        .any(|node| node.source == Source::Unknown && [space, Space::Generic].contains(&node.space))
}

fn locals_of_kernels(
    module: &Module,
    flows: &Flows,
    variables: &Variables,
    needs_kernel: &IdVec<FunctionId, bool>,
) -> HashMap<FunctionId, Vec<VariableId>> {
    let mut kernels = crate::vulkan::reach::kernels(module);
    kernels.retain(|&kernel| needs_kernel[kernel]);
    let node_of = |variable: VariableId| flows.len() + variable.index();
    let is_local = |&id: &VariableId| matches!(variables.0[id].home, Home::Local(_));
    let locals: Vec<VariableId> = variables.0.ids().filter(is_local).collect();
    let mut edges = Vec::new();
    for (function, flow) in flows.iter() {
        let callees = flow.calls.iter().map(|&(_, callee)| callee.index());
        let named = flow.locals.iter().map(|&variable| node_of(variable));
        edges.extend(callees.chain(named).map(|to| (function.index(), to)));
    }
    let starts: Vec<usize> = kernels.iter().map(|kernel| kernel.index()).collect();
    let goals: Vec<usize> = locals.iter().map(|&local| node_of(local)).collect();
    let node_count = flows.len() + variables.0.len();
    let mut found = HashMap::<_, Vec<_>>::new();
    for (kernel, local) in reach::connected(node_count, &edges, &starts, &goals) {
        found
            .entry(kernels[kernel])
            .or_default()
            .push(locals[local]);
    }
    found
}

/// Replaces what stands for exposed variables by those that there are.
fn settle(variables: &mut Variables, memory: &mut Memory, locals_of_kernel: &[VariableId]) {
    if std::mem::take(&mut memory.exposed_privates) && variables.0[STACK].is_exposed {
        variables.share(*memory.private.get_or_insert(STACK), STACK);
    }
    if std::mem::take(&mut memory.exposed_locals) {
        let locals = locals_of_kernel.iter().copied();
        memory.add_locals(locals.filter(|&id| variables.0[id].is_exposed));
    }
}

impl Search<'_> {
    fn instance(&mut self, key: Key) -> InstanceId {
        if let Some(&known) = self.by_key.get(&key) {
            return known;
        }
        let original = key.original;
        if !self.by_original[original].is_empty() {
            self.spent += (self.cost)(original);
        }
        let id = self.instances.push(Instance {
            original,
            function: original,
            kernel: key.kernel,
            targets: IdVec::filled(self.program.flows[original].nodes.len(), Target::default()),
            callees: Vec::new(),
        });
        self.by_original[original].push(id);
        self.by_key.insert(key, id);
        id
    }

    /// All its callers have given the instance their arguments.
    fn evaluate(&mut self, id: InstanceId) -> Result<()> {
        let Instance {
            original, kernel, ..
        } = self.instances[id];
        let flow = &self.program.flows[original];
        let mut targets = std::mem::take(&mut self.instances[id].targets);
        self.propagate(flow, &mut targets);
        for &node in &flow.exposed {
            self.expose(&targets[node].memory);
        }
        for &(call, callee) in &flow.calls {
            let callee = self.call(original, kernel, &targets, (call, callee));
            self.instances[id].callees.push(callee);
            if self.spent > limits::ADDED_INSTRUCTIONS {
                let origin = self.program.module.functions[original].body[call].origin;
                let cause = "functions are called with too many choices of address spaces and local variables";
                return Err(Error::limit(cause).at(Site::Function(original, origin)));
            }
        }
        self.instances[id].targets = targets;
        Ok(())
    }

    fn propagate(&mut self, flow: &Flow, targets: &mut IdVec<NodeId, Target>) {
        for (target, node) in targets.values_mut().zip(flow.nodes.values()) {
            let mut memory = Memory::default();
            match node.source {
                Source::Edges | Source::Parameter(_) => continue,
                Source::Global => memory.global = true,
                Source::Variable(id) => match self.variables.0[id].home {
                    Home::Local(_) => memory.locals.push(id),
                    Home::Alloca(..) | Home::Nowhere => memory.private = Some(id),
                },
                Source::Unknown => {
                    memory.global = true;
                    memory.exposed_privates = true;
                    memory.exposed_locals = true;
                    target.offset = Congruence::ANY;
                }
            }
            target.memory = memory.within(node.space);
        }
        // Most edges lead to later nodes, so this order visits few twice.
        let mut pending: BTreeSet<NodeId> = flow.nodes.ids().collect();
        while let Some(node) = pending.pop_first() {
            for &(user, step) in &flow.nodes[node].users {
                let memory = targets[node].memory.within(flow.nodes[user].space);
                let offset = targets[node].offset.plus(step);
                if self.variables.widen(&mut targets[user], memory, offset) {
                    pending.insert(user);
                }
            }
        }
    }

    fn expose(&mut self, memory: &Memory) {
        if let Some(variable) = memory.private.filter(|_| self.program.reaches_stack) {
            self.variables.share(variable, STACK);
            self.variables.0[STACK].is_exposed = true;
        }
        for &local in &memory.locals {
            self.variables.0[local].is_exposed = true;
        }
    }

    /// Passes a call's arguments to the instance for them.
    fn call(
        &mut self,
        caller: FunctionId,
        kernel: Option<FunctionId>,
        targets: &IdVec<NodeId, Target>,
        (call, original): (InstId, FunctionId),
    ) -> InstanceId {
        let operands = self.program.module.functions[caller].body.operands(call);
        let mut arguments = SmallVec::<[(NodeId, Target); 4]>::new();
        for (index, &argument) in operands[1..].iter().enumerate() {
            let Some(parameter) =
                self.program.flows[original].pointer(Body::parameter(index).into())
            else {
                continue;
            };
            let mut target = Target::default();
            if let Some(pointer) = self.program.flows[caller].pointer(argument) {
                target.memory.clone_from(&targets[pointer.node].memory);
                target.offset = targets[pointer.node].offset.plus(pointer.offset);
            }
            arguments.push((parameter.node, target));
        }
        let mut key = self.key(original, kernel, &arguments);
        let is_copy = !self.by_key.contains_key(&key) && !self.by_original[original].is_empty();
        if is_copy && self.spent + (self.cost)(original) > self.program.budget {
            self.blur(original, &mut arguments);
            key = self.key(original, kernel, &arguments);
        }
        let id = self.instance(key);
        let callee = &mut self.instances[id];
        for (parameter, Target { memory, offset }) in arguments {
            self.variables
                .widen(&mut callee.targets[parameter], memory, offset);
        }
        id
    }

    /// Lets each argument reach what any does, and moves the private ones to the stack. Many calls are then alike.
    fn blur(&mut self, callee: FunctionId, arguments: &mut [(NodeId, Target)]) {
        let mut any = Target::default();
        for (_, Target { memory, offset }) in arguments.iter() {
            self.variables.widen(&mut any, memory.clone(), *offset);
        }
        if let Some(variable) = any.memory.private {
            self.variables.share(variable, STACK);
        }
        for (parameter, target) in arguments {
            let space = self.program.flows[callee].nodes[*parameter].space;
            target.memory = any.memory.within(space);
        }
    }

    fn key(
        &mut self,
        original: FunctionId,
        kernel: Option<FunctionId>,
        arguments: &[(NodeId, Target)],
    ) -> Key {
        let mut key = Key {
            original,
            kernel: kernel.filter(|_| self.program.needs_kernel[original]),
            arguments: SmallVec::new(),
        };
        for (_, target) in arguments {
            let mut memory = target.memory.clone();
            memory.private = memory.private.map(|id| self.variables.region(id));
            if memory.exposed_locals {
                key.kernel = kernel;
            }
            key.arguments.push(memory);
        }
        key
    }
}
