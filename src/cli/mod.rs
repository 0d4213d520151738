//! Arguments, files, messages and exit codes. This folder uses only the library's public API.

mod failure;
mod input;
mod legalize;
mod link;
mod output;
mod settings;
mod translate;

use std::process::ExitCode;

use clap::{ArgMatches, Command};

use failure::Failure;

struct Subcommand {
    name: &'static str,
    about: &'static str,
    arguments: fn(Command) -> Command,
    run: fn(&ArgMatches) -> Result<(), Failure>,
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand { name: "link", about: "Link SPIR-V modules into one", arguments: link::arguments, run: link::run },
    Subcommand {
        name: "legalize",
        about: "Remove faults that break drivers from a SPIR-V module",
        arguments: legalize::arguments,
        run: legalize::run,
    },
];

pub fn main() -> ExitCode {
    let matches = command().get_matches();
    match run(&matches) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report().into(),
    }
}

fn command() -> Command {
    let subcommands = SUBCOMMANDS.iter().map(|row| Command::new(row.name).about(row.about).defer(row.arguments));
    translate::arguments(Command::new("llvm2spv"))
        .subcommands(subcommands)
        .args_conflicts_with_subcommands(true)
        .subcommand_negates_reqs(true)
        .disable_help_subcommand(true)
}

fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let chosen = SUBCOMMANDS.iter().find_map(|row| Some((row, matches.subcommand_matches(row.name)?)));
    match chosen {
        Some((row, matches)) => (row.run)(matches),
        None => translate::run(matches),
    }
}
