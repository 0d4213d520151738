//! Arguments, files, messages, exit codes and crash guards. This folder sees only what the library exports.

mod batch;
mod budget;
mod child;
mod clang;
mod clspv;
mod compatibility;
mod completions;
mod constructors;
mod failure;
mod guard;
mod heap;
mod input;
mod legalize;
mod link;
mod output;
mod reflect;
mod response_files;
mod reverse;
mod settings;
mod translate;
mod types;
mod watch;

use std::ffi::OsString;

use clap::{ArgMatches, Command};

use compatibility::Role;
use failure::Failure;

struct Subcommand {
    name: &'static str,
    about: &'static str,
    arguments: fn(Command) -> Command,
    run: fn(&ArgMatches) -> Result<(), Failure>,
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand {
        name: "link",
        about: "Link SPIR-V modules into one",
        arguments: link::arguments,
        run: link::run,
    },
    Subcommand {
        name: "legalize",
        about: "Remove faults that break drivers from a SPIR-V module",
        arguments: legalize::arguments,
        run: legalize::run,
    },
    Subcommand {
        name: "types",
        about: "Show the types that a module gets, as text or as a graph",
        arguments: types::arguments,
        run: types::run,
    },
    Subcommand {
        name: "reflect",
        about: "Print what a host must know of a Vulkan module, as JSON",
        arguments: reflect::arguments,
        run: reflect::run,
    },
    Subcommand {
        name: "completions",
        about: "Print a shell's completion script",
        arguments: completions::arguments,
        run: completions::run,
    },
];

pub fn main() -> ! {
    let mut words = response_files::expand(std::env::args_os().collect())
        .unwrap_or_else(|failure| guard::exit_after(|| failure.report()));
    let role = Role::of(words.first());
    if role == Role::SpirvLink {
        words.insert(1, "link".into());
    }
    if role == Role::Clspv {
        words =
            as_clspv(&words[1..]).unwrap_or_else(|failure| guard::exit_after(|| failure.report()));
    }
    let mut command = command(role);
    if let Some(reverse) = reverse::command_among(&words, &command) {
        guard::exit_after(|| reverse::hand_on(reverse).report());
    }
    compatibility::double_the_dashes(&mut words, &command);
    // The parser and its result stay alive to the end: freeing them would be wasted time.
    let matches = command
        .try_get_matches_from_mut(words)
        .unwrap_or_else(|error| error.exit());
    guard::install();
    guard::exit_after(|| failure::exit_code(run(&matches)))
}

/// Gives our own command line, unless clang alone does the work.
fn as_clspv(words: &[OsString]) -> Result<Vec<OsString>, Failure> {
    let invocation = clspv::Invocation::parse(words)?;
    if invocation.wants_bitcode {
        guard::exit_after(|| failure::exit_code(invocation.write_bitcode()));
    }
    Ok(invocation.own_words())
}

fn command(role: Role) -> Command {
    let llvm = match llvm2spv::llvm_version() {
        (0, ..) => "built without LLVM".to_owned(),
        (major, minor, patch) => format!("LLVM version {major}.{minor}.{patch}"),
    };
    let version: &str = format!("{}\n{llvm}", env!("CARGO_PKG_VERSION")).leak();
    let command = translate::arguments(Command::new("llvm2spv").version(version), role);
    if matches!(role, Role::LlvmSpirv | Role::Clspv) {
        return command;
    }
    command
        .subcommands(
            SUBCOMMANDS
                .iter()
                .map(|row| Command::new(row.name).about(row.about).defer(row.arguments)),
        )
        .arg_required_else_help(true)
        .args_conflicts_with_subcommands(true)
        .subcommand_negates_reqs(true)
        .disable_help_subcommand(true)
        .propagate_version(true)
}

fn run(matches: &ArgMatches) -> Result<(), Failure> {
    match matches.subcommand() {
        Some((name, matches)) => {
            let row = SUBCOMMANDS
                .iter()
                .find(|row| row.name == name)
                .expect("the parser admits only these names");
            (row.run)(matches)
        }
        None => translate::run(matches),
    }
}
