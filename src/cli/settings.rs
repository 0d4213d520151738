//! The flags that set the library's `Options`. They are spelled as `llvm-spirv` spells them.

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use llvm2spv::{DebugFormat, FpContract, Options, Version};

const VERSIONS: &[(&str, Version)] = &[
    ("1.0", Version::V1_0),
    ("1.1", Version::V1_1),
    ("1.2", Version::V1_2),
    ("1.3", Version::V1_3),
    ("1.4", Version::V1_4),
    ("1.5", Version::V1_5),
    ("1.6", Version::V1_6),
];

/// The last two are formats that we do not write. Each stands for its nearest relative.
const DEBUG_FORMATS: &[(&str, DebugFormat)] = &[
    ("ocl-100", DebugFormat::OpenCl100),
    ("nonsemantic-shader-100", DebugFormat::NonSemanticShader100),
    ("legacy", DebugFormat::OpenCl100),
    ("nonsemantic-shader-200", DebugFormat::NonSemanticShader100),
];

const FP_CONTRACTS: &[(&str, FpContract)] =
    &[("on", FpContract::On), ("off", FpContract::Off), ("fast", FpContract::Fast)];

const MAX_VERSION: &str = "spirv-max-version";
const EXTENSIONS: &str = "spirv-ext";
const DEBUG_FORMAT: &str = "spirv-debug-info-version";
const STRIP_DEBUG: &str = "strip-debug";
const FP_CONTRACT: &str = "spirv-fp-contract";
const UNKNOWN_INTRINSICS: &str = "spirv-allow-unknown-intrinsics";
const TYPE_STRINGS: &str = "preserve-ocl-kernel-arg-type-metadata-through-string";
const SINGLE_THREADED: &str = "single-threaded";

pub fn arguments() -> [Arg; 8] {
    [
        long(MAX_VERSION)
            .value_name("VERSION")
            .value_parser(version())
            .help("The newest SPIR-V to use; the module gets the oldest that it needs [default: 1.4]"),
        long(EXTENSIONS)
            .value_name("+NAME,-NAME")
            .action(ArgAction::Append)
            .value_delimiter(',')
            .allow_hyphen_values(true)
            .value_parser(extension)
            .help("Allow or forbid extensions, in order; NAME may be `all` [default: -all]"),
        long(DEBUG_FORMAT)
            .value_name("FORMAT")
            .value_parser(one_of(DEBUG_FORMATS))
            .help("The instruction set for debug info [default: ocl-100]"),
        switch(STRIP_DEBUG).help("Leave debug info out"),
        long(FP_CONTRACT)
            .value_name("MODE")
            .value_parser(one_of(FP_CONTRACTS))
            .help("Let drivers fuse a*b+c where the input allows it, never, or always [default: on]"),
        long(UNKNOWN_INTRINSICS)
            .value_name("PREFIX,...")
            .action(ArgAction::Append)
            .value_delimiter(',')
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("")
            .help("Import unknown intrinsics, or those with these prefixes, instead of refusing them"),
        switch(TYPE_STRINGS).help("Record the source types of kernel arguments in OpString"),
        switch(SINGLE_THREADED).help("Start no threads; the output is the same"),
    ]
}

pub fn options(matches: &ArgMatches) -> Options {
    let mut options = Options::new()
        .max_version(chosen(matches, MAX_VERSION))
        .debug_format(chosen(matches, DEBUG_FORMAT))
        .strip_debug(chosen(matches, STRIP_DEBUG))
        .fp_contract(chosen(matches, FP_CONTRACT))
        .kernel_arg_type_strings(chosen(matches, TYPE_STRINGS))
        .single_threaded(chosen(matches, SINGLE_THREADED));
    for (name, allowed) in matches.get_many::<(String, bool)>(EXTENSIONS).into_iter().flatten() {
        options = options.extension(name, *allowed);
    }
    matches.get_many::<String>(UNKNOWN_INTRINSICS).into_iter().flatten().fold(options, Options::import_intrinsics)
}

fn chosen<T: Copy + Default + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> T {
    matches.get_one(name).copied().unwrap_or_default()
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
        .value_parser(BoolishValueParser::new())
        .hide_possible_values(true)
}

pub fn version() -> impl TypedValueParser<Value = Version> {
    one_of(VERSIONS)
}

fn one_of<T: Copy + Send + Sync>(table: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(table.iter().map(|row| row.0))
        .map(|name| table.iter().find(|row| row.0 == name).expect("the parser admits only these names").1)
}

/// Names that we never use are accepted: a toolchain passes all that its driver supports.
fn extension(item: &str) -> Result<(String, bool), &'static str> {
    match item.split_at_checked(1) {
        Some((sign @ ("+" | "-"), name)) if name == "all" || name.starts_with("SPV_") => {
            Ok((name.to_owned(), sign == "+"))
        }
        _ => Err("expected +SPV_NAME, -SPV_NAME, +all or -all"),
    }
}
