//! The address spaces that an operation may access.

use super::find;
use crate::error::{Error, Result};
use crate::ir::{Op, Space};

#[derive(Clone, Copy)]
pub(super) enum Spaces {
    Any,
    /// The first pointer is in one of these. `action` names the access in an error.
    First {
        action: &'static str,
        allowed: &'static [Space],
    },
    /// Of two pointers, one is global and the other local.
    GlobalAndLocal,
}

const WRITABLE: &[Space] = &[
    Space::Private,
    Space::Invocation,
    Space::Global,
    Space::Local,
    Space::Generic,
];
const READABLE: &[Space] = &[
    Space::Private,
    Space::Global,
    Space::Local,
    Space::Generic,
    Space::Constant,
];

impl Spaces {
    pub const READ: Self = Self::only("read by a builtin", READABLE);
    pub const WRITE: Self = Self::only("write", WRITABLE);
    pub const ATOMIC: Self = Self::only("atomic operation", WRITABLE);

    pub const fn only(action: &'static str, allowed: &'static [Space]) -> Self {
        Self::First { action, allowed }
    }
}

/// Checks a `Store`, `Core` or `OpenCl` instruction, given the spaces of its pointer operands in order.
/// Any other instruction passes.
#[inline]
pub fn check_spaces(op: Op, mut spaces: impl Iterator<Item = Space>) -> Result<()> {
    let Some(first) = spaces.next() else {
        return Ok(());
    };
    let rule = match op {
        Op::Store(_) => Spaces::WRITE,
        _ => find(op).map_or(Spaces::Any, |operation| operation.spaces),
    };
    match rule {
        Spaces::Any => Ok(()),
        Spaces::First { allowed, .. } if allowed.contains(&first) => Ok(()),
        Spaces::First { action, .. } => {
            let space = format!("{first:?}").to_lowercase();
            Err(Error::unsupported(format!(
                "SPIR-V allows no {action} in the {space} address space"
            )))
        }
        Spaces::GlobalAndLocal => match (first, spaces.next()) {
            (Space::Local, Some(Space::Global)) | (Space::Global, Some(Space::Local)) => Ok(()),
            _ => Err(Error::unsupported(
                "an asynchronous copy must be between global and local memory",
            )),
        },
    }
}
