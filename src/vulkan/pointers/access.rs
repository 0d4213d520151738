//! Writes a load or store of one region, piece by piece.

use rspirv::spirv::{Op as Spv, Scope};
use smallvec::SmallVec;

use super::address::{Offset, TermSet, plus_constant};
use super::layout::{Index, Location, Piece, integer, stored_type};
use crate::error::Result;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Builder, CastOp, Flags, Op, Operands, TypeId, Value};

/// One access to one variable.
pub struct Accessor<'a> {
    variable: Value,
    is_local: bool,
    offset: &'a Offset,
    flags: Flags,
    /// What some terms come to in some unit, for all pieces to use.
    counts: SmallVec<[((TermSet, u64), Value); 2]>,
}

/// The part of a variable that holds a piece.
#[derive(Clone, Copy)]
pub struct Cell {
    pub ty: TypeId,
    /// The piece's lowest bit, if it is only some of an integer.
    position: Option<Value>,
}

impl<'a> Accessor<'a> {
    pub fn new(variable: Value, is_local: bool, offset: &'a Offset, flags: Flags) -> Self {
        Self {
            variable,
            is_local,
            offset,
            flags: flags & Flags::VOLATILE,
            counts: SmallVec::new(),
        }
    }

    /// Takes the pieces of a `ty` at `offset` from the front of `pieces`.
    pub fn load(
        &mut self,
        builder: &mut Builder,
        (ty, offset): (TypeId, u64),
        pieces: &mut &[Piece],
    ) -> Result<Value> {
        builder.check_growth()?;
        Ok(match take(builder, ty, offset, pieces) {
            Some([]) => builder.zero(ty),
            Some([piece]) => self.load_piece(builder, piece, ty),
            Some(own) => {
                let whole = integer(builder.module.types.size(ty));
                let mut bits = None;
                for piece in own {
                    let part = self.load_bits(builder, piece, whole);
                    let position = 8 * (piece.offset - offset) as u32;
                    let part = builder.shift(BinaryOp::Shl, part, position);
                    bits = Some(bits.map_or(part, |bits| builder.binary(BinaryOp::Or, bits, part)));
                }
                reinterpret(builder, bits.expect("there are several pieces"), ty)
            }
            None => {
                let mut parts = Operands::new();
                for index in 0..builder.module.types.part_count(ty) {
                    let part = part_of(builder, (ty, offset), index);
                    parts.push(self.load(builder, part, pieces)?);
                }
                builder.construct(ty, &parts)
            }
        })
    }

    pub fn store(
        &mut self,
        builder: &mut Builder,
        (value, offset): (Value, u64),
        pieces: &mut &[Piece],
    ) -> Result<()> {
        builder.check_growth()?;
        let ty = builder.type_of(value);
        match take(builder, ty, offset, pieces) {
            Some([]) => {}
            Some([piece]) => self.store_piece(builder, piece, value),
            Some(own) => {
                let bits = as_integer(builder, value);
                for piece in own {
                    let position = 8 * (piece.offset - offset) as u32;
                    let rest = match builder.module.constants.bits(bits) {
                        Some(known) => {
                            builder.number(builder.type_of(bits), (known >> position) as i64)
                        }
                        None => builder.shift(BinaryOp::LShr, bits, position),
                    };
                    self.store_piece(builder, piece, rest);
                }
            }
            None => {
                for index in 0..builder.module.types.part_count(ty) {
                    let (_, offset) = part_of(builder, (ty, offset), index);
                    let part = builder.extract(value, index as u32);
                    self.store(builder, (part, offset), pieces)?;
                }
            }
        }
        Ok(())
    }

    /// A value that is one piece.
    fn load_piece(&mut self, builder: &mut Builder, piece: &Piece, ty: TypeId) -> Value {
        let Some((indices, cell)) = self.find(builder, piece) else {
            return builder.zero(ty);
        };
        let contents = self.load_cell(builder, &indices, cell);
        cell.extract(builder, contents, ty)
    }

    /// A piece of a scalar, in the low bits of a wider integer.
    fn load_bits(&mut self, builder: &mut Builder, piece: &Piece, ty: TypeId) -> Value {
        let Some((indices, cell)) = self.find(builder, piece) else {
            return builder.zero(ty);
        };
        let contents = self.load_cell(builder, &indices, cell);
        let mut bits = as_integer(builder, contents);
        if let Some(position) = cell.position {
            bits = shift(builder, BinaryOp::LShr, bits, position);
            bits = builder.binary_with(BinaryOp::And, bits, ones(builder, piece.ty));
        }
        resize(builder, bits, ty)
    }

