//! Types whose pointers point to variables, and how to find one inside another.

use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::ir::{Id, IdVec, Type, TypeId, Types, define_id};

define_id!(
    /// Stands for the pointee of some pointers.
    Var
);

/// A type without pointees, and the run of variables for the pointers in it. All elements of an
/// array share theirs. A named struct has none here: its members' are shared by the whole module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub ty: TypeId,
    pub slots: Var,
}

impl Term {
    pub fn slot(self, index: u32) -> Var {
        Var::at(self.slots.index() + index as usize)
    }
}

/// An address: a pointer whose pointee is `root`, plus bytes, plus perhaps some multiple of `stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub root: Var,
    pub offset: i64,
    /// The smallest stride of the variable indices; 0 if there are none.
    pub stride: u64,
    /// How many bytes the variable indices are known to be able to add, as in `a[i & 7]`.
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

    /// Whether the place is a whole number of objects of this size from its root.
    pub fn is_whole(self, size: u64) -> bool {
        self.offset.unsigned_abs().is_multiple_of(size) && self.stride.is_multiple_of(size)
    }
}

/// What lies at a place.
#[derive(Default)]
pub struct Contents {
    /// The objects that start there, outermost first.
    pub terms: SmallVec<[Term; 4]>,
    /// Or else the open struct in which nothing is known there, and the offset in it.
    pub gap: Option<(TypeId, u64)>,
}

impl Contents {
    pub fn find(&self, ty: TypeId) -> Option<Term> {
        self.terms.iter().copied().find(|term| term.ty == ty)
    }
}

/// A literal struct with more pointers than this shares its variables, as a named one does.
/// Nesting could otherwise give it exponentially many.
const MOST_SLOTS: u32 = 64;

#[derive(Clone, Default)]
struct Layout {
    slot_count: u32,
    /// For a struct, the first slot of each member.
    starts: SmallVec<[u32; 4]>,
    /// For a struct whose variables are shared, the first of them.
    shared: Option<Var>,
}

#[derive(Clone, Default)]
pub struct Terms {
    layouts: IdVec<TypeId, Option<Layout>>,
    variable_count: usize,
    /// Structs that are being rebuilt. They have gaps and an unknown size.
    pub open_structs: HashSet<TypeId>,
}

impl Terms {
    /// A term with new variables.
    pub fn fresh(&mut self, types: &Types, ty: TypeId) -> Term {
        let count = self.slot_count(types, ty);
        Term {
            ty,
            slots: self.variables(count),
        }
    }

    pub fn variables(&mut self, count: u32) -> Var {
        self.variable_count += count as usize;
        Var::at(self.variable_count - count as usize)
    }

    pub fn slot_count(&mut self, types: &Types, ty: TypeId) -> u32 {
        if types.holds_pointers(ty) || types.is_aggregate(ty) {
            self.layout(types, ty).slot_count
        } else {
            0
        }
    }

    /// Whether `ty` is a struct whose variables are the same wherever it occurs.
    pub fn is_shared(&mut self, types: &Types, ty: TypeId) -> bool {
        self.layout(types, ty).shared.is_some()
    }

    /// The aggregates that some term has held so far, which are those that the module uses.
    pub fn known_types(&self) -> impl Iterator<Item = TypeId> {
        self.layouts
            .iter()
            .filter(|(_, layout)| layout.is_some())
            .map(|(ty, _)| ty)
    }

    fn layout(&mut self, types: &Types, ty: TypeId) -> &Layout {
        if self.layouts.entry(ty).is_none() {
            self.layouts[ty] = Some(self.lay_out(types, ty));
        }
        self.layouts[ty].get_or_insert_default()
    }

    fn lay_out(&mut self, types: &Types, ty: TypeId) -> Layout {
        match types[ty] {
            Type::Pointer { .. } => Layout {
                slot_count: 1,
                ..Layout::default()
            },
            Type::Array { element, .. } => Layout {
                slot_count: self.slot_count(types, element),
                ..Layout::default()
            },
            Type::Struct(id) => {
                let mut total = 0;
                let mut start_of = |ty| {
                    let start = total;
                    total += self.slot_count(types, ty);
                    start
                };
                let starts = types[id]
                    .members
                    .iter()
                    .map(|member| start_of(member.ty))
                    .collect();
                let shared =
                    (types[id].name.is_some() || total > MOST_SLOTS).then(|| self.variables(total));
                Layout {
                    slot_count: if shared.is_some() { 0 } else { total },
                    starts,
                    shared,
                }
            }
            _ => Layout::default(),
        }
    }

    /// A member, element or lane.
    pub fn part(&mut self, types: &Types, whole: Term, index: u64) -> Option<Term> {
        let ty = types.part(whole.ty, index)?.ty;
        if !types.holds_pointers(ty) || types.as_struct(whole.ty).is_none() {
            return Some(Term { ty, ..whole });
        }
        let layout = self.layout(types, whole.ty);
        let members = Term {
            ty,
            slots: layout.shared.unwrap_or(whole.slots),
        };
        Some(Term {
            ty,
            slots: members.slot(layout.starts[index as usize]),
        })
    }

    /// What an access chain can reach at `place`, if its root points to `pointee`.
    pub fn contents(&mut self, types: &Types, pointee: Term, place: Place) -> Contents {
        let mut contents = Contents::default();
        let is_open =
            |terms: &Self, ty| !terms.open_structs.is_empty() && terms.open_structs.contains(&ty);
        let size = types.size(pointee.ty);
        let mut offset = match size {
            _ if (place.offset as u64) < size => place.offset as u64,
            1.. if !is_open(self, pointee.ty) => place.offset.rem_euclid(size as i64) as u64,
            _ => place.offset as u64,
        };
        let mut term = pointee;
        let mut is_indexed = place.stride.is_multiple_of(size);
        loop {
            if offset == 0 && (is_indexed || place.stride.is_multiple_of(types.size(term.ty))) {
                contents.terms.push(term);
            }
            let Some((index, member)) = types.part_at(term.ty, offset) else {
                contents.gap =
                    (is_open(self, term.ty) && offset as i64 >= 0).then_some((term.ty, offset));
                return contents;
            };
            is_indexed |= matches!(types[term.ty], Type::Array { stride, .. } if place.stride.is_multiple_of(stride));
            offset -= member.offset;
            term = self.part(types, term, index).expect("the part exists");
        }
    }
}
