//! Recognizes the access chains that pick a descriptor from an array.

use rspirv::spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::block_uses::nested_types;
use crate::spirv::module::{Code, Decorations, Id, Inst};

/// A choice among descriptors that is made at run time.
pub struct Pick {
    pub pointer: Id,
    pub indices: Vec<Id>,
    /// What Vulkan demands if the choice is not uniform (VUID-RuntimeSpirv-None-10134 to 10140).
    pub capability: Capability,
}

/// The pointer that an access chain starts from.
pub fn chain_base(code: &Code, inst: Inst) -> Option<Id> {
    Some(code[inst][ChainLayout::of(inst.op)?.base])
}

/// Where an access chain has its operands.
struct ChainLayout {
    /// The word with the pointer. An untyped chain names the pointee just before it.
    base: usize,
    /// How many indices step over whole pointees before any goes inside one.
    steps: usize,
}

impl ChainLayout {
    fn of(op: Op) -> Option<Self> {
        let (base, steps) = match op {
            Op::AccessChain | Op::InBoundsAccessChain => (3, 0),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (3, 1),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (4, 0),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (4, 1),
            _ => return None,
        };
        Some(Self { base, steps })
    }
}

/// A block never holds another block, so the types alone tell a descriptor from an element inside one.
pub fn pick(code: &Code, decorations: &Decorations, chain: Inst) -> Option<Pick> {
    let ChainLayout { base, steps } = ChainLayout::of(chain.op)?;
    let words = &code[chain];
    let base_type = code.type_of(words[base])?;
    let is_untyped = base == 4;
    let pointee = if is_untyped {
        words[3]
    } else {
        code.pointee(base_type)?
    };
    let types = nested_types(code, pointee);
    let storage_class = code.storage_class(base_type)?;
    let capability = capability(code, decorations, storage_class, *types.last()?)?;

    let mut indices = words[base + 1..].to_vec();
    indices.truncate(steps + types.len() - 1);
    indices.retain(|&index| !code.definition(index).op.is_constant());
    if indices.is_empty() {
        return None;
    }
    Some(Pick {
        pointer: words[2],
        indices,
        capability,
    })
}

fn capability(
    code: &Code,
    decorations: &Decorations,
    storage_class: StorageClass,
    element: Id,
) -> Option<Capability> {
    let has = |decoration| decorations.has(code, element, decoration);
    match storage_class {
        StorageClass::Uniform if has(Decoration::BufferBlock) => {
            Some(Capability::StorageBufferArrayNonUniformIndexing)
        }
        StorageClass::Uniform if has(Decoration::Block) => {
            Some(Capability::UniformBufferArrayNonUniformIndexing)
        }
        StorageClass::StorageBuffer if has(Decoration::Block) => {
            Some(Capability::StorageBufferArrayNonUniformIndexing)
        }
        StorageClass::UniformConstant => opaque_capability(code, element),
        _ => None,
    }
}

fn opaque_capability(code: &Code, type_id: Id) -> Option<Capability> {
    const WITHOUT_SAMPLER: u32 = 2;
    let definition = code.definition(
        code.defined_as(type_id, Op::TypeSampledImage)
            .map_or(type_id, |words| words[2]),
    );
    Some(match definition.op {
        Op::TypeImage => match (Dim::from_u32(code[definition][3]), code[definition][7]) {
            (Some(Dim::DimSubpassData), _) => Capability::InputAttachmentArrayNonUniformIndexing,
            (Some(Dim::DimBuffer), WITHOUT_SAMPLER) => {
                Capability::StorageTexelBufferArrayNonUniformIndexing
            }
            (Some(Dim::DimBuffer), _) => Capability::UniformTexelBufferArrayNonUniformIndexing,
            (_, WITHOUT_SAMPLER) => Capability::StorageImageArrayNonUniformIndexing,
            _ => Capability::SampledImageArrayNonUniformIndexing,
        },
        Op::TypeSampler => Capability::SampledImageArrayNonUniformIndexing,
        Op::TypeTensorARM => Capability::StorageTensorArrayNonUniformIndexingARM,
        // These have no capability of their own.
        Op::TypeAccelerationStructureKHR => Capability::ShaderNonUniform,
        _ => return None,
    })
}

/// Whether a value of this type stands for a descriptor or a place in one, as opposed to data read from it.
pub fn is_handle_type(code: &Code, type_id: Id) -> bool {
    nested_types(code, type_id)
        .last()
        .is_some_and(|&element| match code.storage_class(element) {
            Some(storage_class) => storage_class != StorageClass::PhysicalStorageBuffer,
            None => opaque_capability(code, element).is_some(),
        })
}
