//! Gives every pointer value, member and parameter a pointee. `docs/types.md` explains the method.
//!
//! Afterwards signatures, variables, struct members and the values that start an address (all but
//! `Offset`, `View` and casts between address spaces) have types with pointees, and every cycle of
//! types passes through a pointer directly to a struct. The choice decides only where `emit` needs
//! casts; any choice gives the same results.

mod gaps;
mod hints;
mod indices;
mod rebuild;
mod resolve;
mod rules;
mod solver;
mod terms;

use crate::error::Result;
use crate::ir::{Module, Subject};
use rebuild::Drafts;

/// What a pointee was taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The address of a variable, or of a parameter that is passed in memory.
    Storage,
    Declared,
    DebugInfo,
    KernelSignature,
    /// A `getelementptr`.
    Indexing,
    Tbaa,
    Builtin,
    /// A load or store.
    Access,
    /// The pointee could not be spelled in SPIR-V, and became bytes.
    Weakened,
}

/// The evidence behind the first pointer of each kernel parameter and struct member that has any.
pub type Reasons = Vec<(Subject, Evidence)>;

pub fn pointees(module: &mut Module) -> Result<Reasons> {
    indices::split_choices(module)?;
    let (mut solver, found) = rules::gather(module);
    hints::offer_claims(module, &found, &mut solver);
    let mut drafts = Drafts::new(module, &found, &solver);
    if drafts.have_gaps() {
        // A first round shows which accesses fall where TBAA says nothing.
        let mut trial = solver.clone();
        let structs = drafts.build_open(&mut module.types, &mut trial);
        hints::offer_source_types(module, &found, &drafts, &structs, &mut trial);
        trial.solve(&module.types);
        drafts.note_accesses(&structs, trial.accesses_in_gaps(&module.types));
    }
    let structs = drafts.build(&mut module.types);
    hints::offer_source_types(module, &found, &drafts, &structs, &mut solver);
    solver.solve(&module.types);
    Ok(resolve::write_types(module, &found, solver))
}
