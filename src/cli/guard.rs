//! Turns a crash, a panic or a lack of memory into one line and an exit code.
//!
//! What a signal handler or the allocator calls neither allocates nor locks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::panic::{self, AssertUnwindSafe};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

use super::failure::{BAD_INPUT, Failure, OUR_BUG, PLEA, printable};
use super::system;

/// `NAME: ` for the input being worked on, or null. It is never freed, as a handler may be reading it.
static CURRENT_INPUT: AtomicPtr<String> = AtomicPtr::new(null_mut());
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

pub fn install() {
    IS_INSTALLED.store(true, Ordering::Relaxed);
    // `catching` reports a panic, in one line.
    panic::set_hook(Box::new(|panic| {
        *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string()
    }));
    system::set_up_signals();
}

/// Names the input in what the guards print from now on.
pub fn blame(name: &str) {
    let prefix = Box::new(printable(name) + ": ");
    CURRENT_INPUT.store(Box::into_raw(prefix), Ordering::Release);
}

fn current_input() -> &'static str {
    // SAFETY: the pointer is null, or to a string that `blame` leaked.
    unsafe { CURRENT_INPUT.load(Ordering::Acquire).as_ref() }.map_or("", String::as_str)
}

/// Gives the message of a panic in `work`.
fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| last_panic().clone())
}

/// A panic in `work` is a failure of that one input.
pub fn catching(name: &str, work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    catch(work).unwrap_or_else(|panic| Err(Failure::our_bug(name, &panic)))
}

/// Exits with the code that `work` gives. Nothing that we write is left in a buffer.
pub fn exit_after(work: impl FnOnce() -> u8) -> ! {
    match catch(work) {
        Ok(code) => system::exit(code),
        Err(panic) => stop_for_our_bug(&panic),
    }
}

pub fn stop_for_our_bug(cause: &str) -> ! {
    let parts = ["llvm2spv: internal error: ", current_input(), cause, PLEA];
    exit_with(OUR_BUG, &parts)
}

fn exit_with(code: u8, parts: &[&str]) -> ! {
    static HAS_SPOKEN: AtomicBool = AtomicBool::new(false);
    let mut line = [b'\n'; 2048];
    let mut length = 0;
    let bytes = parts.iter().flat_map(|part| part.bytes());
    for byte in bytes.take(line.len() - 1) {
        line[length] = if byte.is_ascii_control() { b' ' } else { byte };
        length += 1;
    }
    // Several threads may run out of memory at once. The first speaks, and then ends them all.
    while HAS_SPOKEN.swap(true, Ordering::Relaxed) {
        std::thread::yield_now();
    }
    system::write_last_line(&line[..=length]);
    system::exit(code)
}

/// The system's allocator. Once the guards are installed, it ends the process with an error where Rust would abort.
pub struct Allocator;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && IS_INSTALLED.load(Ordering::Relaxed) {
        stop_for_lack_of_memory();
    }
    block
}

#[cold]
pub fn stop_for_lack_of_memory() -> ! {
    let parts = ["llvm2spv: error: ", current_input(), "out of memory"];
    exit_with(BAD_INPUT, &parts)
}

// SAFETY: each method passes its arguments on to `System`, and returns that result or not at all.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}
