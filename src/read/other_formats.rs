//! Tells what an input is that is neither bitcode nor LLVM's text.

use crate::error::Error;

const SPIRV_MAGICS: [&[u8]; 2] = [b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"];

/// A line that starts with one of these is in no C source.
const LLVM_LINES: [&str; 5] = ["define ", "declare ", "target ", "source_filename", "@"];
const DIRECTIVES: [&str; 4] = ["#include", "#define", "#pragma", "#if"];

/// What the first bytes give away.
pub fn by_start(input: &[u8]) -> Option<Error> {
    if SPIRV_MAGICS.iter().any(|magic| input.starts_with(magic)) {
        let error = Error::invalid("the input is SPIR-V, not LLVM IR");
        return Some(error.with_help("the subcommands `link` and `legalize` take SPIR-V"));
    }
    // A byte-order mark, or else two characters of ASCII.
    let is_utf16 = matches!(
        input,
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [1..=0x7F, 0, 1..=0x7F, 0, ..]
            | [0, 1..=0x7F, 0, 1..=0x7F, ..]
    );
    is_utf16.then(|| Error::invalid("the input is UTF-16 text").with_help("save it as UTF-8"))
}

/// A guess, for text that LLVM has turned down.
pub fn as_source(text: &[u8]) -> Option<Error> {
    let text = String::from_utf8_lossy(text);
    let has_line = |starts: &[&str]| {
        let mut lines = text.lines().map(str::trim_start);
        lines.any(|line| starts.iter().any(|start| line.starts_with(start)))
    };
    let has_function = ['(', ')', '{', '}'].iter().all(|&mark| text.contains(mark));
    if has_line(&LLVM_LINES) || !(has_function || has_line(&DIRECTIVES)) {
        return None;
    }
    let error = Error::invalid("the input looks like OpenCL C source, not LLVM IR");
    Some(error.with_help(
        "compile it with `clang --target=spir64 -c -emit-llvm -x cl`, which the command does for a file named *.cl",
    ))
}
