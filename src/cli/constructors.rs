//! LLVM's static constructors, which `build.rs` takes off the list that runs before `main`. They would take longer than
//! the translation of a small module, which needs none of them if it comes as bitcode.

/// Runs them. Call it once, before anything else of LLVM's.
#[cfg(defers_constructors)]
pub fn run() {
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

#[cfg(not(defers_constructors))]
pub fn run() {}
