//! Writes a module as SPIR-V words.
