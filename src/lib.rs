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
pub use options::{DebugFormat, FpContract, Options};
pub use spirv::requirements::Version;
