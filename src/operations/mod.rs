//! What each SPIR-V operation takes and needs, whichever name or instruction chose it.
//!
//! OpenCL C's names, `__spirv_*` names and LLVM's instructions only choose an opcode. [`find`] gives
//! its row, and [`write()`] puts it into a function. After that:
//!
//! - What the operation needs is among the requirements. Where the options rule that out, the row's
//!   fallback stands in its place, or there was an error that names the flag.
//! - It has the form that drivers take: `fmax` for `fmax_common`, a constant size for a cluster.
//!
//! Two things wait for later stages, because `normalize` may move pointers to another address space:
//! [`check_spaces`], and the choice of how an atomic reaches its memory. [`check_handles`] waits for
//! inference.
//!
//! An opcode without a row has only what SPIR-V's grammar says of it.

mod constant_operands;
pub mod enumerants;
mod operation;
pub mod rounding;
mod rows;
mod rules;
pub mod shuffles;
pub mod signature;
mod spaces;
#[cfg(test)]
mod tests;
pub mod variables;
mod write;

pub use constant_operands::possible_numbers;
pub use operation::Operation;
pub use rows::{atomics, bfloat, bits, find, images};
pub use rules::check_handles;
pub use spaces::check_spaces;
pub use write::{Request, write};
