#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use llvm2spv_fuzz::{modules, mutate};

fuzz_target!(|input: &[u8]| {
    modules::check_print(input);
});
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
