//! The main command: LLVM IR in, SPIR-V out.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::clang::{self, Loader};
use super::compatibility::{self, Role};
use super::failure::{Failure, about_inputs, print_warning};
use super::input::Input;
use super::output::{self, Output};
use super::system::heap;
use super::watch::{self, Watch};
use super::{batch, budget, dependency_file, guard, reverse, settings, streams};
use crate::pipeline::Observer;
use crate::{Options, program, read};

const EXAMPLES: &str = "\
Examples:
  llvm2spv kernel.bc -o kernel.spv                  translate bitcode or text
  llvm2spv kernel.cl -o kernel.spv -- -O2 -DN=4     compile with clang first
  llvm2spv kernel.bc -S                             print assembly
  llvm2spv main.bc library.bc -o program.spv        link into one module
  llvm2spv --out-dir spirv *.bc                     translate many files

Long options also work with one dash, and @FILE stands for the words in FILE.
Exit codes: 1 for bad input, 2 for bad usage, 70 for a bug in llvm2spv.";

pub fn arguments(command: Command, role: Role) -> Command {
    let inputs = Arg::new("inputs")
        .value_name("INPUT")
        .num_args(1..)
        .required(role != Role::LlvmSpirv)
        .action(ArgAction::Append)
        .value_parser(value_parser!(PathBuf))
        .help("LLVM bitcode or text, OpenCL source (.cl, .clcpp), or - for standard input");
    command
        .about("Translates LLVM IR to SPIR-V for OpenCL or Vulkan. Without -o, NAME.bc becomes NAME.spv.")
        .after_help(EXAMPLES)
        .args_override_self(true)
        .arg(inputs)
        .args(output::arguments())
        .args(settings::arguments())
        .arg(
            Arg::new("no-warnings")
                .short('w')
                .action(ArgAction::SetTrue)
                .help("Print no warnings"),
        )
        .args(clang::arguments())
        .args(batch::arguments())
        .args(watch::arguments())
        .arg(budget::argument())
        .args(compatibility::arguments())
        .args(reverse::arguments())
}

/// What the command line says about every input.
pub struct Translator<'a> {
    loader: Loader<'a>,
    pub options: Options,
    hides_warnings: bool,
}

impl Translator<'_> {
    /// The inputs of one output.
    pub fn load(&self, paths: &[&Path], output: &Output) -> Result<Vec<Input>, Failure> {
        let load = |position| {
            let flags = dependency_file::flags(self.loader.flags(), paths, position, &output.path);
            self.loader.load(paths[position], &flags)
        };
        (0..paths.len()).map(load).collect()
    }

    pub fn translate(
        &self,
        inputs: &[Input],
        observer: Observer,
        warn: &dyn Fn(&str),
    ) -> Result<Vec<u32>, Failure> {
        let modules: Vec<&[u8]> = inputs.iter().map(|input| &input.bytes[..]).collect();
        let translated = program::translate(&modules, &self.options, observer)
            .map_err(|error| Failure::in_inputs(inputs, error))?;
        if !self.hides_warnings {
            for warning in &translated.warnings {
                warn(&about_inputs(inputs, warning.inputs(), warning));
            }
        }
        Ok(translated.words)
    }
}

pub fn run(matches: &ArgMatches) -> Result<(), Failure> {
    // `llvm-spirv` reads standard input when no file is named.
    let named = matches.get_many::<PathBuf>("inputs");
    let paths: Vec<&Path> = named.map_or_else(
        || vec![Path::new("-")],
        |paths| paths.map(PathBuf::as_path).collect(),
    );
    let mut translator = Translator {
        loader: Loader::new(matches, &paths)?,
        options: settings::options(matches),
        hides_warnings: matches.get_flag("no-warnings"),
    };
    if let Some(folder) = matches.get_one::<PathBuf>("out-dir") {
        return batch::run(matches, &translator, &paths, folder);
    }
    translator.options.skip_teardown = true;

    let output = Output::new(matches, &default_output(matches, &paths)?)?;
    let mut watch = Watch::start(matches);
    let inputs = translator.load(&paths, &output)?;
    if let [input] = &inputs[..] {
        guard::blame(&input.name);
    }
    // The size of a text says little of its module.
    let bitcode = inputs.iter().filter(|input| read::is_bitcode(&input.bytes));
    heap::reserve_for(bitcode.map(|input| input.bytes.len()).sum());
    watch.end_step("load");
    let words = translator.translate(&inputs, &mut |step| watch.observe(step), &print_warning)?;
    output.write(&words)?;
    watch.end_step("write");
    watch.finish();
    Ok(())
}

fn default_output(matches: &ArgMatches, paths: &[&Path]) -> Result<PathBuf, Failure> {
    if paths.len() > 1 && !matches.contains_id("output") && !matches.get_flag("assembly") {
        return Err(Failure::usage(
            "several inputs need -o FILE to link them, or --out-dir FOLDER to keep them apart",
        ));
    }
    Ok(if streams::names_descriptor(paths[0]) {
        PathBuf::from("-")
    } else {
        paths[0].with_extension("spv")
    })
}
