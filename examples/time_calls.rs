//! Times `llvm2spv::translate` as a driver sees it: in a running process, with the input in memory.
//!
//! For each file it prints the median seconds of a call, and the file's name.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

use llvm2spv::Options;

const CALLS: usize = 15;

fn median_call(input: &[u8]) -> Result<Duration, llvm2spv::Error> {
    let options = Options::new();
    let mut times = [Duration::ZERO; CALLS];
    for time in &mut times {
        let start = Instant::now();
        black_box(llvm2spv::translate(input, &options)?);
        *time = start.elapsed();
    }
    times.sort_unstable();
    Ok(times[CALLS / 2])
}

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args_os().skip(1) {
        println!(
            "{:.6} {}",
            median_call(&fs::read(&path)?)?.as_secs_f64(),
            path.display()
        );
    }
    Ok(())
}
