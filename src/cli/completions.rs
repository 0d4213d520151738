//! The `completions` subcommand.

use std::path::Path;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::compatibility::Role;
use super::failure::Failure;
use super::output;

pub fn arguments(command: Command) -> Command {
    command
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)))
        .after_help("Example:\n  llvm2spv completions bash > ~/.local/share/bash-completion/completions/llvm2spv")
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let shell: Shell = *matches.get_one("shell").expect("it is required");
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut super::command(Role::Llvm2spv),
        "llvm2spv",
        &mut script,
    );
    output::write(Path::new("-"), &script)
}
