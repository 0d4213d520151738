//! SPIR-V as words: reading, writing and printing them, and what their use requires.

pub mod requirements;
pub mod words;
