//! Damaged bitcode gets an error or valid SPIR-V, in little memory. Alone in its process, since it counts all that is
//! allocated. `spirv-val` is needed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs, panic};

use fastrand::Rng;
use llvm2spv::{Options, translate};

const DEFAULT_MUTATIONS: u64 = 2000;
/// As `docs/bitcode.md` states them.
const BASE_BYTES: usize = 256 << 20;
const BYTES_PER_INPUT_BYTE: usize = 4096;

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(
            ALLOCATED.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ALLOCATED.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn fixtures() -> Vec<Vec<u8>> {
    let entries = fs::read_dir("llvm-fixtures").unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bc"));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// The magic number stays, since without it the input is text.
fn damage(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..3) {
        let at = rng.usize(4..bytes.len());
        match rng.u8(..20) {
            0 => bytes.truncate(at + 1),
            1..4 => bytes[at] = rng.u8(..),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
    bytes
}

/// What the validator has against a module.
fn objection(words: &[u32]) -> Option<String> {
    let mut validator = Command::new("spirv-val")
        .arg("-")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("spirv-val must be on PATH");
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    validator.stdin.take().unwrap().write_all(&bytes).unwrap();
    let output = validator.wait_with_output().unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn mutated_fixtures_are_refused_or_give_valid_modules() {
    let count = env::var("MUTATIONS").map_or(DEFAULT_MUTATIONS, |count| count.parse().unwrap());
    let fixtures = fixtures();
    let (mut results, mut findings, mut refused) = (HashSet::new(), Vec::new(), 0);
    for seed in 0..count {
        let input = damage(
            &fixtures[seed as usize % fixtures.len()],
            &mut Rng::with_seed(seed),
        );
        let before = ALLOCATED.load(Relaxed);
        PEAK.store(before, Relaxed);
        let outcome = panic::catch_unwind(|| translate(&input, &Options::new()));
        let memory = PEAK.load(Relaxed) - before;
        let finding = match outcome {
            Err(_) => Some("a panic".to_owned()),
            Ok(_) if memory > BASE_BYTES + BYTES_PER_INPUT_BYTE * input.len() => {
                Some(format!("{memory} bytes"))
            }
            Ok(Ok(words)) if results.insert(words.clone()) => objection(&words),
            Ok(Ok(_)) => None,
            Ok(Err(error)) => {
                refused += 1;
                error
                    .to_string()
                    .contains('\n')
                    .then(|| format!("an error of several lines: {error}"))
            }
        };
        findings.extend(finding.map(|finding| format!("seed {seed}: {finding}")));
    }
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    println!("{refused} refused, {} distinct modules", results.len());
    assert!(refused > count / 10 && results.len() > 2 * fixtures.len());
}
