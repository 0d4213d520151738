//! What the fuzz targets for SPIR-V share.

pub mod modules;

/// Takes turns with libFuzzer's own mutations, which seldom leave a module readable.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let damaged = modules::damage(&data[..size], &mut random);
    if random.u8(..4) == 0 || damaged.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    data[..damaged.len()].copy_from_slice(&damaged);
    damaged.len()
}
