//! Copies of memory, as loads and stores.
//!
//! Any choice of pieces gives the same result. Those of a variable's own type let it keep that type.

use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;
use rspirv::spirv::{MemoryAccess, Op as Spv};

use super::blocks;
use crate::error::Result;
use crate::ir::shorthand::align_at;
use crate::ir::{
    Attributes, BinaryOp, Body, Builder, CastOp, Constant, Displacement, Flags, FunctionId,
    GlobalId, InstId, IntPredicate, Module, Op, Operands, Rewrite, Space, Type, TypeId, Value,
    little_endian,
};
use crate::normalize::MemoryImage;

/// A longer run of like pieces is a loop.
const MAX_UNROLLED_PIECES: u64 = 64;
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
            let generic = builder.module.types.pointer(Space::Generic);
            pointer = builder.cast(CastOp::Space, pointer, generic);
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
    let bytes = source.and_then(|source| contents.of(builder.module, source.constant?));
    if let (Some(bytes), Some(source)) = (&bytes, source) {
        copy.known = bytes.get(source.offset as usize..);
        copy.known = copy.known.and_then(|rest| rest.get(..length as usize));
    }
    let fits = |end: &Within| {
        !end.is_physical && end.offset.saturating_add(length) <= builder.module.types.size(end.ty)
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
    is_physical: bool,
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
            is_physical: builder.space_of(pointer)?.is_physical(),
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
            let (bytes, addresses) = contents.ok()?;
            addresses.is_empty().then(|| bytes.into())
        };
        self.0.entry(id).or_insert_with(read).clone()
    }
}

#[derive(Clone, Copy)]
struct Transfer<'a> {
    target: Value,
    source: Value,
    /// Where offsets count from, in bytes past both pointers. It wraps.
    start: u64,
    /// The bytes at `source`.
    known: Option<&'a [u8]>,
    /// That of both pointers.
    align: u32,
    flags: Flags,
}

