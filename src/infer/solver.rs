//! Chooses a pointee for each variable. It knows facts and offers, and no opcodes.
//!
//! Offers are taken strongest first, and a variable keeps the first that it accepts. Each decision
//! makes new offers along the copies that touch the variable. A fact is visited once for each of a
//! bounded number of trials, so the time is near-linear.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::iter::successors;

use smallvec::SmallVec;

use super::Evidence;
use super::terms::{Place, Term, Terms, Var};
use crate::ir::{IdVec, Type, TypeId, Types, define_id};

/// How strong an offer is, strongest first. Those up to `Signature` are accepted as they are; the
/// others only if they fit what is known of the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// No cast turns a pointer into a handle.
    Handle,
    Declared,
    DebugInfo,
    Signature,
    /// A use needs a struct or array. The largest comes first, since it may hold the others.
    Aggregate,
    /// Everything that is copied in, as far as it is known, has this struct.
    Agreed,
    /// A use needs a scalar.
    Scalar,
    /// Something that is copied in has this type.
    Supplied,
    /// An access that a rewrite made up.
    Invented,
    /// It would cost this many casts.
    Misfit(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub term: Term,
    pub evidence: Evidence,
}

/// What is done at a place.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    Read(Term),
    Write(Term),
    /// The address is copied to pointers with this pointee, which may be a first member of what is there.
    Copy(Var),
    /// A `getelementptr` takes it for this aggregate, which needs no cast if it is not.
    Indexed(TypeId),
}

/// An access to bytes of an open struct that none of its members covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GapAccess {
    pub owner: TypeId,
    pub offset: u64,
    pub ty: TypeId,
    /// It may reach neighbours too: it has a variable index, or its address is passed on.
    pub is_ranged: bool,
    /// See [`Place::reach`].
    pub reach: u32,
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

#[derive(Clone)]
struct Fact {
    place: Place,
    usage: Use,
    next: [Option<FactId>; 2],
}

#[derive(Clone, Default)]
struct Variable {
    parent: Option<Var>,
    choice: Option<Choice>,
    /// The first and last fact on each side.
    lists: [Option<(FactId, FactId)>; 2],
    last_offer: Option<OfferId>,
    trials: u8,
    is_parameter: bool,
}

const MOST_TRIALS: u8 = 12;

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

/// Stating the problem.
impl Solver {
    /// A variable that points to storage of a fixed type.
    pub fn fix(&mut self, var: Var, term: Term) {
        self.variables.entry(var).choice = Some(Choice {
            term,
            evidence: Evidence::Storage,
        });
    }

    /// Callers may pass a parameter anything that starts with what it needs.
    pub fn mark_parameter(&mut self, var: Var) {
        self.variables.entry(var).is_parameter = true;
    }

    /// Gives two terms of one type the same variables. Before solving, this cannot fail.
    pub fn equate(&mut self, types: &Types, left: Term, right: Term) {
        if left.ty == right.ty && left.slots != right.slots {
            let count = self.terms.slot_count(types, left.ty);
            self.links
                .extend((0..count).map(|index| (left.slot(index), right.slot(index))));
        }
    }

    pub fn add(&mut self, types: &Types, place: Place, usage: Use) {
        let fact = self.facts.push(Fact {
            place,
            usage,
            next: [None; 2],
        });
        self.append(place.root, Side::Uses, Some((fact, fact)));
        if let Use::Copy(target) = usage {
            self.append(target, Side::Sources, Some((fact, fact)));
        }
        self.apply(types, fact);
    }

    /// Proposes that `place` holds `choice`, which says what its root points to if it is a whole
    /// number of them away.
    pub fn suggest(&mut self, types: &Types, place: Place, choice: Choice) {
        let rank = match types[choice.term.ty] {
            Type::HandleBody(_) => Rank::Handle,
            Type::Array { .. } | Type::Struct(_) if place.offset == 0 => Rank::Aggregate,
            _ => Rank::Scalar,
        };
        if place.is_whole(types.size(choice.term.ty)) {
            self.offer(types, place.root, choice, rank);
        }
    }

    pub fn offer(&mut self, types: &Types, var: Var, choice: Choice, rank: Rank) {
        let var = self.find(var);
        let Variable {
            choice: decided,
            last_offer: earlier,
            ..
        } = self.variables[var];
        let history = successors(earlier.map(|id| self.offers[id]), |offer| {
            offer.earlier.map(|id| self.offers[id])
        });
        let is_same = |offer: Offer| offer.rank == rank && offer.choice.term.ty == choice.term.ty;
        if decided.is_none() && !history.take(MOST_TRIALS.into()).any(is_same) {
            let id = self.offers.push(Offer {
                var,
                choice,
                rank,
                earlier,
            });
            self.variables[var].last_offer = Some(id);
            self.queue
                .entry((rank, Reverse(types.size(choice.term.ty))))
                .or_default()
                .push_back(id);
        }
    }

