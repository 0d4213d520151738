//! Debug info: source locations, scopes, types and variables.

use super::{IdVec, TypeId, define_id};

define_id!(ScopeId);
define_id!(RecordId);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: ScopeId,
}

/// A `#dbg_value` or `#dbg_declare`.
#[derive(Clone, Debug)]
pub struct Record {
    /// The type that the source gives the record's operand, where that is a pointer with a known
    /// pointee. For a `#dbg_declare` it is a pointer to the variable's type.
    pub operand_type: Option<TypeId>,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    pub records: IdVec<RecordId, Record>,
}
