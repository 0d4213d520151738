//! Reading an input file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::failure::Failure;
use super::streams;
use crate::MAX_INPUT_BYTES;

/// The contents of a file, and what messages call it.
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let (name, bytes) = if streams::is_standard_input(path) {
            ("<stdin>".to_owned(), read_bounded(io::stdin(), 0))
        } else {
            (path.display().to_string(), read_file(path))
        };
        let bytes =
            bytes.map_err(|error| Failure::in_file(&name, format_args!("cannot read: {error}")))?;
        Ok(Self { name, bytes })
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_bounded(file, size)
}

/// `known_size` is 0 for a stream, which may never end.
fn read_bounded(source: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_INPUT_BYTES as u64;
    if known_size <= limit {
        let mut bytes = Vec::with_capacity(known_size as usize + 1);
        let mut source = source.take(limit + 1);
        streams::patiently(|| source.read_to_end(&mut bytes))?;
        if bytes.len() <= MAX_INPUT_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!(
        "the input is larger than the limit of {} MiB",
        limit >> 20
    )))
}
