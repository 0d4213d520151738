//! Terms: types whose pointers point to variables.
//!
//! `{ ptr, i32, [4 x ptr] }` has two variables, one for the first member and one that the four
//! elements share. Each value of that type has two of its own. A named struct with the same members
//! has two for the whole module, since SPIR-V gives a member one type.

use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::ir::{Id, IdVec, Struct, Type, TypeId, Types, define_id};

define_id!(
    /// Stands for the pointee of some pointers.
    Var
);

/// A type without pointees, and a run of [`Terms::var_count`] variables for the pointers in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub ty: TypeId,
    /// For a pointer, its only one.
    pub first_var: Var,
}

impl Term {
    pub fn var(self, index: u32) -> Var {
        Var::at(self.first_var.index() + index as usize)
    }
}

/// A literal struct with more pointers than this shares its variables, as a named one does.
/// Nesting could otherwise give it exponentially many.
const MAX_OWN_VARS: u32 = 64;

/// How the variables of a type are numbered.
#[derive(Clone, Default)]
struct Numbering {
    /// How many each term of the type has for itself.
    own_count: u32,
    /// For a struct, the index of each member's first.
    member_starts: SmallVec<[u32; 4]>,
    /// For a struct whose variables the whole module shares, the first of them.
    first_shared: Option<Var>,
}

#[derive(Clone, Default)]
pub struct Terms {
    numberings: IdVec<TypeId, Option<Numbering>>,
    total_vars: usize,
    /// Structs that are being rebuilt. They have gaps and an unknown size.
    open_structs: HashSet<TypeId>,
}

impl Terms {
    /// A term with new variables.
    pub fn fresh(&mut self, types: &Types, ty: TypeId) -> Term {
        let count = self.var_count(types, ty);
        let first_var = self.new_vars(count);
        Term { ty, first_var }
    }

    /// Makes `count` variables, and returns the first.
    pub fn new_vars(&mut self, count: u32) -> Var {
        let first = Var::at(self.total_vars);
        self.total_vars += count as usize;
        first
    }

    /// How many variables there are.
    pub fn len(&self) -> usize {
        self.total_vars
    }

    /// How many variables each term of this type has for itself.
    pub fn var_count(&mut self, types: &Types, ty: TypeId) -> u32 {
        if types.holds_pointers(ty) || types.is_aggregate(ty) {
            self.numbering(types, ty).own_count
        } else {
            0
        }
    }

    /// Whether `ty` is a struct whose variables are the same wherever it occurs.
    pub fn is_shared(&mut self, types: &Types, ty: TypeId) -> bool {
        self.numbering(types, ty).first_shared.is_some()
    }

    /// Counts `ty` and its parts among the used types, even if no term holds it.
    pub fn mark_used(&mut self, types: &Types, ty: TypeId) {
        self.var_count(types, ty);
    }

    /// Whether some term has held this aggregate or pointer so far.
    pub fn is_used(&self, ty: TypeId) -> bool {
        self.numberings.get(ty).is_some_and(Option::is_some)
    }

    pub fn used_types(&self) -> impl Iterator<Item = TypeId> {
        self.numberings.ids().filter(|&ty| self.is_used(ty))
    }

    pub fn mark_open(&mut self, ty: TypeId) {
        self.open_structs.insert(ty);
    }

    pub fn is_open(&self, ty: TypeId) -> bool {
        // Mostly none is, and that test needs no hash.
        !self.open_structs.is_empty() && self.open_structs.contains(&ty)
    }

    /// A member, element or lane.
    pub fn part(&mut self, types: &Types, whole: Term, index: u64) -> Option<Term> {
        let ty = types.part(whole.ty, index)?.ty;
        if !types.holds_pointers(ty) || types.as_struct(whole.ty).is_none() {
            return Some(Term { ty, ..whole });
        }
        let numbering = self.numbering(types, whole.ty);
        let first_of_struct = numbering.first_shared.unwrap_or(whole.first_var);
        let start = numbering.member_starts[index as usize];
        let first_var = Var::at(first_of_struct.index() + start as usize);
        Some(Term { ty, first_var })
    }

    fn numbering(&mut self, types: &Types, ty: TypeId) -> &Numbering {
        if self.numberings.entry(ty).is_none() {
            self.numberings[ty] = Some(self.number(types, ty));
        }
        self.numberings[ty].get_or_insert_default()
    }

    fn number(&mut self, types: &Types, ty: TypeId) -> Numbering {
        let own_count = match types[ty] {
            Type::Struct(id) => return self.number_struct(types, &types[id]),
            Type::Array { element, .. } => self.var_count(types, element),
            Type::Pointer { .. } => 1,
            _ => 0,
        };
        Numbering {
            own_count,
            ..Numbering::default()
        }
    }

    fn number_struct(&mut self, types: &Types, definition: &Struct) -> Numbering {
        let mut numbering = Numbering::default();
        numbering.member_starts.reserve(definition.members.len());
        let mut count = 0;
        for member in &definition.members {
            numbering.member_starts.push(count);
            count += self.var_count(types, member.ty);
        }
        if definition.name.is_some() || count > MAX_OWN_VARS {
            numbering.first_shared = Some(self.new_vars(count));
        } else {
            numbering.own_count = count;
        }
        numbering
    }
}
