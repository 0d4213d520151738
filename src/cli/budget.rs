//! The time and memory that an input may take, in proportion to its size. `guard` reports an overrun.

use std::ptr::null_mut;

use clap::{Arg, ArgAction, ArgMatches};

use super::guard::{OVERTIME, STACK_BYTES};
use super::settings::long;

/// CPU time in LLVM. Real modules need 0.2 s for each MiB.
const BASE_SECONDS: u64 = 4;
const BYTES_PER_SECOND: u64 = 1 << 20;
/// Memory of the whole process. Real modules need about 60 bytes for each byte.
const BASE_MEMORY: u64 = 1536 << 20;
const MEMORY_PER_BYTE: u64 = 256;
/// A thread's stack counts in full.
const MEMORY_PER_OTHER_JOB: u64 = (256 << 20) + STACK_BYTES as u64;

#[derive(Clone, Copy)]
pub struct Budget {
    /// The limit that the process was started with, which still holds. `None` lifts the budget.
    inherited_memory: Option<libc::rlimit>,
}

impl Budget {
    pub fn argument() -> Arg {
        long("no-budget")
            .action(ArgAction::SetTrue)
            .help("Let an input take any time and memory, as under an emulator or a profiler")
    }

    pub fn new(matches: &ArgMatches) -> Self {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the call only fills in the struct.
        let is_known = unsafe { libc::getrlimit(libc::RLIMIT_DATA, &mut limit) } == 0;
        let applies = is_known && !matches.get_flag("no-budget");
        Self {
            inherited_memory: if applies { Some(limit) } else { None },
        }
    }

    /// Does `work` on an input of this size, while `other_jobs` share the process.
    pub fn spend<T>(self, input_bytes: usize, other_jobs: usize, work: impl FnOnce() -> T) -> T {
        let Some(inherited) = self.inherited_memory else {
            return work();
        };
        let (bytes, others) = (input_bytes as u64, other_jobs as u64);
        let memory =
            BASE_MEMORY + MEMORY_PER_BYTE * bytes * (others + 1) + MEMORY_PER_OTHER_JOB * others;
        let limit = libc::rlimit {
            rlim_cur: memory.min(inherited.rlim_cur),
            ..inherited
        };
        // SAFETY: the call only reads the struct.
        unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) };
        let _alarm = Alarm::after(BASE_SECONDS + bytes / BYTES_PER_SECOND);
        work()
    }
}

/// Signals the thread that made it, by that thread's own CPU time, so a busy machine raises no false alarm.
struct Alarm(libc::timer_t);

impl Alarm {
    fn after(seconds: u64) -> Option<Self> {
        let period = libc::timespec {
            tv_sec: seconds as _,
            tv_nsec: 0,
        };
        let schedule = libc::itimerspec {
            it_value: period,
            it_interval: period,
        };
        let mut timer = null_mut();
        // SAFETY: zeros make a valid `sigevent`, and the timer is set only once it exists.
        unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_notify_thread_id = libc::gettid();
            event.sigev_signo = OVERTIME;
            if libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer) != 0 {
                return None;
            }
            libc::timer_settime(timer, 0, &schedule, null_mut());
        }
        Some(Self(timer))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // SAFETY: the timer is ours, and is deleted once.
        unsafe { libc::timer_delete(self.0) };
    }
}
