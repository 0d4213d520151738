//! The private parsers, for the targets in `fuzz/`. No other build has this module.

use std::hint::black_box;

use crate::{Options, TargetEnv};

pub fn demangle(symbol: &[u8]) {
    black_box(crate::builtins::demangle(symbol));
}

pub fn typed_text(input: &[u8]) {
    black_box(crate::read::from_text(input));
}

/// From bytes to words for both targets, without LLVM whatever age the bytes claim.
pub fn bitcode(input: &[u8]) {
    let with_extensions = Options::new().set("spirv-ext", "+all").unwrap();
    let vulkan = Options::new().target_env(TargetEnv::Vulkan1_2);
    for options in [Options::new(), with_extensions, vulkan] {
        _ = black_box(crate::pipeline::translate_bitcode(input, &options));
    }
}
