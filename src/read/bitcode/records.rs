//! Decodes the records of a module and does nothing with them, which is the benchmark's floor.

use super::container::Entry;
use super::outline::Outline;
use crate::error::Result;

/// How many records a module of bitcode has.
pub fn count_records(input: &[u8]) -> Result<usize> {
    let outline = Outline::read(input)?;
    let mut fields = Vec::new();
    let mut count = 0;
    let mut blocks = vec![outline.module];
    while let Some(block) = blocks.pop() {
        let mut cursor = block.enter(&outline.abbreviations);
        loop {
            match cursor.next(&mut fields)? {
                Entry::Record(_) => count += 1,
                Entry::Block(inner) => blocks.push(inner),
                Entry::End => break,
            }
        }
    }
    Ok(count)
}
