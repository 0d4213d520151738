//! `--out-dir`: many inputs, each to an output of its own.
//!
//! One worker process translates them all on several threads, and this process reports on it. A crash in LLVM
//! may ruin a heap, so nothing carries on after one: each input that was in flight is tried again in a process of its
//! own, which shows the one at fault, and a new worker takes the rest.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Mutex;
use std::thread;

use clap::{Arg, ArgMatches, value_parser};
use indicatif::ProgressBar;

use super::child::Child;
use super::failure::{BAD_INPUT, Failure, exit_code, print_warning, printable};
use super::input::is_standard_stream;
use super::output::{Format, Output, unfinished_prefix};
use super::settings::long;
use super::translate::Translator;
use super::{guard, heap};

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

/// Starts a line in which the worker sends a warning.
const WARNING: &str = "warning";

struct Job<'a> {
    input: &'a Path,
    output: Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    InFlight,
    Exited(u8),
}

struct Batch<'a> {
    translator: &'a Translator<'a>,
    folder: &'a Path,
    threads: usize,
    jobs: Vec<Job<'a>>,
    states: Vec<State>,
    progress: ProgressBar,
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
        _ if llvm2spv::internal::is_single_threaded(&translator.options) => 1,
        Some(jobs) => jobs.get(),
        None => thread::available_parallelism().map_or(1, NonZeroUsize::get),
    };
    let states = vec![State::Waiting; jobs.len()];
    let progress = ProgressBar::new(jobs.len() as u64);
    let mut batch = Batch {
        translator,
        folder,
        threads: threads.min(jobs.len()),
        jobs,
        states,
        progress,
    };
    let supervised = batch.supervise();
    batch.progress.finish_and_clear();
    supervised
        .map_err(|error| Failure::new(format_args!("cannot run a worker process: {error}")))?;
    batch.verdict()
}

fn plan<'a>(inputs: &[&'a Path], folder: &Path, format: Format) -> Result<Vec<Job<'a>>, Failure> {
    let mut sources = HashMap::new();
    let mut jobs = Vec::with_capacity(inputs.len());
    for &input in inputs {
        let name = match input.file_name() {
            Some(name) if !is_standard_stream(input) => name,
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

impl Batch<'_> {
    fn supervise(&mut self) -> io::Result<()> {
        while let waiting @ [first, ..] = &self.jobs_that_are(State::Waiting)[..] {
            self.run_together(waiting)?;
            // A worker that died before it began must not be started again for ever.
            if self.states[*first] == State::Waiting {
                self.states[*first] = State::InFlight;
            }
            for index in self.jobs_that_are(State::InFlight) {
                let code = self
                    .progress
                    .suspend(|| self.run_alone(&self.jobs[index]))?;
                self.finish(index, code);
            }
        }
        Ok(())
    }

    fn jobs_that_are(&self, state: State) -> Vec<usize> {
        (0..self.jobs.len())
            .filter(|&index| self.states[index] == state)
            .collect()
    }

    fn finish(&mut self, index: usize, code: u8) {
        self.states[index] = State::Exited(code);
        self.progress.inc(1);
    }

    /// The worker sends a line `INDEX` as it begins a job, and `INDEX MESSAGE` as it ends one.
    /// The message is empty on success. In between come the job's warnings.
    fn run_together(&mut self, indices: &[usize]) -> io::Result<()> {
        let (events, sender) = io::pipe()?;
        let mut events = Some(events);
        let worker = Child::fork(|| {
            // With this copy closed, the worker notices when nobody listens any more.
            events = None;
            self.work(indices, sender)
        })?;
        let events = events.expect("only the worker closes its copy");
        for line in BufReader::new(events).lines() {
            self.take_event(&line?)?;
        }
        self.reap(worker)?;
        Ok(())
    }

    fn take_event(&mut self, line: &str) -> io::Result<()> {
        let parse = |index: &str| index.parse::<usize>().map_err(io::Error::other);
        match line.split_once(' ') {
            None => self.states[parse(line)?] = State::InFlight,
            Some((WARNING, message)) => self.progress.suspend(|| print_warning(message)),
            Some((index, "")) => self.finish(parse(index)?, 0),
            Some((index, message)) => {
                let index = parse(index)?;
                let code = self.progress.suspend(|| Failure::new(message).report());
                self.finish(index, code);
            }
        }
        Ok(())
    }

    fn work(&self, indices: &[usize], sender: PipeWriter) -> u8 {
        guard::silence();
        heap::keep_freed_memory();
        let queue = Mutex::new(indices.iter());
        let sender = Mutex::new(sender);
        let next = || queue.lock().ok()?.next();
        let send = |line: String| sender.lock().ok()?.write_all(line.as_bytes()).ok();
        let warn = |message: &str| _ = send(format!("{WARNING} {}\n", printable(message)));
        let drain = || -> Option<()> {
            loop {
                let index = *next()?;
                send(format!("{index}\n"))?;
                let message = match self.translate(&self.jobs[index], self.threads - 1, &warn) {
                    Ok(()) => String::new(),
                    Err(failure) => failure.line(),
                };
                send(format!("{index} {message}\n"))?;
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.threads {
                // Fewer threads will do the same work.
                let _ = thread::Builder::new()
                    .stack_size(guard::STACK_BYTES)
                    .spawn_scoped(scope, drain);
            }
            drain();
        });
        0
    }

    fn run_alone(&self, job: &Job) -> io::Result<u8> {
        let worker = Child::fork(|| exit_code(self.translate(job, 0, &print_warning)))?;
        let status = self.reap(worker)?;
        if let Some(code) = status.code() {
            return Ok(code as u8);
        }
        let name = job.input.to_string_lossy();
        Ok(Failure::in_file(&name, format_args!("killed ({status})")).report())
    }

    fn translate(&self, job: &Job, other_jobs: usize, warn: &dyn Fn(&str)) -> Result<(), Failure> {
        let input = self.translator.loader.load(job.input)?;
        let words = self
            .translator
            .translate(&input, other_jobs, &mut |_| {}, warn)?;
        job.output.write(&words)
    }

    /// Waits for a worker, and removes the files that it was writing if it died.
    fn reap(&self, worker: Child) -> io::Result<ExitStatus> {
        let prefix = unfinished_prefix(worker.id());
        let status = worker.wait()?;
        if !status.success() {
            for entry in fs::read_dir(self.folder)?.flatten() {
                if entry
                    .file_name()
                    .as_encoded_bytes()
                    .starts_with(prefix.as_bytes())
                {
                    fs::remove_file(entry.path())?;
                }
            }
        }
        Ok(status)
    }

    /// The exit code is the gravest of any input.
    fn verdict(&self) -> Result<(), Failure> {
        let failures = self.states.iter().filter_map(|state| match *state {
            State::Exited(0) => None,
            State::Exited(code) => Some(code),
            State::Waiting | State::InFlight => Some(BAD_INPUT),
        });
        let Some(gravest) = failures.clone().max() else {
            return Ok(());
        };
        Err(Failure::new(format_args!(
            "{} of {} inputs failed",
            failures.count(),
            self.jobs.len()
        ))
        .with_code(gravest))
    }
}
