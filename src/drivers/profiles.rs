//! The settings for each driver.

use crate::ir::SyncScope;
use crate::options::DebugFormat;
use crate::spirv::requirements::Version;

/// A consumer of SPIR-V that a module can be made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Driver {
    /// Mesa's rusticl.
    Mesa,
    /// PoCL.
    Pocl,
    /// Intel's runtime for CPUs.
    IntelCpu,
    /// Intel's compute runtime for GPUs.
    IntelGpu,
    /// Any driver that reads SPIR-V with release 14 of Khronos' translator, or an older one.
    Legacy,
}

/// What holds unless an option says otherwise.
pub struct Profile {
    pub max_version: Version,
    pub extensions: &'static [&'static str],
    pub debug_format: DebugFormat,
    /// It reads SPIR-V with release 14 of Khronos' translator, or an older one.
    pub has_old_reader: bool,
    /// It crashes on a function that takes or returns an array by value, unless it may inline it.
    pub must_inline_aggregates: bool,
    /// OpenCL has neither of these two. They are refused only for a driver that is known to lack them.
    pub has_recursion: bool,
    pub has_device_barrier: bool,
    pub has_cross_device_scope: bool,
    /// What LLVM's default scope becomes. More than the device matters only to a host that takes part in the atomics.
    pub default_scope: SyncScope,
    /// It takes each index of an access chain to stay inside its array, where LLVM counts only their sum.
    pub believes_indices: bool,
    /// It rounds an address in local memory down to the size of the access, whatever alignment is stated.
    pub needs_aligned_accesses: bool,
}

const ANY_DRIVER: Profile = Profile {
    max_version: Version::V1_4,
    extensions: &[],
    debug_format: DebugFormat::OpenCl100,
    has_old_reader: false,
    believes_indices: false,
    needs_aligned_accesses: false,
    must_inline_aggregates: false,
    has_recursion: true,
    has_device_barrier: true,
    has_cross_device_scope: true,
    default_scope: SyncScope::Device,
};

/// PoCL and Intel's runtime for CPUs.
const ON_CPU: Profile = Profile {
    has_recursion: false,
    has_device_barrier: false,
    default_scope: SyncScope::AllDevices,
    ..ANY_DRIVER
};

impl Profile {
    /// What every Vulkan driver takes.
    pub const VULKAN: Self = Self {
        max_version: Version::V1_6,
        extensions: &["SPV_KHR_non_semantic_info"],
        debug_format: DebugFormat::NonSemanticShader100,
        has_recursion: false,
        has_device_barrier: false,
        has_cross_device_scope: false,
        believes_indices: true,
        ..ANY_DRIVER
    };

    /// A row has what the driver advertises, less what it then fails to build or gets wrong.
    pub fn of(driver: Option<Driver>) -> Self {
        match driver {
            None => ANY_DRIVER,
            Some(Driver::Mesa) => Self {
                max_version: Version::V1_6,
                extensions: &[
                    "SPV_KHR_bit_instructions",
                    "SPV_KHR_expect_assume",
                    "SPV_KHR_float_controls",
                    "SPV_KHR_integer_dot_product",
                    "SPV_KHR_linkonce_odr",
                    "SPV_KHR_no_integer_wrap_decoration",
                    "SPV_KHR_shader_clock",
                    "SPV_KHR_subgroup_rotate",
                ],
                debug_format: DebugFormat::NonSemanticShader100,
                has_recursion: false,
                has_device_barrier: false,
                has_cross_device_scope: false,
                believes_indices: true,
                needs_aligned_accesses: true,
                ..ANY_DRIVER
            },
            Some(Driver::Pocl) => Self {
                extensions: &["SPV_EXT_shader_atomic_float_add", "SPV_INTEL_subgroups"],
                ..ON_CPU
            },
            Some(Driver::IntelCpu) => Self {
                extensions: &[
                    "SPV_EXT_shader_atomic_float_add",
                    "SPV_EXT_shader_atomic_float_min_max",
                    "SPV_INTEL_subgroups",
                    "SPV_KHR_bit_instructions",
                    "SPV_KHR_integer_dot_product",
                    "SPV_KHR_linkonce_odr",
                    "SPV_KHR_shader_clock",
                ],
                ..ON_CPU
            },
            // Older GPUs stay with release 24.35, which advertises no more than 1.3. An extension
            // that has a fallback is here only if the releases of both 2022 and 2026 build it.
            Some(Driver::IntelGpu) => Self {
                max_version: Version::V1_3,
                extensions: &[
                    "SPV_EXT_shader_atomic_float_add",
                    "SPV_EXT_shader_atomic_float_min_max",
                    "SPV_INTEL_bfloat16_conversion",
                    "SPV_INTEL_subgroup_buffer_prefetch",
                    "SPV_INTEL_subgroups",
                    "SPV_KHR_expect_assume",
                    "SPV_KHR_linkonce_odr",
                    "SPV_KHR_no_integer_wrap_decoration",
                    "SPV_KHR_shader_clock",
                    "SPV_KHR_uniform_group_instructions",
                ],
                must_inline_aggregates: true,
                default_scope: SyncScope::AllDevices,
                ..ANY_DRIVER
            },
            Some(Driver::Legacy) => Self {
                max_version: Version::V1_2,
                extensions: &["SPV_INTEL_subgroups"],
                has_old_reader: true,
                ..ANY_DRIVER
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::DRIVERS;

    #[test]
    fn the_page_on_drivers_states_each_profile() {
        let page = include_str!("../../docs/drivers.md");
        for &(name, driver) in DRIVERS {
            let profile = Profile::of(Some(driver));
            let format = match profile.debug_format {
                DebugFormat::OpenCl100 => "OpenCL",
                DebugFormat::NonSemanticShader100 => "NonSemantic",
            };
            let extensions = profile.extensions.join("`, `").replace("SPV_", "");
            let start = format!("| `{name}` |");
            let end = format!("| {} | {format} | `{extensions}` |", profile.max_version);
            let is_row = |line: &str| line.starts_with(&start) && line.ends_with(&end);
            assert!(page.lines().any(is_row), "{start} ... {end}");
        }
    }
}
