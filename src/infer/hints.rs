//! Turns what the input says about types into offers: declarations, debug info, kernel signatures and TBAA.

use hashbrown::HashMap;

use super::Evidence;
use super::rebuild::{Drafts, SourceType, Structs};
use super::rules::Findings;
use super::solver::{Choice, Rank, Solver};
use super::terms::{Place, Term, Var};
use crate::ir::{ClaimSource, Module, Subject, Type, TypeId, Types};
use crate::limits;

/// Offers the pointees of typed-pointer input and of debug info.
pub fn offer_claims(module: &mut Module, found: &Findings, solver: &mut Solver) {
    let Module {
        types,
        hints,
        debug,
        ..
    } = module;
    let mut claims = Claims {
        types,
        solver,
        erased: HashMap::new(),
    };
    for claim in &hints.claims {
        let (rank, evidence) = match claim.source {
            ClaimSource::Declared => (Rank::Declared, Evidence::Declared),
            ClaimSource::DebugInfo => (Rank::DebugInfo, Evidence::DebugInfo),
        };
        if let Some(subject) = subject_term(claims.types, found, claims.solver, claim.subject) {
            claims.impose(subject, claim.ty, (rank, evidence), 0);
        }
    }
    for &(record, place) in &found.records {
        if let Some(pointee) = debug.records[record]
            .operand_type
            .and_then(|ty| claims.types.pointee(ty))
        {
            claims.record(place, pointee);
        }
    }
}

pub fn subject_term(
    types: &Types,
    found: &Findings,
    solver: &mut Solver,
    subject: Subject,
) -> Option<Term> {
    match subject {
        Subject::Parameter(function, index) => found.functions[function]
            .parameters
            .get(index as usize)
            .copied(),
        Subject::Result(function) => Some(found.functions[function].result),
        Subject::Global(global) => Some(found.globals[global].1),
        Subject::Member(owner, offset) => {
            let (index, _) = types
                .part_at(owner, offset)
                .filter(|(_, member)| member.offset == offset)?;
            let owner = solver.terms.fresh(types, owner);
            solver.terms.part(types, owner, index)
        }
    }
}

struct Claims<'a> {
    types: &'a mut Types,
    solver: &'a mut Solver,
    erased: HashMap<TypeId, TypeId>,
}

impl Claims<'_> {
    /// Offers each pointer in `term` the pointee that it has in `claimed`.
    fn impose(&mut self, term: Term, claimed: TypeId, strength: (Rank, Evidence), depth: u32) {
        if depth > limits::NESTING || self.solver.terms.slot_count(self.types, term.ty) == 0 {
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
                let Some(target) = self.pointee_term(pointee) else {
                    return;
                };
                // A parameter that is passed in memory has its storage already.
                let target = self
                    .solver
                    .choice(term.slots)
                    .map_or(target, |fixed| fixed.term);
                let rank = if matches!(self.types[target.ty], Type::HandleBody(_)) {
                    Rank::Handle
                } else {
                    strength.0
                };
                self.solver.offer(
                    self.types,
                    term.slots,
                    Choice {
                        term: target,
                        evidence: strength.1,
                    },
                    rank,
                );
                self.impose(target, pointee, strength, depth + 1);
            }
            (Type::Array { .. }, Type::Array { element, .. }) => {
                let part = self.solver.terms.part(self.types, term, 0);
                part.into_iter()
                    .for_each(|part| self.impose(part, element, strength, depth + 1));
            }
            (Type::Struct(_), Type::Struct(id)) => {
                for index in 0..self.types[id].members.len() {
                    let member = self.types[id].members[index].ty;
                    let part = self.solver.terms.part(self.types, term, index as u64);
                    part.into_iter()
                        .for_each(|part| self.impose(part, member, strength, depth + 1));
                }
            }
            _ => {}
        }
    }

    /// A source variable holds or lives at `place`. After inlining several may, at different types.
    fn record(&mut self, place: Place, pointee: TypeId) {
        let Some(mut term) = self.pointee_term(pointee) else {
            return;
        };
        match self.solver.choice(place.root) {
            Some(fixed) => {
                term = self
                    .solver
                    .terms
                    .contents(self.types, fixed.term, place)
                    .find(term.ty)
                    .unwrap_or(term)
            }
            None => self.solver.suggest(
                self.types,
                place,
                Choice {
                    term,
                    evidence: Evidence::DebugInfo,
                },
            ),
        }
        self.impose(term, pointee, (Rank::DebugInfo, Evidence::DebugInfo), 0);
    }

    fn pointee_term(&mut self, pointee: TypeId) -> Option<Term> {
        let is_object = !matches!(self.types[pointee], Type::Void | Type::Function(_));
        let ty = is_object.then(|| self.types.map_pointees(pointee, &mut self.erased, |_| None))?;
        Some(self.solver.terms.fresh(self.types, ty))
    }
}

/// Offers the types that `kernel_arg_base_type` and TBAA name.
pub fn offer_source_types(
    module: &Module,
    found: &Findings,
    drafts: &Drafts,
    structs: &Structs,
    solver: &mut Solver,
) {
    let types = &module.types;
    let choice = |solver: &mut Solver, source: SourceType, evidence| {
        Some(Choice {
            term: solver.terms.fresh(types, source.resolve(structs)?),
            evidence,
        })
    };
    for &(var, pointee) in &drafts.kernel_pointees {
        if let Some(choice) = choice(solver, pointee, Evidence::KernelSignature) {
            solver.offer(types, var, choice, Rank::Signature);
        }
    }
    let suggest = |solver: &mut Solver, place: Place, source: Option<SourceType>| {
        let is_open = solver.choice(place.root).is_none();
        if let Some(choice) = source
            .filter(|_| is_open)
            .and_then(|source| choice(solver, source, Evidence::Tbaa))
        {
            solver.suggest(types, place, choice);
        }
    };
    let pointer_var = |term: Term| -> Option<Var> { types.space(term.ty).map(|_| term.slots) };
    for access in &found.tagged {
        let tag = module.hints.tags[access.tag];
        let start = Place {
            offset: access.place.offset.wrapping_sub(tag.offset as i64),
            ..access.place
        };
        suggest(solver, start, drafts.nodes[tag.base].structure);
        if let Some(var) = pointer_var(access.value) {
            suggest(solver, Place::at(var), drafts.nodes[tag.scalar].pointee);
        }
    }
    // Members that no code touches are known from their owner's node alone.
    for (id, node) in module.hints.tbaa_types.iter() {
        let Some(owner) = drafts.nodes[id]
            .structure
            .and_then(|owner| owner.resolve(structs))
        else {
            continue;
        };
        for &(offset, field) in &node.fields {
            if let Some(var) = subject_term(types, found, solver, Subject::Member(owner, offset))
                .and_then(pointer_var)
            {
                suggest(solver, Place::at(var), drafts.nodes[field].pointee);
            }
        }
    }
}
