//! Turns what the input says about types, beside its code, into offers.
//!
//! | Source | File |
//! |---|---|
//! | The types of typed-pointer input, and what builtins demand | [`claims`] |
//! | Debug info | [`debug_info`] |
//! | `kernel_arg_base_type` | [`signatures`] |
//! | TBAA | [`tbaa`] |
//!
//! The last three name the source's structs. [`struct_index`] finds those that the IR still has.
//! Debug info describes the others in full. TBAA and signatures do not, so their structs are
//! [`drafts`] until the code's accesses have filled the [`gaps`]. Where nothing describes a recursive
//! struct, [`shapes`] rebuilds it from the accesses alone.

mod c_names;
mod claims;
mod debug_info;
mod drafts;
mod gaps;
mod shapes;
mod signatures;
mod struct_index;
mod tbaa;

use super::findings::Findings;
use super::solver::Solver;
use crate::ir::Module;
use claims::Claims;
use drafts::{Built, Drafts};
use signatures::Signatures;
use struct_index::StructIndex;
use tbaa::Tbaa;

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
    /// The accesses through all the pointers that are copied to and from this one.
    Shape,
    /// The pointee could not be spelled in SPIR-V, and became bytes.
    Weakened,
}

/// The module's types are legal by now, and so are all that this adds.
pub fn offer_all(module: &mut Module, findings: &Findings, solver: &mut Solver) {
    Claims::new(&mut module.types, findings, solver).offer_all(&module.hints.claims);

    let mut index = StructIndex::new(&module.types, &solver.terms);
    if !module.debug.entities.is_empty() {
        debug_info::offer(module, findings, &mut index, solver);
    }
    offer_named_types(module, findings, &mut index, solver);
}

/// Offers the types that kernel signatures and TBAA name.
fn offer_named_types(
    module: &mut Module,
    findings: &Findings,
    index: &mut StructIndex,
    solver: &mut Solver,
) {
    let mut drafts = Drafts::new(index);
    let tbaa = Tbaa::new(module, findings, &mut drafts);
    let signatures = Signatures::new(module, findings, &mut drafts);
    shapes::offer(module, findings, &signatures, &mut drafts, solver);
    let offer = |module: &Module, built: &Built, solver: &mut Solver| {
        signatures.offer(&module.types, built, solver);
        tbaa.offer(module, findings, built, solver);
    };

    if drafts.have_gaps() {
        // A trial with the members that are known shows which accesses fall between them.
        let mut trial = solver.clone();
        let open = drafts.build_open(&mut module.types, &mut trial.terms);
        offer(module, &open, &mut trial);
        trial.solve(&module.types);
        drafts.note_accesses(&open, trial.accesses_in_gaps(&module.types));
    }
    let built = drafts.build(&mut module.types);
    offer(module, &built, solver);
}
