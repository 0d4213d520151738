//! The result of [`reflect`](crate::reflect()). Offsets and sizes are in bytes.

/// What a host must know to run the kernels of a Vulkan module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// What the device must have.
    pub device: DeviceNeeds,
    /// The entry points.
    pub kernels: Vec<Kernel>,
    /// Facts of the launch that every kernel of the module takes as push constants.
    pub push_constants: Vec<PushConstant>,
    /// Facts of the launch that are fixed when a pipeline is created.
    pub spec_constants: SpecConstants,
    /// Buffers that the host creates once, and whose addresses it pushes for every kernel.
    pub buffers: Vec<Buffer>,
    /// Samplers that the host creates once, and binds for every kernel.
    pub literal_samplers: Vec<LiteralSampler>,
    /// What the host does for `printf`, if a kernel calls it.
    pub printf: Option<Printf>,
}

/// What a module needs of a device, by Vulkan's names. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceNeeds {
    /// The least major and minor version of Vulkan.
    pub vulkan_version: (u32, u32),
    /// Device extensions to enable, as `VK_KHR_shader_non_semantic_info`. None is part of that version.
    pub extensions: Vec<&'static str>,
    /// Features to enable, as `shaderInt64`.
    pub features: Vec<&'static str>,
    /// Properties that must be true, as `shaderRoundingModeRTEFloat32`.
    pub properties: Vec<&'static str>,
    /// Bits of `subgroupSupportedOperations`, as `VK_SUBGROUP_FEATURE_BASIC_BIT`.
    pub subgroup_operations: Vec<&'static str>,
}

/// A compute entry point.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The name of the entry point.
    pub name: String,
    /// Its attributes, as `CL_KERNEL_ATTRIBUTES` gives them.
    pub attributes: String,
    /// The bits of the reflection's `KernelPropertyFlags`.
    pub flags: u32,
    /// The only work-group size that it may be launched with.
    pub required_workgroup_size: Option<[u32; 3]>,
    /// How many bytes of push constants it takes, from offset 0. This is a multiple of 4, and counts the module's.
    pub push_constant_size: u32,
    /// In the order of the kernel's parameters.
    pub arguments: Vec<Argument>,
}

/// A parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// Its position among the parameters, from 0.
    pub ordinal: u32,
    /// What the host passes, and where.
    pub kind: ArgumentKind,
    /// What the host pushes about an image or a sampler.
    pub pushed: PushedOffsets,
    /// How the source declares it.
    pub info: ArgumentInfo,
}

/// What the host passes for an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// The device address of global or constant memory.
    Pointer(Place),
    /// The bytes of a scalar, a vector or a struct.
    Value(Place),
    /// The length of an array in work-group memory.
    #[non_exhaustive]
    Local {
        /// The specialization constant that takes the number of elements.
        spec_id: u32,
        /// The size of one element.
        element_size: u32,
    },
    /// An image that is only read.
    SampledImage(Binding),
    /// An image that is written.
    StorageImage(Binding),
    /// An `image1d_buffer_t` that is only read.
    UniformTexelBuffer(Binding),
    /// An `image1d_buffer_t` that is written.
    StorageTexelBuffer(Binding),
    /// A sampler.
    Sampler(Binding),
}

/// Where in the push constants the host writes what Vulkan cannot query. Each is a 32-bit integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushedOffsets {
    /// For an image's `cl_channel_order`.
    pub channel_order: Option<u32>,
    /// For an image's `cl_channel_type`.
    pub channel_data_type: Option<u32>,
    /// For a sampler's `CLK_` bits. The host then binds it with normalized coordinates, whichever it has.
    pub sampler_bits: Option<u32>,
}

/// Where the bytes of an argument go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The uniform buffer that holds them. Without one, they are push constants.
    pub uniform_buffer: Option<Binding>,
    /// Where they start.
    pub offset: u32,
    /// How many there are.
    pub size: u32,
}

/// A descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// Its descriptor set.
    pub set: u32,
    /// Its number within the set.
    pub binding: u32,
}

/// The answers of `clGetKernelArgInfo`, as far as the module has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentInfo {
    /// `CL_KERNEL_ARG_NAME`.
    pub name: Option<String>,
    /// `CL_KERNEL_ARG_TYPE_NAME`.
    pub type_name: Option<String>,
    /// `CL_KERNEL_ARG_ADDRESS_QUALIFIER`.
    pub address_qualifier: Option<u32>,
    /// `CL_KERNEL_ARG_ACCESS_QUALIFIER`.
    pub access_qualifier: Option<u32>,
    /// `CL_KERNEL_ARG_TYPE_QUALIFIER`.
    pub type_qualifier: Option<u32>,
}

/// A fact of the launch: three 32-bit integers, for x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PushConstant {
    /// Which fact.
    pub kind: PushConstantKind,
    /// Where it goes.
    pub offset: u32,
    /// How long it is.
    pub size: u32,
}

/// A launch is one dispatch, or if its last groups are smaller than the others, one for each region of equal groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PushConstantKind {
    /// The global offset of the launch.
    GlobalOffset,
    /// The work-group size that was asked for.
    EnqueuedLocalSize,
    /// The number of work-items in the launch.
    GlobalSize,
    /// The number of work-groups in the launch.
    NumWorkgroups,
    /// The global id of the region's first work-item, which includes the global offset.
    RegionOffset,
    /// The id of the region's first work-group.
    RegionGroupOffset,
}

/// The ids of the module's specialization constants. Each takes a 32-bit integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstants {
    /// The work-group size of the dispatch, for x, y and z.
    pub workgroup_size: Option<[u32; 3]>,
    /// The number of dimensions of the launch.
    pub work_dim: Option<u32>,
    /// The device's sub-group size.
    pub subgroup_max_size: Option<u32>,
}

/// Memory of the module's own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// What it holds.
    pub kind: BufferKind,
    /// Where in the push constants its device address goes.
    pub offset: u32,
    /// The size of that address.
    pub size: u32,
    /// Its first contents.
    pub data: Vec<u8>,
    /// The addresses to write over those contents.
    pub relocations: Vec<Relocation>,
}

/// What a buffer of the module's own holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferKind {
    /// Data that kernels only read.
    ConstantData,
    /// Variables that keep their values from one launch to the next.
    ProgramScopeVariables,
}

/// A pointer in a buffer's first contents, to a place in the same buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// Where in the buffer the pointer lies.
    pub pointer_offset: u32,
    /// The size of the pointer.
    pub pointer_size: u32,
    /// Its value is the buffer's device address plus this.
    pub object_offset: u32,
}

/// A sampler that the source spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LiteralSampler {
    /// Where it is bound.
    pub binding: Binding,
    /// Its `CLK_` bits, as in OpenCL C.
    pub bits: u32,
}

/// The buffer to which `printf` appends a record for each call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printf {
    /// Where in the push constants its device address goes.
    pub offset: u32,
    /// The size of that address.
    pub size: u32,
    /// The size of the buffer.
    pub buffer_size: u32,
    /// The formats, and the strings that `%s` takes.
    pub formats: Vec<PrintfFormat>,
}

/// What a record of `printf` starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrintfFormat {
    /// The number that stands for it.
    pub id: u32,
    /// The format or string.
    pub text: String,
    /// The size of each argument in the record.
    pub argument_sizes: Vec<u32>,
}
