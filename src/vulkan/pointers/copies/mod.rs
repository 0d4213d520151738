//! Copies of memory, as loads and stores.
//!
//! Any choice of pieces gives the same result. Those of a variable's own type let it keep that type.

mod transfer;

use std::rc::Rc;

use hashbrown::HashMap;
use rspirv::spirv::{MemoryAccess, Op as Spv};

use crate::error::{Error, Result};
use crate::ir::{
    Attributes, Body, Builder, CastOp, Constant, Displacement, Flags, FunctionId, GlobalId, InstId,
    Module, Op, Rewrite, Site, Space, TypeId, Value,
};
use crate::normalize::MemoryImage;
use crate::vulkan::blocks;
use transfer::Transfer;

/// What a constant of up to this many bytes holds is stored without being loaded.
const MAX_KNOWN_BYTES: u64 = 4096;
/// How many instructions are searched for the variable behind a pointer.
const MAX_STEPS: usize = 8;

/// Expands every copy, and drops the lifetime markers. Constants must still be variables.
pub fn expand(module: &mut Module) -> Result<()> {
    let mut contents = Contents::default();
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        let is_expanded = |id: InstId| {
            matches!(
                body[id].op,
                Op::Core(Spv::CopyMemorySized | Spv::LifetimeStart | Spv::LifetimeStop)
            )
        };
        if body.live().any(is_expanded) {
            expand_in(module, function, &mut contents)?;
        }
    }
    Ok(())
}

/// Makes a function copy what it takes by value, so that the parameter is a pointer like any other.
pub fn copy_arguments(module: &mut Module, function: FunctionId) -> Result<()> {
    let mut copied = Vec::new();
    for (index, parameter) in module.functions[function].parameters.iter_mut().enumerate() {
        if let Some(storage) = parameter.storage
            && parameter.attributes.contains(Attributes::BY_VALUE)
        {
            parameter.attributes.remove(Attributes::BY_VALUE);
            copied.push((Body::parameter(index), storage, parameter.align));
        }
    }
    if copied.is_empty() || module.functions[function].is_declaration() {
        return Ok(());
    }
    let body = &module.functions[function].body;
    for &(parameter, ..) in &copied {
        let space = module.types.space(body[parameter].ty);
        if !matches!(space, Some(Space::Private | Space::Generic)) {
            let cause = "on Vulkan a `byval` parameter must be a private or generic pointer";
            return Err(Error::unsupported(cause).at(Site::Function(function, None)));
        }
    }
    module.edit(function, |builder| add_copies(builder, &copied));
    expand_in(module, function, &mut Contents::default())
}

fn add_copies(builder: &mut Builder, parameters: &[(InstId, TypeId, u32)]) {
    let entry = builder.block;
    let old = std::mem::take(&mut builder.body.blocks[entry]);
    let (old_variables, rest) =
        old.split_at(old.partition_point(|&id| builder.body.is_variable(id)));
    let old_operands = builder.body.all_operands().len();
    let private = builder.module.types.pointer(Space::Private);
    let mut variables = Vec::new();
    for &(_, storage, align) in parameters {
        let align = align.max(builder.module.types.align(storage) as u32);
        variables.push(builder.push(Op::Alloca { storage, align }, private, &[]));
    }
    builder.body.blocks[entry].extend_from_slice(old_variables);
    let mut replacements = HashMap::new();
    for (&(parameter, storage, align), variable) in parameters.iter().zip(variables) {
        let size = builder.module.types.size(storage);
        let operands = [
            variable,
            parameter.into(),
            builder.number(TypeId::I64, size as i64),
            Value::literal(MemoryAccess::ALIGNED.bits()),
            Value::literal(align.max(1)),
        ];
        builder.push(Op::Core(Spv::CopyMemorySized), TypeId::VOID, &operands);
        let mut pointer = variable;
        if builder.body[parameter].ty != private {
            pointer = builder.cast(CastOp::Space, pointer, builder.body[parameter].ty);
        }
        replacements.insert(Value::from(parameter), pointer);
    }
    builder.body.blocks[entry].extend_from_slice(rest);
    for operand in &mut builder.body.all_operands_mut()[..old_operands] {
        *operand = replacements.get(operand).copied().unwrap_or(*operand);
    }
}

/// Copies a small alloca to another of its type. It adds no blocks.
pub fn copy_variable(builder: &mut Builder, target: Value, source: InstId) -> Result<()> {
    let Op::Alloca { storage, align } = builder.body[source].op else {
        unreachable!("only an alloca is copied");
    };
    let copy = Transfer::new(target, source.into(), align);
    copy.typed(builder, storage, 0..builder.module.types.size(storage))
}

