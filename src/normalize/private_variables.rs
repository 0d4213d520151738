//! Global variables in address space 0, which in SPIR-V is the memory of one function call.
//!
//! They move to the constant or the global space. Where an address is only offset and accessed, its
//! few users follow it. Once one goes further, into a call, a phi or memory, any pointer of space 0
//! may hold it: then all of them become generic, and only the stack itself stays private.

use hashbrown::HashMap;
use rspirv::spirv::{self, OpenclStd100Op as Cl};

use super::intrinsics::memory::copy_bytes;
use super::{allocas, control_flow};
use crate::error::Result;
use crate::ir::{
    Attributes, Body, CastOp, Constant, ConstantId, Expansion, FunctionId, GlobalId, Id, IdVec,
    InstId, Linkage, Module, Op, Rewrite, Space, TypeId, Value,
};

/// How far a variable's address goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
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
        .filter(|(_, f)| !f.is_declaration())
        .map(|(id, _)| id)
        .collect();
    definitions
        .iter()
        .for_each(|&function| control_flow::normalize(&mut module.functions[function].body));
    let reaches = reaches(module, &definitions);
    for (global, &reach) in module
        .globals
        .values_mut()
        .zip(reaches.values())
        .filter(|(g, _)| g.space == Space::Private)
    {
        // Modules that share a variable have to agree on its space, whatever each does with it.
        let is_constant =
            reach == Reach::Read && global.read_only && global.linkage == Linkage::Internal;
        global.space = if is_constant && global.initializer.is_some() {
            Space::Constant
        } else {
            Space::Global
        };
    }
    let moved = move_constants(module, &reaches);
    for initializer in module
        .globals
        .values_mut()
        .filter_map(|global| global.initializer.as_mut())
    {
        *initializer = moved.get(initializer).copied().unwrap_or(*initializer);
    }
    let is_generic = reaches.values().any(|&reach| reach == Reach::Anywhere);
    for function in definitions {
        move_operands(module, function, &moved);
        if is_generic {
            copy_arguments(module, function)?;
        }
    }
    Ok(is_generic)
}

fn private_variable(module: &Module, value: Value) -> Option<GlobalId> {
    let &Constant::Global(global) = module.constants.get(value)? else {
        return None;
    };
    (module
        .types
        .space(module.constants.type_of(value.as_constant()?))
        == Some(Space::Private))
    .then_some(global)
}

fn parts(constant: &mut Constant) -> Vec<&mut Value> {
    match constant {
        Constant::Composite(parts) => parts.iter_mut().collect(),
        Constant::Offset { base: part, .. } | Constant::Cast(_, part) => vec![part],
        Constant::Binary(_, left, right) => vec![left, right],
        _ => Vec::new(),
    }
}

fn constants(module: &Module) -> impl Iterator<Item = ConstantId> + use<> {
    (0..module.constants.len()).map(ConstantId::from_index)
}

/// Whether the result of an instruction is its first operand, perhaps moved.
fn derives_address(module: &Module, body: &Body, id: InstId) -> bool {
    matches!(
        body[id].op,
        Op::Offset { .. } | Op::Cast(CastOp::Bitcast) | Op::View { .. }
    ) && [
        body[id].ty,
        body.type_of(&module.constants, body.operands(id)[0]),
    ]
    .iter()
    .all(|&ty| module.types.space(ty).is_some())
}

fn reaches(module: &Module, definitions: &[FunctionId]) -> IdVec<GlobalId, Reach> {
    let mut reaches = IdVec::filled(module.globals.len(), Reach::Read);
    for id in constants(module) {
        let mut constant = module.constants[id].clone();
        let held = parts(&mut constant)
            .into_iter()
            .filter_map(|part| private_variable(module, *part));
        held.for_each(|global| reaches[global] = Reach::Anywhere);
    }
    for body in definitions
        .iter()
        .map(|&function| &module.functions[function].body)
    {
        let mut bases = IdVec::<InstId, Option<GlobalId>>::filled(body.insts.len(), None);
        let base = |bases: &IdVec<InstId, Option<GlobalId>>, value: Value| {
            value
                .as_inst()
                .map_or_else(|| private_variable(module, value), |id| bases[id])
        };
        for id in body.live().filter(|&id| derives_address(module, body, id)) {
            bases[id] = base(&bases, body.operands(id)[0]);
        }
        for id in body.live() {
            for (index, &operand) in body.operands(id).iter().enumerate() {
                if let Some(global) = base(&bases, operand) {
                    reaches[global] = reaches[global].max(reach_of_use(module, body, id, index));
                }
            }
        }
    }
    reaches
}

