//! Offers the types that debug info gives parameters, results, variables and members.
//!
//! Debug info may be wrong in any way. What contradicts the IR is passed over, or costs casts.

mod layout;
mod source_types;
mod structs;
mod witnesses;

use super::claims::Claims;
use super::struct_index::StructIndex;
use crate::infer::findings::Findings;
use crate::infer::solver::Solver;
use crate::ir::debug::RecordId;
use crate::ir::{Claim, ClaimSource, IdVec, Module, Subject, TypeId};
use source_types::SourceTypes;
use witnesses::{About, Relation};

pub fn offer(
    module: &mut Module,
    findings: &Findings,
    index: &mut StructIndex,
    solver: &mut Solver,
) {
    let stated = Stated::by(module, index);
    let mut claims = Claims::new(&mut module.types, findings, solver);
    claims.offer_all(&stated.claims);
    for &(record, place) in &findings.records {
        if let Some(pointer) = stated.record_operands[record] {
            claims.offer_record(place, pointer);
        }
    }
}

/// What debug info says, in the IR's types.
struct Stated {
    claims: Vec<Claim>,
    /// The type of each record's operand, where that is a pointer with a known pointee.
    record_operands: IdVec<RecordId, Option<TypeId>>,
}

impl Stated {
    fn by(module: &mut Module, index: &mut StructIndex) -> Self {
        let witnesses = witnesses::gather(module);
        let unwitnessed = witnesses::types_of_removed_records(module);
        let mut stated = Self {
            claims: Vec::new(),
            record_operands: IdVec::filled(module.debug.records.len(), None),
        };
        let mut source_types = SourceTypes::new(&mut module.types, &module.debug, index);

        // Where the IR has the type too, that tells apart structs which names do not. So it comes first.
        for witness in &witnesses {
            let actual = match witness.relation {
                Relation::Value(actual) => Some(actual),
                Relation::Address { storage, .. } => storage,
            };
            if let Some(actual) = actual {
                source_types.identify(witness.source, actual);
            }
        }
        for witness in witnesses {
            let ty = match witness.relation {
                Relation::Value(actual) => source_types.with_pointees(witness.source, actual),
                Relation::Address { space, .. } => source_types.pointer_to(space, witness.source),
            };
            let Some(ty) = ty else { continue };
            match witness.about {
                About::Subject(subject) => stated.claims.push(claim(subject, ty)),
                About::Record(record) => stated.record_operands[record] = Some(ty),
            }
        }
        for source in unwitnessed {
            source_types.meet_structs_of(source);
        }
        source_types.claim_members(&mut stated.claims);
        stated
    }
}

fn claim(subject: Subject, ty: TypeId) -> Claim {
    Claim {
        subject,
        ty,
        source: ClaimSource::DebugInfo,
    }
}
