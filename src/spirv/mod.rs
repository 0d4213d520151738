//! SPIR-V as words: reading, writing and printing them, and what their use requires.

pub mod binary;
pub mod capabilities;
pub mod grammar;
pub mod host_access;
pub mod module;
mod print;
pub mod reader;
pub mod requirements;
pub mod unlisted;
pub mod words;

pub use print::disassemble;

/// The generator word of our modules, by which `link` knows them. Tool 0 is for tools that Khronos has not numbered.
pub const GENERATOR: u32 = u16::from_be_bytes(*b"L2") as u32;
