//! `llvm2spv link`, which also takes the options of `spirv-link`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::failure::Failure;
use super::input::Input;
use super::output::{self, Output};
use crate::LinkOptions;

pub fn arguments(command: Command) -> Command {
    let flag = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .action(ArgAction::SetTrue)
            .help(help)
    };
    let inputs = Arg::new("inputs")
        .value_name("INPUT")
        .required(true)
        .num_args(1..)
        .value_parser(value_parser!(PathBuf));
    command
        .args_override_self(true)
        .arg(
            inputs
                .action(ArgAction::Append)
                .help("SPIR-V binaries, or - for standard input"),
        )
        .args(output::arguments())
        .arg(flag(
            "create-library",
            "Keep the exports, so that the output can be linked again",
        ))
        .arg(flag(
            "allow-partial-linkage",
            "Keep the imports that no input defines",
        ))
        .next_help_heading("Options of spirv-link, accepted and not needed")
        .arg(
            Arg::new("target-env")
                .long("target-env")
                .value_name("ENV")
                .help("The inputs decide the version"),
        )
        .arg(flag(
            "use-highest-version",
            "The output always has the highest version of the inputs",
        ))
        .arg(flag(
            "allow-pointer-mismatch",
            "Pointers that differ in their pointees always get casts",
        ))
        .arg(flag("verify-ids", "Ids are always checked"))
        .after_help("Without -o, the output is out.spv.")
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let output = Output::new(matches, Path::new("out.spv"))?;
    let paths = matches.get_many::<PathBuf>("inputs").unwrap_or_default();
    let inputs = paths
        .map(|path| Input::read(path))
        .collect::<Result<Vec<_>, _>>()?;
    let options = LinkOptions {
        create_library: matches.get_flag("create-library"),
        allow_partial_linkage: matches.get_flag("allow-partial-linkage"),
    };
    let modules: Vec<&[u8]> = inputs.iter().map(|input| input.bytes.as_slice()).collect();
    let words =
        crate::link(&modules, &options).map_err(|error| Failure::in_inputs(&inputs, error))?;
    output.write(&words)
}
