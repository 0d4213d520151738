//! `llvm2spv_result`.

use std::ffi::{CString, c_char, c_int};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use std::sync::Once;

use translator::{Error, ErrorKind, Warning};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub enum Status {
    #[default]
    Ok,
    Invalid,
    Unsupported,
    Limit,
    BadArgument,
    Internal,
}

pub enum Failure {
    BadArgument(&'static str),
    Refusal(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refusal(error)
    }
}

#[derive(Default)]
pub struct Outcome {
    status: Status,
    words: Vec<u32>,
    text: CString,
    message: CString,
    blamed_inputs: Vec<usize>,
    warnings: Vec<CString>,
}

impl Outcome {
    /// No panic gets past this.
    pub fn of(work: impl FnOnce() -> Result<Self, Failure>) -> Box<Self> {
        // This library has a Rust runtime of its own, so the hook silences nobody else's panics.
        static SILENCE: Once = Once::new();
        SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
        Box::new(match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(Failure::BadArgument(cause))) => Self::failure(Status::BadArgument, cause),
            Ok(Err(Failure::Refusal(error))) => Self {
                blamed_inputs: error.inputs().to_vec(),
                ..Self::failure(status_of(error.kind()), &error)
            },
            Err(panic) => {
                let cause = panic.downcast_ref::<String>().map(String::as_str);
                let cause = cause.or(panic.downcast_ref::<&str>().copied());
                let cause = cause.unwrap_or("a panic");
                Self::failure(Status::Internal, format!("a bug in llvm2spv: {cause}"))
            }
        })
    }

    pub fn module(words: Vec<u32>) -> Self {
        Self {
            words,
            ..Self::default()
        }
    }

    pub fn with_text(mut self, text: String) -> Self {
        self.text = c_string(text);
        self
    }

    pub fn with_warnings(mut self, warnings: &[Warning]) -> Self {
        self.warnings = warnings.iter().map(c_string).collect();
        self
    }

    fn failure(status: Status, message: impl ToString) -> Self {
        Self {
            status,
            message: c_string(message),
            ..Self::default()
        }
    }
}

fn c_string(message: impl ToString) -> CString {
    CString::new(message.to_string().replace('\0', "\\0")).unwrap_or_default()
}

fn status_of(kind: ErrorKind) -> Status {
    match kind {
        ErrorKind::Invalid => Status::Invalid,
        ErrorKind::Limit => Status::Limit,
        _ => Status::Unsupported,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_status(result: &Outcome) -> Status {
    result.status
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_words(result: &Outcome) -> *const u32 {
    if result.words.is_empty() {
        ptr::null()
    } else {
        result.words.as_ptr()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_size(result: &Outcome) -> usize {
    size_of_val(&result.words[..])
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_text(result: &Outcome) -> *const c_char {
    result.text.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_blames_input(result: &Outcome, position: usize) -> c_int {
    result.blamed_inputs.contains(&position).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_message(result: &Outcome) -> *const c_char {
    result.message.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_warning_count(result: &Outcome) -> usize {
    result.warnings.len()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_warning(result: &Outcome, index: usize) -> *const c_char {
    let warning = result.warnings.get(index);
    warning.map_or(ptr::null(), |text| text.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_result_free(_result: Option<Box<Outcome>>) {}
