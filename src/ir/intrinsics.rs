//! LLVM's intrinsics, by name.