fn reach_of_use(module: &Module, body: &Body, id: InstId, index: usize) -> Reach {
    let calls_memory_intrinsic = || {
        let callee = module.constants.function(body.operands(id)[0]);
        callee.is_some_and(|callee| module.functions[callee].name.starts_with(b"llvm.mem"))
    };
    match (body[id].op, index) {
        _ if derives_address(module, body, id) => Reach::Read,
        (
            Op::Load(_)
            | Op::Debug(_)
            | Op::OpenCl(Cl::printf | Cl::vloadn | Cl::vload_half | Cl::vload_halfn),
            _,
        ) => Reach::Read,
        (Op::Call, 2) if calls_memory_intrinsic() => Reach::Read,
        (Op::Call, 1) if calls_memory_intrinsic() => Reach::Shared,
        (
            Op::Store(_)
            | Op::AtomicLoad(_)
            | Op::AtomicStore(_)
            | Op::AtomicRmw(..)
            | Op::CmpXchg { .. },
            0,
        ) => Reach::Shared,
        (Op::Cast(CastOp::Space) | Op::OpenCl(_), _) => Reach::Shared,
        _ => Reach::Anywhere,
    }
}

/// The new form of each constant that holds a moved address. One that goes anywhere keeps its type by a cast.
fn move_constants(module: &mut Module, reaches: &IdVec<GlobalId, Reach>) -> HashMap<Value, Value> {
    let mut moved = HashMap::new();
    for id in constants(module) {
        let (ty, mut constant) = (module.constants.type_of(id), module.constants[id].clone());
        if let Some(global) = private_variable(module, id.into()) {
            let address = module.address_of_global(global);
            if reaches[global] != Reach::Anywhere {
                moved.insert(id.into(), address);
                continue;
            }
            constant = Constant::Cast(CastOp::Space, address);
        }
        parts(&mut constant)
            .into_iter()
            .for_each(|part| *part = moved.get(part).copied().unwrap_or(*part));
        if constant != module.constants[id] {
            moved.insert(id.into(), module.constants.intern(ty, constant));
        }
    }
    moved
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

/// The memory of the parameter that operand `index` of an instruction is passed to by value.
fn passed_by_value(module: &Module, body: &Body, id: InstId, index: usize) -> Option<TypeId> {
    let callee = module.constants.function(
        *body
            .operands(id)
            .first()
            .filter(|_| body[id].op == Op::Call)?,
    )?;
    let parameter = module.functions[callee]
        .parameters
        .get(index.checked_sub(1)?)?;
    parameter
        .storage
        .filter(|_| parameter.attributes.contains(Attributes::BY_VALUE))
}

/// What is passed by value has to be on the stack.
fn copy_arguments(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |b, id| {
        for (index, argument) in b.operands(id).into_iter().enumerate() {
            let storage = passed_by_value(b.module, &b.body, id, index)
                .filter(|&ty| b.module.types.size(ty) > 0);
            if let Some(storage) = storage.filter(|_| b.space_of(argument) == Some(Space::Private))
            {
                let length = b.number(
                    b.module.types.size_type(),
                    b.module.types.size(storage) as i64,
                );
                let copy = allocas::temporary(b, storage, 1);
                copy_bytes(b, copy, argument, length, 1, Default::default());
                b.body.operands_mut(id)[index] = copy;
            }
        }
        Ok(Rewrite::Keep)
    })
}

/// After pointers of space 0 have become generic, makes the stack private again: allocas and
/// parameters passed by value. All but lifetime markers and such arguments use a cast of them.
pub fn restore_stack(module: &mut Module, function: FunctionId) {
    let [private, generic] =
        [Space::Private, Space::Generic].map(|space| module.types.pointer(space));
    let mut body = std::mem::take(&mut module.functions[function].body);
    let definition = &module.functions[function];
    let is_by_value = |&index: &usize| {
        definition.parameters[index]
            .attributes
            .contains(Attributes::BY_VALUE)
            && module.types[definition.signature].parameters[index] == private
    };
    let entry = body.order[0];
    let alloca_count = body.blocks[entry]
        .iter()
        .take_while(|&&id| matches!(body[id].op, Op::Alloca { .. }))
        .count();
    let mut stack = body.blocks[entry][..alloca_count].to_vec();
    stack.retain(|&id| body[id].ty == generic);
    stack.extend(
        (0..definition.parameters.len())
            .filter(is_by_value)
            .map(Body::parameter),
    );

    let mut casts = IdVec::<InstId, Option<InstId>>::filled(body.insts.len(), None);
    for &id in &stack {
        body[id].ty = private;
        casts[id] = Some(body.add(Op::Cast(CastOp::Space), generic, &[id.into()], None));
    }
    for id in body.live().collect::<Vec<_>>() {
        let is_marker = matches!(
            body[id].op,
            Op::Core(spirv::Op::LifetimeStart | spirv::Op::LifetimeStop)
        );
        for index in (0..body.operands(id).len()).filter(|_| !is_marker) {
            let cast = body.operands(id)[index]
                .as_inst()
                .and_then(|operand| casts[operand]);
            if let Some(cast) = cast.filter(|_| passed_by_value(module, &body, id, index).is_none())
            {
                body.operands_mut(id)[index] = cast.into();
            }
        }
    }
    body.blocks[entry].splice(
        alloca_count..alloca_count,
        stack.iter().filter_map(|&id| casts[id]),
    );
    module.functions[function].body = body;
}
