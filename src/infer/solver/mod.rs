//! Chooses a pointee for each variable. It knows facts and offers, and no opcodes.
//!
//! Offers are taken strongest first, and a variable keeps the first that it accepts. Each decision
//! makes new offers along the copies that touch the variable. A fact is visited once for each of a
//! bounded number of trials, so the time is near-linear.
//!
//! This file states the problem. [`fit`] judges an offer, and [`decide`] draws what follows from it.

mod decide;
mod fit;

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::iter::successors;

use smallvec::SmallVec;

use super::Evidence;
use super::places::Place;
use super::terms::{Term, Terms, Var};
use crate::ir::{IdVec, Type, TypeId, Types, define_id};
pub use fit::GapAccess;

/// How strong an offer is, strongest first. Those up to `Signature` are accepted as they are; the
/// others only if they fit what is known of the variable. `docs/types.md` has an example of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// An image, a sampler or the like. No cast turns a pointer into one.
    Handle,
    Declared,
    DebugInfo,
    Signature,
    /// A struct that was rebuilt from the accesses of a whole linked structure.
    Recovered,
    /// A use needs a struct or array, as `p[i].x` does. The largest comes first, since it may hold
    /// the others.
    Aggregate,
    /// All the pointers that are copied in point to this struct: `p = c ? &one : &other`.
    Agreed,
    /// A use needs a scalar, as `*p = 1.0f` does.
    Scalar,
    /// One of the pointers that are copied in points to this type.
    Supplied,
    /// An access that a rewrite made up, such as a word of an expanded `memset`.
    Invented,
    /// An offer that did not fit, since it would cost this many casts.
    Misfit(u8),
}

/// A pointee, and what it was taken from.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub term: Term,
    pub evidence: Evidence,
}

impl Choice {
    pub fn new(term: Term, evidence: Evidence) -> Self {
        Self { term, evidence }
    }
}

/// What is done at a place.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    Read(Term),
    Write(Term),
    /// The address is copied to pointers with this pointee. That need not be the root's:
    /// `f(&p->first)` passes `p` itself.
    Copy(Var),
    /// A `getelementptr` takes the place for this aggregate. If it is not, that costs no cast.
    Indexed(TypeId),
}

define_id!(FactId);
define_id!(OfferId);

#[derive(Clone, Copy)]
struct Offer {
    var: Var,
    choice: Choice,
    rank: Rank,
    /// The one before it to the same variable.
    earlier: Option<OfferId>,
}

/// The two lists that a fact can be on: its root's uses, and for a copy, its target's sources.
#[derive(Clone, Copy)]
enum Side {
    Uses,
    Sources,
}

/// A use of a place.
#[derive(Clone)]
struct Fact {
    place: Place,
    usage: Use,
    /// The next on the list of each side.
    next: [Option<FactId>; 2],
}

/// The ends of a linked list. Two are joined in constant time when their variables become one.
#[derive(Clone, Copy)]
struct FactList {
    first: FactId,
    last: FactId,
}

#[derive(Clone, Default)]
struct Variable {
    /// The variable that this one has been made equal to.
    parent: Option<Var>,
    choice: Option<Choice>,
    /// The list of each side.
    facts: [Option<FactList>; 2],
    last_offer: Option<OfferId>,
    /// How many offers have been tried for their fit.
    trials: u8,
    is_parameter: bool,
}

/// Each trial visits all the facts of its variable.
const MAX_TRIALS: u8 = 12;

#[derive(Clone, Default)]
pub struct Solver {
    pub terms: Terms,
    variables: IdVec<Var, Variable>,
    facts: IdVec<FactId, Fact>,
    offers: IdVec<OfferId, Offer>,
    /// The offers not yet taken: by rank, then largest first, then oldest first.
    queue: BTreeMap<(Rank, Reverse<u64>), VecDeque<OfferId>>,
    /// Pairs of variables that should be equal, since they stand for one pointer in memory.
    links: Vec<(Var, Var)>,
}

impl Solver {
    /// Makes `var` point to storage of a fixed type.
    pub fn fix(&mut self, var: Var, storage: Term) {
        self.variables.entry(var).choice = Some(Choice::new(storage, Evidence::Storage));
    }

    /// Callers may pass a parameter anything that starts with what it needs.
    pub fn mark_parameter(&mut self, var: Var) {
        self.variables.entry(var).is_parameter = true;
    }

