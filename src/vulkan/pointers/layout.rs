//! The type that a region has, and the pieces into which an access falls in it.

use smallvec::SmallVec;

use super::address::{Offset, TermSet};
use crate::ir::bounds::{Edges, Interval};
use crate::ir::shorthand::align_at;
use crate::ir::{Body, Module, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub enum Layout {
    /// The variable's own type. It takes only accesses that provably stay inside each array, and are made of
    /// whole scalars of it.
    Declared(TypeId),
    /// An array of this scalar or vector. One of integers takes any access.
    Flat(TypeId),
}

/// A part of an accessed value that one instruction can move.
pub struct Piece {
    /// In the value.
    pub offset: u64,
    /// The type of the value's part that it is all or some bytes of, with `i64` for a pointer.
    pub whole: TypeId,
    /// The same, or the integer of those bytes.
    pub ty: TypeId,
    pub location: Location,
}

pub type Pieces = SmallVec<[Piece; 2]>;

pub enum Location {
    /// All of a part of the declared type.
    Part {
        path: Path,
        ty: TypeId,
        is_lane: bool,
    },
    /// Bytes for which the declared type has no part.
    Padding,
    /// All or some of one element of a flat array.
    Unit(TypeId),
}

pub type Path = SmallVec<[Index; 3]>;

/// `constant`, plus how many elements of `size` bytes some terms come to.
#[derive(Clone, Copy)]
pub struct Index {
    pub constant: i64,
    pub terms: TermSet,
    pub size: u64,
}

/// Where a load or store goes. Its terms are values of `body`.
pub struct Access<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    pub offset: &'a Offset,
    /// As the input states it.
    pub align: u32,
}

/// A value in more pieces is beyond the limit on a module's growth.
const MAX_PIECES: usize = 1 << 20;

/// What stands for a type in a variable, unless it is an aggregate.
pub fn stored_type(types: &Types, ty: TypeId) -> TypeId {
    types.space(ty).map_or(ty, |_| TypeId::I64)
}

/// The integer of 1, 2, 4 or 8 bytes.
pub fn integer(bytes: u64) -> TypeId {
    [TypeId::I8, TypeId::I16, TypeId::I32, TypeId::I64][bytes.ilog2() as usize]
}

