//! The C API. `include/llvm2spv.h` documents each function and what its caller must uphold.

#![allow(clippy::missing_safety_doc)]

mod options;
mod outcome;

use std::ffi::c_char;
use std::slice;

use translator::{LegalizeOptions, LinkOptions, Options, words_from_bytes};

use outcome::{Failure, Outcome};

const LINK_CREATE_LIBRARY: u32 = 1;
const LINK_ALLOW_PARTIAL_LINKAGE: u32 = 2;
const LEGALIZE_KEEP_BUILTIN_BLOCKS: u32 = 1;

#[repr(C)]
pub struct Input {
    data: *const u8,
    size: usize,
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
pub unsafe extern "C" fn llvm2spv_translate(
    input: *const u8,
    size: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    // SAFETY: the caller's promise.
    unsafe { llvm2spv_translate_several(&Input { data: input, size }, 1, options) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_translate_several(
    inputs: *const Input,
    count: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    Outcome::of(|| {
        // SAFETY: the caller's promise.
        let inputs = unsafe { contents(inputs, count) }?;
        let defaults = Options::new();
        let translated = translator::translate_several(&inputs, options.unwrap_or(&defaults))?;
        Ok(Outcome::module(translated.words).with_warnings(&translated.warnings))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_link(
    inputs: *const Input,
    count: usize,
    flags: u32,
) -> Box<Outcome> {
    Outcome::of(|| {
        let mut options = LinkOptions::default();
        [options.create_library, options.allow_partial_linkage] =
            switches(flags, [LINK_CREATE_LIBRARY, LINK_ALLOW_PARTIAL_LINKAGE])?;
        // SAFETY: the caller's promise.
        let inputs = unsafe { contents(inputs, count) }?;
        Ok(Outcome::module(translator::link(&inputs, &options)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_legalize(
    input: *const u8,
    size: usize,
    flags: u32,
) -> Box<Outcome> {
    Outcome::of(|| {
        let mut options = LegalizeOptions::default();
        [options.keep_builtin_blocks] = switches(flags, [LEGALIZE_KEEP_BUILTIN_BLOCKS])?;
        // SAFETY: the caller's promise.
        let legalized = translator::legalize(unsafe { array(input, size) }?, &options)?;
        let changes = legalized.changes.into_iter().map(|change| change + "\n");
        Ok(Outcome::module(legalized.words).with_text(changes.collect()))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_disassemble(input: *const u8, size: usize) -> Box<Outcome> {
    Outcome::of(|| {
        // SAFETY: the caller's promise.
        let words = words_from_bytes(unsafe { array(input, size) }?)?;
        Ok(Outcome::default().with_text(translator::disassemble(&words)?))
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn llvm2spv_reflect(input: *const u8, size: usize) -> Box<Outcome> {
    Outcome::of(|| {
        // SAFETY: the caller's promise.
        let words = words_from_bytes(unsafe { array(input, size) }?)?;
        Ok(Outcome::default().with_text(translator::reflect(&words)?.to_json()))
    })
}

/// Which of the known flags are set.
fn switches<const N: usize>(flags: u32, known: [u32; N]) -> Result<[bool; N], Failure> {
    if flags & !known.iter().sum::<u32>() != 0 {
        return Err(Failure::BadArgument("an unknown flag is set"));
    }
    Ok(known.map(|flag| flags & flag != 0))
}

/// Anything but NULL must point to `count` items that outlive the result.
unsafe fn array<'a, T>(start: *const T, count: usize) -> Result<&'a [T], Failure> {
    if start.is_null() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::BadArgument(
            "the input is NULL, or its size is impossible",
        ));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// As for `array`, and likewise for each input.
unsafe fn contents<'a>(inputs: *const Input, count: usize) -> Result<Vec<&'a [u8]>, Failure> {
    // SAFETY: the caller's promise.
    unsafe {
        let inputs = array(inputs, count)?.iter();
        inputs.map(|input| array(input.data, input.size)).collect()
    }
}
