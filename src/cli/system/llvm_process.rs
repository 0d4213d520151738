//! Runs LLVM in a copy of this process, with a budget of time and memory.
//!
//! Text and very old bitcode can make LLVM crash, spin or allocate without end. The copy only sends bitcode back through
//! a pipe, and touches no file. So its limits and its death concern nobody else.

use std::ffi::c_int;
use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};

use super::{CRASHES, STACK_BYTES, heap, name_of_crash, reset};
use crate::cli::guard;
use crate::error::{Error, Result};
use crate::read::llvm::{Outcome, Work};

/// Real modules need 0.2 s of CPU time for each MiB.
const BASE_SECONDS: usize = 4;
const BYTES_PER_SECOND: usize = 1 << 20;
/// Real modules need about 60 bytes for each byte.
const BASE_MEMORY: usize = 1536 << 20;
const MEMORY_PER_BYTE: usize = 256;

/// The exit codes of a copy that has answered. The pipe holds whatever LLVM printed, the answer, and the answer's length.
const SENT_BITCODE: u8 = 100;
const SENT_REPORT: u8 = 101;

unsafe extern "C" {
    /// C++'s `std::set_new_handler`.
    #[link_name = "_ZSt15set_new_handlerPFvvE"]
    safe fn set_new_handler(handler: extern "C" fn()) -> Option<extern "C" fn()>;
}

extern "C" fn on_failed_new() {
    guard::stop_for_lack_of_memory();
}

pub fn with_budget(input_bytes: usize, work: Work) -> Result<Outcome> {
    without_budget(input_bytes, &|| {
        let memory = BASE_MEMORY.saturating_add(MEMORY_PER_BYTE.saturating_mul(input_bytes));
        let memory = memory.saturating_add(inherited_memory().unwrap_or(0));
        let seconds = BASE_SECONDS + input_bytes / BYTES_PER_SECOND;
        change_limit(libc::RLIMIT_DATA as _, |limit| limit.min(memory as _));
        change_limit(libc::RLIMIT_CPU as _, |limit| limit.min(seconds as _));
        work()
    })
}

pub fn without_budget(input_bytes: usize, work: Work) -> Result<Outcome> {
    let (status, sent) = start(input_bytes, work)
        .and_then(|(child, pipe)| finish(child, pipe))
        .map_err(|error| Error::limit(format!("cannot run LLVM's reader: {error}")))?;
    match status.code().map(|code| code as u8) {
        Some(SENT_BITCODE) => Ok(Ok(answer_in(sent))),
        Some(SENT_REPORT) => Ok(Err(String::from_utf8_lossy(&answer_in(sent)).into_owned())),
        _ => Err(cause_of_death(status, &String::from_utf8_lossy(&sent))),
    }
}

fn start(input_bytes: usize, work: Work) -> io::Result<(libc::pid_t, PipeReader)> {
    // A copy that another thread makes must not hold this pipe open.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let (reader, writer) = io::pipe()?;
    // SAFETY: the copy takes no lock that another thread may hold. The C library hands over its heap unlocked, and this
    // process never enters LLVM.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => guard::exit_after(|| {
            drop(reader);
            serve(input_bytes, work, writer)
        }),
        child => Ok((child, reader)),
    }
}

fn serve(input_bytes: usize, work: Work, mut pipe: PipeWriter) -> u8 {
    // SAFETY: the calls take only numbers. The copy dies with its parent, and prints into the pipe.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        libc::dup2(pipe.as_raw_fd(), libc::STDOUT_FILENO);
        libc::dup2(pipe.as_raw_fd(), libc::STDERR_FILENO);
    }
    CRASHES.iter().for_each(|&(signal, _)| reset(signal));
    reset(libc::SIGXCPU);
    set_new_handler(on_failed_new);
    change_limit(libc::RLIMIT_CORE as _, |_| 0);
    change_limit(libc::RLIMIT_STACK as _, |limit| limit.max(STACK_BYTES as _));
    heap::reserve_for(input_bytes);
    let (code, bytes) = match work() {
        Ok(bitcode) => (SENT_BITCODE, bitcode),
        Err(report) => (SENT_REPORT, report.into_bytes()),
    };
    let sent = pipe.write_all(&bytes);
    let sent = sent.and_then(|()| pipe.write_all(&bytes.len().to_ne_bytes()));
    sent.map_or(0, |()| code)
}

fn answer_in(mut sent: Vec<u8>) -> Vec<u8> {
    let (rest, &length) = sent.split_last_chunk().expect("the copy sends a length");
    let (start, end) = (rest.len() - usize::from_ne_bytes(length), rest.len());
    sent.truncate(end);
    sent.drain(..start);
    sent
}

fn finish(child: libc::pid_t, mut pipe: PipeReader) -> io::Result<(ExitStatus, Vec<u8>)> {
    let mut sent = Vec::new();
    pipe.read_to_end(&mut sent)?;
    let mut status = 0;
    // SAFETY: the call only fills in `status`.
    match unsafe { libc::waitpid(child, &mut status, 0) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok((ExitStatus::from_raw(status), sent)),
    }
}

fn cause_of_death(status: ExitStatus, printed: &str) -> Error {
    let over_budget = |resource| {
        Error::limit(format!("LLVM's reader ran out of {resource}"))
            .with_help("--no-budget lifts the limit that llvm2spv sets")
    };
    // LLVM and our guard use the same words.
    if printed.contains("out of memory") {
        return over_budget("memory");
    }
    let cause = match (status.signal(), printed.lines().next()) {
        (Some(libc::SIGXCPU), _) => return over_budget("time"),
        (_, Some(line)) => line,
        (signal, None) => match signal.and_then(name_of_crash) {
            Some(name) => name,
            None => return Error::limit(format!("LLVM's reader was stopped ({status})")),
        },
    };
    Error::invalid(format!(
        "the input is damaged or too deeply nested: LLVM's reader failed on it ({cause})"
    ))
}

/// The limit on data also counts what was copied, such as the stacks of other threads.
fn inherited_memory() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmData:")?;
    let kibibytes: usize = rest.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes << 10)
}

/// Changes a soft limit, as far as the hard one allows.
fn change_limit(resource: c_int, change: impl FnOnce(libc::rlim_t) -> libc::rlim_t) {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the first call only fills in the struct, and the second only reads it.
    unsafe {
        if libc::getrlimit(resource as _, &mut limit) == 0 {
            limit.rlim_cur = change(limit.rlim_cur).min(limit.rlim_max);
            libc::setrlimit(resource as _, &limit);
        }
    }
}