    fn load_cell(&self, builder: &mut Builder, indices: &[Value], cell: Cell) -> Value {
        let pointer = self.pointer(builder, indices);
        let align = builder.module.types.align(cell.ty) as u32;
        builder.load(cell.ty, pointer, align, self.flags)
    }

    /// `value` is the piece, or an integer whose low bits are.
    fn store_piece(&mut self, builder: &mut Builder, piece: &Piece, value: Value) {
        let Some((indices, cell)) = self.find(builder, piece) else {
            return;
        };
        let contents = match cell.position {
            // A plain store would undo what other work-items store to the rest of the word.
            Some(_) if self.is_local => {
                let (others, bits) = cell.masks(builder, value, piece.ty);
                let scope = builder.number(TypeId::I32, Scope::Workgroup as i64);
                let relaxed = builder.zero(TypeId::I32);
                for (opcode, operand) in [(Spv::AtomicAnd, others), (Spv::AtomicOr, bits)] {
                    let pointer = self.pointer(builder, &indices);
                    builder.push(
                        Op::Core(opcode),
                        cell.ty,
                        &[pointer, scope, relaxed, operand],
                    );
                }
                return;
            }
            Some(_) => {
                let old = self.load_cell(builder, &indices, cell);
                cell.insert(builder, old, value, piece.ty)
            }
            None => reinterpret(builder, value, cell.ty),
        };
        let pointer = self.pointer(builder, &indices);
        let align = builder.module.types.align(cell.ty) as u32;
        builder.store(pointer, contents, align, self.flags);
    }

    pub fn pointer(&self, builder: &mut Builder, indices: &[Value]) -> Value {
        builder.element(self.variable, indices)
    }

    /// The indices of a piece's cell. None for padding.
    pub fn find(&mut self, builder: &mut Builder, piece: &Piece) -> Option<(Operands, Cell)> {
        match &piece.location {
            Location::Padding => None,
            Location::Part { path, ty, .. } => {
                let indices = path.iter().map(|&index| self.index(builder, index));
                let (ty, position) = (*ty, None);
                Some((indices.collect(), Cell { ty, position }))
            }
            &Location::Unit(unit) => {
                let (index, cell) = self.find_unit(builder, piece, unit);
                Some((Operands::from_slice(&[index]), cell))
            }
        }
    }

    fn find_unit(&mut self, builder: &mut Builder, piece: &Piece, ty: TypeId) -> (Value, Cell) {
        let size = builder.module.types.size(ty);
        let is_whole = builder.module.types.size(piece.ty) == size;
        let terms = self.offset.all_terms();
        let constant = self.offset.bytes.wrapping_add_unsigned(piece.offset);
        let mut index = Index {
            constant,
            terms,
            size: 1,
        };
        if self.offset.multiples_of(terms, size) == terms {
            index.constant = constant.div_euclid(size as i64);
            index.size = size;
            let bits = 8 * constant.rem_euclid(size as i64);
            let position = (!is_whole).then(|| builder.number(ty, bits));
            return (self.index(builder, index), Cell { ty, position });
        }
        let bytes = self.index(builder, index);
        let position = (!is_whole).then(|| {
            let within = builder.binary_with(BinaryOp::And, bytes, size as i64 - 1);
            let bits = builder.shift(BinaryOp::Shl, within, 3);
            resize(builder, bits, ty)
        });
        let index = builder.shift(BinaryOp::LShr, bytes, size.ilog2());
        (index, Cell { ty, position })
    }

    fn index(&mut self, builder: &mut Builder, index: Index) -> Value {
        let key = (index.terms, index.size);
        let count = match self.counts.iter().find(|(known, _)| *known == key) {
            Some(&(_, count)) => count,
            None => {
                let Some(count) = self.offset.count(builder, index.terms, index.size) else {
                    return builder.number(TypeId::I32, index.constant);
                };
                self.counts.push((key, count));
                count
            }
        };
        plus_constant(builder, count, index.constant)
    }
}

impl Cell {
    /// The piece in the cell's contents.
    pub fn extract(self, builder: &mut Builder, mut contents: Value, ty: TypeId) -> Value {
        if let Some(position) = self.position {
            contents = shift(builder, BinaryOp::LShr, contents, position);
        }
        reinterpret(builder, contents, ty)
    }

