//! What lets the command stand in for `llvm-spirv` and `spirv-link`: their names and ways of spelling options.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command};

use super::settings::{long, switch};
use super::system;

/// Toolchains pass these. What each asks for either always happens or makes no difference here.
const WITHOUT_EFFECT: [&str; 7] = [
    "opaque-pointers",
    "spirv-allow-extra-diexpressions",
    "spirv-emit-function-ptr-addr-space",
    "spirv-gen-kernel-arg-name-md",
    "spirv-lower-const-expr",
    "spirv-mem2reg",
    "spirv-use-llvm-backend-target",
];

/// These shape the direction from SPIR-V to LLVM, and `llvm-spirv` too ignores them going forward.
const FOR_REVERSE: [&str; 3] = ["spec-const", "spirv-builtin-format", "spirv-target-env"];

/// The program whose name we were started under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Llvm2spv,
    LlvmSpirv,
    SpirvLink,
    Clspv,
}

impl Role {
    /// The name may carry a version or a target, as in `llvm-spirv-19`.
    pub fn of(program: Option<&OsString>) -> Self {
        match program.and_then(|path| Path::new(path).file_name()?.to_str()) {
            Some(name) if name.contains("llvm-spirv") => Self::LlvmSpirv,
            Some(name) if name.contains("spirv-link") => Self::SpirvLink,
            Some(name) if name.contains("clspv") => Self::Clspv,
            _ => Self::Llvm2spv,
        }
    }
}

pub fn arguments() -> impl Iterator<Item = Arg> {
    WITHOUT_EFFECT
        .map(switch)
        .into_iter()
        .chain(FOR_REVERSE.map(long))
        .map(|argument| argument.hide(true))
}

/// The name of an option after one dash or two, and what follows its `=`.
pub fn split_option(word: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    let option = word.strip_prefix(b"--").or(word.strip_prefix(b"-"))?;
    let mut parts = option.splitn(2, |&byte| byte == b'=');
    Some((parts.next()?, parts.next()))
}

/// LLVM's tools take a long option after one dash. This gives each such word its second dash.
pub fn double_the_dashes(words: &mut [OsString], command: &Command) {
    for word in words.iter_mut().skip(1).take_while(|word| *word != "--") {
        let Some((name, _)) = split_option(word.as_encoded_bytes()) else {
            continue;
        };
        let has_two_dashes = word.as_encoded_bytes().starts_with(b"--");
        let is_long = name.starts_with(b"spirv-")
            || matches!(name, b"help" | b"version")
            || command
                .get_arguments()
                .filter_map(Arg::get_long)
                .any(|long| long.as_bytes() == name);
        if is_long && !has_two_dashes {
            *word = OsString::from_iter(["-".as_ref(), word.as_os_str()]);
        } else if name == b"o" && has_two_dashes {
            *word = system::os_string(&word.as_encoded_bytes()[1..]);
        }
    }
}
