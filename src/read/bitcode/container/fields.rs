//! The fields of a record, and the ways in which they spell strings and signed numbers.

use crate::error::{Error, Result};

/// The fields of a record, taken from the front.
#[derive(Clone, Copy)]
pub struct Fields<'f>(pub &'f [u64]);

impl<'f> Fields<'f> {
    #[inline(always)]
    pub fn take(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    #[inline(always)]
    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// The characters up to a zero, which is taken too.
    pub fn take_string(&mut self) -> &'f [u64] {
        let length = self.0.iter().take_while(|&&field| field != 0).count();
        let (characters, rest) = self.0.split_at(length);
        self.0 = rest.get(1..).unwrap_or_default();
        characters
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cold]
pub fn too_short() -> Error {
    Error::damaged("a record lacks a field")
}

/// A string that is written with one field for each byte.
pub fn text(characters: &[u64]) -> Vec<u8> {
    characters
        .iter()
        .map(|&character| character as u8)
        .collect()
}

pub fn spells(characters: &[u64], word: &str) -> bool {
    characters.len() == word.len() && characters.iter().copied().eq(word.bytes().map(u64::from))
}

/// A number whose sign is its lowest bit. Minus zero is the least number.
#[inline]
pub fn signed(field: u64) -> i64 {
    match field {
        1 => i64::MIN,
        _ if field & 1 == 1 => -((field >> 1) as i64),
        _ => (field >> 1) as i64,
    }
}
