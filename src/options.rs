//! What a caller can choose about a translation.

use crate::drivers::{Driver, Profile};
use crate::error::{Error, Result};
use crate::parallel::Threads;
use crate::read::llvm::Isolation;
use crate::spirv::requirements::{ExtensionSet, Version};
use crate::target::{Target, TargetEnv};
use crate::vulkan;

pub(crate) const DRIVERS: &[(&str, Driver)] = &[
    ("mesa", Driver::Mesa),
    ("pocl", Driver::Pocl),
    ("intel-cpu", Driver::IntelCpu),
    ("intel-gpu", Driver::IntelGpu),
    ("legacy", Driver::Legacy),
];

const TARGET_ENVS: &[(&str, TargetEnv)] = &[
    ("opencl", TargetEnv::OpenCl),
    ("vulkan1.2", TargetEnv::Vulkan1_2),
    ("vulkan1.3", TargetEnv::Vulkan1_3),
];

const VERSIONS: &[(&str, Version)] = &[
    ("1.0", Version::V1_0),
    ("1.1", Version::V1_1),
    ("1.2", Version::V1_2),
    ("1.3", Version::V1_3),
    ("1.4", Version::V1_4),
    ("1.5", Version::V1_5),
    ("1.6", Version::V1_6),
];

/// The last two are formats of `llvm-spirv` that we do not write. Each stands for its nearest relative.
const DEBUG_FORMATS: &[(&str, DebugFormat)] = &[
    ("ocl-100", DebugFormat::OpenCl100),
    ("nonsemantic-shader-100", DebugFormat::NonSemanticShader100),
    ("legacy", DebugFormat::OpenCl100),
    ("nonsemantic-shader-200", DebugFormat::NonSemanticShader100),
];

const FP_CONTRACTS: &[(&str, FpContract)] = &[
    ("on", FpContract::On),
    ("off", FpContract::Off),
    ("fast", FpContract::Fast),
];

/// Whether `llvm.fmuladd` may be an extended instruction.
const EXTENDED_SETS: &[(&str, bool)] = &[("OpenCL.std", true), ("none", false)];

/// As LLVM's tools spell them.
const BOOLEANS: &[(&str, bool)] = &[
    ("true", true),
    ("false", false),
    ("1", true),
    ("0", false),
    ("True", true),
    ("False", false),
    ("TRUE", true),
    ("FALSE", false),
];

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
    target_env: TargetEnv,
    pub(crate) driver: Option<Driver>,
    /// This and the next two override the driver's profile.
    max_version: Option<Version>,
    debug_format: Option<DebugFormat>,
    /// Each extension that was allowed or forbidden, in order.
    extensions: Vec<(String, bool)>,
    pub(crate) strip_debug: bool,
    pub(crate) fp_contract: FpContract,
    /// `llvm.fmuladd` becomes a product and a sum.
    pub(crate) avoids_mad: bool,
    /// Intrinsics that we do not know become imports if their name starts with one of these.
    pub(crate) importable_intrinsics: Vec<String>,
    pub(crate) kernel_arg_type_strings: bool,
    pub(crate) preserves_auxiliary_data: bool,
    pub(crate) strict: bool,
    pub(crate) vulkan: vulkan::Settings,
    pub(crate) threads: Threads,
    /// The process exits after this translation, so freeing its memory would be wasted time.
    pub(crate) skip_teardown: bool,
    /// Without it, LLVM runs in this process.
    pub(crate) llvm_isolation: Option<Isolation>,
}

impl Options {
    /// SPIR-V up to 1.4, no extensions, and debug info if the input has it.
    pub fn new() -> Self {
        Self::default()
    }

    /// The API that will load the module: OpenCL, unless this says otherwise.
    #[must_use]
    pub fn target_env(mut self, env: TargetEnv) -> Self {
        self.target_env = env;
        self
    }

