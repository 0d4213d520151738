//! SPIR 1.2 has an `i32` for a sampler. This gives those integers the type of a sampler.
//!
//! A builtin's mangled name and a kernel's metadata say which parameters are samplers. From there
//! the search follows copies both ways: through calls, results, phis, selects and private variables.

use hashbrown::{HashMap, HashSet};

use super::demangle::{Base, SourceTypes, demangle};
use super::families::sampler::constant_sampler;
use super::identify::add_unspelled_result;
use super::kernels::declared_handle;
use crate::error::{Error, Result};
use crate::ir::intrinsics::{Intrinsic, MemoryOp};
use crate::ir::{
    Body, Builder, Constant, Function, FunctionId, Handle, InstId, Module, Op, Rewrite, Type,
    TypeId, Value,
};

/// Something that holds an `i32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    /// An instruction or a parameter; for an alloca, its memory.
    Value(FunctionId, InstId),
    Result(FunctionId),
}

type Samplers = HashSet<Holder>;

pub fn retype(module: &mut Module) -> Result<()> {
    let mut pending = Vec::new();
    for (id, function) in module.functions.iter() {
        let positions = stated_samplers(module, function);
        pending.extend(positions.map(|index| Holder::Value(id, Body::parameter(index))));
    }
    if pending.is_empty() {
        return Ok(());
    }
    let copies = copies(module);
    let mut samplers = Samplers::new();
    while let Some(holder) = pending.pop() {
        if samplers.insert(holder) {
            pending.extend(copies.get(&holder).into_iter().flatten());
        }
    }
    let sampler = module.types.intern(Type::Handle(Handle::Sampler));
    for function in module.functions.ids() {
        module.rewrite(function, |builder, id| {
            convert_operands(builder, id, &samplers, sampler)?;
            convert_origin(builder, id, &samplers, sampler)
        })?;
    }
    for function in module.functions.ids() {
        retype_function(module, function, &samplers, sampler);
    }
    Ok(())
}

/// The positions of the integer parameters that are declared as samplers.
fn stated_samplers(module: &Module, function: &Function) -> impl Iterator<Item = usize> {
    const MANGLED: &[u8] = b"11ocl_sampler";
    let types = &module.types[function.signature].parameters;
    let mut parts = function.name.windows(MANGLED.len());
    let mut sources = SourceTypes::new();
    if types.contains(&TypeId::I32) && parts.any(|part| part == MANGLED) {
        sources = demangle(&function.name).unwrap_or_default().1;
        add_unspelled_result(&mut sources, function);
    }
    // Where the ABI has split or dropped a parameter, the positions do not match.
    if sources.len() != types.len() {
        sources.clear();
    }
    let is_sampler = move |index: usize| match sources.get(index) {
        Some(source) => source.base == Base::Handle(Handle::Sampler),
        None => function.is_kernel && declared_handle(function, index) == Some(Handle::Sampler),
    };
    (0..types.len()).filter(move |&index| types[index] == TypeId::I32 && is_sampler(index))
}

/// For each holder, those that it is copied to or from.
fn copies(module: &Module) -> HashMap<Holder, Vec<Holder>> {
    let mut copies: HashMap<Holder, Vec<Holder>> = HashMap::new();
    let mut join = |left, right| {
        copies.entry(left).or_default().push(right);
        copies.entry(right).or_default().push(left);
    };
    for (function, definition) in module.functions.iter() {
        let body = &definition.body;
        for id in body.live() {
            for (index, operand) in body.operands(id).iter().enumerate() {
                if let Some(source) = operand.as_inst()
                    && let Some(target) = destination(module, function, body, id, index)
                {
                    join(Holder::Value(function, source), target);
                }
            }
            if let Some(source) = source(module, function, body, id) {
                join(source, Holder::Value(function, id));
            }
        }
    }
    copies
}

/// What holds the `i32` that an instruction gives without computing it, unless that is an operand.
fn source(module: &Module, function: FunctionId, body: &Body, id: InstId) -> Option<Holder> {
    match body[id].op {
        _ if body[id].ty != TypeId::I32 => None,
        Op::Load(_) => variable(function, body, body.operands(id)[0]),
        _ => {
            let callee = body.callee(&module.constants, id)?;
            let function = &module.functions[callee];
            let is_known = !function.is_declaration()
                && module.types[function.signature].result == TypeId::I32;
            is_known.then_some(Holder::Result(callee))
        }
    }
}

