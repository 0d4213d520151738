//! The private parsers, for the targets in `fuzz/`. No other build has this module.

use std::hint::black_box;

pub fn demangle(symbol: &[u8]) {
    black_box(crate::builtins::demangle(symbol));
}

pub fn typed_text(input: &[u8]) {
    black_box(crate::read::from_text(input));
}

/// From bytes to words, without LLVM whatever age the bytes claim.
pub fn bitcode(input: &[u8]) {
    _ = black_box(crate::pipeline::translate_bitcode(
        input,
        &crate::Options::new(),
    ));
}
