//! Spares a short-lived process most of its page faults, which would take a fifth of a run.
//!
//! Huge pages are left alone. They save more where they are at hand, but a virtual machine must often get them back from
//! its host first, which can double the time.

use std::hint::black_box;

const PAGE: usize = 4 << 10;
/// A larger block gets its own mapping. glibc allows no more.
const MAX_HEAP_BLOCK: usize = 32 << 20;
/// How far the heap grows at a time once the expected part is used up.
const GROWTH: usize = 1 << 20;
/// About how much memory a translation takes for each byte of bitcode.
const BYTES_PER_INPUT_BYTE: usize = 18;
const MAX_EXPECTED_BYTES: usize = 128 << 20;

/// Stops the heap from giving freed pages back, only to fault them in again.
pub fn keep_freed_memory() {
    set(libc::M_TRIM_THRESHOLD, i32::MAX as usize);
    set(libc::M_MMAP_THRESHOLD, MAX_HEAP_BLOCK);
}

/// Grows the heap for an input in one step, and faults it in by one call.
pub fn reserve_for(input_bytes: usize) {
    let expected = (BYTES_PER_INPUT_BYTE * input_bytes).min(MAX_EXPECTED_BYTES);
    keep_freed_memory();
    // Other threads would get heaps of their own, which grow by a system call for each page.
    set(libc::M_ARENA_MAX, 1);
    let start = heap_end().next_multiple_of(PAGE);
    // A block that is larger than what is free makes the heap grow, by the padding too.
    set(libc::M_TOP_PAD, expected);
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve(GROWTH / 2);
    drop(black_box(block));
    set(libc::M_TOP_PAD, GROWTH);
    let grown = heap_end().saturating_sub(start);
    // SAFETY: the range lies in the heap, and the advice does not change its contents. A kernel may decline it.
    unsafe { libc::madvise(start as _, expected.min(grown), libc::MADV_POPULATE_WRITE) };
}

fn heap_end() -> usize {
    // SAFETY: with 0, the call changes nothing.
    unsafe { libc::sbrk(0) as usize }
}

fn set(parameter: i32, bytes: usize) {
    // SAFETY: these parameters are only thresholds, and the caller has started no thread yet.
    unsafe { libc::mallopt(parameter, bytes as i32) };
}
