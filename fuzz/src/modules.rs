//! What must hold for any bytes given as SPIR-V, and damage that gets past the reader's first checks.
//!
//! `tests/damaged_modules.rs` uses this file too.

use fastrand::Rng;
use llvm2spv::{LegalizeOptions, LinkOptions};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The byte order makes no difference. Returns whether the input was accepted, as the other checks do.
pub fn check_print(input: &[u8]) -> bool {
    let words = words_of(input);
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    let text = llvm2spv::disassemble(&words).ok();
    assert_eq!(text, llvm2spv::disassemble(&swapped).ok());
    text.is_some()
}

/// The input is modules end to end. What comes out can be read again.
pub fn check_link(input: &[u8]) -> bool {
    let modules: Vec<Vec<u8>> = words_of(input)
        .chunk_by(|_, &next| next != MAGIC)
        .map(bytes_of)
        .collect();
    let modules: Vec<&[u8]> = modules.iter().map(Vec::as_slice).collect();
    let mut options = LinkOptions::default();
    options.create_library = input.len() & 4 == 0;
    options.allow_partial_linkage = true;
    let Ok(linked) = llvm2spv::link(&modules, &options) else {
        return false;
    };
    llvm2spv::disassemble(&linked).unwrap();
    true
}

/// A second run finds nothing to change.
pub fn check_legalize(input: &[u8]) -> bool {
    let options = LegalizeOptions::default();
    let Ok(first) = llvm2spv::legalize(input, &options) else {
        return false;
    };
    let second = llvm2spv::legalize(&bytes_of(&first.words), &options).unwrap();
    assert!(
        second.changes.is_empty(),
        "{:?} after {:?}",
        second.changes,
        first.changes
    );
    true
}

/// Changes an operand, or removes, repeats or moves an instruction. The word counts stay right.
pub fn damage(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let words = words_of(input);
    let mut parts = Vec::new();
    let mut rest = words.as_slice();
    while let Some(&first) = rest.first() {
        let count = if first == MAGIC {
            HEADER_WORDS
        } else {
            first as usize >> 16
        };
        let (part, after) = rest.split_at(count.clamp(1, rest.len()));
        parts.push(part.to_vec());
        rest = after;
    }
    if parts.len() < 2 {
        return input.to_vec();
    }
    let (index, other) = (random.usize(1..parts.len()), random.usize(1..parts.len()));
    let word = random.usize(..parts[index].len());
    let borrowed = parts[other][random.usize(..parts[other].len())];
    match random.u8(..10) {
        0 => drop(parts.remove(index)),
        1 => parts.insert(other, parts[index].clone()),
        2 => parts.swap(index, other),
        3 => {
            parts[index].push(borrowed);
            parts[index][0] = parts[index][0].wrapping_add(1 << 16);
        }
        _ if word == 0 => parts[index][0] = parts[index][0] & !0xFFFF | parts[other][0] & 0xFFFF,
        4..7 => parts[index][word] = borrowed,
        _ => parts[index][word] = parts[index][word].wrapping_add_signed(random.i32(-3..=3)),
    }
    bytes_of(&parts.concat())
}
