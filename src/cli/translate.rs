//! The main command: LLVM IR in, SPIR-V out.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use llvm2spv::internal::{self, Observer, Program, translate_observed};
use llvm2spv::{Options, Translated, Warning};

use super::budget::Budget;
use super::clang::{self, Loader};
use super::compatibility::{self, Role};
use super::failure::{Failure, about_inputs, print_warning};
use super::input::{Input, is_standard_stream};
use super::output::{self, Output};
use super::watch::{self, Watch};
use super::{batch, guard, heap, reverse, settings};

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
        .arg(Budget::argument())
        .args(compatibility::arguments())
        .args(reverse::arguments())
}

/// What the command line says about every input.
pub struct Translator<'a> {
    pub loader: Loader<'a>,
    pub options: Options,
    budget: Budget,
    hides_warnings: bool,
}

impl Translator<'_> {
    /// `other_jobs` counts the other translations that share the process.
    pub fn translate(
        &self,
        input: &Input,
        other_jobs: usize,
        observer: Observer,
        warn: &dyn Fn(&str),
    ) -> Result<Vec<u32>, Failure> {
        guard::blame(&input.name);
        let translate = || translate_observed(&input.bytes, &self.options, observer);
        let translated = self
            .budget
            .spend(input.bytes.len(), other_jobs, translate)
            .map_err(|error| Failure::in_file(&input.name, error))?;
        for warning in self.shown_warnings(&translated) {
            warn(&format!("{}: {warning}", input.name));
        }
        Ok(translated.words)
    }

    fn shown_warnings<'t>(&self, translated: &'t Translated) -> &'t [Warning] {
        if self.hides_warnings {
            &[]
        } else {
            &translated.warnings
        }
    }

    fn translate_one(&self, path: &Path, watch: &mut Watch) -> Result<Vec<u32>, Failure> {
        let input = self.loader.load(path)?;
        heap::reserve_for(input.bytes.len());
        watch.end_step("load");
        self.translate(&input, 0, &mut |step| watch.observe(step), &print_warning)
    }

    fn translate_together(&self, paths: &[&Path], watch: &mut Watch) -> Result<Vec<u32>, Failure> {
        // All of clang's runs come first, so that none inherits the budget.
        let inputs: Vec<Input> = paths
            .iter()
            .map(|path| self.loader.load(path))
            .collect::<Result<_, _>>()?;
        watch.end_step("load");
        let bytes = inputs.iter().map(|input| input.bytes.len()).sum();
        let translate = || {
            let observer: Observer = &mut |step| watch.observe(step);
            let mut program = Program::new(&self.options);
            for input in &inputs {
                guard::blame(&input.name);
                program.add(&input.bytes, observer)?;
            }
            program.translate(observer)
        };
        let translated = self
            .budget
            .spend(bytes, 0, translate)
            .map_err(|error| Failure::in_inputs(&inputs, error))?;
        for warning in self.shown_warnings(&translated) {
            print_warning(&about_inputs(
                &inputs,
                internal::inputs_of(warning),
                warning,
            ));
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
    let loader = Loader::new(matches, &paths)?;
    let translator = |options| Translator {
        loader,
        options,
        budget: Budget::new(matches),
        hides_warnings: matches.get_flag("no-warnings"),
    };
    let options = settings::options(matches);
    if let Some(folder) = matches.get_one::<PathBuf>("out-dir") {
        return batch::run(matches, &translator(options), &paths, folder);
    }

    let output = Output::new(matches, &default_output(matches, &paths)?)?;
    let mut watch = Watch::start(matches);
    let words = if let [path] = paths[..] {
        translator(internal::skip_teardown(options)).translate_one(path, &mut watch)?
    } else {
        translator(options).translate_together(&paths, &mut watch)?
    };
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
    Ok(if is_standard_stream(paths[0]) {
        paths[0].to_owned()
    } else {
        paths[0].with_extension("spv")
    })
}