impl Access<'_> {
    /// None if the layout does not take the access.
    pub fn pieces(&self, layout: Layout, ty: TypeId) -> Option<Pieces> {
        let mut pieces = Pieces::new();
        match layout {
            Layout::Declared(storage) => self.in_declared(storage, ty, 0, &mut pieces)?,
            Layout::Flat(unit) => self.in_flat(unit, ty, 0, &mut pieces)?,
        }
        Some(pieces)
    }

    /// That of the bytes from `offset` on in the value.
    pub fn alignment(&self, offset: u64) -> u64 {
        (self.offset.alignment(offset)).max(align_at(self.align, offset).into())
    }

    fn in_declared(
        &self,
        storage: TypeId,
        ty: TypeId,
        offset: u64,
        pieces: &mut Pieces,
    ) -> Option<()> {
        let types = &self.module.types;
        let (ty, size) = (stored_type(types, ty), types.size(ty));
        if size == 0 {
            return Some(());
        }
        if let Some(location) = self.locate(storage, ty, offset) {
            pieces.push(Piece {
                offset,
                whole: ty,
                ty,
                location,
            });
            return (pieces.len() <= MAX_PIECES).then_some(());
        }
        if types.part_count(ty) > 0 {
            return (0..types.part_count(ty)).try_for_each(|index| {
                let part = types.part(ty, index)?;
                self.in_declared(storage, part.ty, offset + part.offset, pieces)
            });
        }
        // A byte array that is accessed by words stands for something else.
        if size == 1 || (size <= 4 && types.as_struct(innermost(types, storage)).is_none()) {
            return None;
        }
        let first = pieces.len();
        self.in_declared(storage, integer(size / 2), offset, pieces)?;
        self.in_declared(storage, integer(size / 2), offset + size / 2, pieces)?;
        for piece in &mut pieces[first..] {
            piece.whole = ty;
        }
        Some(())
    }

    /// The part of `storage` that has exactly the bytes of a `wanted` at `offset`.
    fn locate(&self, storage: TypeId, wanted: TypeId, offset: u64) -> Option<Location> {
        let types = &self.module.types;
        let mut bytes = self.offset.bytes.wrapping_add_unsigned(offset);
        let mut terms = self.offset.all_terms();
        let (mut ty, mut edges, mut path) = (storage, Edges::BOTH, Path::new());
        let mut is_lane = false;
        loop {
            let bits = types.bits(ty);
            let is_alike = ty == wanted || (bits > 0 && bits == types.bits(wanted));
            if is_alike && bytes == 0 && terms == 0 {
                return Some(Location::Part { path, ty, is_lane });
            }
            if terms == 0 && is_padding(types, ty, bytes, types.size(wanted)) {
                return Some(Location::Padding);
            }
            let index = match types[ty] {
                Type::Struct(_) => Index {
                    constant: types.part_at(ty, bytes.try_into().ok()?)?.0 as i64,
                    terms: 0,
                    size: 1,
                },
                Type::Array { element, .. } | Type::Vector { element, .. } => {
                    let size = types.size(element);
                    let index = Index {
                        constant: bytes.checked_div_euclid(size as i64)?,
                        terms: self.offset.multiples_of(terms, size),
                        size,
                    };
                    self.stays_inside(index, types.part_count(ty), edges)
                        .then_some(index)?
                }
                _ => return None,
            };
            let part = types.part(ty, index.constant as u64)?;
            edges = edges.of_part(self.module, ty, (index.terms == 0).then_some(part));
            bytes = bytes.wrapping_sub_unsigned(part.offset);
            terms &= !index.terms;
            is_lane = types.lanes(ty).is_some();
            ty = part.ty;
            path.push(index);
        }
    }

    /// The input's own indices prove nothing: LLVM turns `(&rows[0][0])[i]` into `rows[0][i]`.
    fn stays_inside(&self, index: Index, len: u64, edges: Edges) -> bool {
        if index.terms == 0 {
            return (0..len as i64).contains(&index.constant);
        }
        let values = || {
            (self.offset)
                .interval(self.module, self.body, index.terms, index.size)
                .plus(Interval::exactly(index.constant.into()))
        };
        edges.is_whole() || edges.confine(values(), len)
    }

    fn in_flat(&self, unit: TypeId, ty: TypeId, offset: u64, pieces: &mut Pieces) -> Option<()> {
        let types = &self.module.types;
        let (ty, size) = (stored_type(types, ty), types.size(ty));
        if size == 0 {
            return Some(());
        }
        if ty != unit && !is_one_number(types, unit, ty) {
            return (0..types.part_count(ty)).try_for_each(|index| {
                let part = types.part(ty, index)?;
                self.in_flat(unit, part.ty, offset + part.offset, pieces)
            });
        }
        let step = size.min(types.size(unit)).min(self.alignment(offset));
        for start in (offset..offset + size).step_by(step as usize) {
            pieces.push(Piece {
                offset: start,
                whole: ty,
                ty: if step == size { ty } else { integer(step) },
                location: Location::Unit(unit),
            });
        }
        (pieces.len() <= MAX_PIECES).then_some(())
    }
}

/// Whether a value is a scalar, or a vector that is best moved as one, such as a `uchar4` among words.
fn is_one_number(types: &Types, unit: TypeId, ty: TypeId) -> bool {
    match types[ty] {
        Type::Vector { element, len } => {
            types.size(element) < types.size(unit) && len != 3 && types.size(ty) <= 8
        }
        _ => !types.is_aggregate(ty),
    }
}

/// What a type is an array of, or an array of arrays of.
fn innermost(types: &Types, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = types[ty] {
        ty = element;
    }
    ty
}

/// Whether `size` bytes from `start` on lie in a `ty`, and in none of its parts.
fn is_padding(types: &Types, ty: TypeId, start: i64, size: u64) -> bool {
    let Ok(start) = u64::try_from(start) else {
        return false;
    };
    let is_free = match types[ty] {
        Type::Vector { .. } => start >= u64::from(types.bits(ty) / 8),
        Type::Struct(id) => {
            let members = &types[id].members;
            let before = &members[..members.partition_point(|part| part.offset < start + size)];
            let last = before.iter().rfind(|part| types.size(part.ty) > 0);
            last.is_none_or(|part| part.offset + types.size(part.ty) <= start)
        }
        _ => false,
    };
    is_free && start + size <= types.size(ty)
}
