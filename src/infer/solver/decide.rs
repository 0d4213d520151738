//! Takes the offers in order, and draws what follows from each decision.

use super::{Choice, Fact, FactId, Offer, Rank, Side, Solver, Use};
use crate::infer::places::Place;
use crate::infer::terms::{Term, Var};
use crate::ir::{Type, Types};

impl Solver {
    pub fn solve(&mut self, types: &Types) {
        loop {
            while let Some((left, right)) = self.links.pop() {
                self.unify(types, left, right);
            }
            let Some(offer) = self.take_strongest_offer() else {
                return;
            };
            let var = self.find(offer.var);
            if self.variables[var].choice.is_none() {
                self.consider(types, var, offer.choice, offer.rank);
            }
        }
    }

    fn take_strongest_offer(&mut self) -> Option<Offer> {
        loop {
            let mut strongest = self.queue.first_entry()?;
            if let Some(id) = strongest.get_mut().pop_front() {
                return Some(self.offers[id]);
            }
            strongest.remove();
        }
    }

    pub(super) fn decide(&mut self, types: &Types, var: Var, choice: Choice) {
        self.variables[var].choice = Some(choice);
        // Both lists are taken first, since a fact that is added meanwhile is applied at once.
        let uses = self.facts_of(var, Side::Uses);
        let sources = self.facts_of(var, Side::Sources);
        for fact in uses.into_iter().chain(sources) {
            self.apply(types, fact);
        }
    }

    /// Draws what follows from a fact, given the decisions so far.
    pub(super) fn apply(&mut self, types: &Types, fact: FactId) {
        let Fact { place, usage, .. } = self.facts[fact];
        match usage {
            Use::Read(value) | Use::Write(value) => self.apply_access(types, place, usage, value),
            Use::Copy(target) => self.apply_copy(types, place, target),
            Use::Indexed(_) => {}
        }
    }

    /// The object at `place` that has the type of `like`, if it holds pointers and the root is decided.
    fn pointers_at(&mut self, types: &Types, place: Place, like: Term) -> Option<Term> {
        if !types.holds_pointers(like.ty) {
            return None;
        }
        let root = self.choice(place.root)?;
        self.terms.contents(types, root.term, place).find(like.ty)
    }

    /// A value is loaded or stored. A pointer can be cast on the way, and an aggregate cannot.
    fn apply_access(&mut self, types: &Types, place: Place, usage: Use, value: Term) {
        let Some(stored) = self.pointers_at(types, place, value) else {
            return;
        };
        if stored.first_var == value.first_var {
            return;
        }
        if types.space(value.ty).is_none() {
            self.equate(types, stored, value);
            return;
        }
        let (from, to) = match usage {
            Use::Read(_) => (stored, value),
            _ => (value, stored),
        };
        self.add_use(types, Place::at(from.first_var), Use::Copy(to.first_var));
    }

    /// Whichever end of a copy is decided makes offers to the other.
    fn apply_copy(&mut self, types: &Types, source: Place, target: Var) {
        match (self.choice(source.root), self.choice(target)) {
            (Some(root), None) => self.supply(types, root, source, target),
            (None, Some(needed)) => self.suggest(types, source, needed),
            // Both ends see the same memory, so the pointers in it agree.
            (Some(_), Some(needed)) => {
                if let Some(passed) = self.pointers_at(types, source, needed.term) {
                    self.equate(types, passed, needed.term);
                }
            }
            (None, None) => {}
        }
    }

    /// Offers `target` each object that starts at `place`.
    ///
    /// ```c
    /// struct Outer { struct Inner { int x; } inner; } outer;
    /// void *p = &outer;    // offers Outer, Inner and int
    /// ```
    fn supply(&mut self, types: &Types, root: Choice, place: Place, target: Var) {
        for term in self.terms.contents(types, root.term, place).terms {
            let ranks: &[Rank] = match types[term.ty] {
                // Its element serves wherever the array would.
                Type::Array { .. } => &[],
                Type::HandleBody(_) => &[Rank::Handle],
                Type::Struct(_) => &[Rank::Agreed, Rank::Supplied],
                _ => &[Rank::Supplied],
            };
            for &rank in ranks {
                self.offer(types, target, Choice::new(term, root.evidence), rank);
            }
        }
    }

    /// Makes two variables one, unless they have different types already.
    fn unify(&mut self, types: &Types, left: Var, right: Var) {
        let left = self.find(left);
        let right = self.find(right);
        if left == right {
            return;
        }
        match (self.variables[left].choice, self.variables[right].choice) {
            (Some(first), Some(second)) if first.term.ty != second.term.ty => return,
            (Some(first), Some(second)) => self.equate(types, first.term, second.term),
            (Some(choice), None) => self.decide(types, right, choice),
            (None, Some(choice)) => self.decide(types, left, choice),
            (None, None) => {
                for side in [Side::Uses, Side::Sources] {
                    if let Some(facts) = self.variables[right].facts[side as usize] {
                        self.append(left, side, facts);
                    }
                }
            }
        }
        self.variables[right].parent = Some(left);
    }
}