    pub fn choice(&mut self, var: Var) -> Option<Choice> {
        let var = self.find(var);
        self.variables[var].choice
    }

    /// The representative of the variables that are equal to `var`.
    pub fn find(&mut self, mut var: Var) -> Var {
        while let Some(parent) = self.variables.entry(var).parent {
            let next = self.variables[parent].parent.unwrap_or(parent);
            self.variables[var].parent = Some(next);
            var = next;
        }
        var
    }

    fn append(&mut self, var: Var, side: Side, more: Option<(FactId, FactId)>) {
        let var = self.find(var);
        let list = &mut self.variables[var].lists[side as usize];
        *list = match (*list, more) {
            (Some((first, last)), Some((next, new_last))) => {
                self.facts[last].next[side as usize] = Some(next);
                Some((first, new_last))
            }
            (list, more) => list.or(more),
        };
    }

    fn facts_of(&self, var: Var, side: Side) -> SmallVec<[FactId; 16]> {
        let first = self.variables[var].lists[side as usize].map(|(first, _)| first);
        successors(first, |&fact| self.facts[fact].next[side as usize]).collect()
    }
}

/// Solving it.
impl Solver {
    pub fn solve(&mut self, types: &Types) {
        loop {
            while let Some((left, right)) = self.links.pop() {
                self.unify(types, left, right);
            }
            let Some(mut strongest) = self.queue.first_entry() else {
                return;
            };
            let Some(id) = strongest.get_mut().pop_front() else {
                strongest.remove();
                continue;
            };
            let Offer {
                var, choice, rank, ..
            } = self.offers[id];
            let var = self.find(var);
            if self.variables[var].choice.is_none() && self.accepts(types, var, choice, rank) {
                self.decide(types, var, choice);
            }
        }
    }

    /// The accesses that the solution puts where an open struct has no member.
    pub fn accesses_in_gaps(&mut self, types: &Types) -> Vec<GapAccess> {
        let mut accesses = Vec::new();
        for fact in self.facts.ids() {
            let Fact { place, usage, .. } = self.facts[fact];
            let ty = match usage {
                Use::Indexed(ty) => Some(ty),
                _ => self.needed_type(usage),
            };
            let (Some(root), Some(ty)) = (self.choice(place.root), ty) else {
                continue;
            };
            let contents = self.terms.contents(types, root.term, place);
            if let (Some((owner, offset)), None) = (contents.gap, contents.find(ty)) {
                let is_ranged = place.stride != 0 || matches!(usage, Use::Copy(_));
                accesses.push(GapAccess {
                    owner,
                    offset,
                    ty,
                    is_ranged,
                    reach: place.reach,
                });
            }
        }
        accesses
    }

    fn accepts(&mut self, types: &Types, var: Var, choice: Choice, rank: Rank) -> bool {
        if rank <= Rank::Signature || matches!(rank, Rank::Misfit(_)) {
            return true;
        }
        if self.variables[var].trials == MOST_TRIALS
            || (rank == Rank::Agreed && self.variables[var].is_parameter)
        {
            return false;
        }
        self.variables[var].trials += 1;
        let uses = self.casts_at_uses(types, var, choice.term);
        let (sources, has_open_source) = self.casts_at_sources(types, var, choice.term);
        match rank {
            Rank::Agreed => return uses + sources == 0 && !has_open_source,
            // Whoever passes something else for the struct that the code indexes has cast it in the source too.
            Rank::Aggregate if uses == 0 => return true,
            _ if uses + sources == 0 => return true,
            _ => {}
        }
        self.offer(
            types,
            var,
            choice,
            Rank::Misfit((uses + sources).try_into().unwrap_or(u8::MAX)),
        );
        false
    }

    fn needed_type(&mut self, usage: Use) -> Option<TypeId> {
        match usage {
            Use::Read(term) | Use::Write(term) => Some(term.ty),
            Use::Copy(target) => Some(self.choice(target)?.term.ty),
            Use::Indexed(_) => None,
        }
    }

    fn reaches(&mut self, types: &Types, pointee: Term, place: Place, ty: TypeId) -> bool {
        if pointee.ty == ty && place.is_whole(types.size(ty)) {
            return true;
        }
        let contents = self.terms.contents(types, pointee, place);
        contents.find(ty).is_some() || contents.gap.is_some()
    }

