//! How well a pointee fits what is done with its pointers: where it needs casts, and where it has gaps.

use smallvec::SmallVec;

use super::{Choice, Fact, MAX_TRIALS, Rank, Side, Solver, Use};
use crate::infer::places::Place;
use crate::infer::terms::{Term, Var};
use crate::ir::{TypeId, Types};

/// Uses at more types than this are not counted, which keeps a trial linear.
const MAX_COUNTED_TYPES: usize = 8;

/// An access to bytes of an open struct that none of its members covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GapAccess {
    pub owner: TypeId,
    pub offset: u64,
    pub ty: TypeId,
    /// It may reach neighbours too: it has a variable index, or its address is passed on.
    pub is_ranged: bool,
    /// See [`Place::reach`].
    pub reach: u32,
}

/// How the pointers that are copied into a variable suit a pointee.
#[derive(Default)]
struct SourceFit {
    casts: usize,
    /// One of them is a parameter that may yet turn out to point to something else.
    has_undecided_parameter: bool,
}

impl Solver {
    /// Accepts an offer to an undecided variable, puts it off as a misfit, or drops it.
    pub(super) fn consider(&mut self, types: &Types, var: Var, choice: Choice, rank: Rank) {
        if rank <= Rank::Signature || matches!(rank, Rank::Misfit(_)) {
            self.decide(types, var, choice);
            return;
        }
        let variable = &mut self.variables[var];
        if variable.trials == MAX_TRIALS || (rank == Rank::Agreed && variable.is_parameter) {
            return;
        }
        variable.trials += 1;
        let use_casts = self.casts_at_uses(types, var, choice.term);
        let sources = self.source_fit(types, var, choice.term);
        let casts = use_casts + sources.casts;
        let fits = match rank {
            // A caller that passes something else for the struct that the code indexes has a cast
            // in the source too: `f((struct S *)bytes)`.
            Rank::Recovered | Rank::Aggregate => use_casts == 0,
            Rank::Agreed => casts == 0 && !sources.has_undecided_parameter,
            _ => casts == 0,
        };
        if fits {
            self.decide(types, var, choice);
        } else if rank != Rank::Agreed {
            // An agreed struct needs no second chance, since it is also offered as supplied.
            let misfit = Rank::Misfit(casts.try_into().unwrap_or(u8::MAX));
            self.offer(types, var, choice, misfit);
        }
    }

    /// The type that a use needs to find at its place, if that is known.
    fn needed_type(&mut self, usage: Use) -> Option<TypeId> {
        match usage {
            Use::Read(term) | Use::Write(term) => Some(term.ty),
            Use::Copy(target) => Some(self.choice(target)?.term.ty),
            Use::Indexed(_) => None,
        }
    }

    /// Whether a chain leads to a `ty` at `place`, if its root points to `pointee`. A gap may
    /// become anything.
    fn reaches(&mut self, types: &Types, pointee: Term, place: Place, ty: TypeId) -> bool {
        if pointee.ty == ty && place.is_whole(types.size(ty)) {
            return true;
        }
        let contents = self.terms.contents(types, pointee, place);
        contents.find(ty).is_some() || contents.gap.is_some()
    }

    /// How many casts the uses of `var` need if it is `pointee`. Uses at one type share a cast.
    fn casts_at_uses(&mut self, types: &Types, var: Var, pointee: Term) -> usize {
        let mut unreached = SmallVec::<[TypeId; MAX_COUNTED_TYPES]>::new();
        for fact in self.facts_of(var, Side::Uses) {
            let Fact { place, usage, .. } = self.facts[fact];
            let needed = match usage {
                // The pointer is copied to itself, as by `p++` in a loop.
                Use::Copy(target) if self.find(target) == var => Some(pointee.ty),
                _ => self.needed_type(usage),
            };
            let Some(needed) = needed else { continue };
            if unreached.contains(&needed) || self.reaches(types, pointee, place, needed) {
                continue;
            }
            unreached.push(needed);
            if unreached.len() == MAX_COUNTED_TYPES {
                break;
            }
        }
        unreached.len()
    }

    fn source_fit(&mut self, types: &Types, var: Var, pointee: Term) -> SourceFit {
        let mut fit = SourceFit::default();
        for fact in self.facts_of(var, Side::Sources) {
            let place = self.facts[fact].place;
            let root = self.find(place.root);
            let Some(source) = self.variables[root].choice else {
                fit.has_undecided_parameter |= self.variables[root].is_parameter;
                continue;
            };
            if !self.reaches(types, source.term, place, pointee.ty) {
                fit.casts += 1;
            }
        }
        fit
    }

    /// The accesses that the solution puts where an open struct has no member.
    pub fn accesses_in_gaps(&mut self, types: &Types) -> Vec<GapAccess> {
        let facts = self.facts.ids();
        facts
            .filter_map(|fact| {
                self.gap_access(types, self.facts[fact].place, self.facts[fact].usage)
            })
            .collect()
    }

    fn gap_access(&mut self, types: &Types, place: Place, usage: Use) -> Option<GapAccess> {
        let ty = match usage {
            Use::Indexed(ty) => ty,
            _ => self.needed_type(usage)?,
        };
        let root = self.choice(place.root)?;
        let contents = self.terms.contents(types, root.term, place);
        if contents.find(ty).is_some() {
            return None;
        }
        let (owner, offset) = contents.gap?;
        Some(GapAccess {
            owner,
            offset,
            ty,
            is_ranged: place.stride != 0 || matches!(usage, Use::Copy(_)),
            reach: place.reach,
        })
    }
}
