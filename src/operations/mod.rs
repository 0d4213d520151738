//! What each SPIR-V operation takes and needs, whichever name or instruction chose it.
