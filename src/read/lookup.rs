//! Tables keyed by LLVM's addresses. Looking up each operand is the largest cost of the copy.

use std::hash::{BuildHasherDefault, Hasher};

use hashbrown::HashMap;

use super::llvm::Val;
use crate::ir::Value;

pub type AddressMap<K, V> = HashMap<K, V, BuildHasherDefault<AddressHasher>>;

fn scatter(bits: u64) -> u64 {
    bits.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// LLVM allocates values mostly in the order of their use. This hash keeps neighbours together,
/// where a good one would miss the processor's cache at each insertion.
#[derive(Default)]
pub struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only addresses are hashed");
    }

    fn write_usize(&mut self, address: usize) {
        let address = address as u64;
        // The table takes the bucket from the low bits, and a tag from the top seven.
        let bucket = (scatter(address >> 12) >> 32) + (address & 0xFFF) / 64;
        self.0 = scatter(address) & 0x7F << 57 | bucket;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

const RECENT_BITS: u32 = 9;

/// The values met lately. Nearly every operand is here, so the one branch of a lookup is predicted.
pub struct Recent<'m>(Box<[Option<(Val<'m>, Value)>]>);

impl Default for Recent<'_> {
    fn default() -> Self {
        Self(vec![None; 1 << RECENT_BITS].into())
    }
}

impl<'m> Recent<'m> {
    fn slot(key: Val) -> usize {
        (scatter(key.0 as u64) >> (64 - RECENT_BITS)) as usize
    }

    #[inline]
    pub fn get(&self, key: Val<'m>) -> Option<Value> {
        self.0[Self::slot(key)]
            .filter(|&(known, _)| known == key)
            .map(|(_, value)| value)
    }

    #[inline]
    pub fn insert(&mut self, key: Val<'m>, value: Value) {
        self.0[Self::slot(key)] = Some((key, value));
    }
}
