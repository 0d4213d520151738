//! What the environments that take SPIR-V differ in. A stage asks for a property, and not for the name.

use rspirv::spirv::{AddressingModel, Capability, ExecutionModel, MemoryModel, StorageClass};

use crate::ir::Space;
use crate::spirv::requirements::Version;

/// The API that will load the module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetEnv {
    /// Kernels for `clCreateProgramWithIL`.
    #[default]
    OpenCl,
    /// Compute shaders for Vulkan 1.2 with buffer device addresses.
    Vulkan1_2,
    /// The same for Vulkan 1.3, which takes SPIR-V 1.6.
    Vulkan1_3,
}

#[derive(Debug)]
pub struct Target {
    /// The stage `vulkan` takes the place of `annotate`, and of the drivers' work-arounds.
    pub execution_model: ExecutionModel,
    /// That for addresses of 64 bits.
    pub addressing_model: AddressingModel,
    pub memory_model: MemoryModel,
    /// Those of every module.
    pub capabilities: &'static [Capability],
    pub min_version: Version,
    pub max_version: Version,
    /// The most lanes that a vector may have.
    pub max_lanes: u32,
    /// Without them an asynchronous copy is done at once, and its event is a number that tells nothing.
    pub has_events: bool,
    /// Only global and constant memory has addresses. Its types state their layout, and other types must not.
    pub has_logical_pointers: bool,
    /// What a pointer to halves needs.
    pub half_storage: Capability,
}

pub static OPENCL: Target = Target {
    execution_model: ExecutionModel::Kernel,
    addressing_model: AddressingModel::Physical64,
    memory_model: MemoryModel::OpenCL,
    capabilities: &[Capability::Addresses, Capability::Kernel],
    min_version: Version::V1_0,
    max_version: Version::V1_6,
    max_lanes: 16,
    has_events: true,
    has_logical_pointers: false,
    half_storage: Capability::Float16Buffer,
};

static VULKAN_1_2: Target = Target {
    execution_model: ExecutionModel::GLCompute,
    addressing_model: AddressingModel::PhysicalStorageBuffer64,
    memory_model: MemoryModel::GLSL450,
    capabilities: &[
        Capability::Shader,
        Capability::PhysicalStorageBufferAddresses,
    ],
    min_version: Version::V1_5,
    max_version: Version::V1_5,
    max_lanes: 4,
    has_events: false,
    has_logical_pointers: true,
    half_storage: Capability::Float16,
};

static VULKAN_1_3: Target = Target {
    max_version: Version::V1_6,
    ..VULKAN_1_2
};

impl TargetEnv {
    pub(crate) fn target(self) -> &'static Target {
        match self {
            Self::OpenCl => &OPENCL,
            Self::Vulkan1_2 => &VULKAN_1_2,
            Self::Vulkan1_3 => &VULKAN_1_3,
        }
    }
}

impl Target {
    pub fn runs_shaders(&self) -> bool {
        self.execution_model != ExecutionModel::Kernel
    }

    pub fn has_vectors_of(&self, lanes: u32) -> bool {
        matches!(lanes, 2 | 3 | 4 | 8 | 16) && lanes <= self.max_lanes
    }

    pub fn storage_class(&self, space: Space) -> StorageClass {
        match space {
            Space::Global | Space::Constant if self.has_logical_pointers => {
                StorageClass::PhysicalStorageBuffer
            }
            Space::Private => StorageClass::Function,
            Space::Global => StorageClass::CrossWorkgroup,
            Space::Constant | Space::Descriptor => StorageClass::UniformConstant,
            Space::Local => StorageClass::Workgroup,
            Space::Generic => StorageClass::Generic,
            Space::Input => StorageClass::Input,
            Space::Code => StorageClass::CodeSectionINTEL,
            Space::Invocation => StorageClass::Private,
            Space::PushConstant => StorageClass::PushConstant,
            Space::Uniform => StorageClass::Uniform,
        }
    }
}
