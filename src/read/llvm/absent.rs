//! Stands in for LLVM in a build without it.

use crate::error::{Error, Result};
use crate::options::Options;

/// Zeros, since this build has no LLVM.
pub fn llvm_version() -> (u32, u32, u32) {
    (0, 0, 0)
}

pub fn assemble(_: &[u8], _: &Options) -> Result<Vec<u8>> {
    Err(Error::unsupported(
        "the input is not bitcode, and this build has no LLVM to read text with",
    )
    .with_help("pass bitcode, which `llvm-as` makes of text"))
}

pub fn upgrade(_: &[u8], _: &Options) -> Result<Vec<u8>> {
    Err(Error::unsupported(
        "the bitcode is from before LLVM 14, and this build has no LLVM to upgrade it with",
    )
    .with_help("pass it through the `opt` of LLVM 14 or later"))
}
