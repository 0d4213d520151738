//! What lets the command stand in for `llvm-spirv` and `spirv-link`: their names and ways of spelling options.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use clap::{Arg, ArgMatches, Command};

use super::failure::Failure;
use super::settings::{long, switch};

/// Toolchains pass these. What each asks for either always happens or makes no difference here.
const WITHOUT_EFFECT: [&str; 6] = [
    "opaque-pointers",
    "spirv-allow-extra-diexpressions",
    "spirv-gen-kernel-arg-name-md",
    "spirv-lower-const-expr",
    "spirv-mem2reg",
    "spirv-preserve-auxdata",
];

/// These belong to the direction from SPIR-V to LLVM.
const REVERSE: [&str; 9] = [
    "r",
    "spec-const",
    "spec-const-info",
    "spirv-builtin-format",
    "spirv-emit-function-ptr-addr-space",
    "spirv-print-report",
    "spirv-target-env",
    "to-binary",
    "to-text",
];

/// The program whose name we were started under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Llvm2spv,
    LlvmSpirv,
    SpirvLink,
}

impl Role {
    /// The name may carry a version or a target, as in `llvm-spirv-19`.
    pub fn of(program: Option<&OsString>) -> Self {
        match program.and_then(|path| Path::new(path).file_name()?.to_str()) {
            Some(name) if name.contains("llvm-spirv") => Self::LlvmSpirv,
            Some(name) if name.contains("spirv-link") => Self::SpirvLink,
            _ => Self::Llvm2spv,
        }
    }
}

pub fn arguments() -> impl Iterator<Item = Arg> {
    let reverse = REVERSE.map(|name| long(name).num_args(0..=1).require_equals(true));
    WITHOUT_EFFECT
        .map(switch)
        .into_iter()
        .chain(reverse)
        .map(|argument| argument.hide(true))
}

pub fn refuse_reverse(matches: &ArgMatches) -> Result<(), Failure> {
    let Some(name) = REVERSE.iter().find(|name| matches.contains_id(name)) else {
        return Ok(());
    };
    Err(Failure::usage(format_args!(
        "-{name} needs SPIR-V as input, and llvm2spv does not read SPIR-V back into LLVM; use Khronos' llvm-spirv"
    )))
}

/// LLVM's tools take a long option after one dash. This gives each such word its second dash.
pub fn double_the_dashes(words: &mut [OsString], command: &Command) {
    for word in words.iter_mut().skip(1).take_while(|word| *word != "--") {
        let Some(option) = word.as_bytes().strip_prefix(b"-") else {
            continue;
        };
        let name = option
            .split(|&byte| byte == b'=')
            .next()
            .unwrap_or_default();
        let is_long = name.starts_with(b"spirv-")
            || matches!(name, b"help" | b"version")
            || command
                .get_arguments()
                .filter_map(Arg::get_long)
                .any(|long| long.as_bytes() == name);
        if is_long {
            *word = OsString::from_iter(["-".as_ref(), word.as_os_str()]);
        } else if name == b"-o" {
            *word = std::ffi::OsStr::from_bytes(option).to_owned();
        }
    }
}
