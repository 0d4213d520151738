//! Translates LLVM IR to OpenCL SPIR-V, and links and legalizes SPIR-V modules.

mod builtins;
mod emit;
mod error;
mod infer;
mod ir;
mod legalize;
mod limits;
mod link;
mod normalize;
mod options;
mod pipeline;
mod read;
mod spirv;

pub use error::{Error, ErrorKind};
pub use legalize::{LegalizeOptions, Legalized, legalize};
pub use link::{LinkOptions, link};
pub use options::{DebugFormat, FpContract, Options};
pub use spirv::disassemble;
pub use spirv::requirements::Version;

/// The size of the largest input that is accepted, in bytes.
pub const MAX_INPUT_BYTES: usize = limits::INPUT_BYTES;

/// Translates one module of LLVM bitcode or text to the words of a SPIR-V module.
pub fn translate(input: &[u8], options: &Options) -> Result<Vec<u32>, Error> {
    pipeline::translate(input, options, &mut |_| {})
}