    /// Takes the version, the extensions, the debug format and the work-arounds that suit one driver.
    /// The other options override these, whether they are set before or after.
    ///
    /// ```
    /// use llvm2spv::{Driver, Options, Version};
    ///
    /// let bitcode = std::fs::read("llvm-fixtures/list.clang22-g.bc")?;
    /// let options = Options::new().max_version(Version::V1_0).driver(Driver::Mesa);
    /// let text = llvm2spv::disassemble(&llvm2spv::translate(&bitcode, &options)?)?;
    /// assert!(text.contains("Version: 1.0") && text.contains("NonSemantic"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn driver(mut self, driver: Driver) -> Self {
        self.driver = Some(driver);
        self
    }

    /// The newest version of SPIR-V that may be used. A module gets the oldest that it needs.
    #[must_use]
    pub fn max_version(mut self, version: Version) -> Self {
        self.max_version = Some(version);
        self
    }

    /// Allows or forbids an extension such as `SPV_KHR_no_integer_wrap_decoration`, or every one with the name `all`.
    /// A later call overrides an earlier one. A module declares only the extensions that it uses.
    #[must_use]
    pub fn extension(mut self, name: &str, allowed: bool) -> Self {
        self.extensions.push((name.to_owned(), allowed));
        self
    }

    /// The instruction set for debug info.
    #[must_use]
    pub fn debug_format(mut self, format: DebugFormat) -> Self {
        self.debug_format = Some(format);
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

    /// Records the attributes and metadata of functions and variables in `NonSemantic.AuxData`, from which
    /// `llvm-spirv -r` restores them. Choosing it allows `SPV_KHR_non_semantic_info`.
    #[must_use]
    pub fn preserve_auxiliary_data(mut self, preserve: bool) -> Self {
        self.preserves_auxiliary_data = preserve;
        self
    }

    /// Fails with the first [`Warning`](crate::Warning), as an error of the kind `Unsupported`.
    #[must_use]
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Keeps all work on the calling thread. Otherwise a large module uses all cores. The output is the same.
    #[must_use]
    pub fn single_threaded(mut self, single: bool) -> Self {
        self.threads = if single {
            Threads::ONE
        } else {
            Threads::AllCores
        };
        self
    }

    /// Sets an option from text, named and spelled as on the command line.
    ///
    /// ```
    /// let options = llvm2spv::Options::new()
    ///     .set("spirv-max-version", "1.2")?
    ///     .set("spirv-ext", "+all,-SPV_KHR_linkonce_odr")?
    ///     .set("strip-debug", "true")?;
    /// assert!(options.set("spirv-max-version", "2.0").is_err());
    /// # Ok::<(), llvm2spv::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name or the value is unknown.
    pub fn set(mut self, name: &str, value: &str) -> Result<Self> {
        if self.vulkan.set(name, value)? {
            return Ok(self);
        }
        let mut items = value.split(',').filter(|item| !item.is_empty());
        Ok(match name {
            "target-env" => self.target_env(one_of(TARGET_ENVS, value)?),
            "driver" => self.driver(one_of(DRIVERS, value)?),
            "spirv-max-version" => self.max_version(one_of(VERSIONS, value)?),
            "spirv-ext" => items.try_fold(self, Self::signed_extension)?,
            "spirv-debug-info-version" => self.debug_format(one_of(DEBUG_FORMATS, value)?),
            "spirv-fp-contract" => self.fp_contract(one_of(FP_CONTRACTS, value)?),
            "spirv-ext-inst" => self.mad(one_of(EXTENDED_SETS, value)?),
            "spirv-replace-fmuladd-with-ocl-mad" => self.mad(boolean(value)?),
            "spirv-allow-unknown-intrinsics" if value.is_empty() => self.import_intrinsics(""),
            "spirv-allow-unknown-intrinsics" => items.fold(self, Self::import_intrinsics),
            "strip-debug" => self.strip_debug(boolean(value)?),
            "spirv-preserve-auxdata" => self.preserve_auxiliary_data(boolean(value)?),
            "strict" => self.strict(boolean(value)?),
            "single-threaded" => self.single_threaded(boolean(value)?),
            "preserve-ocl-kernel-arg-type-metadata-through-string" => {
                self.kernel_arg_type_strings(boolean(value)?)
            }
            _ => return Err(Error::invalid(format!("there is no option `{name}`"))),
        })
    }

    fn mad(mut self, allowed: bool) -> Self {
        self.avoids_mad = !allowed;
        self
    }

    /// Names that we never use are accepted: a toolchain passes all that its driver supports.
    fn signed_extension(self, item: &str) -> Result<Self> {
        match item.split_at_checked(1) {
            Some((sign @ ("+" | "-"), name)) if name == "all" || name.starts_with("SPV_") => {
                Ok(self.extension(name, sign == "+"))
            }
            _ => Err(Error::invalid(format!(
                "expected +SPV_NAME, -SPV_NAME, +all or -all, not `{item}`"
            ))),
        }
    }
}

/// What the driver's profile and the options that override it come to.
impl Options {
    pub(crate) fn target(&self) -> &'static Target {
        self.target_env.target()
    }

    pub(crate) fn profile(&self) -> Profile {
        if self.target().runs_shaders() {
            Profile::VULKAN
        } else {
            Profile::of(self.driver)
        }
    }

    pub(crate) fn allowed_version(&self) -> Version {
        let chosen = self.max_version.unwrap_or(self.profile().max_version);
        chosen.min(self.target().max_version)
    }

    pub(crate) fn chosen_debug_format(&self) -> DebugFormat {
        self.debug_format.unwrap_or(self.profile().debug_format)
    }

    pub(crate) fn may_import(&self, intrinsic: &[u8]) -> bool {
        let mut prefixes = self.importable_intrinsics.iter();
        prefixes.any(|prefix| intrinsic.starts_with(prefix.as_bytes()))
    }

    pub(crate) fn allowed_extensions(&self) -> ExtensionSet {
        let mut extensions = ExtensionSet::default();
        for name in self.profile().extensions {
            extensions.set(name, true);
        }
        for (name, allowed) in &self.extensions {
            extensions.set(name, *allowed);
        }
        if self.chosen_debug_format() == DebugFormat::NonSemanticShader100
            || self.preserves_auxiliary_data
        {
            extensions.set("SPV_KHR_non_semantic_info", true);
        }
        extensions
    }
}

pub(crate) fn boolean(value: &str) -> Result<bool> {
    one_of(BOOLEANS, value)
}

fn one_of<T: Copy>(table: &[(&str, T)], value: &str) -> Result<T> {
    table
        .iter()
        .find(|row| row.0 == value)
        .map(|row| row.1)
        .ok_or_else(|| {
            let names: Vec<&str> = table.iter().map(|row| row.0).collect();
            Error::invalid(format!("expected one of {}", names.join(", ")))
        })
}
