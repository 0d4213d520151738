//! The names under which one module calls another's kernel.

/// clang 22 calls a kernel through a function whose name has this prefix.
const BODY_PREFIX: &[u8] = b"__clang_ocl_kern_imp_";

/// For either name of a kernel, that of its body and its own.
pub fn spellings(name: &[u8]) -> [Vec<u8>; 2] {
    let plain = name.strip_prefix(BODY_PREFIX).unwrap_or(name);
    [[BODY_PREFIX, plain].concat(), plain.to_vec()]
}
