#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| llvm2spv::fuzzing::bitcode(input));
