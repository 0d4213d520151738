//! `--out-dir`: many inputs, each to an output of its own.

use std::collections::HashMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use clap::{Arg, ArgMatches, value_parser};
use indicatif::ProgressBar;

use super::failure::{Failure, print_warning};
use super::guard;
use super::output::{Format, Output};
use super::settings::long;
use super::system::{STACK_BYTES, heap};
use super::translate::Translator;
use crate::parallel::Threads;

pub fn arguments() -> [Arg; 2] {
    [
        long("out-dir")
            .value_name("FOLDER")
            .value_parser(value_parser!(PathBuf))
            .conflicts_with_all(["output", "timings"])
            .help("Translate each input by itself, in parallel, to FOLDER/NAME.spv"),
        long("jobs")
            .short('j')
            .value_name("N")
            .value_parser(value_parser!(NonZeroUsize))
            .requires("out-dir")
            .help("How many inputs to translate at a time [default: one for each core]"),
    ]
}

struct Job<'a> {
    input: &'a Path,
    output: Output,
}

pub fn run(
    matches: &ArgMatches,
    translator: &Translator,
    inputs: &[&Path],
    folder: &Path,
) -> Result<(), Failure> {
    let jobs = plan(inputs, folder, Format::of(matches))?;
    let cannot_create = |error| {
        Failure::in_file(
            &folder.to_string_lossy(),
            format_args!("cannot create: {error}"),
        )
    };
    fs::create_dir_all(folder).map_err(cannot_create)?;
    let threads = match matches.get_one::<NonZeroUsize>("jobs") {
        _ if translator.options.threads == Threads::ONE => 1,
        Some(jobs) => jobs.get(),
        None => thread::available_parallelism().map_or(1, NonZeroUsize::get),
    };
    heap::keep_freed_memory();
    let codes = run_jobs(translator, &jobs, threads.min(jobs.len()));
    let Some(&gravest) = codes.iter().max() else {
        return Ok(());
    };
    let summary = format!("{} of {} inputs failed", codes.len(), jobs.len());
    Err(Failure::new(summary).with_code(gravest))
}

fn plan<'a>(inputs: &[&'a Path], folder: &Path, format: Format) -> Result<Vec<Job<'a>>, Failure> {
    let mut sources = HashMap::new();
    let mut jobs = Vec::with_capacity(inputs.len());
    for &input in inputs {
        let name = match input.file_name() {
            Some(name) if name != "-" => name,
            _ => {
                return Err(Failure::usage(format_args!(
                    "--out-dir needs a file name for each output, and `{}` has none",
                    input.display()
                )));
            }
        };
        let path = folder.join(name).with_extension(format.extension());
        if let Some(other) = sources.insert(path.clone(), input) {
            let [other, input, path] = [other, input, &path].map(Path::display);
            return Err(Failure::usage(format_args!(
                "{other} and {input} would both be written to {path}"
            )));
        }
        let output = Output { path, format };
        jobs.push(Job { input, output });
    }
    Ok(jobs)
}

/// Gives the exit codes of those that fail.
fn run_jobs(translator: &Translator, jobs: &[Job], threads: usize) -> Vec<u8> {
    let progress = ProgressBar::new(jobs.len() as u64);
    let queue = Mutex::new(jobs.iter());
    let next = || queue.lock().ok()?.next();
    let drain = || {
        let mut codes = Vec::new();
        while let Some(job) = next() {
            let name = job.input.to_string_lossy();
            if let Err(failure) = guard::catching(&name, || job.run(translator, &progress)) {
                codes.push(progress.suspend(|| failure.report()));
            }
            progress.inc(1);
        }
        codes
    };
    let codes = thread::scope(|scope| {
        // If a thread cannot be started, the others do its work.
        let start = |_| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, drain).ok()
        };
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let mut codes = drain();
        for other in others {
            codes.extend(other.join().expect("a job's panic is caught"));
        }
        codes
    });
    progress.finish_and_clear();
    codes
}

impl Job<'_> {
    fn run(&self, translator: &Translator, progress: &ProgressBar) -> Result<(), Failure> {
        let warn = |message: &str| progress.suspend(|| print_warning(message));
        let inputs = translator.load(&[self.input], &self.output)?;
        let words = translator.translate(&inputs, &mut |_| {}, &warn)?;
        self.output.write(&words)
    }
}
