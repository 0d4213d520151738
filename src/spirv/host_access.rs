//! `HostAccessINTEL` as SPV_INTEL_global_variable_decorations numbers it. That draft never reached the grammar, and
//! SPV_INTEL_global_variable_host_access has replaced it, but DPC++ still emits and allows only the draft.

use super::unlisted::Capability;

pub const DRAFT: Capability = Capability {
    number: 6146,
    extension: "SPV_INTEL_global_variable_decorations",
};
pub const DRAFT_DECORATION: u32 = 6147;

/// The draft counts `Read`, `Write`, `ReadWrite` and `None`. Its successor puts `None` first.
const QUALIFIERS: u32 = 4;

pub fn qualifier_from_draft(qualifier: u32) -> Option<u32> {
    (qualifier < QUALIFIERS).then(|| (qualifier + 1) % QUALIFIERS)
}

pub fn qualifier_to_draft(qualifier: u32) -> u32 {
    (qualifier + QUALIFIERS - 1) % QUALIFIERS
}
