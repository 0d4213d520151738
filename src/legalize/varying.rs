//! Which values derive from one that is decorated `NonUniform`.
//!
//! Each value gets the set of its sources: a decoration, or parameters of its function. A call applies the callee's
//! sets to its own arguments, so a helper that is called with a non-uniform value does not taint its other callers.
//! A local variable is one value, whatever is stored where in it and when.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Op, StorageClass};

use super::descriptors::chain_base;
use crate::spirv::module::{Code, Id, Inst, Module, MultiMap};

/// A bit for each parameter. The last ones share a bit.
type Sources = u64;

/// Varies whoever calls.
const DECORATED: Sources = 1;

fn parameter_bit(position: usize) -> Sources {
    1 << (position + 1).min(Sources::BITS as usize - 1)
}

/// How values and calls connect, which the flow of descriptors needs too.
pub struct Flow<'m> {
    pub code: &'m Code,
    pub users: MultiMap<Inst>,
    parameters: MultiMap<Id>,
    function_of: HashMap<Inst, Id>,
    /// The variable or parameter that each pointer points into.
    roots: Vec<Id>,
}

impl<'m> Flow<'m> {
    pub fn of(module: &'m Module) -> Self {
        let code = &module.code;
        let mut roots: Vec<Id> = (0..code.bound() as Id).collect();
        for inst in module.function_instructions() {
            let base = match inst.op {
                Op::CopyObject => Some(code[inst][3]),
                _ => chain_base(code, inst),
            };
            if let Some(base) = base {
                roots[code[inst][2] as usize] = roots[base as usize];
            }
        }
        let functions = || module.functions.iter();
        let parameters = functions().flat_map(|function| {
            function
                .parameters()
                .map(|inst| (function.id, code[inst][2]))
        });
        let function_of = functions()
            .flat_map(|function| function.insts.iter().map(|&inst| (inst, function.id)))
            .collect();
        Self {
            code,
            users: module.users(),
            parameters: MultiMap::new(code.bound(), parameters),
            function_of,
            roots,
        }
    }

    pub fn function_of(&self, inst: Inst) -> Option<Id> {
        self.function_of.get(&inst).copied()
    }

    /// Each argument of a call, with the parameter that takes it.
    pub fn arguments(&self, call: Inst) -> impl Iterator<Item = (Id, Id)> + '_ {
        self.code[call][4..]
            .iter()
            .copied()
            .zip(self.parameters.get(self.code[call][3]).iter().copied())
    }

    /// The variable or parameter behind a pointer to memory that belongs to one invocation.
    pub fn local_root(&self, pointer: Id) -> Option<Id> {
        match self.code.storage_class(self.code.type_of(pointer)?)? {
            StorageClass::Function | StorageClass::Private => Some(self.roots[pointer as usize]),
            _ => None,
        }
    }
}

pub struct Varying<'f> {
    flow: &'f Flow<'f>,
    /// By id. A function's entry is that of its result.
    sources: Vec<Sources>,
    /// By function: the parameters that some caller gives a varying argument.
    varying_parameters: HashMap<Id, Sources>,
    bodies: HashMap<Id, &'f [Inst]>,
    queue: VecDeque<Inst>,
    queued: HashSet<Inst>,
}

impl<'f> Varying<'f> {
    pub fn of(module: &'f Module, flow: &'f Flow, decorated: impl Iterator<Item = Id>) -> Self {
        let mut this = Self {
            flow,
            sources: vec![0; flow.code.bound()],
            varying_parameters: HashMap::new(),
            bodies: module
                .functions
                .iter()
                .map(|function| (function.id, function.insts.as_slice()))
                .collect(),
            queue: VecDeque::new(),
            queued: HashSet::new(),
        };
        for id in decorated {
            this.add(id, DECORATED);
        }
        for function in &module.functions {
            for (position, &parameter) in flow.parameters.get(function.id).iter().enumerate() {
                this.add(parameter, parameter_bit(position));
            }
        }
        while let Some(inst) = this.queue.pop_front() {
            this.queued.remove(&inst);
            this.visit(inst);
        }
        this
    }

