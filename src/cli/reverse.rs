//! The commands of `llvm-spirv` that take SPIR-V in. Toolchains have one slot for both directions, so these are handed
//! to the program that `LLVM2SPV_REVERSE` names.

use std::env;
use std::ffi::OsString;
use std::process;

use clap::{Arg, Command};

use super::compatibility::split_option;
use super::failure::Failure;
use super::settings::switch;
use super::system;

const VARIABLE: &str = "LLVM2SPV_REVERSE";

const COMMANDS: [&str; 5] = [
    "r",
    "spec-const-info",
    "spirv-print-report",
    "to-binary",
    "to-text",
];

/// The parser meets these only when they are turned off, as in `-r=false`.
pub fn arguments() -> [Arg; COMMANDS.len()] {
    COMMANDS.map(|name| switch(name).value_parser(OFF).hide(true))
}

const OFF: [&str; 4] = ["false", "False", "FALSE", "0"];

/// The reverse command that the words ask for. They are not parsed, since the other program has options of its own.
pub fn command_among(words: &[OsString], forward: &Command) -> Option<&'static str> {
    if forward.find_subcommand(words.get(1)?).is_some() {
        return None;
    }
    let mut words = words[1..].iter().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        let Some((name, value)) = split_option(word.as_encoded_bytes()) else {
            continue;
        };
        let is_off = value.is_some_and(|value| OFF.iter().any(|off| off.as_bytes() == value));
        match COMMANDS.iter().find(|command| command.as_bytes() == name) {
            Some(command) if !is_off => return Some(command),
            _ if value.is_none() && takes_next_word(forward, name) => _ = words.next(),
            _ => {}
        }
    }
    None
}

fn takes_next_word(forward: &Command, name: &[u8]) -> bool {
    forward.get_arguments().any(|argument| {
        let is_named = match name {
            &[letter] => argument.get_short() == Some(letter.into()),
            _ => argument.get_long().map(str::as_bytes) == Some(name),
        };
        is_named && argument.get_action().takes_values() && !argument.is_require_equals_set()
    })
}

/// Replaces this process with the other program, which gets our arguments as they were given.
pub fn hand_on(command: &str, arguments: &[OsString]) -> Failure {
    let Some(program) = env::var_os(VARIABLE).filter(|program| !program.is_empty()) else {
        return Failure::usage(format_args!(
            "-{command} needs SPIR-V as input, and llvm2spv does not read SPIR-V back into LLVM; \
             set {VARIABLE} to the path of Khronos' llvm-spirv, which then gets such commands"
        ));
    };
    // If the variable leads back to us, the second round ends in the message above.
    let mut other = process::Command::new(&program);
    let error = system::replace_process(other.args(arguments).env_remove(VARIABLE));
    Failure::in_file(
        &program.to_string_lossy(),
        format_args!("cannot run the program that {VARIABLE} names: {error}"),
    )
}
