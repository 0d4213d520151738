//! What a caller can choose about a translation.

use crate::spirv::requirements::{ExtensionSet, Version};

/// The instruction set that carries debug info.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugFormat {
    /// `OpenCL.DebugInfo.100`.
    #[default]
    OpenCl100,
    /// `NonSemantic.Shader.DebugInfo.100`. Choosing it allows `SPV_KHR_non_semantic_info`.
    NonSemanticShader100,
}

/// When a driver may fuse a multiplication with an addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FpContract {
    /// Where the input allows it.
    #[default]
    On,
    /// Never.
    Off,
    /// Always.
    Fast,
}

/// Settings of a translation, built from [`Options::new`] by chaining.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub(crate) max_version: Version,
    pub(crate) extensions: ExtensionSet,
    pub(crate) debug_format: DebugFormat,
    pub(crate) strip_debug: bool,
    pub(crate) fp_contract: FpContract,
    /// Intrinsics that we do not know become imports if their name starts with one of these.
    pub(crate) importable_intrinsics: Vec<String>,
    pub(crate) kernel_arg_type_strings: bool,
    pub(crate) single_threaded: bool,
}

impl Options {
    /// SPIR-V up to 1.4, no extensions, and debug info if the input has it.
    pub fn new() -> Self {
        Self::default()
    }
}
