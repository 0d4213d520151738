//! `--no-budget`, and where LLVM runs.

use clap::{Arg, ArgAction, ArgMatches};

use super::settings::long;
use crate::read::llvm::Isolation;

pub fn argument() -> Arg {
    long("no-budget")
        .action(ArgAction::SetTrue)
        .help("Let LLVM take any time and memory for text, as under an emulator or a profiler")
}

#[cfg(all(target_os = "linux", not(llvm2spv_no_llvm)))]
pub fn isolation(matches: &ArgMatches) -> Option<Isolation> {
    use super::system::llvm_process::{with_budget, without_budget};
    Some(if matches.get_flag("no-budget") {
        without_budget
    } else {
        with_budget
    })
}

#[cfg(not(all(target_os = "linux", not(llvm2spv_no_llvm))))]
pub fn isolation(_: &ArgMatches) -> Option<Isolation> {
    None
}
