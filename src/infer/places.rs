//! Places: addresses as inference sees them, and what lies there once the pointee is chosen.

use smallvec::SmallVec;

use super::terms::{Term, Terms, Var};
use crate::ir::{Type, TypeId, Types};

/// A pointer, plus bytes, plus perhaps some multiple of a stride.
///
/// ```c
/// struct S { long n; int a[8]; } *p;
/// &p->a[i & 3]    // the root is p's variable, with offset 8, stride 4 and reach 12
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub root: Var,
    pub offset: i64,
    /// The smallest stride of the variable indices; 0 if there are none.
    pub stride: u64,
    /// How many bytes the variable indices are known to be able to add.
    pub reach: u32,
}

impl Place {
    pub fn at(root: Var) -> Self {
        Self {
            root,
            offset: 0,
            stride: 0,
            reach: 0,
        }
    }

    pub fn plus_bytes(self, bytes: i64) -> Self {
        Self {
            offset: self.offset.wrapping_add(bytes),
            ..self
        }
    }

    pub fn plus_index(self, stride: u64, reach: u32) -> Self {
        let smallest_stride = match self.stride {
            0 => stride,
            earlier => stride.min(earlier),
        };
        Self {
            stride: smallest_stride,
            reach: self.reach.saturating_add(reach),
            ..self
        }
    }

    /// Whether the place is a whole number of objects of this size from its root.
    pub fn is_whole(self, size: u64) -> bool {
        self.offset.unsigned_abs().is_multiple_of(size) && self.stride.is_multiple_of(size)
    }
}

/// What lies at a place.
#[derive(Default)]
pub struct Contents {
    /// The objects that start there, outermost first: a struct, its first member, and so on.
    pub terms: SmallVec<[Term; 4]>,
    /// The open struct that has no member there yet, and the offset in it.
    pub gap: Option<(TypeId, u64)>,
}

impl Contents {
    pub fn find(&self, ty: TypeId) -> Option<Term> {
        self.terms.iter().copied().find(|term| term.ty == ty)
    }
}

impl Terms {
    /// What an access chain can reach at `place`, if its root points to `pointee`.
    pub fn contents(&mut self, types: &Types, pointee: Term, place: Place) -> Contents {
        let mut contents = Contents::default();
        let size = types.size(pointee.ty);
        let mut offset = place.offset as u64;
        // An offset outside the pointee leads into a neighbour, as in `p[3].x` and `p[-1].x`.
        if offset >= size && size > 0 && !self.is_open(pointee.ty) {
            offset = place.offset.rem_euclid(size as i64) as u64;
        }
        // Whether the pointer itself, or an array on the way down, can take the variable index.
        let mut takes_index = place.stride.is_multiple_of(size);
        let mut term = pointee;
        loop {
            if offset == 0 && (takes_index || place.stride.is_multiple_of(types.size(term.ty))) {
                contents.terms.push(term);
            }
            let Some((index, part)) = types.part_at(term.ty, offset) else {
                break;
            };
            if let Type::Array { stride, .. } = types[term.ty] {
                takes_index |= place.stride.is_multiple_of(stride);
            }
            offset -= part.offset;
            term = self.part(types, term, index).expect("the part exists");
        }
        let is_before_start = (offset as i64) < 0;
        if self.is_open(term.ty) && !is_before_start {
            contents.gap = Some((term.ty, offset));
        }
        contents
    }
}
