//! Standard streams and inherited descriptors, which belong to whoever started us.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdin")
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Such a name has no folder in which another file could stand.
pub fn names_descriptor(path: &Path) -> bool {
    let is_in_proc =
        path.starts_with("/proc") && path.parent().is_some_and(|up| up.ends_with("fd"));
    is_standard_input(path) || is_standard_output(path) || path.starts_with("/dev/fd") || is_in_proc
}

/// Tries again while a non-blocking stream is not ready. Its mode is shared with our parent, and not ours to change.
pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                thread::sleep(Duration::from_millis(1))
            }
            outcome => return outcome,
        }
    }
}

pub fn write_all(stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    let mut stream = Patient(stream);
    stream.write_all(bytes)?;
    stream.flush()
}

struct Patient<W>(W);

impl<W: Write> Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        patiently(|| self.0.flush())
    }
}
