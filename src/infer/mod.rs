//! Gives every pointer a pointee.
