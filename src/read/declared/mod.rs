//! The pointees that typed-pointer input declares, which LLVM 22 drops as it reads.

use super::Reader;

impl Reader<'_> {
    /// Runs once functions and variables have their ids. `bytes` is empty for a caller's module.
    pub(super) fn declared_pointees(&mut self, _bytes: &[u8]) {}
}
