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
    /// The process exits after this translation, so freeing its memory would be wasted time.
    pub(crate) skip_teardown: bool,
}

impl Options {
    /// SPIR-V up to 1.4, no extensions, and debug info if the input has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The newest version of SPIR-V that may be used. A module gets the oldest that it needs.
    #[must_use]
    pub fn max_version(mut self, version: Version) -> Self {
        self.max_version = version;
        self
    }

    /// Allows or forbids an extension such as `SPV_KHR_no_integer_wrap_decoration`, or every one with the name `all`.
    /// A later call overrides an earlier one. A module declares only the extensions that it uses.
    #[must_use]
    pub fn extension(mut self, name: &str, allowed: bool) -> Self {
        self.extensions.set(name, allowed);
        self
    }

    /// The instruction set for debug info.
    #[must_use]
    pub fn debug_format(mut self, format: DebugFormat) -> Self {
        self.debug_format = format;
        self
    }

    /// Leaves debug info out of the module.
    #[must_use]
    pub fn strip_debug(mut self, strip: bool) -> Self {
        self.strip_debug = strip;
        self
    }

    /// When a driver may fuse a multiplication with an addition.
    #[must_use]
    pub fn fp_contract(mut self, contract: FpContract) -> Self {
        self.fp_contract = contract;
        self
    }

    /// Imports the unknown intrinsics whose names start with `prefix`, instead of refusing them.
    /// Calls add up, and the empty prefix matches every name.
    #[must_use]
    pub fn import_intrinsics(mut self, prefix: impl Into<String>) -> Self {
        self.importable_intrinsics.push(prefix.into());
        self
    }

    /// Records the source types of kernel arguments in `OpString`s, from which some drivers answer
    /// `clGetKernelArgInfo`.
    #[must_use]
    pub fn kernel_arg_type_strings(mut self, record: bool) -> Self {
        self.kernel_arg_type_strings = record;
        self
    }

    /// Keeps all work on the calling thread, even for a large module. The output is the same.
    #[must_use]
    pub fn single_threaded(mut self, single: bool) -> Self {
        self.single_threaded = single;
        self
    }
}
