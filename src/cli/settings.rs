//! The flags that set the library's `Options`, which knows them by the same names.

use clap::{Arg, ArgAction, ArgMatches};

use super::budget;
use crate::Options;

enum Form {
    Switch,
    /// These give the value's name in the help.
    Value(&'static str),
    OptionalValue(&'static str),
}

const SETTINGS: &[(&str, Form, &str)] = &[
    (
        "target-env",
        Form::Value("opencl|vulkan1.2|vulkan1.3"),
        "The API that will load the module [default: opencl]",
    ),
    (
        "driver",
        Form::Value("mesa|pocl|intel-cpu|intel-gpu|legacy"),
        "Take the version, extensions, debug format and work-arounds for one driver; other options override them",
    ),
    (
        "spirv-max-version",
        Form::Value("1.0..1.6"),
        "The newest SPIR-V to use; the module gets the oldest that it needs [default: 1.4]",
    ),
    (
        "spirv-ext",
        Form::Value("+NAME,-NAME"),
        "Allow or forbid extensions, in order; NAME may be `all` [default: -all]",
    ),
    (
        "spirv-debug-info-version",
        Form::Value("FORMAT"),
        "ocl-100 (the default) or nonsemantic-shader-100",
    ),
    ("strip-debug", Form::Switch, "Leave debug info out"),
    (
        "spirv-fp-contract",
        Form::Value("on|off|fast"),
        "Let drivers fuse a*b+c where the input allows it, never, or always [default: on]",
    ),
    (
        "spirv-ext-inst",
        Form::Value("OpenCL.std|none"),
        "Write llvm.fmuladd as mad, or as a product and a sum [default: OpenCL.std]",
    ),
    (
        "spirv-replace-fmuladd-with-ocl-mad",
        Form::Switch,
        "With =false, the same as --spirv-ext-inst=none",
    ),
    (
        "spirv-allow-unknown-intrinsics",
        Form::OptionalValue("PREFIX,..."),
        "Import unknown intrinsics, or those with these prefixes, instead of refusing them",
    ),
    (
        "preserve-ocl-kernel-arg-type-metadata-through-string",
        Form::Switch,
        "Record the source types of kernel arguments in OpString",
    ),
    (
        "spirv-preserve-auxdata",
        Form::Switch,
        "Record attributes and metadata in NonSemantic.AuxData, for llvm-spirv -r",
    ),
    ("strict", Form::Switch, "Make warnings errors"),
    (
        "single-threaded",
        Form::Switch,
        "Start no threads; the output is the same",
    ),
    (
        "vulkan-push-constant-bytes",
        Form::Value("BYTES"),
        "The device's limit on push constants [default: 128]",
    ),
    (
        "vulkan-uniform-buffer-bytes",
        Form::Value("BYTES"),
        "Its limit on a uniform buffer [default: 16384]",
    ),
    (
        "vulkan-printf-bytes",
        Form::Value("BYTES"),
        "The size of the buffer that printf writes to [default: 1048576]",
    ),
    (
        "vulkan-float-modes",
        Form::Value("MODE:WIDTH,..."),
        "special-values, round-to-even, denormals or flush-denormals [default: special-values at each width]",
    ),
    (
        "vulkan-native-builtins",
        Form::Value("NAME,..."),
        "The maths functions that take the device's own instruction",
    ),
    (
        "vulkan-plain-data",
        Form::Switch,
        "Refuse global variables, and constant data that holds addresses, for a host that provides neither",
    ),
];

pub fn arguments() -> impl Iterator<Item = Arg> {
    SETTINGS.iter().map(|&(name, ref form, help)| {
        let argument = match form {
            Form::Switch => switch(name),
            Form::Value(value) => long(name).value_name(value).allow_hyphen_values(true),
            Form::OptionalValue(value) => switch(name).value_name(value).default_missing_value(""),
        };
        let checked = move |value: &str| Options::new().set(name, value).map(|_| value.to_owned());
        argument
            .action(ArgAction::Append)
            .value_parser(checked)
            .help(help)
    })
}

pub fn options(matches: &ArgMatches) -> Options {
    let given = SETTINGS
        .iter()
        .flat_map(|(name, ..)| values(matches, name).map(move |value| (name, value)));
    let mut options = Options::new();
    options.llvm_isolation = budget::isolation(matches);
    given.fold(options, |options, (name, value)| {
        options.set(name, value).expect("the parser checked it")
    })
}

fn values<'a>(matches: &'a ArgMatches, name: &str) -> impl Iterator<Item = &'a String> {
    matches.get_many(name).into_iter().flatten()
}

pub fn long(name: &'static str) -> Arg {
    Arg::new(name).long(name)
}

/// A flag that may be given a value, as LLVM's are: `--flag`, `--flag=0`, `--flag=true`.
pub fn switch(name: &'static str) -> Arg {
    long(name)
        .value_name("BOOL")
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value("true")
}
