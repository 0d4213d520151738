//! Turns claims into offers. A claim states a whole type, and makes an offer for each pointer in it:
//! that a parameter is an `int **` offers `ptr` to the parameter, and `int` to that `ptr`.

use hashbrown::HashMap;

use super::Evidence;
use crate::infer::findings::Findings;
use crate::infer::places::Place;
use crate::infer::solver::{Choice, Rank, Solver};
use crate::infer::terms::{Term, Var};
use crate::ir::{Claim, ClaimSource, Type, TypeId, Types};
use crate::limits;

pub struct Claims<'a> {
    types: &'a mut Types,
    findings: &'a Findings,
    solver: &'a mut Solver,
    /// Each claimed type without its pointees.
    erased: HashMap<TypeId, TypeId>,
}

impl<'a> Claims<'a> {
    pub fn new(types: &'a mut Types, findings: &'a Findings, solver: &'a mut Solver) -> Self {
        Self {
            types,
            findings,
            solver,
            erased: HashMap::new(),
        }
    }

    pub fn offer_all(&mut self, claims: &[Claim]) {
        for claim in claims {
            let terms = &mut self.solver.terms;
            if let Some(term) = self.findings.term_of(self.types, terms, claim.subject) {
                self.impose(term, claim.ty, claim.source, 0);
            }
        }
    }

    /// A debug record says that `pointer` is the type of a pointer to `place`. After inlining several
    /// may, at different types, so the pointee itself is only suggested.
    pub fn offer_record(&mut self, place: Place, pointer: TypeId) {
        let Some(pointee) = self.types.pointee(pointer) else {
            return;
        };
        let Some(mut term) = self.erased_term(pointee) else {
            return;
        };
        if let Some(storage) = self.solver.choice(place.root) {
            let contents = self.solver.terms.contents(self.types, storage.term, place);
            term = contents.find(term.ty).unwrap_or(term);
        } else {
            let choice = Choice::new(term, Evidence::DebugInfo);
            self.solver.suggest(self.types, place, choice);
        }
        self.impose(term, pointee, ClaimSource::DebugInfo, 0);
    }

    /// Offers each pointer in `term` the pointee that it has in `claimed`.
    fn impose(&mut self, term: Term, claimed: TypeId, source: ClaimSource, depth: u32) {
        if depth > limits::NESTING || self.solver.terms.var_count(self.types, term.ty) == 0 {
            return;
        }
        match (self.types[term.ty], self.types[claimed]) {
            (
                Type::Pointer { .. },
                Type::Pointer {
                    pointee: Some(pointee),
                    ..
                },
            ) => {
                self.impose_pointee(term.first_var, pointee, source, depth);
            }
            (Type::Array { .. }, Type::Array { element, .. }) => {
                if let Some(part) = self.solver.terms.part(self.types, term, 0) {
                    self.impose(part, element, source, depth + 1);
                }
            }
            (Type::Struct(_), Type::Struct(id)) => {
                for index in 0..self.types[id].members.len() {
                    let member = self.types[id].members[index].ty;
                    if let Some(part) = self.solver.terms.part(self.types, term, index as u64) {
                        self.impose(part, member, source, depth + 1);
                    }
                }
            }
            _ => {}
        }
    }

    fn impose_pointee(&mut self, var: Var, pointee: TypeId, source: ClaimSource, depth: u32) {
        let Some(mut term) = self.erased_term(pointee) else {
            return;
        };
        // A parameter that is passed in memory has its storage already.
        if let Some(storage) = self.solver.choice(var) {
            term = storage.term;
        }
        let (mut rank, evidence) = match source {
            ClaimSource::Declared => (Rank::Declared, Evidence::Declared),
            ClaimSource::DebugInfo => (Rank::DebugInfo, Evidence::DebugInfo),
        };
        if matches!(self.types[term.ty], Type::HandleBody(_)) {
            rank = Rank::Handle;
        }
        let choice = Choice::new(term, evidence);
        self.solver.offer(self.types, var, choice, rank);
        self.impose(term, pointee, source, depth + 1);
    }

    /// A claimed pointee with new variables in place of its own pointees. None if it is no object.
    fn erased_term(&mut self, pointee: TypeId) -> Option<Term> {
        if matches!(self.types[pointee], Type::Void | Type::Function(_)) {
            return None;
        }
        let ty = self.types.map_pointees(pointee, &mut self.erased, |_| None);
        Some(self.solver.terms.fresh(self.types, ty))
    }
}
