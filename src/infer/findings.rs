//! Which variables stand for which parts of the module, and the hints that were met in the code.

use super::places::Place;
use super::terms::{Term, Terms, Var};
use crate::ir::debug::RecordId;
use crate::ir::{FunctionId, GlobalId, IdVec, InstId, Subject, TagId, Types};

#[derive(Default)]
pub struct Findings {
    pub functions: IdVec<FunctionId, FunctionTerms>,
    pub globals: IdVec<GlobalId, GlobalTerms>,
    /// The first variable of each value that holds pointers and is not derived from another.
    pub values: Vec<(FunctionId, InstId, Var)>,
    pub tagged: Vec<TaggedAccess>,
    /// The roots of the accesses that are below the alignment of a scalar.
    pub underaligned: Vec<Var>,
    /// Where the operand of each debug record points, if it is a pointer.
    pub records: Vec<(RecordId, Place)>,
}

pub struct FunctionTerms {
    pub parameters: Vec<Term>,
    pub result: Term,
}

pub struct GlobalTerms {
    pub address: Var,
    pub contents: Term,
}

/// A load or store with a TBAA tag.
pub struct TaggedAccess {
    pub tag: TagId,
    pub place: Place,
    pub value: Term,
}

impl Findings {
    /// None if there is no such parameter, or if no member starts at the offset.
    pub fn term_of(&self, types: &Types, terms: &mut Terms, subject: Subject) -> Option<Term> {
        match subject {
            Subject::Parameter(function, index) => {
                let parameters = &self.functions[function].parameters;
                parameters.get(index as usize).copied()
            }
            Subject::Result(function) => Some(self.functions[function].result),
            Subject::Global(global) => Some(self.globals[global].contents),
            Subject::Member(owner, offset) => {
                let (index, member) = types.part_at(owner, offset)?;
                if member.offset != offset {
                    return None;
                }
                let owner = terms.fresh(types, owner);
                terms.part(types, owner, index)
            }
        }
    }
}
