//! A binary's byte order and header.

use std::borrow::Cow;

use rspirv::spirv::MAGIC_NUMBER;

use crate::error::{Error, Result};
use crate::limits;

pub const HEADER_WORDS: usize = 5;

/// The words of a SPIR-V file in either byte order.
///
/// # Errors
/// If the bytes are not a whole number of words, do not start with the magic number, or are too many.
pub fn native_words(bytes: &[u8]) -> Result<Vec<u32>> {
    if bytes.len() > limits::INPUT_BYTES {
        return Err(Error::limit(format!(
            "the input is larger than {} MiB",
            limits::INPUT_BYTES >> 20
        )));
    }
    let (whole, rest) = bytes.as_chunks();
    let mut words: Vec<u32> = whole.iter().map(|&word| u32::from_le_bytes(word)).collect();
    if needs_swap(&words)? {
        for word in words.iter_mut() {
            *word = word.swap_bytes();
        }
    }
    if !rest.is_empty() {
        return Err(Error::invalid(format!(
            "malformed SPIR-V: {} bytes are not a whole number of words",
            bytes.len()
        )));
    }
    Ok(words)
}

fn needs_swap(words: &[u32]) -> Result<bool> {
    match words.first() {
        Some(&MAGIC_NUMBER) => Ok(false),
        Some(first) if first.swap_bytes() == MAGIC_NUMBER => Ok(true),
        _ => Err(Error::invalid(
            "not a SPIR-V binary: it does not start with the magic number",
        )),
    }
}

/// A module's words in this machine's byte order.
pub fn native_order(words: &[u32]) -> Result<Cow<'_, [u32]>> {
    Ok(if needs_swap(words)? {
        words.iter().map(|word| word.swap_bytes()).collect()
    } else {
        words.into()
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub version: u32,
    pub generator: u32,
    pub bound: u32,
}

impl Header {
    pub fn read(words: &[u32]) -> Result<Self> {
        let Some(&[_, version, generator, bound, _]) = words.first_chunk() else {
            return Err(Error::invalid("malformed SPIR-V: the header is cut short"));
        };
        let header = Self {
            version,
            generator,
            bound,
        };
        if version & 0xFF00_00FF != 0 {
            return Err(Error::invalid(format!(
                "malformed SPIR-V: {version:#010x} is not a version"
            )));
        }
        let (major, minor) = header.major_minor();
        if major != 1 || minor > 6 {
            return Err(Error::unsupported(format!(
                "SPIR-V version {major}.{minor} is not one of 1.0 to 1.6"
            )));
        }
        if bound > limits::ID_BOUND {
            return Err(Error::limit(format!(
                "the id bound {bound} is above SPIR-V's limit of {}",
                limits::ID_BOUND
            )));
        }
        Ok(header)
    }

    pub fn major_minor(self) -> (u8, u8) {
        ((self.version >> 16) as u8, (self.version >> 8) as u8)
    }

    pub fn words(self) -> [u32; HEADER_WORDS] {
        [MAGIC_NUMBER, self.version, self.generator, self.bound, 0]
    }
}
