//! `llvm2spv legalize`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::failure::{Failure, printable};
use super::input::Input;
use super::output::{self, Output};
use crate::LegalizeOptions;

pub fn arguments(command: Command) -> Command {
    let flag = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .action(ArgAction::SetTrue)
            .help(help)
    };
    let input = Arg::new("input")
        .value_name("INPUT")
        .required(true)
        .value_parser(value_parser!(PathBuf));
    command
        .arg(input.help("A SPIR-V binary, or - for standard input"))
        .args(output::arguments())
        .mut_arg("output", |output| {
            output.required_unless_present_any(["assembly", "check"])
        })
        .arg(flag(
            "keep-builtin-blocks",
            "Remove no member of gl_PerVertex, because a later stage is in another module",
        ))
        .arg(flag(
            "check",
            "Write no module, list what would change, and exit with 1 if anything would",
        ))
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    let standard_output = Path::new("-");
    let input = Input::read(
        matches
            .get_one::<PathBuf>("input")
            .expect("clap requires it"),
    )?;
    let options = LegalizeOptions {
        keep_builtin_blocks: matches.get_flag("keep-builtin-blocks"),
    };
    let legalized = crate::legalize(&input.bytes, &options)
        .map_err(|error| Failure::in_file(&input.name, error))?;
    if !matches.get_flag("check") {
        return Output::new(matches, standard_output)?.write(&legalized.words);
    }
    let name = printable(&input.name);
    let list: String = legalized
        .changes
        .iter()
        .map(|change| format!("{name}: {change}\n"))
        .collect();
    output::write(standard_output, list.as_bytes())?;
    match legalized.changes.len() {
        0 => Ok(()),
        1 => Err(Failure::in_file(
            &input.name,
            "legalize would make 1 change",
        )),
        count => Err(Failure::in_file(
            &input.name,
            format_args!("legalize would make {count} changes"),
        )),
    }
}
