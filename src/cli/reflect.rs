//! `llvm2spv reflect`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command, value_parser};

use super::failure::Failure;
use super::input::Input;
use super::output;

pub fn arguments(command: Command) -> Command {
    command
        .arg(
            Arg::new("input")
                .value_name("MODULE")
                .required(true)
                .value_parser(value_parser!(PathBuf))
                .help("A SPIR-V binary for Vulkan, or - for standard input"),
        )
        .arg(output::path_argument())
        .after_help("Example:\n  llvm2spv reflect kernel.spv | jq .device.features")
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let path: &PathBuf = matches.get_one("input").expect("it is required");
    let input = Input::read(path)?;
    let json = crate::words_from_bytes(&input.bytes)
        .and_then(|words| Ok(crate::reflect(&words)?.to_json()))
        .map_err(|error| Failure::in_file(&input.name, error))?;
    let destination = matches.get_one::<PathBuf>("output");
    output::write(
        destination.map_or(Path::new("-"), PathBuf::as_path),
        json.as_bytes(),
    )
}
