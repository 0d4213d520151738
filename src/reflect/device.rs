//! What a module needs of a device, by the appendix "Vulkan Environment for SPIR-V" of Vulkan's specification.
//!
//! Most capabilities stand for one feature. The others stand for several, and the code shows which of them it needs.

use hashbrown::HashMap;
use rspirv::spirv::{Capability, ExecutionMode, Op, Scope, StorageClass};

use super::reflection::DeviceNeeds;
use crate::error::{Error, Result};
use crate::spirv::grammar;
use crate::spirv::module::{Code, Id, Inst, Module, quoted};
use crate::spirv::requirements::Version;

/// A SPIR-V extension, the device extension that allows it, and the minor version of Vulkan that took that in.
#[rustfmt::skip]
const EXTENSIONS: &[(&str, &str, Option<u32>)] = &[
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float", None),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2", None),
    ("SPV_KHR_16bit_storage", "VK_KHR_16bit_storage", Some(1)),
    ("SPV_KHR_8bit_storage", "VK_KHR_8bit_storage", Some(2)),
    ("SPV_KHR_expect_assume", "VK_KHR_shader_expect_assume", Some(4)),
    ("SPV_KHR_float_controls", "VK_KHR_shader_float_controls", Some(2)),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product", Some(3)),
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info", Some(3)),
    ("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address", Some(2)),
    ("SPV_KHR_shader_clock", "VK_KHR_shader_clock", None),
    ("SPV_KHR_storage_buffer_storage_class", "VK_KHR_storage_buffer_storage_class", Some(1)),
    ("SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate", Some(4)),
    ("SPV_KHR_vulkan_memory_model", "VK_KHR_vulkan_memory_model", Some(2)),
];

/// The features for scalars of 8 and of 16 bits in a storage class.
#[rustfmt::skip]
const NARROW_STORAGE: &[(StorageClass, [&str; 2])] = &[
    (StorageClass::PhysicalStorageBuffer, ["storageBuffer8BitAccess", "storageBuffer16BitAccess"]),
    (StorageClass::Uniform, ["uniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer16BitAccess"]),
    (StorageClass::PushConstant, ["storagePushConstant8", "storagePushConstant16"]),
];

/// The names that Vulkan has for floats of 16, 32 and 64 bits.
macro_rules! by_width {
    ($before:literal, $after:literal) => {
        [
            concat!($before, "Float16", $after),
            concat!($before, "Float32", $after),
            concat!($before, "Float64", $after),
        ]
    };
}

