//! What the command needs of an operating system beyond Rust's standard library.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod heap;
#[cfg(all(target_os = "linux", not(llvm2spv_no_llvm)))]
pub mod llvm_process;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
pub use portable::*;
#[cfg(unix)]
pub use unix::*;

/// Only glibc's heap is tuned.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub mod heap {
    pub fn keep_freed_memory() {}

    pub fn reserve_for(_input_bytes: usize) {}
}

/// For every thread that may call LLVM, whose parser and writer recurse along chains such as a ring of named structs.
/// Linux leaves 128 MiB free below the main stack, and only the part that is used costs memory.
pub const STACK_BYTES: usize = 112 << 20;
