//! Damaged SPIR-V gets an error or a sound result. The seeds are the assembly in the lit tests; `spirv-as` is needed.

#[path = "../fuzz/src/modules.rs"]
mod modules;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const ROUNDS: usize = 300;

fn assemble(text: &str) -> Vec<u8> {
    let mut assembler = Command::new("spirv-as")
        .args(["-", "-o", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("spirv-as must be on PATH");
    assembler
        .stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let output = assembler.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

/// The `.spvasm` parts of each lit test in a folder.
fn seeds(folder: &str) -> Vec<Vec<Vec<u8>>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("lit-tests")
        .join(folder);
    let mut tests: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    tests.sort();
    let parts = |text: String| -> Vec<Vec<u8>> {
        let named = text
            .split("\n#--- ")
            .skip(1)
            .filter_map(|part| part.split_once('\n'));
        named
            .filter(|(name, _)| name.ends_with(".spvasm"))
            .map(|(_, text)| assemble(text))
            .collect()
    };
    let files = tests.iter().filter(|path| path.is_file());
    files
        .map(|path| parts(fs::read_to_string(path).unwrap()))
        .filter(|parts| !parts.is_empty())
        .collect()
}

fn survives(seeds: impl Iterator<Item = Vec<u8>>, check: fn(&[u8]) -> bool) {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds {
        let mut input = seed.clone();
        for _ in 0..ROUNDS {
            input = modules::damage(&input, &mut random);
            if check(&input) {
                accepted += 1;
            } else {
                refused += 1;
                input.clone_from(&seed);
            }
        }
    }
    assert!(
        accepted > ROUNDS && refused > ROUNDS,
        "{accepted} accepted and {refused} refused"
    );
}

#[test]
fn print() {
    survives(seeds("link").into_iter().flatten(), modules::check_print);
}

#[test]
fn link() {
    survives(
        seeds("link").into_iter().map(|parts| parts.concat()),
        modules::check_link,
    );
}

#[test]
fn legalize() {
    survives(
        seeds("legalize").into_iter().flatten(),
        modules::check_legalize,
    );
}
