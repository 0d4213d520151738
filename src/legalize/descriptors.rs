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
    chain_form(inst.op).map(|(base, _)| code[inst][base])
}

/// Where the base is, and whether the first index steps over whole pointees.
fn chain_form(op: Op) -> Option<(usize, bool)> {
    match op {
        Op::AccessChain | Op::InBoundsAccessChain => Some((3, false)),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => Some((3, true)),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Some((4, false)),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => Some((4, true)),
        _ => None,
    }
}

/// A block never holds another block, so the types alone tell a descriptor from an element inside one.
pub fn pick(code: &Code, decorations: &Decorations, chain: Inst) -> Option<Pick> {
    let (base, steps_first) = chain_form(chain.op)?;
    let words = &code[chain];
    let base_type = code.type_of(words[base])?;
    let types = nested_types(
        code,
        if base == 4 {
            words[3]
        } else {
            code.pointee(base_type)?
        },
    );
    let capability = capability(
        code,
        decorations,
        code.storage_class(base_type)?,
        *types.last()?,
    )?;
    let indices = words[base + 1..]
        .iter()
        .take(types.len() - 1 + usize::from(steps_first));
    let indices: Vec<Id> = indices
        .copied()
        .filter(|&index| !code.definition(index).op.is_constant())
        .collect();
    (!indices.is_empty()).then_some(Pick {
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
