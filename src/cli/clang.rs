//! OpenCL source as input: clang compiles it to bitcode first.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use clap::{Arg, ArgMatches, value_parser};

use super::failure::Failure;
use super::input::Input;
use super::settings::long;
use crate::read::NEWEST_LLVM;

/// The first clang that declares OpenCL's builtins without being asked.
const OLDEST: u32 = 13;

pub fn arguments() -> [Arg; 2] {
    [
        long("clang")
            .value_name("PATH")
            .value_parser(value_parser!(PathBuf))
            .help("The compiler for .cl and .clcpp inputs [default: the newest on PATH that we can read]"),
        Arg::new("clang-flags")
            .value_name("CLANG_FLAGS")
            .last(true)
            .num_args(1..)
            .value_parser(value_parser!(OsString))
            .help("Passed to clang"),
    ]
}

/// Turns paths into LLVM modules.
pub struct Loader<'a> {
    chosen: Option<&'a PathBuf>,
    found: OnceLock<Option<PathBuf>>,
    flags: Vec<&'a OsString>,
}

impl<'a> Loader<'a> {
    pub fn new(matches: &'a ArgMatches, paths: &[&Path]) -> Result<Self, Failure> {
        let flags: Vec<_> = matches
            .get_many("clang-flags")
            .into_iter()
            .flatten()
            .collect();
        if !flags.is_empty() && !paths.iter().any(|path| is_source(path)) {
            return Err(Failure::usage(
                "what follows `--` is for clang, but no input ends in .cl or .clcpp",
            ));
        }
        Ok(Self::with_flags(matches.get_one("clang"), flags))
    }

    pub fn with_flags(chosen: Option<&'a PathBuf>, flags: Vec<&'a OsString>) -> Self {
        Self {
            chosen,
            found: OnceLock::new(),
            flags,
        }
    }

    pub fn flags(&self) -> &[&OsString] {
        &self.flags
    }

    /// `own_flags` are for this run of clang alone.
    pub fn load(&self, path: &Path, own_flags: &[OsString]) -> Result<Input, Failure> {
        if is_source(path) {
            self.compiled(path, own_flags)
        } else {
            Input::read(path)
        }
    }

    /// The bitcode that clang makes of a file.
    pub fn compiled(&self, path: &Path, own_flags: &[OsString]) -> Result<Input, Failure> {
        let name = path.display().to_string();
        match self.compile(path, own_flags) {
            Ok(bytes) => Ok(Input { name, bytes }),
            Err(cause) => Err(Failure::in_file(&name, cause)),
        }
    }

    /// clang's diagnostics go straight to our standard error.
    fn compile(&self, path: &Path, own_flags: &[OsString]) -> Result<Vec<u8>, String> {
        let found = || self.found.get_or_init(newest_clang).as_ref();
        let Some(clang) = self.chosen.or_else(found) else {
            let newest = NEWEST_LLVM;
            return Err(format!(
                "found no clang from {OLDEST} to {newest} on PATH; install one, or name it with --clang"
            ));
        };
        let output = Command::new(clang)
            .args(["--target=spir64", "-c", "-emit-llvm"])
            .arg(path)
            .args(&self.flags)
            .args(own_flags)
            .args(["-o", "-"])
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| format!("cannot run {}: {error}", clang.display()))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(format!("{} failed ({})", clang.display(), output.status))
        }
    }
}

pub fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|suffix| suffix == "cl" || suffix == "clcpp")
}

fn newest_clang() -> Option<PathBuf> {
    let unversioned = OnceLock::new();
    for major in (OLDEST..=NEWEST_LLVM).rev() {
        if let Ok(path) = which::which(format!("clang-{major}")) {
            return Some(path);
        }
        if *unversioned.get_or_init(unversioned_major) == Some(major) {
            return Some("clang".into());
        }
    }
    None
}

/// The version of the program that is just called `clang`.
fn unversioned_major() -> Option<u32> {
    let output = Command::new("clang").arg("-dumpversion").output().ok()?;
    str::from_utf8(&output.stdout)
        .ok()?
        .split('.')
        .next()?
        .parse()
        .ok()
}
