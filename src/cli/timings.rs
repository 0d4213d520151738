//! `--timings`: the wall time of each stage.

use std::time::{Duration, Instant};

use super::failure::print_line;

/// Stages in the order in which they first ended. A stage that runs again adds to its time.
pub struct Timings {
    last: Instant,
    stages: Vec<(&'static str, Duration)>,
}

impl Timings {
    pub fn start() -> Self {
        Self {
            last: Instant::now(),
            stages: Vec::new(),
        }
    }

    pub fn end_stage(&mut self, name: &'static str) {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.last, now);
        match self.stages.iter_mut().find(|stage| stage.0 == name) {
            Some(stage) => stage.1 += time,
            None => self.stages.push((name, time)),
        }
    }

    pub fn print(&self) {
        let total: Duration = self.stages.iter().map(|stage| stage.1).sum();
        for (name, time) in self.stages.iter().chain(&[("total", total)]) {
            let (milliseconds, share) = (
                time.as_secs_f64() * 1e3,
                time.div_duration_f64(total) * 100.0,
            );
            print_line(&format!("{name:<12}{milliseconds:>10.3} ms{share:>7.1} %"));
        }
    }
}
