//! Gives every pointer a pointee.

pub fn pointees(_module: &mut crate::ir::Module) {}
