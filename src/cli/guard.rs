//! Turns every crash into one line and an exit code.
//!
//! Text and very old bitcode go through LLVM's reader, which they can make crash, spin or allocate without end: that is bad input.
//! The same anywhere else is our bug. The handlers neither allocate nor lock, as the heap may be ruined.

use std::ffi::c_int;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};

use llvm2spv::internal::{before_llvm, inside_llvm, on_fatal_llvm_error};

use super::constructors;
use super::failure::{BAD_INPUT, OUR_BUG, printable};

/// The signal that says that an input has used up its time.
pub const OVERTIME: c_int = libc::SIGVTALRM;

/// For every thread that reads. LLVM's parser and writer recurse along chains, such as a ring of named structs.
/// Linux leaves 128 MiB free below the main stack, and only the part that is used costs memory.
pub const STACK_BYTES: usize = 112 << 20;

const CRASHES: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGABRT, "SIGABRT"),
];

/// `NAME: ` for the input being worked on, or null. It is never freed, as a handler may be reading it.
static CURRENT_INPUT: AtomicPtr<String> = AtomicPtr::new(null_mut());
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
static SILENT: AtomicBool = AtomicBool::new(false);

pub fn install() {
    before_llvm(prepare_llvm);
    // `exit_after` reports a panic, in one line.
    panic::set_hook(Box::new(|panic| {
        *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string()
    }));
    for (signal, _) in CRASHES {
        handle(signal, on_crash);
    }
    handle(OVERTIME, on_overtime);
    // A write past the limit on file size then fails as it does on a full disk, and is cleaned up.
    handle(libc::SIGXFSZ, on_oversized_file);
}

/// Only text and very old bitcode pay for this.
fn prepare_llvm() {
    constructors::run();
    deepen_stack();
    on_fatal_llvm_error(stop);
}

fn deepen_stack() {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the first call only fills in the struct, and the second only reads it.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_cur.max(STACK_BYTES as _).min(limit.rlim_max);
            libc::setrlimit(libc::RLIMIT_STACK, &limit);
        }
    }
}

/// Names the input in what the handlers print from now on.
pub fn blame(name: &str) {
    CURRENT_INPUT.store(
        Box::into_raw(Box::new(printable(name) + ": ")),
        Ordering::Release,
    );
}

/// Makes the handlers exit without a word, for a process that cannot tell which input is at fault.
pub fn silence() {
    SILENT.store(true, Ordering::Relaxed);
}

/// Rust's runtime gives each thread a second stack, on which a handler survives the overflow of the first.
fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: zeros make a valid `sigaction`, and every handler in this file is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(signal, &action, null_mut());
    }
}

extern "C" fn on_crash(signal: c_int) {
    let name = CRASHES
        .iter()
        .find(|crash| crash.0 == signal)
        .map_or("a signal", |crash| crash.1);
    stop(name.as_bytes());
}

extern "C" fn on_overtime(_: c_int) {
    if inside_llvm() {
        stop(b"out of time; see --no-budget");
    }
}

extern "C" fn on_oversized_file(_: c_int) {}

fn stop(cause: &[u8]) -> ! {
    if inside_llvm() {
        let text = b"the input is damaged or too deeply nested: LLVM's reader failed on it (";
        exit_with(
            BAD_INPUT,
            [b"llvm2spv: error: ", current_input(), text, cause, b")"],
        );
    }
    stop_for_our_bug(cause)
}

fn stop_for_our_bug(cause: &[u8]) -> ! {
    let plea = b"; this is a bug in llvm2spv, so please report it with the input";
    exit_with(
        OUR_BUG,
        [b"llvm2spv: internal error: ", current_input(), cause, plea],
    )
}

fn current_input() -> &'static [u8] {
    // SAFETY: the pointer is null, or to a string that `blame` leaked.
    unsafe { CURRENT_INPUT.load(Ordering::Acquire).as_ref() }.map_or(b"", String::as_bytes)
}

fn exit_with<const N: usize>(code: u8, parts: [&[u8]; N]) -> ! {
    let mut line = [b'\n'; 2048];
    let mut length = 0;
    for &byte in parts.into_iter().flatten().take(line.len() - 1) {
        line[length] = if byte.is_ascii_control() { b' ' } else { byte };
        length += 1;
    }
    // SAFETY: the bytes are within `line`, and both calls are async-signal-safe.
    unsafe {
        if !SILENT.swap(true, Ordering::Relaxed) {
            libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), length + 1);
        }
        libc::_exit(code.into())
    }
}

/// Exits with the code that `work` gives, without running LLVM's static destructors. Nothing that we write is buffered.
pub fn exit_after(work: impl FnOnce() -> u8) -> ! {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        // SAFETY: the call has no precondition.
        Ok(code) => unsafe { libc::_exit(code.into()) },
        Err(_) => stop_for_our_bug(
            LAST_PANIC
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .as_bytes(),
        ),
    }
}
