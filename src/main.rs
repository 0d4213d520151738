//! The `llvm2spv` command: what only a program can set up. The rest is in `cli`, which the Python module runs too.

use llvm2spv::internal::{Allocator, run_command};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() {
    #[cfg(defers_constructors)]
    llvm2spv::internal::before_llvm(run_constructors);
    run_command(std::env::args_os().collect())
}

/// Runs LLVM's static constructors, which `build.rs` takes off the list that runs before `main`. They would take longer
/// than the translation of a small module, which needs none of them if it comes as bitcode.
#[cfg(defers_constructors)]
fn run_constructors() {
    type Constructor = unsafe extern "C" fn();
    unsafe extern "C" {
        static llvm2spv_constructors_start: Constructor;
        static llvm2spv_constructors_end: Constructor;
    }
    let mut next = &raw const llvm2spv_constructors_start;
    while next.addr() < (&raw const llvm2spv_constructors_end).addr() {
        // SAFETY: the linker script puts the two symbols around a list of constructors, none of which has run.
        unsafe {
            next.read_volatile()();
            next = next.wrapping_add(1);
        }
    }
}
