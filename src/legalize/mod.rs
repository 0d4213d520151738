//! Mends SPIR-V modules for drivers.
