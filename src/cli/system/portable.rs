//! The counterparts of `unix` for a system without signals or file modes, such as Windows.

use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Command};

pub fn set_up_signals() {}

pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn exit(code: u8) -> ! {
    process::exit(code.into())
}

pub fn write_last_line(line: &[u8]) {
    let _ = io::stderr().write_all(line);
}

pub fn replace_process(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn create_new(path: &Path, _: Option<&Permissions>) -> io::Result<File> {
    File::create_new(path)
}
