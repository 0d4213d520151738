//! Makes addresses explicit.

mod handles;

pub use handles::branch_on_selects;
