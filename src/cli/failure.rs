//! What went wrong, as one line on standard error and an exit code.

use std::fmt::Display;
use std::io;

use super::input::Input;
use super::streams;

/// The exit code for an input that we turn down, or a file that cannot be read or written.
pub const BAD_INPUT: u8 = 1;
/// The exit code for a wrong command line.
pub const BAD_USAGE: u8 = 2;
/// The exit code for a crash in our own code: `EX_SOFTWARE`.
pub const OUR_BUG: u8 = 70;
pub const PLEA: &str = "; this is a bug in llvm2spv, so please report it with the input";

/// Why a command stopped.
#[derive(Debug)]
pub struct Failure {
    message: String,
    code: u8,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            code: BAD_INPUT,
        }
    }

    pub fn usage(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            code: BAD_USAGE,
        }
    }

    pub fn in_file(name: &str, cause: impl Display) -> Self {
        Self::new(format_args!("{name}: {cause}"))
    }

    /// Names those of several inputs that are at fault.
    pub fn in_inputs(inputs: &[Input], error: crate::Error) -> Self {
        Self::new(about_inputs(inputs, error.inputs(), &error))
    }

    pub fn our_bug(name: &str, cause: &str) -> Self {
        Self::in_file(name, format_args!("{cause}{PLEA}")).with_code(OUR_BUG)
    }

    pub fn with_code(self, code: u8) -> Self {
        Self { code, ..self }
    }

    /// Prints the failure and gives its exit code.
    pub fn report(&self) -> u8 {
        let kind = match self.code {
            OUR_BUG => "internal error",
            _ => "error",
        };
        print_line(&format!("llvm2spv: {kind}: {}", self.message));
        self.code
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::new(error)
    }
}

/// A message after the names of the inputs at these positions.
pub fn about_inputs(inputs: &[Input], positions: &[usize], message: impl Display) -> String {
    let names: Vec<&str> = positions.iter().map(|&at| &*inputs[at].name).collect();
    if names.is_empty() {
        message.to_string()
    } else {
        format!("{}: {message}", names.join(" and "))
    }
}

pub fn print_warning(message: &str) {
    print_line(&format!("llvm2spv: warning: {message}"));
}

/// Prints the failure, if there is one.
pub fn exit_code(outcome: Result<(), Failure>) -> u8 {
    match outcome {
        Ok(()) => 0,
        Err(failure) => failure.report(),
    }
}

/// Names from the input end up in messages, so control characters must not reach the terminal.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default())
        } else {
            line.push(character)
        }
    }
    line
}

/// One write, so that the lines of parallel jobs do not mix.
pub fn print_line(text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = streams::write_all(io::stderr().lock(), (printable(text) + "\n").as_bytes());
}
