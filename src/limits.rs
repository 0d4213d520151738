//! The bounds on input and output that `docs/limits.md` states.

/// Bytes of one input file.
pub const INPUT_BYTES: usize = 256 << 20;
/// How deep types may nest by value, and constants and metadata in each other.
pub const NESTING: u32 = 256;
/// Bits of an integer.
pub const INTEGER_BITS: u32 = 4096;
/// Lanes of a vector.
pub const VECTOR_LANES: u32 = 4096;
/// Bytes of one type.
pub const TYPE_BYTES: u64 = 1 << 48;
/// Instructions that rewriting may add to a module.
pub const ADDED_INSTRUCTIONS: usize = 4 << 20;
/// Elements that initializers may repeat from shared constants, when they have to be rewritten.
pub const REPEATED_PARTS: u64 = 16 << 20;

/// SPIR-V: every id is below this.
pub const ID_BOUND: u32 = 0x3F_FFFF;
/// SPIR-V: words in one instruction.
pub const INSTRUCTION_WORDS: usize = 0xFFFF;
/// SPIR-V: members of a struct.
pub const STRUCT_MEMBERS: usize = 16_383;
/// SPIR-V: cases of one switch.
pub const SWITCH_CASES: usize = 16_383;
/// SPIR-V: parameters of a function.
pub const PARAMETERS: usize = 255;
/// SPIR-V: bytes of a name.
pub const NAME_BYTES: usize = 65_535;