/// What an instruction copies one of its operands to, if that is an `i32`.
fn destination(
    module: &Module,
    function: FunctionId,
    body: &Body,
    id: InstId,
    index: usize,
) -> Option<Holder> {
    let operands = body.operands(id);
    if body.type_of(&module.constants, operands[index]) != TypeId::I32 {
        return None;
    }
    match body[id].op {
        Op::Phi | Op::Select | Op::Freeze => Some(Holder::Value(function, id)),
        Op::Store(_) => variable(function, body, operands[0]),
        Op::Return => Some(Holder::Result(function)),
        Op::Call => {
            let callee = body.callee(&module.constants, id)?;
            let parameters = &module.types[module.functions[callee].signature].parameters;
            let parameter = Holder::Value(callee, Body::parameter(index - 1));
            (parameters.get(index - 1) == Some(&TypeId::I32)).then_some(parameter)
        }
        _ => None,
    }
}

fn variable(function: FunctionId, body: &Body, pointer: Value) -> Option<Holder> {
    let id = pointer.as_inst()?;
    match (body[id].op, body.operands(id)) {
        (
            Op::Alloca {
                storage: TypeId::I32,
                ..
            },
            [],
        ) => Some(Holder::Value(function, id)),
        _ => None,
    }
}

/// Makes samplers of the constants that are copied to one, and refuses any other use of a sampler.
fn convert_operands(
    builder: &mut Builder,
    id: InstId,
    samplers: &Samplers,
    sampler: TypeId,
) -> Result<()> {
    let function = builder.function;
    for (index, operand) in builder.operands(id).into_iter().enumerate() {
        let target = destination(builder.module, function, &builder.body, id, index);
        match operand.as_inst() {
            None if target.is_some_and(|target| samplers.contains(&target)) => {
                builder.body.operands_mut(id)[index] = constant(builder, operand, sampler)?;
            }
            Some(used)
                if target.is_none()
                    && samplers.contains(&Holder::Value(function, used))
                    && !is_harmless_use(builder, id, used) =>
            {
                return Err(Error::unsupported("a sampler is used as a number"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether a use that is no copy of a sampler's value can stay.
fn is_harmless_use(builder: &Builder, user: InstId, used: InstId) -> bool {
    let (module, body) = (&*builder.module, &builder.body);
    let is_variable = body.is_variable(used);
    match body[user].op {
        Op::Debug(_) => true,
        Op::Load(_) => is_variable && body[user].ty == TypeId::I32,
        Op::Store(_) => is_variable && body.operands(user)[1] != used.into(),
        _ => {
            let callee = body.callee(&module.constants, user);
            let intrinsic = callee.and_then(|callee| Intrinsic::of(&module.functions[callee]));
            matches!(
                intrinsic,
                Some(Intrinsic::Memory(
                    MemoryOp::LifetimeStart | MemoryOp::LifetimeEnd
                ))
            )
        }
    }
}

/// A sampler that is no copy of another must come from a constant at program scope.
fn convert_origin(
    builder: &mut Builder,
    id: InstId,
    samplers: &Samplers,
    sampler: TypeId,
) -> Result<Rewrite> {
    let (module, function, body) = (&*builder.module, builder.function, &builder.body);
    if !samplers.contains(&Holder::Value(function, id))
        || matches!(
            body[id].op,
            Op::Phi | Op::Select | Op::Freeze | Op::Alloca { .. }
        )
        || source(module, function, body, id).is_some()
    {
        return Ok(Rewrite::Keep);
    }
    if let Op::Load(_) = body[id].op
        && let Some(&Constant::Global(global)) = module.constants.get(body.operands(id)[0])
        && module.globals[global].read_only
        && let Some(initializer) = module.globals[global].initializer
    {
        return constant(builder, initializer, sampler).map(Rewrite::Replace);
    }
    Err(not_constant())
}

fn constant(builder: &mut Builder, number: Value, sampler: TypeId) -> Result<Value> {
    let constant = match builder.module.constants.get(number) {
        Some(Constant::Undef) => Constant::Undef,
        Some(&Constant::Bits(bits)) => constant_sampler(bits as u32).ok_or_else(|| {
            Error::invalid("a sampler has an addressing mode that does not exist")
        })?,
        _ => return Err(not_constant()),
    };
    Ok(builder.module.constants.intern(sampler, constant))
}

fn not_constant() -> Error {
    Error::unsupported("a sampler must be a constant or a kernel's parameter")
}

fn retype_function(module: &mut Module, id: FunctionId, samplers: &Samplers, sampler: TypeId) {
    let function = &mut module.functions[id];
    let is_sampler = |inst| samplers.contains(&Holder::Value(id, inst));
    let mut signature = module.types[function.signature].clone();
    for (index, ty) in signature.parameters.iter_mut().enumerate() {
        if is_sampler(Body::parameter(index)) {
            *ty = sampler;
        }
    }
    if samplers.contains(&Holder::Result(id)) {
        signature.result = sampler;
    }
    function.signature = module.types.function(signature);
    for inst in function.body.insts.ids().filter(|&inst| is_sampler(inst)) {
        match &mut function.body[inst].op {
            Op::Alloca { storage, .. } => *storage = sampler,
            _ => function.body[inst].ty = sampler,
        }
    }
}
