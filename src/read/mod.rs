//! Turns the input into `ir`.
//!
//! `bitcode` is the one reader. Text, a module in memory and very old bitcode go through `llvm` first, which writes
//! bitcode for it.
//!
//! This folder only fills the module, and draws no conclusions from it. Pointees go in as the input states them: typed
//! pointers as claims, and TBAA and debug info as their own tables. Every id in the result is in range, and its types
//! and constants are within `limits`. All else is for `ir::verify` to check.

mod bitcode;
mod data_layout;
mod declared;
pub mod llvm;
mod old_keywords;
mod other_formats;
mod target;
mod types;

use std::borrow::Cow;

#[cfg(fuzzing)]
pub use declared::from_text;

use crate::error::{Error, Place, Result};
use crate::ir::{Module, Site};
use crate::limits;
use crate::options::Options;
pub use bitcode::NEWEST_LLVM;
pub use bitcode::{count_records, functions, is_bitcode};
use declared::Declarations;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// An input, as bitcode of an age that we read.
pub struct Source<'a> {
    bitcode: Cow<'a, [u8]>,
    /// What the input said about pointees, if LLVM rewrote it and so dropped them.
    dropped: Option<Declarations<'a>>,
}

impl<'a> Source<'a> {
    /// Takes bitcode or text.
    pub fn new(input: &'a [u8], options: &Options) -> Result<Self> {
        let input = input.strip_prefix(BYTE_ORDER_MARK).unwrap_or(input);
        check_kind_and_size(input)?;
        if !bitcode::is_bitcode(input) {
            return Ok(Self {
                bitcode: assemble(input, options)?.into(),
                dropped: declared::from_text(input),
            });
        }
        if let Some(declarations) = bitcode::too_old(input)? {
            return Ok(Self {
                bitcode: llvm::upgrade(input, options)?.into(),
                dropped: Some(declarations),
            });
        }
        Ok(Self::from_bitcode(input))
    }

    /// Takes the bytes for bitcode of an age that we read, whatever they say.
    pub fn from_bitcode(bitcode: &'a [u8]) -> Self {
        Self {
            bitcode: bitcode.into(),
            dropped: None,
        }
    }

    /// The module, which has not been verified.
    pub fn read(&self, options: &Options) -> Result<Module> {
        bitcode::read(&self.bitcode, self.dropped.as_ref(), options)
    }

    /// Spells out sites of the module that `read` gives, or fails on. This reads the input again.
    pub fn places(&self, sites: &[Site]) -> Vec<Place> {
        bitcode::places(&self.bitcode, sites)
    }
}

/// Only text that fails is searched for old keywords, or for signs of another language.
fn assemble(text: &[u8], options: &Options) -> Result<Vec<u8>> {
    llvm::assemble(text, options).or_else(|error| match old_keywords::renamed(text) {
        Some(current) => llvm::assemble(&current, options),
        None => Err(other_formats::as_source(text).unwrap_or(error)),
    })
}

fn check_kind_and_size(input: &[u8]) -> Result<()> {
    if input.trim_ascii().is_empty() {
        return Err(Error::invalid("the input is empty"));
    }
    if input.len() > limits::INPUT_BYTES {
        return Err(Error::limit(format!(
            "the input is larger than {} MiB",
            limits::INPUT_BYTES >> 20
        )));
    }
    other_formats::by_start(input).map_or(Ok(()), Err)
}
