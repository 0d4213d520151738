//! Arguments, files, messages, exit codes and crash guards.

mod batch;
mod budget;
mod clang;
mod clspv;
mod compatibility;
mod completions;
mod dependency_file;
mod failure;
mod guard;
mod input;
mod legalize;
mod link;
mod output;
mod reflect;
mod response_files;
mod reverse;
mod settings;
mod streams;
mod system;
mod translate;
mod types;
mod watch;

use std::ffi::OsString;
use std::mem::ManuallyDrop;

use clap::{ArgMatches, Command};

use compatibility::Role;
use failure::Failure;
pub use guard::Allocator;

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

/// Does what a command line says, and exits. The first word is the program's name.
pub fn run_command(words: Vec<OsString>) -> ! {
    guard::install();
    guard::exit_after(|| failure::exit_code(parse_and_run(&words)))
}

fn parse_and_run(given: &[OsString]) -> Result<(), Failure> {
    let mut words = response_files::expand(given.to_vec())?;
    let role = Role::of(words.first());
    if role == Role::SpirvLink {
        words.insert(1, "link".into());
    }
    if role == Role::Clspv {
        let invocation = clspv::Invocation::parse(&words[1..])?;
        if invocation.wants_bitcode {
            return invocation.write_bitcode();
        }
        words = invocation.own_words();
    }
    // The parser and its result stay alive to the end: freeing them would be wasted time.
    let mut command = ManuallyDrop::new(command(role));
    if let Some(reverse) = reverse::command_among(&words, &command) {
        return Err(reverse::hand_on(reverse, &given[1..]));
    }
    compatibility::double_the_dashes(&mut words, &command);
    let parsed = command.try_get_matches_from_mut(words);
    run(&ManuallyDrop::new(
        parsed.unwrap_or_else(|error| error.exit()),
    ))
}

fn command(role: Role) -> Command {
    let llvm = match crate::llvm_version() {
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