fn expand_in(module: &mut Module, function: FunctionId, contents: &mut Contents) -> Result<()> {
    blocks::rewrite(module, function, |builder, id| {
        match builder.body[id].op {
            Op::Core(Spv::CopyMemorySized) => expand_copy(builder, id, contents)?,
            Op::Core(Spv::LifetimeStart | Spv::LifetimeStop) => {}
            _ => return Ok(Rewrite::Keep),
        }
        Ok(Rewrite::Remove)
    })
}

fn expand_copy(builder: &mut Builder, id: InstId, contents: &mut Contents) -> Result<()> {
    let operands = builder.operands(id);
    let mut literals = operands.iter().filter_map(|operand| operand.as_literal());
    let access = MemoryAccess::from_bits_retain(literals.next().unwrap_or(0));
    let mut copy = Transfer::new(operands[0], operands[1], 1);
    if access.contains(MemoryAccess::ALIGNED) {
        copy.align = literals.next().unwrap_or(1);
    }
    if access.contains(MemoryAccess::VOLATILE) {
        copy.flags |= Flags::VOLATILE;
    }
    let Some(length) = builder.module.constants.bits(operands[2]) else {
        copy.of_unknown_length(builder, operands[2]);
        return Ok(());
    };
    let [target, source] = [copy.target, copy.source].map(|end| Within::of(builder, end));
    let is_private = |pointer: Value, end: Option<Within>| {
        end.map_or(builder.space_of(pointer), |end| Some(end.space)) == Some(Space::Private)
    };
    copy.has_private_end = is_private(copy.target, target) || is_private(copy.source, source);
    let bytes = source.and_then(|source| contents.of(builder.module, source.constant?));
    if let (Some(bytes), Some(source)) = (&bytes, source) {
        copy.known = bytes.get(source.offset as usize..);
        copy.known = copy.known.and_then(|rest| rest.get(..length as usize));
    }
    let fits = |end: &Within| {
        !end.space.is_physical()
            && end.offset.saturating_add(length) <= builder.module.types.size(end.ty)
    };
    match [target, source].into_iter().flatten().find(fits) {
        Some(Within { ty, offset, .. }) => {
            let whole = copy.at(offset.wrapping_neg());
            whole.typed(builder, ty, offset..offset + length)
        }
        None => copy.untyped(builder, 0..length),
    }
}

/// The variable that a pointer derives from. A variable index counts as zero.
#[derive(Clone, Copy)]
struct Within {
    ty: TypeId,
    offset: u64,
    space: Space,
    /// The variable, if it never changes and the offset is exact.
    constant: Option<GlobalId>,
}

impl Within {
    fn of(builder: &Builder, mut pointer: Value) -> Option<Self> {
        let (module, body) = (&*builder.module, &builder.body);
        let (mut offset, mut is_exact) = (0u64, true);
        for _ in 0..MAX_STEPS {
            let Some(id) = pointer.as_inst() else { break };
            match body[id].op {
                Op::Offset { .. } => match body.displacement(module, id) {
                    Displacement::Bytes(bytes) => offset = offset.wrapping_add_signed(bytes),
                    Displacement::Indexed(_) => is_exact = false,
                },
                Op::Cast(CastOp::Space) | Op::View { .. } => {}
                _ => break,
            }
            pointer = body.operands(id)[0];
        }
        let is_constant = |id: GlobalId| {
            module.globals[id].read_only || module.globals[id].space == Space::Constant
        };
        let constant = match module.constants.get(pointer) {
            Some(&Constant::Global(id)) if is_exact && is_constant(id) => Some(id),
            _ => None,
        };
        Some(Self {
            ty: builder.storage_of(pointer)?,
            offset,
            space: builder.space_of(pointer)?,
            constant,
        })
    }
}

/// The bytes of the constants that are small and hold no address.
#[derive(Default)]
struct Contents(HashMap<GlobalId, Option<Rc<[u8]>>>);

impl Contents {
    fn of(&mut self, module: &mut Module, id: GlobalId) -> Option<Rc<[u8]>> {
        let read = || {
            let initializer = module.globals[id].initializer?;
            let size = module.types.size(module.globals[id].storage);
            if size > MAX_KNOWN_BYTES {
                return None;
            }
            let mut image = MemoryImage::default();
            let contents = image.contents(module, &mut Default::default(), initializer, size);
            let bytes = contents.ok()?;
            image.symbols().is_empty().then(|| bytes.into())
        };
        self.0.entry(id).or_insert_with(read).clone()
    }
}
