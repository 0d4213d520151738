//! Signals, descriptors and file modes.

use std::ffi::{OsStr, OsString, c_int};
use std::fs::{File, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::cli::guard;

pub const CRASHES: [(c_int, &str); 6] = [
    (libc::SIGSEGV, "SIGSEGV"),
    (libc::SIGBUS, "SIGBUS"),
    (libc::SIGILL, "SIGILL"),
    (libc::SIGFPE, "SIGFPE"),
    (libc::SIGTRAP, "SIGTRAP"),
    (libc::SIGABRT, "SIGABRT"),
];

/// How users and build tools ask a process to end.
const INTERRUPTS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];

/// The interrupt that has been put off, or 0.
static PUT_OFF: AtomicI32 = AtomicI32::new(0);

pub fn set_up_signals() {
    for (signal, _) in CRASHES {
        handle(signal, on_crash);
    }
    // A write past the limit on file size then fails as it does on a full disk, and is cleaned up.
    handle(libc::SIGXFSZ, do_nothing);
    // If our parent ignores it, so do we, and a child's exit status is thrown away.
    reset(libc::SIGCHLD);
}

/// Puts interrupts off until `work` is done. Threads take turns.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = INTERRUPTS.map(|signal| (signal, handle(signal, put_off)));
    let result = work();
    for (signal, action) in earlier {
        replace_action(signal, &action);
    }
    let signal = PUT_OFF.swap(0, Ordering::SeqCst);
    if signal != 0 {
        // SAFETY: the call has no precondition. A signal that was ignored before is ignored now.
        unsafe { libc::raise(signal) };
    }
    result
}

extern "C" fn on_crash(signal: c_int) {
    guard::stop_for_our_bug(name_of_crash(signal).unwrap_or("a signal"));
}

extern "C" fn put_off(signal: c_int) {
    PUT_OFF.store(signal, Ordering::SeqCst);
}

extern "C" fn do_nothing(_: c_int) {}

pub fn name_of_crash(signal: c_int) -> Option<&'static str> {
    let (_, name) = CRASHES.iter().find(|crash| crash.0 == signal)?;
    Some(name)
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) -> libc::sigaction {
    replace_action(signal, &action_of(handler as usize))
}

pub fn reset(signal: c_int) {
    replace_action(signal, &action_of(libc::SIG_DFL));
}

/// Rust's runtime gives each thread a second stack, on which a handler survives the overflow of the first.
fn action_of(handler: libc::sighandler_t) -> libc::sigaction {
    // SAFETY: zeros make a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = handler;
    action.sa_flags = libc::SA_ONSTACK | libc::SA_RESTART;
    action
}

/// Gives the earlier one.
fn replace_action(signal: c_int, action: &libc::sigaction) -> libc::sigaction {
    let mut earlier = *action;
    // SAFETY: both structs are valid, and every handler in this file is async-signal-safe.
    unsafe { libc::sigaction(signal, action, &mut earlier) };
    earlier
}

/// Runs no destructors, and may be called by a signal handler.
pub fn exit(code: u8) -> ! {
    // SAFETY: the call has no precondition.
    unsafe { libc::_exit(code.into()) }
}

/// Writes to standard error without taking its lock, as a signal handler must.
pub fn write_last_line(line: &[u8]) {
    // SAFETY: the call only reads the bytes.
    unsafe { libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len()) };
}

/// Returns only if the program cannot be run.
pub fn replace_process(command: &mut Command) -> io::Error {
    command.exec()
}

pub fn os_string(bytes: &[u8]) -> OsString {
    OsStr::from_bytes(bytes).to_owned()
}

/// The file is never open to more users than the permissions allow.
pub fn create_new(path: &Path, permissions: Option<&Permissions>) -> io::Result<File> {
    let mode = permissions.map_or(0o666, Permissions::mode);
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

/// When a file whose blocks are not allocated yet replaces another, ext4 first writes it out. That takes milliseconds.
#[cfg(target_os = "linux")]
pub fn allocate(file: &File, len: usize) {
    use std::os::fd::AsRawFd;
    // SAFETY: the descriptor is open. If the call fails, writing allocates as usual.
    unsafe { libc::fallocate(file.as_raw_fd(), 0, 0, len as libc::off_t) };
}