    pub fn contains(&self, value: Id) -> bool {
        self.varies_in(
            self.flow.function_of(self.flow.code.definition(value)),
            self.sources[value as usize],
        )
    }

    fn varies_in(&self, function: Option<Id>, sources: Sources) -> bool {
        let parameters = function.and_then(|function| self.varying_parameters.get(&function));
        sources & (DECORATED | parameters.unwrap_or(&0)) != 0
    }

    fn enqueue(&mut self, insts: &[Inst]) {
        for &inst in insts {
            if self.queued.insert(inst) {
                self.queue.push_back(inst);
            }
        }
    }

    fn add(&mut self, id: Id, sources: Sources) {
        let flow = self.flow;
        if sources & !self.sources[id as usize] != 0 {
            self.sources[id as usize] |= sources;
            self.enqueue(flow.users.get(id));
            // Callers see what is stored through a parameter.
            let definition = flow.code.definition(id);
            if let (Op::FunctionParameter, Some(function)) =
                (definition.op, flow.function_of(definition))
            {
                self.enqueue(flow.users.get(function));
            }
        }
    }

    fn union(&self, ids: impl Iterator<Item = Id>) -> Sources {
        ids.fold(0, |all, id| all | self.sources[id as usize])
    }

    fn visit(&mut self, inst: Inst) {
        let code = self.flow.code;
        let Some(function) = self.flow.function_of(inst) else {
            return;
        };
        match inst.op {
            Op::Store | Op::CopyMemory | Op::CopyMemorySized => {
                self.store(function, code[inst][1], self.union(code.uses(inst)));
            }
            Op::ReturnValue => self.add(function, self.union(code.uses(inst))),
            Op::FunctionCall => self.call(function, inst),
            // These give a whole subgroup one value, which is how a shader does without the capabilities.
            Op::GroupNonUniformBroadcast
            | Op::GroupNonUniformBroadcastFirst
            | Op::SubgroupFirstInvocationKHR
            | Op::SubgroupReadInvocationKHR => {}
            _ => {
                if let Some(id) = code.result(inst) {
                    self.add(id, self.union(code.uses(inst)));
                }
            }
        }
    }

    fn store(&mut self, function: Id, pointer: Id, sources: Sources) {
        let Some(root) = self.flow.local_root(pointer) else {
            return;
        };
        let definition = self.flow.code.definition(root);
        let is_in_function = self.flow.function_of(definition).is_some();
        if is_in_function {
            self.add(root, sources);
        } else if self.varies_in(Some(function), sources) {
            self.add(root, DECORATED);
        }
    }

    fn call(&mut self, caller: Id, call: Inst) {
        let flow = self.flow;
        let (id, callee) = (flow.code[call][2], flow.code[call][3]);
        let mut given = [0; Sources::BITS as usize];
        given[0] = DECORATED;
        let mut varying = 0;
        for (position, (argument, _)) in flow.arguments(call).enumerate() {
            let bit = parameter_bit(position);
            let sources = self.sources[argument as usize];
            given[bit.trailing_zeros() as usize] |= sources;
            if self.varies_in(Some(caller), sources) {
                varying |= bit;
            }
        }
        // Sources in the callee, as sources in the caller.
        let applied = |inner: Sources| {
            (0..)
                .zip(given)
                .filter(|(bit, _)| inner >> bit & 1 != 0)
                .fold(0, |all, (_, outer)| all | outer)
        };

        self.add(id, applied(self.sources[callee as usize]));
        for (argument, parameter) in flow.arguments(call) {
            self.store(caller, argument, applied(self.sources[parameter as usize]));
        }
        let known = self.varying_parameters.entry(callee).or_default();
        if varying & !*known != 0 {
            *known |= varying;
            self.enqueue(self.bodies.get(&callee).copied().unwrap_or_default());
        }
    }
}
