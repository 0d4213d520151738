//! Scopes that only some drivers have.

use rspirv::spirv::{Op as Spv, Scope};

use super::Profile;
use crate::error::{Error, Result};
use crate::ir::{Body, Constants, FunctionId, InstId, Module, Op, Site, TypeId, Value};
use crate::spirv::grammar;

pub fn fit(module: &mut Module, function: FunctionId, profile: &Profile) -> Result<()> {
    let Module {
        types,
        constants,
        functions,
        ..
    } = module;
    let body = &mut functions[function].body;
    let is_scope = |constants: &Constants, value: Value, scope: Scope| {
        constants.bits(value) == Some(scope as u64)
    };
    let scoped: Vec<(InstId, usize)> = body
        .live()
        .filter_map(|id| Some((id, memory_scope_position(body, id)?)))
        .collect();
    for (id, position) in scoped {
        let operands = body.operands(id);
        if body[id].op == Op::Core(Spv::ControlBarrier)
            && is_scope(constants, operands[0], Scope::Device)
            && !profile.has_device_barrier
        {
            let error = Error::unsupported("the driver has no barrier across work-groups");
            return Err(error.at(Site::Function(function, body[id].origin)));
        }
        // Without memory that the host shares as the kernel runs, OpenCL gives the two one meaning.
        if is_scope(constants, operands[position], Scope::CrossDevice)
            && !profile.has_cross_device_scope
        {
            body.operands_mut(id)[position] =
                constants.number(types, TypeId::I32, Scope::Device as i64);
        }
    }
    Ok(())
}

fn memory_scope_position(body: &Body, id: InstId) -> Option<usize> {
    match body[id].op {
        Op::Core(Spv::MemoryBarrier) => Some(0),
        Op::Core(opcode) if opcode == Spv::ControlBarrier || grammar::is_atomic(opcode) => Some(1),
        _ => None,
    }
}
