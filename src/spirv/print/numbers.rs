//! Numeric literals, spelled so that the assembler reads back the same bits.

use std::fmt::{Display, LowerExp, Write};

use crate::spirv::reader::Number;

/// Fails for a width that the assembler cannot read, and for padding bits that it would set otherwise.
pub fn print(text: &mut String, number: Number, words: &[u32]) -> Option<()> {
    let (bits, signed) = match *words {
        [low] => (u64::from(low), i64::from(low as i32)),
        [low, high] => (
            u64::from(high) << 32 | u64::from(low),
            i64::from(high) << 32 | i64::from(low),
        ),
        _ => return None,
    };
    match number {
        Number::Unsigned(width @ 1..) if bits >> (width - 1) <= 1 => write!(text, "{bits}").ok(),
        Number::Signed(width @ 1..) if matches!(signed >> (width - 1), 0 | -1) => {
            write!(text, "{signed}").ok()
        }
        Number::Float(16) if bits >> 16 == 0 => hexadecimal(text, bits, 5, 10),
        Number::Float(32) => match f32::from_bits(bits as u32) {
            value if value.is_normal() || value == 0.0 => decimal(text, value),
            _ => hexadecimal(text, bits, 8, 23),
        },
        Number::Float(64) => match f64::from_bits(bits) {
            value if value.is_normal() || value == 0.0 => decimal(text, value),
            _ => hexadecimal(text, bits, 11, 52),
        },
        _ => None,
    }
}

fn decimal(text: &mut String, value: impl Copy + Display + LowerExp + Into<f64>) -> Option<()> {
    let magnitude = value.into().abs();
    let plain = magnitude == 0.0 || (1e-5..1e16).contains(&magnitude);
    if plain {
        write!(text, "{value}").ok()
    } else {
        write!(text, "{value:e}").ok()
    }
}

/// The assembler takes an exponent one above the largest for an infinity or a NaN.
fn hexadecimal(text: &mut String, bits: u64, exponent_bits: u32, fraction_bits: u32) -> Option<()> {
    let sign = if bits >> (exponent_bits + fraction_bits) == 0 {
        ""
    } else {
        "-"
    };
    let biased = (bits >> fraction_bits) as i32 & ((1 << exponent_bits) - 1);
    let mut exponent = biased - ((1 << (exponent_bits - 1)) - 1);
    let mut fraction = bits << (64 - fraction_bits);
    if biased == 0 {
        if fraction == 0 {
            return write!(text, "{sign}0x0p+0").ok();
        }
        exponent -= fraction.leading_zeros() as i32;
        fraction <<= fraction.leading_zeros() + 1;
    }
    let digits = format!("1.{fraction:016x}");
    write!(
        text,
        "{sign}0x{}p{exponent:+}",
        digits.trim_end_matches('0').trim_end_matches('.')
    )
    .ok()
}
