//! LLVM's bitstream container, which knows blocks and records and not what they mean.

mod abbreviation;
mod bits;
mod fields;
mod stream;

pub use bits::Bits;
pub use fields::{Fields, signed, spells, text, too_short};
pub use stream::{Block, Cursor, Entry, SharedAbbreviations};