impl Transfer<'_> {
    fn new(target: Value, source: Value, align: u32) -> Self {
        Self {
            target,
            source,
            start: 0,
            known: None,
            align: align.max(1),
            flags: Flags::INVENTED,
        }
    }

    fn at(self, offset: u64) -> Self {
        let start = self.start.wrapping_add(offset);
        Self { start, ..self }
    }

    /// Copies a range of the bytes of a `ty`.
    fn typed(self, builder: &mut Builder, ty: TypeId, range: Range<u64>) -> Result<()> {
        builder.check_growth()?;
        if range.is_empty() {
            return Ok(());
        }
        let types = &builder.module.types;
        let value_bytes = u64::from(types.bits(ty) / 8);
        match types[ty] {
            Type::Struct(_) => self.members(builder, ty, range),
            // An array of bytes may stand for anything.
            Type::Array {
                element, stride, ..
            } if stride >= 4 => self.elements(builder, element, range),
            Type::Array { .. } => self.untyped(builder, range),
            _ if range.start > 0 || range.end < value_bytes => self.untyped(builder, range),
            Type::Pointer { .. } => {
                self.piece(builder, TypeId::I64);
                Ok(())
            }
            _ => {
                self.piece(builder, ty);
                self.untyped(builder, value_bytes..range.end)
            }
        }
    }

    /// The bytes between members are copied too: they may be those of another member of a union.
    fn members(self, builder: &mut Builder, ty: TypeId, range: Range<u64>) -> Result<()> {
        let mut done = range.start;
        let first = builder.module.types.part_at(ty, done);
        for index in first.map_or(0, |(index, _)| index).. {
            let member = builder.module.types.part(ty, index);
            let Some(member) = member.filter(|member| member.offset < range.end) else {
                break;
            };
            let start = member.offset.max(done);
            let end = (member.offset + builder.module.types.size(member.ty)).min(range.end);
            if start < end {
                self.untyped(builder, done..start)?;
                let inside = start - member.offset..end - member.offset;
                self.at(member.offset).typed(builder, member.ty, inside)?;
                done = end;
            }
        }
        self.untyped(builder, done..range.end)
    }

    fn elements(self, builder: &mut Builder, element: TypeId, range: Range<u64>) -> Result<()> {
        let size = builder.module.types.size(element);
        let (first, last) = (range.start / size, range.end / size);
        let (head, tail) = (range.start % size, range.end % size);
        if first == last {
            return self.at(first * size).typed(builder, element, head..tail);
        }
        if head > 0 {
            self.at(first * size).typed(builder, element, head..size)?;
        }
        let first_whole = range.start.div_ceil(size);
        let weight = size.div_ceil(builder.module.types.align(element).max(4));
        let run = Run {
            count: last - first_whole,
            size,
            weight,
        };
        self.at(first_whole * size)
            .repeat(builder, run, &|builder, copy| {
                copy.typed(builder, element, 0..size)
            })?;
        self.at(last * size).typed(builder, element, 0..tail)
    }

    /// Copies by the widest integers that are aligned.
    fn untyped(self, builder: &mut Builder, mut range: Range<u64>) -> Result<()> {
        let widest = u64::from(self.align.min(8));
        while !range.is_empty() {
            let rest = self.at(range.start);
            let length = range.end - range.start;
            let size = u64::from(align_at(widest as u32, rest.start)).min(1 << length.ilog2());
            let ty = builder.module.types.int(8 * size as u32);
            let run = Run {
                count: if size == widest { length / size } else { 1 },
                size,
                weight: 1,
            };
            rest.repeat(builder, run, &|builder, copy| {
                copy.piece(builder, ty);
                Ok(())
            })?;
            range.start += run.count * size;
        }
        Ok(())
    }

    fn repeat(
        self,
        builder: &mut Builder,
        run: Run,
        each: &dyn Fn(&mut Builder, Self) -> Result<()>,
    ) -> Result<()> {
        if run.count <= 1 || run.count * run.weight <= MAX_UNROLLED_PIECES {
            return (0..run.count).try_for_each(|index| each(builder, self.at(index * run.size)));
        }
        let (start, size) = (self.start as usize, run.size as usize);
        let bytes = self
            .known
            .map(|bytes| &bytes[start..][..size * run.count as usize]);
        let known = bytes.filter(|bytes| bytes[size..] == bytes[..bytes.len() - size]);
        let index_type = match i32::try_from(run.count) {
            Ok(_) => TypeId::I32,
            Err(_) => TypeId::I64,
        };
        let count = builder.number(index_type, run.count as i64);
        let mut outcome = Ok(());
        builder.count_to(count, |builder, index| {
            let mut copy = Self { known, ..self };
            copy.advance(builder, index, run.size);
            outcome = each(builder, copy);
        });
        outcome
    }

    /// Moves both pointers to `start`, and on by so many pieces.
    fn advance(&mut self, builder: &mut Builder, index: Value, size: u64) {
        let mut moved = |pointer: Value| {
            let first = builder.offset(pointer, self.start);
            builder.advance(first, index, size)
        };
        self.target = moved(self.target);
        if self.known.is_none() {
            self.source = moved(self.source);
        }
        self.align = align_at(self.align, self.start | size);
        self.start = 0;
    }

    fn piece(self, builder: &mut Builder, ty: TypeId) {
        let align = align_at(self.align, self.start);
        let value = match self.known {
            Some(bytes) => constant_of(builder, ty, &bytes[self.start as usize..]),
            None => {
                let source = builder.offset(self.source, self.start);
                builder.load(ty, source, align, self.flags)
            }
        };
        let target = builder.offset(self.target, self.start);
        builder.store(target, value, align, self.flags);
    }

    /// A loop over words, and one over the bytes that may be left.
    fn of_unknown_length(self, builder: &mut Builder, length: Value) {
        let word = self.align.min(4);
        let words = builder.shift(BinaryOp::LShr, length, word.ilog2());
        self.in_loop(builder, words, word);
        if !builder.body.is_multiple(builder.module, length, word) {
            let mut rest = self;
            rest.advance(builder, words, word.into());
            let bytes = builder.binary_with(BinaryOp::And, length, i64::from(word) - 1);
            rest.in_loop(builder, bytes, 1);
        }
    }

    fn in_loop(mut self, builder: &mut Builder, count: Value, size: u32) {
        let ty = builder.module.types.int(8 * size);
        let has_any = builder.icmp_with(IntPredicate::Ne, count, 0);
        builder.when(has_any, |builder| {
            builder.count_to(count, |builder, index| {
                self.advance(builder, index, size.into());
                self.piece(builder, ty);
            });
            None
        });
    }
}

/// So many like parts of `size` bytes, each of about `weight` pieces.
#[derive(Clone, Copy)]
struct Run {
    count: u64,
    size: u64,
    weight: u64,
}

/// The scalar or vector that starts `bytes`.
fn constant_of(builder: &mut Builder, ty: TypeId, bytes: &[u8]) -> Value {
    let types = &builder.module.types;
    let (scalar, count) = (types.scalar(ty), types.lanes(ty).unwrap_or(1));
    let lanes: Operands = bytes
        .chunks(types.size(scalar) as usize)
        .take(count as usize)
        .map(|lane| builder.number(scalar, little_endian(lane) as i64))
        .collect();
    builder.of_lanes(ty, &lanes)
}
