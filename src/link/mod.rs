//! Links SPIR-V modules.