    /// The contents with `value` in the place of a piece of the type `piece`.
    pub fn insert(self, builder: &mut Builder, old: Value, value: Value, piece: TypeId) -> Value {
        if self.position.is_none() {
            return reinterpret(builder, value, self.ty);
        }
        let (others, bits) = self.masks(builder, value, piece);
        let kept = builder.binary(BinaryOp::And, old, others);
        builder.binary(BinaryOp::Or, kept, bits)
    }

    /// The bits that are not the piece's, and those of `value` in its place.
    fn masks(self, builder: &mut Builder, value: Value, piece: TypeId) -> (Value, Value) {
        let position = self.position.expect("the piece is some of the cell");
        let ones = builder.number(self.ty, ones(builder, piece));
        let own = shift(builder, BinaryOp::Shl, ones, position);
        let others = match builder.module.constants.bits(own) {
            Some(own) => builder.number(self.ty, !own as i64),
            None => builder.not(own),
        };
        let has_more =
            builder.module.types.size(builder.type_of(value)) > builder.module.types.size(piece);
        let bits = as_integer(builder, value);
        let mut bits = resize(builder, bits, self.ty);
        if has_more {
            bits = builder.binary(BinaryOp::And, bits, ones);
        }
        (others, shift(builder, BinaryOp::Shl, bits, position))
    }
}

/// Takes the pieces of a value, unless it falls into its lanes, elements or members.
fn take<'p>(
    builder: &Builder,
    ty: TypeId,
    offset: u64,
    pieces: &mut &'p [Piece],
) -> Option<&'p [Piece]> {
    let types = &builder.module.types;
    let end = offset + types.size(ty);
    let count = match pieces.first() {
        _ if end == offset => 0,
        Some(first) if first.whole == stored_type(types, ty) => {
            pieces.iter().take_while(|piece| piece.offset < end).count()
        }
        _ => return None,
    };
    pieces.split_off(..count)
}

fn part_of(builder: &Builder, (ty, offset): (TypeId, u64), index: u64) -> (TypeId, u64) {
    let part = builder.module.types.part(ty, index);
    let part = part.expect("the type has this part");
    (part.ty, offset + part.offset)
}

/// As many set bits as a piece of less than 64 has.
fn ones(builder: &Builder, piece: TypeId) -> i64 {
    (1 << builder.module.types.bits(piece)) - 1
}

fn shift(builder: &mut Builder, op: BinaryOp, value: Value, amount: Value) -> Value {
    let constants = &builder.module.constants;
    match (op, constants.bits(value), constants.bits(amount)) {
        (_, _, Some(0)) | (_, Some(0), _) => value,
        (BinaryOp::Shl, Some(bits), Some(amount)) => {
            builder.number(builder.type_of(value), (bits << amount) as i64)
        }
        _ => builder.binary(op, value, amount),
    }
}

fn resize(builder: &mut Builder, value: Value, ty: TypeId) -> Value {
    match builder.module.constants.bits(value) {
        Some(bits) => builder.number(ty, bits as i64),
        None => builder.resize_as(value, ty, Sign::Unsigned),
    }
}

/// The bits of a pointer, or of a scalar or vector of up to 64, as one integer.
fn as_integer(builder: &mut Builder, value: Value) -> Value {
    let ty = integer(builder.module.types.size(builder.type_of(value)));
    reinterpret(builder, value, ty)
}

/// The same bits in another type. A wider value is an integer, and gives its low ones.
pub fn reinterpret(builder: &mut Builder, mut value: Value, ty: TypeId) -> Value {
    let (types, from) = (&builder.module.types, builder.type_of(value));
    if from == ty {
        return value;
    }
    let (size, is_wider) = (types.size(ty), types.size(from) > types.size(ty));
    let is_number = types.space(ty).is_none() && types.lanes(ty).is_none();
    if let Some(bits) = builder.module.constants.bits(value).filter(|_| is_number) {
        return builder.number(ty, bits as i64);
    }
    if is_wider {
        value = resize(builder, value, integer(size));
    } else if builder.space_of(value).is_some() {
        value = builder.bits_of(value);
    }
    value = builder.cast(
        CastOp::Bitcast,
        value,
        stored_type(&builder.module.types, ty),
    );
    builder.bits_as(value, ty)
}
