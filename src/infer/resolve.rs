//! Turns a solved term into a type with pointees, weakening those that SPIR-V cannot spell.
//!
//! Only a pointer directly to a struct can be declared ahead of its pointee. So the walk stops at
//! such a pointer, and every cycle that it still finds must be cut:
//!
//! ```c
//! struct Node { struct Node *next; };            // stays
//! struct Pair { struct Pair (*halves)[2]; };     // becomes `char *halves`
//! ```

use smallvec::SmallVec;

use super::Evidence;
use super::solver::Solver;
use super::terms::{Term, Var};
use crate::ir::{IdVec, StructId, Type, TypeId, Types};

/// Longer chains of pointers to pointers end in bytes.
const MAX_INDIRECTIONS: u32 = 32;
/// Deeper walks are cut in the same way, which bounds the stack.
const MAX_DEPTH: u32 = 512;

#[derive(Clone, Copy, Default)]
enum PointeeState {
    #[default]
    Unvisited,
    InProgress,
    Done(Resolved),
    /// It became bytes.
    Weakened,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StructState {
    #[default]
    Unvisited,
    InProgress,
    Done,
}

#[derive(Clone, Copy)]
struct Resolved {
    ty: TypeId,
    /// The most pointers that one path through the type follows: 2 for `int **`.
    indirections: u32,
}

impl Resolved {
    const BYTES: Self = Self::leaf(TypeId::I8);

    /// A type at which the walk stops.
    const fn leaf(ty: TypeId) -> Self {
        Self {
            ty,
            indirections: 0,
        }
    }
}

/// The private methods give `None` for a term that closes a cycle.
pub struct Resolver<'a> {
    pub types: &'a mut Types,
    solver: Solver,
    pointees: IdVec<Var, PointeeState>,
    shared_structs: IdVec<TypeId, StructState>,
}

impl<'a> Resolver<'a> {
    pub fn new(types: &'a mut Types, solver: Solver) -> Self {
        Self {
            types,
            solver,
            pointees: IdVec::default(),
            shared_structs: IdVec::default(),
        }
    }

    pub fn type_of(&mut self, term: Term) -> TypeId {
        let resolved = self.term(term, 0);
        resolved.expect("a cycle has a pointer, which cuts it").ty
    }

    /// The evidence behind the first pointer of a term that has been resolved.
    pub fn evidence(&mut self, term: Term) -> Option<Evidence> {
        if self.solver.terms.var_count(self.types, term.ty) == 0 {
            return None;
        }
        let var = self.solver.find(term.first_var);
        match self.pointees.entry(var) {
            PointeeState::Weakened => Some(Evidence::Weakened),
            _ => Some(self.solver.choice(var)?.evidence),
        }
    }

    fn term(&mut self, term: Term, depth: u32) -> Option<Resolved> {
        if !self.types.holds_pointers(term.ty) {
            return Some(Resolved::leaf(term.ty));
        }
        match self.types[term.ty] {
            Type::Pointer { space, .. } => {
                let pointee = self.pointee(term.first_var, depth)?;
                let ty = match self.types[pointee.ty] {
                    Type::HandleBody(handle) => self.types.intern(Type::Handle(handle)),
                    _ => self.types.pointer_to(space, pointee.ty),
                };
                let indirections = pointee.indirections + 1;
                Some(Resolved { ty, indirections })
            }
            Type::Array {
                element,
                len,
                stride,
            } => {
                let element = Term {
                    ty: element,
                    ..term
                };
                let element = self.term(element, depth + 1)?;
                let ty = self.types.intern(Type::Array {
                    element: element.ty,
                    len,
                    stride,
                });
                Some(Resolved { ty, ..element })
            }
            Type::Struct(_) if self.solver.terms.var_count(self.types, term.ty) == 0 => {
                self.shared_struct(term, depth)
            }
            Type::Struct(id) => self.literal_struct(term, id, depth),
            _ => Some(Resolved::leaf(term.ty)),
        }
    }

    /// Such a struct keeps its id, since its members are retyped in place. They are walked for the
    /// cycles that pass through them.
    fn shared_struct(&mut self, term: Term, depth: u32) -> Option<Resolved> {
        match *self.shared_structs.entry(term.ty) {
            StructState::Done => return Some(Resolved::leaf(term.ty)),
            StructState::InProgress => return None,
            StructState::Unvisited => {}
        }
        self.shared_structs[term.ty] = StructState::InProgress;
        if self.members(term, depth).is_none() {
            // It is walked again once a pointer further out has cut the cycle.
            self.shared_structs[term.ty] = StructState::Unvisited;
            return None;
        }
        self.shared_structs[term.ty] = StructState::Done;
        Some(Resolved::leaf(term.ty))
    }

    /// A struct with variables of its own becomes a new type.
    fn literal_struct(&mut self, term: Term, id: StructId, depth: u32) -> Option<Resolved> {
        let members = self.members(term, depth)?;
        let mut definition = self.types[id].clone();
        let mut indirections = 0;
        for (member, resolved) in definition.members.iter_mut().zip(members) {
            member.ty = resolved.ty;
            indirections = indirections.max(resolved.indirections);
        }
        let ty = self.types.add_struct(definition);
        Some(Resolved { ty, indirections })
    }

    fn members(&mut self, whole: Term, depth: u32) -> Option<SmallVec<[Resolved; 8]>> {
        let mut members = SmallVec::new();
        for index in 0..self.types.part_count(whole.ty) {
            let member = self.solver.terms.part(self.types, whole, index)?;
            members.push(self.term(member, depth + 1)?);
        }
        Some(members)
    }

    /// The innermost pointer on a cycle is the first to hear of it, and becomes a pointer to bytes.
    fn pointee(&mut self, var: Var, depth: u32) -> Option<Resolved> {
        let var = self.solver.find(var);
        match *self.pointees.entry(var) {
            PointeeState::InProgress => return None,
            PointeeState::Done(resolved) => return Some(resolved),
            PointeeState::Weakened => return Some(Resolved::BYTES),
            PointeeState::Unvisited => {}
        }
        let Some(choice) = self.solver.choice(var) else {
            return Some(Resolved::BYTES);
        };
        let ty = choice.term.ty;
        if !self.types.holds_pointers(ty) || self.solver.terms.is_shared(self.types, ty) {
            return Some(Resolved::leaf(ty));
        }

        self.pointees[var] = PointeeState::InProgress;
        // Storage keeps its type. No cycle passes through the address of a variable.
        let is_storage = depth == 0 && choice.evidence == Evidence::Storage;
        if depth < MAX_DEPTH
            && let Some(resolved) = self.term(choice.term, depth + 1)
            && (is_storage || resolved.indirections < MAX_INDIRECTIONS)
        {
            self.pointees[var] = PointeeState::Done(resolved);
            return Some(resolved);
        }
        self.pointees[var] = PointeeState::Weakened;
        Some(Resolved::BYTES)
    }
}
