//! `--timings` and `--print-after`, which show the steps of a translation on standard error.

use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches};

use super::failure::print_line;
use super::settings::long;
use crate::ir::Stage;
use crate::pipeline::Step;

const ALL_STAGES: &str = "all";

pub fn arguments() -> [Arg; 2] {
    let stages = Stage::ALL.map(Stage::name).into_iter().chain([ALL_STAGES]);
    [
        long("timings")
            .action(ArgAction::SetTrue)
            .help("Print the time of each stage"),
        long("print-after")
            .value_name("STAGE")
            .value_delimiter(',')
            .action(ArgAction::Append)
            .value_parser(PossibleValuesParser::new(stages))
            .conflicts_with("out-dir")
            .help("Print the module as these stages leave it"),
    ]
}

pub struct Watch {
    shows_times: bool,
    printed_stages: Vec<String>,
    last_end: Instant,
    /// In the order in which they first ended. A step that runs again, for another input, adds to its time.
    times: Vec<(&'static str, Duration)>,
}

impl Watch {
    pub fn start(matches: &ArgMatches) -> Self {
        Self {
            shows_times: matches.get_flag("timings"),
            printed_stages: matches
                .get_many("print-after")
                .into_iter()
                .flatten()
                .cloned()
                .collect(),
            last_end: Instant::now(),
            times: Vec::new(),
        }
    }

    pub fn observe(&mut self, step: Step) {
        self.end_step(step.name);
        let is_wanted = self
            .printed_stages
            .iter()
            .any(|name| name == step.name || name == ALL_STAGES);
        if is_wanted && let Some(module) = step.module {
            print_line(&format!("; after {}", step.name));
            module.to_string().lines().for_each(print_line);
        }
    }

    pub fn end_step(&mut self, name: &'static str) {
        let now = Instant::now();
        let time = now - self.last_end;
        self.last_end = now;
        match self.times.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += time,
            None => self.times.push((name, time)),
        }
    }

    pub fn finish(&self) {
        if !self.shows_times {
            return;
        }
        let total: Duration = self.times.iter().map(|(_, time)| time).sum();
        for (name, time) in self.times.iter().chain(&[("total", total)]) {
            let milliseconds = time.as_secs_f64() * 1e3;
            let share = time.div_duration_f64(total) * 100.0;
            print_line(&format!("{name:<12}{milliseconds:>10.3} ms{share:>7.1} %"));
        }
    }
}
