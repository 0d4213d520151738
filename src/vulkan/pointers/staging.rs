//! Passes small variables to a large function by way of variables that belong to its parameters.
//!
//! One instance of the function then serves all callers, where each choice of variables would need its own. A driver
//! inlines the call, and the copies in and out cost nothing from then on.

use hashbrown::{HashMap, HashSet};

use super::copies;
use super::flow::{Flow, Flows, Source};
use super::variables::{Home, VariableId, Variables};
use crate::error::Result;
use crate::ir::{
    Builder, CastOp, FunctionId, IdVec, InstId, Module, Op, Rewrite, Space, TypeId, Value,
};

const MAX_VARIABLE_BYTES: u64 = 64;
/// With those of its callees.
const MIN_CALLEE_INSTRUCTIONS: usize = 1500;

/// The variable that stands in for those of one type at one parameter of a callee.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    callee: FunctionId,
    position: usize,
    storage: TypeId,
    align: u32,
}

/// Of a function, together with those that it calls.
#[derive(Clone, Copy, Default)]
struct Callee {
    size: usize,
    call_count: usize,
    /// No pointer that it takes is of use after it has returned.
    keeps_nothing: bool,
}

/// An argument that points `bytes` into a caller's variable.
struct Argument {
    position: usize,
    alloca: InstId,
    bytes: i64,
    stage: Stage,
}

pub struct Staging {
    callees: IdVec<FunctionId, Callee>,
    /// One of the variables of each stage.
    variables: HashMap<Stage, VariableId>,
}

impl Staging {
    /// `order` has callers first.
    pub fn new(module: &Module, order: &[FunctionId], flows: &Flows) -> Self {
        let mut callees = IdVec::filled(flows.len(), Callee::default());
        for &function in order.iter().rev() {
            let flow = &flows[function];
            let mut own = Callee {
                size: module.functions[function].body.insts.len(),
                call_count: 0,
                keeps_nothing: flow.exposed.is_empty() && flow.result.is_none(),
            };
            for &(_, callee) in &flow.calls {
                callees[callee].call_count += 1;
                own.size = own.size.saturating_add(callees[callee].size);
                own.keeps_nothing &= callees[callee].keeps_nothing;
            }
            callees[function] = own;
        }
        Self {
            callees,
            variables: HashMap::new(),
        }
    }

    /// Gives the allocas that it has added. The flow is out of date if there are any.
    pub fn stage_calls(
        &self,
        module: &mut Module,
        function: FunctionId,
        flow: &Flow,
        variables: &Variables,
    ) -> Result<Vec<(Stage, Value)>> {
        let calls = self.plan(module, function, flow, variables);
        let mut allocas = Vec::new();
        if calls.is_empty() {
            return Ok(allocas);
        }
        let mut by_stage = HashMap::new();
        let mut pending = calls.iter().peekable();
        module.rewrite(function, |builder, id| {
            // The function starts with an alloca, since it has one.
            if allocas.is_empty() {
                for &Argument { stage, .. } in calls.iter().flat_map(|(_, arguments)| arguments) {
                    by_stage.entry(stage).or_insert_with(|| {
                        let Stage { storage, align, .. } = stage;
                        let ty = builder.body[id].ty;
                        let alloca = builder.push(Op::Alloca { storage, align }, ty, &[]);
                        allocas.push((stage, alloca));
                        alloca
                    });
                }
            }
            match pending.next_if(|(call, _)| *call == id) {
                Some((_, arguments)) => stage_call(builder, id, arguments, &by_stage),
                None => Ok(Rewrite::Keep),
            }
        })?;
        Ok(allocas)
    }

    /// Gives the variables of one stage in all callers one place.
    pub fn overlay(&mut self, variables: &mut Variables, stage: Stage, variable: VariableId) {
        let first = *self.variables.entry(stage).or_insert(variable);
        variables.overlay(first, variable);
        variables.0[variable].is_stage = true;
    }

    fn plan(
        &self,
        module: &Module,
        function: FunctionId,
        flow: &Flow,
        variables: &Variables,
    ) -> Vec<(InstId, Vec<Argument>)> {
        let is_worth_it = |&&(_, callee): &&(InstId, FunctionId)| {
            let callee = self.callees[callee];
            callee.size >= MIN_CALLEE_INSTRUCTIONS && callee.call_count > 1
        };
        let mut calls = Vec::new();
        if !flow.calls.iter().any(|call| is_worth_it(&call)) {
            return calls;
        }
        let body = &module.functions[function].body;
        let aliased = self.aliased(module, function, flow);
        for &(call, callee) in flow.calls.iter().filter(is_worth_it) {
            let mut arguments = Vec::<Argument>::new();
            for (position, &value) in body.operands(call).iter().enumerate() {
                let (Some(pointer), Some(id)) = (flow.pointer(value), flow.variable(value)) else {
                    continue;
                };
                let variable = &variables.0[id];
                let is_small = module.types.size(variable.storage) <= MAX_VARIABLE_BYTES;
                if let (Home::Alloca(_, alloca), true) = (variable.home, is_small)
                    && !aliased.contains(&id)
                {
                    let earlier = arguments.iter().find(|earlier| earlier.alloca == alloca);
                    let own = Stage {
                        callee,
                        position,
                        storage: variable.storage,
                        align: variable.align,
                    };
                    arguments.push(Argument {
                        position,
                        alloca,
                        bytes: pointer.offset.residue,
                        stage: earlier.map_or(own, |earlier| earlier.stage),
                    });
                }
            }
            if !arguments.is_empty() {
                calls.push((call, arguments));
            }
        }
        calls
    }

    /// The variables that a callee may reach other than by an argument at a constant offset.
    fn aliased(&self, module: &Module, function: FunctionId, flow: &Flow) -> HashSet<VariableId> {
        let handed_on = flow.nodes.values().filter(|node| !node.users.is_empty());
        let exposed = flow.exposed.iter().map(|&node| &flow.nodes[node]);
        let mut aliased = HashSet::new();
        for node in handed_on.chain(exposed) {
            if let Source::Variable(variable) = node.source {
                aliased.insert(variable);
            }
        }
        for &(call, callee) in &flow.calls {
            for &value in module.functions[function].body.operands(call) {
                let is_indexed = flow.pointer(value).is_some_and(|at| at.offset.modulus != 0);
                if is_indexed || !self.callees[callee].keeps_nothing {
                    aliased.extend(flow.variable(value));
                }
            }
        }
        aliased
    }
}

fn stage_call(
    builder: &mut Builder,
    call: InstId,
    arguments: &[Argument],
    allocas: &HashMap<Stage, Value>,
) -> Result<Rewrite> {
    let mut operands = builder.operands(call);
    let firsts = arguments
        .iter()
        .filter(|argument| argument.position == argument.stage.position);
    for argument in firsts.clone() {
        copies::copy_variable(builder, allocas[&argument.stage], argument.alloca)?;
    }
    for argument in arguments {
        let mut pointer = builder.offset(allocas[&argument.stage], argument.bytes as u64);
        if builder.space_of(operands[argument.position]) == Some(Space::Generic) {
            let generic = builder.type_of(operands[argument.position]);
            pointer = builder.cast(CastOp::Space, pointer, generic);
        }
        operands[argument.position] = pointer;
    }
    builder.body.set_operands(call, &operands);
    builder.body.blocks[builder.block].push(call);
    for argument in firsts {
        let stage = allocas[&argument.stage].as_inst().expect("it is an alloca");
        copies::copy_variable(builder, argument.alloca.into(), stage)?;
    }
    // It has its place already.
    Ok(Rewrite::Remove)
}