fn for_width(names: [&'static str; 3], bits: u32) -> Option<&'static str> {
    let position = [16, 32, 64].iter().position(|&width| width == bits)?;
    Some(names[position])
}

pub fn needs(module: &Module) -> Result<DeviceNeeds> {
    let code = &module.code;
    let minor = if module.version > Version::V1_5.word() {
        3
    } else {
        2
    };
    let mut needs = DeviceNeeds {
        vulkan_version: (1, minor),
        ..DeviceNeeds::default()
    };
    for &inst in &module.capabilities {
        needs.capability(code[inst][1])?;
    }
    for &inst in &module.extensions {
        needs.extension(&code.string(inst, 1))?;
    }
    for &inst in &module.execution_modes {
        needs.execution_mode(&code[inst]);
    }
    needs.storage(module);
    for inst in module.function_instructions() {
        needs.instruction(code, inst);
    }
    needs.extensions_of_features();
    for list in [
        &mut needs.extensions,
        &mut needs.features,
        &mut needs.properties,
        &mut needs.subgroup_operations,
    ] {
        list.sort_unstable();
        list.dedup();
    }
    Ok(needs)
}

enum Need {
    Feature(&'static str),
    SubgroupOperations(&'static str),
    /// Every device has it, or its uses tell which features it takes.
    Nothing,
}

fn need_of(capability: Capability) -> Option<Need> {
    use Capability as C;
    use Need::{Feature, SubgroupOperations};
    Some(match capability {
        C::PhysicalStorageBufferAddresses => Feature("bufferDeviceAddress"),
        C::Int8 => Feature("shaderInt8"),
        C::Int16 => Feature("shaderInt16"),
        C::Int64 => Feature("shaderInt64"),
        C::Float16 => Feature("shaderFloat16"),
        C::Float64 => Feature("shaderFloat64"),
        C::StorageBuffer8BitAccess => Feature("storageBuffer8BitAccess"),
        C::StorageBuffer16BitAccess => Feature("storageBuffer16BitAccess"),
        C::UniformAndStorageBuffer8BitAccess => Feature("uniformAndStorageBuffer8BitAccess"),
        C::UniformAndStorageBuffer16BitAccess => Feature("uniformAndStorageBuffer16BitAccess"),
        C::StoragePushConstant8 => Feature("storagePushConstant8"),
        C::StoragePushConstant16 => Feature("storagePushConstant16"),
        C::VulkanMemoryModel => Feature("vulkanMemoryModel"),
        C::VulkanMemoryModelDeviceScope => Feature("vulkanMemoryModelDeviceScope"),
        C::ExpectAssumeKHR => Feature("shaderExpectAssume"),
        C::GroupNonUniformRotateKHR => Feature("shaderSubgroupRotate"),
        C::DotProduct
        | C::DotProductInputAll
        | C::DotProductInput4x8Bit
        | C::DotProductInput4x8BitPacked => Feature("shaderIntegerDotProduct"),
        C::GroupNonUniform => SubgroupOperations("VK_SUBGROUP_FEATURE_BASIC_BIT"),
        C::GroupNonUniformVote => SubgroupOperations("VK_SUBGROUP_FEATURE_VOTE_BIT"),
        C::GroupNonUniformArithmetic => SubgroupOperations("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
        C::GroupNonUniformBallot => SubgroupOperations("VK_SUBGROUP_FEATURE_BALLOT_BIT"),
        C::GroupNonUniformShuffle => SubgroupOperations("VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
        C::GroupNonUniformShuffleRelative => {
            SubgroupOperations("VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT")
        }
        C::GroupNonUniformClustered => SubgroupOperations("VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
        C::GroupNonUniformQuad => SubgroupOperations("VK_SUBGROUP_FEATURE_QUAD_BIT"),
        C::StorageImageReadWithoutFormat => Feature("shaderStorageImageReadWithoutFormat"),
        C::StorageImageWriteWithoutFormat => Feature("shaderStorageImageWriteWithoutFormat"),
        C::StorageImageMultisample => Feature("shaderStorageImageMultisample"),
        C::Shader
        | C::Matrix
        | C::Sampled1D
        | C::Image1D
        | C::SampledBuffer
        | C::ImageBuffer
        | C::ImageQuery => Need::Nothing,
        C::Int64Atomics
        | C::AtomicFloat32AddEXT
        | C::AtomicFloat64AddEXT
        | C::AtomicFloat32MinMaxEXT
        | C::AtomicFloat64MinMaxEXT
        | C::ShaderClockKHR
        | C::DenormPreserve
        | C::DenormFlushToZero
        | C::SignedZeroInfNanPreserve
        | C::RoundingModeRTE
        | C::RoundingModeRTZ => Need::Nothing,
        _ => return None,
    })
}

/// The opcode that defines a scalar type, and its width.
type Scalar = (Op, u32);

/// For a number or a vector of numbers.
fn scalar(code: &Code, type_id: Id) -> Option<Scalar> {
    let vector = code.defined_as(type_id, Op::TypeVector);
    let definition = code.definition(vector.map_or(type_id, |words| words[2]));
    match definition.op {
        Op::TypeInt | Op::TypeFloat => Some((definition.op, code[definition][2])),
        _ => None,
    }
}

fn atomic_feature(code: &Code, op: Op, pointer: Id) -> Option<&'static str> {
    let pointer_type = code.type_of(pointer)?;
    let is_shared = code.storage_class(pointer_type)? == StorageClass::Workgroup;
    let (kind, bits) = scalar(code, code.pointee(pointer_type)?)?;
    if kind == Op::TypeInt {
        return match (bits, is_shared) {
            (64, false) => Some("shaderBufferInt64Atomics"),
            (64, true) => Some("shaderSharedInt64Atomics"),
            _ => None,
        };
    }
    let names = match (op, is_shared) {
        (Op::AtomicFAddEXT, false) => by_width!("shaderBuffer", "AtomicAdd"),
        (Op::AtomicFAddEXT, true) => by_width!("shaderShared", "AtomicAdd"),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, false) => by_width!("shaderBuffer", "AtomicMinMax"),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, true) => by_width!("shaderShared", "AtomicMinMax"),
        (_, false) => by_width!("shaderBuffer", "Atomics"),
        (_, true) => by_width!("shaderShared", "Atomics"),
    };
    for_width(names, bits)
}

/// Whether a sub-group operation takes a type that the first sub-group operations did not.
fn takes_extended_type(code: &Code, inst: Inst) -> bool {
    let mut scalars = code
        .uses(inst)
        .filter_map(|id| scalar(code, code.type_of(id)?));
    scalars.any(|scalar| matches!(scalar, (Op::TypeInt, 8 | 16 | 64) | (Op::TypeFloat, 16)))
}

impl DeviceNeeds {
    fn feature(&mut self, name: &'static str) {
        if !self.features.contains(&name) {
            self.features.push(name);
        }
    }

    fn capability(&mut self, number: u32) -> Result<()> {
        let capability = Capability::from_u32(number);
        match capability.and_then(need_of) {
            Some(Need::Feature(name)) => self.feature(name),
            Some(Need::SubgroupOperations(bit)) => {
                // Each of the other capabilities implies this one.
                self.subgroup_operations
                    .push("VK_SUBGROUP_FEATURE_BASIC_BIT");
                self.subgroup_operations.push(bit);
            }
            Some(Need::Nothing) => {}
            None => {
                let name = capability.map_or(number.to_string(), |known| format!("{known:?}"));
                return Err(Error::unsupported(format!(
                    "cannot tell what the capability {name} needs of a device"
                )));
            }
        }
        Ok(())
    }

    fn extension(&mut self, name: &[u8]) -> Result<()> {
        let Some(&(_, extension, core)) = EXTENSIONS.iter().find(|row| row.0.as_bytes() == name)
        else {
            return Err(Error::unsupported(format!(
                "cannot tell what the extension {} needs of a device",
                quoted(name)
            )));
        };
        if core.is_none_or(|minor| (1, minor) > self.vulkan_version) {
            self.extensions.push(extension);
        }
        Ok(())
    }

    fn execution_mode(&mut self, words: &[u32]) {
        let names = match ExecutionMode::from_u32(words[2]) {
            Some(ExecutionMode::DenormPreserve) => by_width!("shaderDenormPreserve", ""),
            Some(ExecutionMode::DenormFlushToZero) => by_width!("shaderDenormFlushToZero", ""),
            Some(ExecutionMode::RoundingModeRTE) => by_width!("shaderRoundingModeRTE", ""),
            Some(ExecutionMode::RoundingModeRTZ) => by_width!("shaderRoundingModeRTZ", ""),
            Some(ExecutionMode::SignedZeroInfNanPreserve) => {
                by_width!("shaderSignedZeroInfNanPreserve", "")
            }
            Some(ExecutionMode::LocalSizeId) => return self.feature("maintenance4"),
            _ => return,
        };
        self.properties.extend(for_width(names, words[3]));
    }

    /// Memory that the host can see holds narrow scalars only with a feature, whatever the capabilities are.
    fn storage(&mut self, module: &Module) {
        let code = &module.code;
        // Whether a type holds scalars of 8 bits, and of 16. What its pointers lead to does not count.
        let mut narrow: HashMap<Id, [bool; 2]> = HashMap::new();
        for &inst in &module.globals {
            let words = &code[inst];
            match inst.op {
                Op::TypeInt | Op::TypeFloat => {
                    narrow.insert(words[1], [words[2] == 8, words[2] == 16]);
                }
                Op::TypeVector | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => {
                    let parts = code.uses(inst).filter_map(|part| narrow.get(&part));
                    let held = parts.fold([false; 2], |a, b| [a[0] || b[0], a[1] || b[1]]);
                    narrow.insert(words[1], held);
                }
                Op::TypePointer => {
                    let held = narrow.get(&words[3]).copied().unwrap_or_default();
                    self.narrow_storage(words[2], held);
                }
                Op::Variable if words[3] == StorageClass::Workgroup as u32 && words.len() > 4 => {
                    self.feature("shaderZeroInitializeWorkgroupMemory");
                }
                _ => {}
            }
        }
    }

    fn narrow_storage(&mut self, class: u32, held: [bool; 2]) {
        let Some((_, features)) = NARROW_STORAGE.iter().find(|row| row.0 as u32 == class) else {
            return;
        };
        for (feature, is_held) in features.iter().zip(held) {
            if is_held {
                self.feature(feature);
            }
        }
    }

    fn instruction(&mut self, code: &Code, inst: Inst) {
        let words = &code[inst];
        let name = grammar::instruction(inst.op as u32).map_or("", |row| row.opname);
        if name.starts_with("Atomic") {
            let pointer = if code.result(inst).is_some() {
                words[3]
            } else {
                words[1]
            };
            if let Some(feature) = atomic_feature(code, inst.op, pointer) {
                self.feature(feature);
            }
        }
        if name.starts_with("GroupNonUniform") && takes_extended_type(code, inst) {
            self.feature("shaderSubgroupExtendedTypes");
        }
        match inst.op {
            Op::GroupNonUniformBroadcast if code.constant(words[5]).is_none() => {
                self.feature("subgroupBroadcastDynamicId");
            }
            Op::GroupNonUniformRotateKHR if words.len() > 6 => {
                self.feature("shaderSubgroupRotateClustered");
            }
            Op::ReadClockKHR if code.constant(words[3]) == Some(Scope::Subgroup as u64) => {
                self.feature("shaderSubgroupClock");
            }
            Op::ReadClockKHR => self.feature("shaderDeviceClock"),
            _ => {}
        }
    }

    /// Some features come with a device extension that no SPIR-V extension announces.
    fn extensions_of_features(&mut self) {
        for feature in &self.features {
            if feature.contains("Float") && feature.contains("Atomic") {
                self.extensions.push("VK_EXT_shader_atomic_float");
            }
            match *feature {
                "shaderBufferFloat16Atomics" | "shaderSharedFloat16Atomics" => {
                    self.extensions.push("VK_EXT_shader_atomic_float2");
                }
                "maintenance4" if self.vulkan_version < (1, 3) => {
                    self.extensions.push("VK_KHR_maintenance4");
                }
                "shaderZeroInitializeWorkgroupMemory" if self.vulkan_version < (1, 3) => {
                    self.extensions
                        .push("VK_KHR_zero_initialize_workgroup_memory");
                }
                _ => {}
            }
        }
    }
}
