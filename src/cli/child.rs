//! A copy of this process, for work that may crash.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::guard;

pub struct Child(libc::pid_t);

impl Child {
    /// Runs `work` in a new process, which exits with its result. The caller must have started no thread.
    pub fn fork(work: impl FnOnce() -> u8) -> io::Result<Self> {
        // SAFETY: with one thread, no lock is held at this moment, so the copy may do anything.
        match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            0 => guard::exit_after(work),
            id => Ok(Self(id)),
        }
    }

    pub fn id(&self) -> u32 {
        self.0.unsigned_abs()
    }

    pub fn wait(self) -> io::Result<ExitStatus> {
        let mut status = 0;
        // SAFETY: the call only fills in `status`.
        match unsafe { libc::waitpid(self.0, &mut status, 0) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(ExitStatus::from_raw(status)),
        }
    }
}
