//! Global variables in address space 0, which in SPIR-V is the memory of one function call.
//!
//! They move to the constant or the global space. Where an address is only offset and accessed, its
//! few users follow it. Once one goes further, into a call, a phi or memory, any pointer of space 0
//! may hold it: then all of them become generic, and only the stack itself stays private.

use hashbrown::HashMap;
use rspirv::spirv::OpenclStd100Op as Cl;

use super::{control_flow, private_stack};
use crate::error::Result;
use crate::ir::{
    Body, CastOp, Constant, Expansion, FunctionId, Global, GlobalId, IdVec, InstId, Linkage,
    Module, Op, Space, Value,
};

/// How far a variable's address goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Escape {
    /// Only read through.
    Read,
    /// Written, or cast to another space.
    Shared,
    Anywhere,
}

/// Says whether pointers of space 0 have to become generic.
pub fn relocate(module: &mut Module) -> Result<bool> {
    if module
        .globals
        .values()
        .all(|global| global.space != Space::Private)
    {
        return Ok(false);
    }
    let definitions: Vec<FunctionId> = module
        .functions
        .iter()
        .filter(|(_, function)| !function.is_declaration())
        .map(|(id, _)| id)
        .collect();
    for &function in definitions.iter() {
        control_flow::normalize(&mut module.functions[function].body);
    }
    let escapes = escapes(module, &definitions);
    for (global, &escape) in module.globals.values_mut().zip(escapes.values()) {
        if global.space == Space::Private {
            global.space = new_space(global, escape);
        }
    }
    let moved = move_constants(module, &escapes);
    for global in module.globals.values_mut() {
        if let Some(&new) = global.initializer.and_then(|old| moved.get(&old)) {
            global.initializer = Some(new);
        }
    }
    let is_generic = escapes.values().any(|&escape| escape == Escape::Anywhere);
    for function in definitions {
        move_operands(module, function, &moved);
        if is_generic {
            private_stack::copy_arguments(module, function)?;
        }
    }
    Ok(is_generic)
}

fn new_space(global: &Global, escape: Escape) -> Space {
    // Modules that share a variable have to agree on its space, whatever each does with it.
    let is_own = global.linkage == Linkage::Internal && global.initializer.is_some();
    // clang does not mark every copy of an initializer constant, and Mesa has no variables in global memory.
    if is_own && escape == Escape::Read {
        Space::Constant
    } else {
        Space::Global
    }
}

/// The variable that `value` is the address of, if that address is in space 0.
fn private_variable(module: &Module, value: Value) -> Option<GlobalId> {
    let id = value.as_constant()?;
    let space = module.types.space(module.constants.type_of(id));
    match module.constants[id] {
        Constant::Global(global) if space == Some(Space::Private) => Some(global),
        _ => None,
    }
}

/// Whether the result of an instruction is the pointer that is its first operand, perhaps moved.
fn derives_address(module: &Module, body: &Body, id: InstId) -> bool {
    if !matches!(
        body[id].op,
        Op::Offset { .. } | Op::Cast(CastOp::Bitcast) | Op::View { .. }
    ) {
        return false;
    }
    let operand = body.type_of(&module.constants, body.operands(id)[0]);
    module.types.space(operand).is_some() && module.types.space(body[id].ty).is_some()
}

fn escapes(module: &Module, definitions: &[FunctionId]) -> IdVec<GlobalId, Escape> {
    let mut escapes = IdVec::filled(module.globals.len(), Escape::Read);
    for id in module.constants.ids() {
        let mut constant = module.constants[id].clone();
        for part in constant.operands_mut() {
            if let Some(global) = private_variable(module, *part) {
                escapes[global] = Escape::Anywhere;
            }
        }
    }
    for &function in definitions {
        add_escapes(module, &module.functions[function].body, &mut escapes);
    }
    escapes
}

fn add_escapes(module: &Module, body: &Body, escapes: &mut IdVec<GlobalId, Escape>) {
    // The variable that each address derives from.
    let mut bases = IdVec::<InstId, Option<GlobalId>>::filled(body.insts.len(), None);
    let base = |bases: &IdVec<InstId, Option<GlobalId>>, value: Value| match value.as_inst() {
        Some(id) => bases[id],
        None => private_variable(module, value),
    };
    for id in body.live().filter(|&id| derives_address(module, body, id)) {
        bases[id] = base(&bases, body.operands(id)[0]);
    }
    for id in body.live() {
        for (index, &operand) in body.operands(id).iter().enumerate() {
            if let Some(global) = base(&bases, operand) {
                escapes[global] = escapes[global].max(escape_by_use(module, body, id, index));
            }
        }
    }
}

fn escape_by_use(module: &Module, body: &Body, id: InstId, index: usize) -> Escape {
    let calls_memory_intrinsic = || {
        let callee = module.constants.function(body.operands(id)[0]);
        callee.is_some_and(|callee| module.functions[callee].name.starts_with(b"llvm.mem"))
    };
    match (body[id].op, index) {
        _ if derives_address(module, body, id) => Escape::Read,
        (
            Op::Load(_)
            | Op::Debug(_)
            | Op::OpenCl(Cl::printf | Cl::vloadn | Cl::vload_half | Cl::vload_halfn),
            _,
        ) => Escape::Read,
        (Op::Call, 2) if calls_memory_intrinsic() => Escape::Read,
        (Op::Call, 1) if calls_memory_intrinsic() => Escape::Shared,
        (
            Op::Store(_)
            | Op::AtomicLoad(_)
            | Op::AtomicStore(_)
            | Op::AtomicRmw(..)
            | Op::CmpXchg { .. },
            0,
        ) => Escape::Shared,
        (Op::Cast(CastOp::Space) | Op::OpenCl(_), _) => Escape::Shared,
        _ => Escape::Anywhere,
    }
}

/// The new form of each constant that holds a moved address. One that goes anywhere keeps its type by a cast.
fn move_constants(module: &mut Module, escapes: &IdVec<GlobalId, Escape>) -> HashMap<Value, Value> {
    module.substitute_constants(|module, id| {
        let global = private_variable(module, id.into())?;
        let address = module.address_of_global(global);
        if escapes[global] != Escape::Anywhere {
            return Some(address);
        }
        let ty = module.constants.type_of(id);
        Some(
            module
                .constants
                .intern(ty, Constant::Cast(CastOp::Space, address)),
        )
    })
}

fn move_operands(module: &mut Module, function: FunctionId, moved: &HashMap<Value, Value>) {
    let mut body = std::mem::take(&mut module.functions[function].body);
    let mut expansion = Expansion::default();
    for id in body.live().collect::<Vec<_>>() {
        for index in 0..body.operands(id).len() {
            let Some(&new) = moved.get(&body.operands(id)[index]) else {
                continue;
            };
            body.operands_mut(id)[index] = match body[id].op {
                Op::Debug(_) => module
                    .constants
                    .intern(body.type_of(&module.constants, new), Constant::Undef),
                _ => expansion.compute(module, &mut body, new, None),
            };
        }
        if derives_address(module, &body, id) {
            body[id].ty = body.type_of(&module.constants, body.operands(id)[0]);
        }
    }
    expansion.finish(&mut body);
    module.functions[function].body = body;
}
