//! Bounds what reading copies.
//!
//! Most of the module is in proportion to the records that it comes from. But a short record can name a long string, a
//! list of thousands of parameters or a wide vector, and every such copy is paid for here.

use std::cell::Cell;

use crate::error::{Error, Result};
use crate::ir::Name;
use crate::limits;

pub struct Allowance {
    bytes: usize,
    /// None once it has been overdrawn.
    bytes_left: Cell<Option<usize>>,
}

impl Allowance {
    pub fn for_input(len: usize) -> Self {
        let bytes = len.saturating_mul(limits::COPIES_PER_INPUT_BYTE);
        let bytes = bytes.saturating_add(limits::COPIED_BYTES);
        Self {
            bytes,
            bytes_left: Cell::new(Some(bytes)),
        }
    }

    /// For reading a part again.
    pub fn renew(&self) {
        self.bytes_left.set(Some(self.bytes));
    }

    pub fn spent(&self) -> usize {
        self.bytes - self.bytes_left.get().unwrap_or(0)
    }

    /// Pays for `count` values of type `T`. For hints, which are left out if this fails; `check` then tells.
    #[inline]
    pub fn grants<T>(&self, count: usize) -> bool {
        let bytes = count.saturating_mul(size_of::<T>());
        let left = self
            .bytes_left
            .get()
            .and_then(|left| left.checked_sub(bytes));
        self.bytes_left.set(left);
        left.is_some()
    }

    #[inline]
    pub fn spend<T>(&self, count: usize) -> Result<()> {
        self.grants::<T>(count);
        self.check()
    }

    /// Empty if it cannot be paid for.
    pub fn copy(&self, text: &[u8]) -> Name {
        if self.grants::<u8>(text.len()) {
            text.into()
        } else {
            Name::default()
        }
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.bytes_left.get() {
            Some(_) => Ok(()),
            None => Err(overdrawn()),
        }
    }
}

#[cold]
fn overdrawn() -> Error {
    Error::limit(format!(
        "the module repeats its names, constants or metadata to more than {} MiB plus {} times its size",
        limits::COPIED_BYTES >> 20,
        limits::COPIES_PER_INPUT_BYTE
    ))
}
