//! What only LLVM can do: it assembles text, upgrades very old bitcode, and writes out a module in memory. Each gives
//! bitcode for our own reader. No other folder names LLVM's API, so a build can leave LLVM out.

#[cfg(llvm2spv_no_llvm)]
mod absent;
#[cfg(not(llvm2spv_no_llvm))]
mod guard;
#[cfg(not(llvm2spv_no_llvm))]
mod linked;
#[cfg(not(llvm2spv_no_llvm))]
mod messages;

#[cfg(llvm2spv_no_llvm)]
pub use absent::*;
#[cfg(not(llvm2spv_no_llvm))]
pub use {guard::on_fatal_llvm_error, linked::*};
