//! Times `llvm2spv::translate` as a driver sees it: in a running process, with the input in memory.
//!
//! For each file of bitcode it prints the median seconds of a call, those of only decoding its records, and its name.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

use llvm2spv::Options;

const CALLS: usize = 15;

fn median_seconds<T>(
    call: impl Fn() -> Result<T, llvm2spv::Error>,
) -> Result<f64, llvm2spv::Error> {
    let mut times = [Duration::ZERO; CALLS];
    for time in &mut times {
        let start = Instant::now();
        black_box(call()?);
        *time = start.elapsed();
    }
    times.sort_unstable();
    Ok(times[CALLS / 2].as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::new();
    for path in env::args_os().skip(1) {
        let input = fs::read(&path)?;
        let call = median_seconds(|| llvm2spv::translate(&input, &options))?;
        let decoding = median_seconds(|| llvm2spv::internal::count_records(&input))?;
        println!("{call:.6} {decoding:.6} {}", path.display());
    }
    Ok(())
}
