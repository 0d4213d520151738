//! The C API. `include/llvm2spv.h` documents each function and what its caller must uphold.

#![allow(clippy::missing_safety_doc)]

use std::ffi::{CStr, CString, c_char};
use std::panic::{self, catch_unwind};
use std::sync::Once;
use std::{ptr, slice};

use translator::{ErrorKind, Options};

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Status {
    Ok,
    Invalid,
    Unsupported,
    Limit,
    BadArgument,
    Internal,
}

pub struct Outcome {
    status: Status,
    words: Vec<u32>,
    message: CString,
    warnings: Vec<CString>,
}

impl Outcome {
    fn failure(status: Status, message: &str) -> Self {
        Self {
            status,
            words: Vec::new(),
            message: c_string(message),
            warnings: Vec::new(),
        }
    }
}

fn c_string(message: impl ToString) -> CString {
    CString::new(message.to_string().replace('\0', "\\0")).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_llvm_major_version() -> u32 {
    translator::llvm_version().0
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_options_new() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    // SAFETY: the caller passes C strings or NULL.
    let texts = unsafe { (text(name), text(value)) };
    let (Some(options), (Some(name), Some(value))) = (options, texts) else {
        return Status::BadArgument;
    };
    match options.clone().set(name, value) {
        Ok(changed) => {
            *options = changed;
            Status::Ok
        }
        Err(_) => Status::BadArgument,
    }
}

/// None for NULL, and for bytes that are not UTF-8. Anything but NULL must be a C string that outlives the result.
unsafe fn text<'a>(string: *const c_char) -> Option<&'a str> {
    if string.is_null() {
        return None;
    }
    // SAFETY: the caller passes a C string.
    unsafe { CStr::from_ptr(string) }.to_str().ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn llvm2spv_options_free(_options: Option<Box<Options>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_translate(
    input: *const u8,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    if input.is_null() || isize::try_from(size).is_err() {
        return Box::new(Outcome::failure(
            Status::BadArgument,
            "the input is NULL, or its size is impossible",
        ));
    }
    // SAFETY: the caller passes `size` readable bytes.
    let input = unsafe { slice::from_raw_parts(input, size) };
    Box::new(translate(input, options.unwrap_or(&Options::new())))
}

fn translate(input: &[u8], options: &Options) -> Outcome {
    // This library has a Rust runtime of its own, so the hook silences nobody else's panics.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    match catch_unwind(|| translator::translate_with_warnings(input, options)) {
        Ok(Ok(translated)) => Outcome {
            status: Status::Ok,
            words: translated.words,
            message: CString::default(),
            warnings: translated.warnings.iter().map(c_string).collect(),
        },
        Ok(Err(error)) => Outcome::failure(status_of(error.kind()), &error.to_string()),
        Err(panic) => {
            let cause = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Outcome::failure(
                Status::Internal,
                &format!("a bug in llvm2spv: {}", cause.unwrap_or("a panic")),
            )
        }
    }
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
