//! Finds the functions that copy to the address in a parameter. Their callers must not hand them a
//! member that is shorter than the copy, since a driver inlines them and then sees both.

use hashbrown::HashMap;
use rspirv::spirv;

use crate::ir::{Body, CastOp, Displacement, FunctionId, Id, InstId, Module, Op, Value};

/// How many instructions are looked through between a copy and a parameter.
const MAX_STEPS: usize = 4;

/// The length of the longest copy to each parameter. A computed length counts as the largest number.
pub type Copies = HashMap<(FunctionId, usize), u64>;

pub fn to_parameters(module: &Module) -> Copies {
    let mut copies = Copies::new();
    for (id, function) in module.functions.iter() {
        let body = &function.body;
        let mut homes = None;
        let is_copy = |&inst: &InstId| body[inst].op == Op::Core(spirv::Op::CopyMemorySized);
        for copy in body.live().filter(is_copy) {
            let homes = homes.get_or_insert_with(|| homes_of_parameters(body));
            let operands = body.operands(copy);
            if let Some(parameter) = parameter_behind(module, body, homes, operands[0]) {
                let length = module.constants.bits(operands[2]).unwrap_or(u64::MAX);
                let longest = copies.entry((id, parameter.index())).or_default();
                *longest = length.max(*longest);
            }
        }
    }
    copies
}

/// The variables in which unoptimized code keeps the parameters.
fn homes_of_parameters(body: &Body) -> HashMap<Value, InstId> {
    let mut homes = HashMap::new();
    for &id in &body.blocks[body.order[0]] {
        if let (Op::Store(_), &[home, value]) = (body[id].op, body.operands(id))
            && let Some(stored) = value.as_inst()
            && body[stored].op == Op::Parameter
        {
            homes.insert(home, stored);
        }
    }
    homes
}

/// The parameter that has the same address as `pointer`.
fn parameter_behind(
    module: &Module,
    body: &Body,
    homes: &HashMap<Value, InstId>,
    mut pointer: Value,
) -> Option<InstId> {
    for _ in 0..MAX_STEPS {
        let id = pointer.as_inst()?;
        match body[id].op {
            Op::Parameter => return Some(id),
            Op::Load(_) => return homes.get(&body.operands(id)[0]).copied(),
            Op::Cast(CastOp::Space) => {}
            Op::Offset { .. }
                if matches!(body.displacement(module, id), Displacement::Bytes(0)) => {}
            _ => return None,
        }
        pointer = body.operands(id)[0];
    }
    None
}
