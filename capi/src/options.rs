//! `llvm2spv_options`.

use std::ffi::{CStr, c_char};

use translator::Options;

use crate::outcome::Status;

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
