//! The flags of LLVM's debug nodes.

use crate::ir::debug::Traits;

pub const VIRTUAL: u64 = 1 << 5;
pub const VECTOR: u64 = 1 << 11;
pub const STATIC_MEMBER: u64 = 1 << 12;
pub const BIT_FIELD: u64 = 1 << 19;

/// By the two lowest bits.
const ACCESS: [Traits; 4] = [
    Traits::empty(),
    Traits::PRIVATE,
    Traits::PROTECTED,
    Traits::PUBLIC,
];

const FLAGS: [(u64, Traits); 6] = [
    (1 << 2, Traits::DECLARATION),
    (1 << 6, Traits::ARTIFICIAL),
    (1 << 7, Traits::EXPLICIT),
    (1 << 8, Traits::PROTOTYPED),
    (1 << 10, Traits::OBJECT_POINTER),
    (STATIC_MEMBER, Traits::STATIC_MEMBER),
];

const FUNCTION_FLAGS: [(u64, Traits); 3] = [
    (1 << 2, Traits::LOCAL),
    (1 << 3, Traits::DEFINITION),
    (1 << 4, Traits::OPTIMIZED),
];

/// Of the `flags` that most nodes have.
pub fn common(flags: u64) -> Traits {
    ACCESS[flags as usize % ACCESS.len()] | listed(&FLAGS, flags)
}

/// Of a function's `spFlags`.
pub fn of_function(flags: u64) -> Traits {
    listed(&FUNCTION_FLAGS, flags)
}

fn listed(table: &[(u64, Traits)], flags: u64) -> Traits {
    let present = table.iter().filter(|(bit, _)| flags & bit != 0);
    present.map(|&(_, traits)| traits).collect()
}
