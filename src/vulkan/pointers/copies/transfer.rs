//! The loads and stores of one copy, and its loops.

use std::ops::Range;

use crate::error::Result;
use crate::ir::shorthand::align_at;
use crate::ir::{
    BinaryOp, Builder, Flags, IntPredicate, Operands, Type, TypeId, Value, little_endian,
};

/// A longer run of like pieces is a loop.
const MAX_UNROLLED_PIECES: u64 = 64;
/// What a piece of less than a word counts for, in a copy with no private end. In local memory its store takes two
/// atomics, and a generic pointer has such code for each region that it may reach.
const NARROW_PIECE_WEIGHT: u64 = 4;

#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub target: Value,
    pub source: Value,
    /// Where offsets count from, in bytes past both pointers. It wraps.
    start: u64,
    /// How many bytes `source` has yet to be moved. No instruction names it for as long as its bytes are known, so
    /// that the constant can be dropped.
    source_lag: u64,
    /// The bytes at the source.
    pub known: Option<&'a [u8]>,
    /// If so, unrolling may keep a variable in registers.
    pub has_private_end: bool,
    /// That of both pointers.
    pub align: u32,
    pub flags: Flags,
}

impl Transfer<'_> {
    pub fn new(target: Value, source: Value, align: u32) -> Self {
        Self {
            target,
            source,
            start: 0,
            source_lag: 0,
            known: None,
            has_private_end: true,
            align: align.max(1),
            flags: Flags::INVENTED,
        }
    }

    pub fn at(self, offset: u64) -> Self {
        let start = self.start.wrapping_add(offset);
        Self { start, ..self }
    }

    /// Copies a range of the bytes of a `ty`.
    pub fn typed(self, builder: &mut Builder, ty: TypeId, range: Range<u64>) -> Result<()> {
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
    pub fn untyped(self, builder: &mut Builder, mut range: Range<u64>) -> Result<()> {
        let widest = u64::from(self.align.min(8));
        while !range.is_empty() {
            let rest = self.at(range.start);
            let length = range.end - range.start;
            let size = u64::from(align_at(widest as u32, rest.start)).min(1 << length.ilog2());
            let ty = builder.module.types.int(8 * size as u32);
            let is_dear = size < 4 && !self.has_private_end;
            let run = Run {
                count: if size == widest { length / size } else { 1 },
                size,
                weight: if is_dear { NARROW_PIECE_WEIGHT } else { 1 },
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
        let mut moved = |pointer: Value, bytes: u64| {
            let first = builder.offset(pointer, bytes);
            builder.advance(first, index, size)
        };
        self.target = moved(self.target, self.start);
        // Known pieces are all alike, so the first stands for each.
        self.source_lag = self.source_lag.wrapping_add(self.start);
        if self.known.is_none() {
            self.source = moved(self.source, self.source_lag);
            self.source_lag = 0;
        }
        self.align = align_at(self.align, self.start | size);
        self.start = 0;
    }

    fn piece(self, builder: &mut Builder, ty: TypeId) {
        let align = align_at(self.align, self.start);
        let value = match self.known {
            Some(bytes) => constant_of(builder, ty, &bytes[self.start as usize..]),
            None => {
                let source = builder.offset(self.source, self.source_lag.wrapping_add(self.start));
                builder.load(ty, source, align, self.flags)
            }
        };
        let target = builder.offset(self.target, self.start);
        builder.store(target, value, align, self.flags);
    }

    /// A loop over words, and one over the bytes that may be left.
    pub fn of_unknown_length(self, builder: &mut Builder, length: Value) {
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
