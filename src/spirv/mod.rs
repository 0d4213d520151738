//! SPIR-V as words: reading, writing and printing them, and what their use requires.

pub mod grammar;
mod print;
pub mod reader;
pub mod requirements;
pub mod words;

pub use print::disassemble;