    /// Asks that two terms of one type have the same variables. Before solving, this cannot fail.
    pub fn equate(&mut self, types: &Types, left: Term, right: Term) {
        if left.ty != right.ty || left.first_var == right.first_var {
            return;
        }
        for index in 0..self.terms.var_count(types, left.ty) {
            self.links.push((left.var(index), right.var(index)));
        }
    }

    pub fn add_use(&mut self, types: &Types, place: Place, usage: Use) {
        let fact = self.facts.push(Fact {
            place,
            usage,
            next: [None; 2],
        });
        let alone = FactList {
            first: fact,
            last: fact,
        };
        self.append(place.root, Side::Uses, alone);
        if let Use::Copy(target) = usage {
            self.append(target, Side::Sources, alone);
        }
        self.apply(types, fact);
    }

    /// Proposes that `place` holds `choice`. That is an offer to its root if the place is a whole
    /// number of such objects away: a `float` at `p + 8` makes one, and a `float4` there does not.
    pub fn suggest(&mut self, types: &Types, place: Place, choice: Choice) {
        if !place.is_whole(types.size(choice.term.ty)) {
            return;
        }
        let rank = match types[choice.term.ty] {
            Type::HandleBody(_) => Rank::Handle,
            Type::Array { .. } | Type::Struct(_) if place.offset == 0 => Rank::Aggregate,
            _ => Rank::Scalar,
        };
        self.offer(types, place.root, choice, rank);
    }

    pub fn offer(&mut self, types: &Types, var: Var, choice: Choice, rank: Rank) {
        let var = self.find(var);
        if self.variables[var].choice.is_some() || self.was_offered(var, choice.term.ty, rank) {
            return;
        }
        let id = self.offers.push(Offer {
            var,
            choice,
            rank,
            earlier: self.variables[var].last_offer,
        });
        self.variables[var].last_offer = Some(id);
        let priority = (rank, Reverse(types.size(choice.term.ty)));
        self.queue.entry(priority).or_default().push_back(id);
    }

    /// Whether one of the latest offers to `var` was this one.
    fn was_offered(&self, var: Var, ty: TypeId, rank: Rank) -> bool {
        let latest = self.variables[var].last_offer;
        successors(latest, |&id| self.offers[id].earlier)
            .take(MAX_TRIALS.into())
            .any(|id| self.offers[id].rank == rank && self.offers[id].choice.term.ty == ty)
    }

    pub fn choice(&mut self, var: Var) -> Option<Choice> {
        let var = self.find(var);
        self.variables[var].choice
    }

    /// Every use that has been stated.
    pub fn uses(&self) -> impl Iterator<Item = (Place, Use)> {
        self.facts.values().map(|fact| (fact.place, fact.usage))
    }

    /// The pairs of variables that are yet to be made equal.
    pub fn links(&self) -> &[(Var, Var)] {
        &self.links
    }

    /// The pointees that have been fixed or offered.
    pub fn proposed_pointees(&self) -> impl Iterator<Item = (Var, TypeId)> {
        let variables = self.variables.iter();
        let fixed = variables.filter_map(|(var, variable)| Some((var, variable.choice?.term.ty)));
        fixed.chain(
            self.offers
                .values()
                .map(|offer| (offer.var, offer.choice.term.ty)),
        )
    }

    pub fn is_unused_parameter(&self, var: Var) -> bool {
        let variable = self.variables.get(var);
        variable.is_some_and(|variable| {
            variable.is_parameter && variable.facts[Side::Uses as usize].is_none()
        })
    }

    /// The representative of the variables that are equal to `var`. The walk halves its path.
    pub fn find(&mut self, mut var: Var) -> Var {
        while let Some(parent) = self.variables.entry(var).parent {
            let next = self.variables[parent].parent.unwrap_or(parent);
            self.variables[var].parent = Some(next);
            var = next;
        }
        var
    }

    fn append(&mut self, var: Var, side: Side, more: FactList) {
        let var = self.find(var);
        match &mut self.variables[var].facts[side as usize] {
            Some(list) => {
                self.facts[list.last].next[side as usize] = Some(more.first);
                list.last = more.last;
            }
            empty => *empty = Some(more),
        }
    }

    fn facts_of(&self, var: Var, side: Side) -> SmallVec<[FactId; 16]> {
        let first = self.variables[var].facts[side as usize].map(|list| list.first);
        successors(first, |&fact| self.facts[fact].next[side as usize]).collect()
    }
}
