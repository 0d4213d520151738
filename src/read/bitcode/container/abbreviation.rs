//! The forms in which a record's fields are written.

use super::bits::{Bits, MAX_WIDTH};
use crate::error::{Error, Result};

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
pub enum Scalar {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
}

/// What follows the scalars.
#[derive(Clone, Copy)]
pub enum Tail {
    None,
    Array(Scalar),
    Blob,
}

pub struct Abbreviation {
    pub code: Scalar,
    pub scalars: Vec<Scalar>,
    pub tail: Tail,
}

/// An operand of a definition.
enum Operand {
    Scalar(Scalar),
    /// The operand after it describes the elements.
    Array,
    Blob,
}

impl Scalar {
    /// A literal takes no bits, and counts as one.
    #[inline(always)]
    pub fn least_bits(self) -> u32 {
        match self {
            Self::Literal(_) => 1,
            Self::Fixed(width) | Self::Variable(width) => width,
            Self::Char6 => 6,
        }
    }

    #[inline(always)]
    pub fn read(self, bits: &mut Bits) -> u64 {
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        }
    }
}

impl Abbreviation {
    /// Reads a definition.
    pub fn read(bits: &mut Bits) -> Result<Self> {
        Self::try_read(bits).ok_or_else(|| Error::damaged("an abbreviation is malformed"))
    }

    fn try_read(bits: &mut Bits) -> Option<Self> {
        let mut left = bits.variable(5).checked_sub(1)?;
        let Operand::Scalar(code) = operand(bits)? else {
            return None;
        };
        let mut scalars = Vec::new();
        let tail = loop {
            if left == 0 {
                break Tail::None;
            }
            match (operand(bits)?, left) {
                (Operand::Scalar(scalar), _) => scalars.push(scalar),
                (Operand::Blob, 1) => break Tail::Blob,
                (Operand::Array, 2) => match operand(bits)? {
                    Operand::Scalar(element) => break Tail::Array(element),
                    Operand::Array | Operand::Blob => return None,
                },
                (Operand::Array | Operand::Blob, _) => return None,
            }
            left -= 1;
        };
        Some(Self {
            code,
            scalars,
            tail,
        })
    }
}

fn operand(bits: &mut Bits) -> Option<Operand> {
    if bits.fixed(1) == 1 {
        return Some(Operand::Scalar(Scalar::Literal(bits.variable(8))));
    }
    Some(Operand::Scalar(match bits.fixed(3) {
        encoding @ (1 | 2) => match (encoding, u32::try_from(bits.variable(5)).ok()?) {
            (_, 0) => Scalar::Literal(0),
            (1, width @ ..=MAX_WIDTH) => Scalar::Fixed(width),
            (2, width @ 2..=MAX_WIDTH) => Scalar::Variable(width),
            _ => return None,
        },
        3 => return Some(Operand::Array),
        4 => Scalar::Char6,
        5 => return Some(Operand::Blob),
        _ => return None,
    }))
}
