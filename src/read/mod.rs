//! Parses and verifies with LLVM, and copies the result into `ir`.
