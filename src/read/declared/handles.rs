//! The opaque structs by which typed-pointer input spells OpenCL's handles.

use crate::ir::Handle;
use crate::ir::handles::{from_mangled, from_stem};

/// Whether the name is one of those set aside for handles.
pub fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"opencl.") || name.starts_with(b"spirv.")
}

/// None also for the images and pipes of SPIR 1.2 and 2.0, whose names leave out the access.
pub fn handle(name: &[u8]) -> Option<Handle> {
    // What follows may be the number by which LLVM tells apart structs with one name.
    let mut parts = str::from_utf8(name).ok()?.split('.');
    match (parts.next()?, parts.next()?) {
        ("opencl", kind) => opencl(kind.strip_suffix("_t")?),
        ("spirv", kind) => {
            let operands = parts.next().filter(|operands| operands.starts_with('_'));
            let operands = operands
                .map(|operands| format!("_{operands}"))
                .unwrap_or_default();
            from_mangled(format!("__spirv_{kind}{operands}").as_bytes())
        }
        _ => None,
    }
}

fn opencl(stem: &str) -> Option<Handle> {
    let access = |word| {
        ["ro", "wo", "rw"]
            .iter()
            .position(|&known| known == word)
            .map(|access| access as u8)
    };
    match stem
        .rsplit_once('_')
        .and_then(|(stem, word)| Some((stem, access(word)?)))
    {
        Some(("pipe", access)) => Some(Handle::Pipe(access)),
        Some((stem, access)) => from_stem(stem, access),
        None => from_stem(stem, 0).filter(|handle| !matches!(handle, Handle::Image(_))),
    }
}
