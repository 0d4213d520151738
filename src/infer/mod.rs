//! Gives every pointer value, member and parameter a pointee. `docs/types.md` explains the method
//! and its words.
//!
//! 1. [`rules`] gives each pointer a variable, and states what the code does with it.
//! 2. [`evidence`] adds what the input says beside the code: declared types, debug info, kernel
//!    signatures and TBAA.
//! 3. [`solver`] chooses a pointee for each variable.
//! 4. [`write`] puts the choices into the module as types.
//!
//! Afterwards signatures, variables, struct members and the values that start an address (all but
//! `Offset`, `View` and casts between address spaces) have types with pointees, and every cycle of
//! types passes through a pointer directly to a struct. The choice decides only where `address`
//! needs casts; any choice gives the same results.

mod chosen_offsets;
mod evidence;
mod findings;
mod places;
mod resolve;
mod rules;
mod solver;
mod terms;
mod write;

use crate::error::Result;
use crate::ir::{Module, Subject};
pub use evidence::Evidence;

/// The evidence behind the first pointer of each kernel parameter and struct member that has any.
pub type Reasons = Vec<(Subject, Evidence)>;

pub fn pointees(module: &mut Module) -> Result<Reasons> {
    chosen_offsets::split(module)?;
    let (mut solver, findings) = rules::gather(module);
    evidence::offer_all(module, &findings, &mut solver);
    solver.solve(&module.types);
    Ok(write::types(module, &findings, solver))
}
