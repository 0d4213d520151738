//! The `types` subcommand.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::clang::{self, Loader};
use super::failure::Failure;
use super::{budget, guard, output, settings};

pub fn arguments(command: Command) -> Command {
    command
        .arg(
            Arg::new("input")
                .value_name("INPUT")
                .required(true)
                .value_parser(value_parser!(PathBuf))
                .help("LLVM bitcode or text, or OpenCL source"),
        )
        .arg(
            settings::long("dot")
                .action(ArgAction::SetTrue)
                .help("Print a Graphviz graph"),
        )
        .arg(output::path_argument())
        .args(settings::arguments())
        .args(clang::arguments())
        .arg(budget::argument())
        .after_help("Example:\n  llvm2spv types --dot kernel.bc | dot -Tsvg > types.svg")
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let path: &PathBuf = matches.get_one("input").expect("it is required");
    let input = Loader::new(matches, &[path])?.load(path, &[])?;
    guard::blame(&input.name);
    let report = crate::describe_types(&input.bytes, &settings::options(matches))
        .map_err(|error| Failure::in_file(&input.name, error))?;
    let text = if matches.get_flag("dot") {
        report.dot()
    } else {
        &report.to_string()
    };
    output::write(
        matches
            .get_one::<PathBuf>("output")
            .map_or(Path::new("-"), PathBuf::as_path),
        text.as_bytes(),
    )
}
