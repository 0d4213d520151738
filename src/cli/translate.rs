//! The main command: LLVM IR in, SPIR-V out.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command, value_parser};

use super::failure::Failure;
use super::input::{Input, is_standard_stream};
use super::output::{self, Output};
use super::settings;

pub fn arguments(command: Command) -> Command {
    command
        .about("Translates LLVM IR to OpenCL SPIR-V")
        .args_override_self(true)
        .arg(Arg::new("input").required(true).value_parser(value_parser!(PathBuf)))
        .args(output::arguments())
        .args(settings::arguments())
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let path: &PathBuf = matches.get_one("input").expect("it is required");
    let default = if is_standard_stream(path) { path.clone() } else { path.with_extension("spv") };
    let output = Output::new(matches, &default)?;
    let input = Input::read(path)?;
    let words = llvm2spv::translate(&input.bytes, &settings::options(matches));
    output.write(&words.map_err(|error| Failure::in_file(&input.name, error))?)
}
