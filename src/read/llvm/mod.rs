//! What only LLVM can do: it assembles text, upgrades very old bitcode, and writes out a module in memory. Each gives
//! bitcode for our own reader. No other folder names LLVM's API, so a build can leave LLVM out.

#[cfg(llvm2spv_no_llvm)]
mod absent;
#[cfg(not(llvm2spv_no_llvm))]
mod linked;
#[cfg(not(llvm2spv_no_llvm))]
mod messages;

#[cfg(llvm2spv_no_llvm)]
pub use absent::*;
#[cfg(not(llvm2spv_no_llvm))]
pub use linked::*;

/// Bitcode, or LLVM's report on why there is none.
pub type Outcome = Result<Vec<u8>, String>;
/// All that LLVM has to do for one input.
pub type Work<'a> = &'a dyn Fn() -> Outcome;
/// Does the work for an input of this size in a process that ends with it. Fails if LLVM does not survive.
pub type Isolation = fn(usize, Work) -> Result<Outcome, crate::Error>;
