//! The bounds on input and output that `docs/limits.md` states.

use crate::error::{Error, Result};

/// Bytes of one input file.
pub const INPUT_BYTES: usize = 256 << 20;
/// Bytes that reading may copy from what bitcode states once and names often, plus the next for each byte of input.
pub const COPIED_BYTES: usize = 64 << 20;
pub const COPIES_PER_INPUT_BYTE: usize = 64;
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
/// SPIR-V: levels of structured control flow.
pub const CONSTRUCT_LEVELS: usize = 1023;
/// SPIR-V: parameters of a function.
pub const PARAMETERS: usize = 255;
/// SPIR-V: bytes of a name.
pub const NAME_BYTES: usize = 65_535;
/// SPIR-V: levels of structs that are members of each other. An array between two starts a new count.
pub const STRUCT_LEVELS: usize = 255;
/// SPIR-V: indices that lead into a composite, in an access chain, an extraction or an insertion.
pub const INDICES: usize = 255;
/// SPIR-V: variables outside functions.
pub const GLOBAL_VARIABLES: usize = 65_535;
/// SPIR-V: variables in all functions together.
pub const LOCAL_VARIABLES: usize = 524_287;
/// SPIR-V: execution modes of an entry point.
pub const EXECUTION_MODES: usize = 255;
/// Vulkan: the push constants that every device has.
pub const PUSH_CONSTANT_BYTES: u32 = 128;
/// Vulkan: a struct that a kernel takes, as the words of a block.
pub const ARGUMENT_BYTES: usize = 4 * STRUCT_MEMBERS;
/// Vulkan: all program-scope variables, as the hexadecimal digits of one `OpString`.
pub const DATA_BYTES: usize = 2 * (INSTRUCTION_WORDS - 3);

/// Refuses a count above one of SPIR-V's limits: "a function has 256 parameters, and SPIR-V allows 255".
pub fn check(what: &str, count: usize, unit: &str, limit: usize) -> Result<()> {
    if count > limit {
        return Err(Error::limit(format!(
            "{what} has {count} {unit}, and SPIR-V allows {limit}"
        )));
    }
    Ok(())
}

pub fn check_variables(globals: usize, locals: usize) -> Result<()> {
    check("the module", globals, "global variables", GLOBAL_VARIABLES)?;
    check("the module", locals, "local variables", LOCAL_VARIABLES)
}

pub fn check_indices(count: usize) -> Result<()> {
    check("an access", count, "indices", INDICES)
}

/// The kinds of warning that one translation reports.
pub const WARNINGS: usize = 100;