    /// How many casts the uses of `var` need if it is `term`. Uses at one type share a cast.
    fn casts_at_uses(&mut self, types: &Types, var: Var, term: Term) -> usize {
        let mut unreached = SmallVec::<[TypeId; 8]>::new();
        for fact in self.facts_of(var, Side::Uses) {
            let Fact { place, usage, .. } = self.facts[fact];
            let is_loop = matches!(usage, Use::Copy(target) if self.find(target) == var);
            let Some(ty) = is_loop
                .then_some(term.ty)
                .or_else(|| self.needed_type(usage))
            else {
                continue;
            };
            if unreached.len() < unreached.inline_size()
                && !unreached.contains(&ty)
                && !self.reaches(types, term, place, ty)
            {
                unreached.push(ty);
            }
        }
        unreached.len()
    }

    /// How many casts the copies into `var` need if it is `term`, and whether any comes from an undecided parameter.
    fn casts_at_sources(&mut self, types: &Types, var: Var, term: Term) -> (usize, bool) {
        let (mut casts, mut has_open_source) = (0, false);
        for fact in self.facts_of(var, Side::Sources) {
            let place = self.facts[fact].place;
            match self.choice(place.root) {
                Some(source) => {
                    casts += usize::from(!self.reaches(types, source.term, place, term.ty))
                }
                None => {
                    let source = self.find(place.root);
                    has_open_source |= self.variables[source].is_parameter;
                }
            }
        }
        (casts, has_open_source)
    }

    fn decide(&mut self, types: &Types, var: Var, choice: Choice) {
        self.variables[var].choice = Some(choice);
        for fact in self
            .facts_of(var, Side::Uses)
            .into_iter()
            .chain(self.facts_of(var, Side::Sources))
        {
            self.apply(types, fact);
        }
    }

    /// Draws what follows from a fact, given the decisions so far.
    fn apply(&mut self, types: &Types, fact: FactId) {
        let Fact { place, usage, .. } = self.facts[fact];
        match (self.choice(place.root), usage) {
            (Some(root), Use::Read(term) | Use::Write(term)) if types.holds_pointers(term.ty) => {
                let Some(stored) = self.terms.contents(types, root.term, place).find(term.ty)
                else {
                    return;
                };
                match (types[term.ty], usage) {
                    _ if stored.slots == term.slots => {}
                    (Type::Pointer { .. }, Use::Read(_)) => {
                        self.add(types, Place::at(stored.slots), Use::Copy(term.slots))
                    }
                    (Type::Pointer { .. }, _) => {
                        self.add(types, Place::at(term.slots), Use::Copy(stored.slots))
                    }
                    _ => self.equate(types, stored, term),
                }
            }
            (root, Use::Copy(target)) => match (root, self.choice(target)) {
                (Some(root), Some(target)) if types.holds_pointers(target.term.ty) => {
                    if let Some(passed) = self
                        .terms
                        .contents(types, root.term, place)
                        .find(target.term.ty)
                    {
                        self.equate(types, passed, target.term);
                    }
                }
                (Some(root), None) => self.supply(types, root, place, target),
                (None, Some(target)) => self.suggest(types, place, target),
                _ => {}
            },
            _ => {}
        }
    }

    /// Offers `target` each object that starts at `place`. An array's element serves wherever the array would.
    fn supply(&mut self, types: &Types, root: Choice, place: Place, target: Var) {
        for term in self.terms.contents(types, root.term, place).terms {
            let ranks: &[Rank] = match types[term.ty] {
                Type::Array { .. } => &[],
                Type::HandleBody(_) => &[Rank::Handle],
                Type::Struct(_) => &[Rank::Agreed, Rank::Supplied],
                _ => &[Rank::Supplied],
            };
            for &rank in ranks {
                self.offer(types, target, Choice { term, ..root }, rank);
            }
        }
    }

    /// Makes two variables one, unless they have different types already.
    fn unify(&mut self, types: &Types, left: Var, right: Var) {
        let (left, right) = (self.find(left), self.find(right));
        match (self.variables[left].choice, self.variables[right].choice) {
            _ if left == right => return,
            (Some(first), Some(second)) if first.term.ty != second.term.ty => return,
            (Some(first), Some(second)) => self.equate(types, first.term, second.term),
            (Some(choice), None) => self.decide(types, right, choice),
            (None, Some(choice)) => self.decide(types, left, choice),
            (None, None) => {
                let [uses, sources] = self.variables[right].lists;
                self.append(left, Side::Uses, uses);
                self.append(left, Side::Sources, sources);
            }
        }
        self.variables[right].parent = Some(left);
    }
}
