//! Gathers the literal samplers of all inputs in set 0, and moves the kernels' arguments out of it.

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, NonsemanticClspvreflectionOp as Fact};

use super::{Shader, records};
use crate::spirv::module::{Decorations, Module};

const SAMPLER_SET: u32 = 0;
const ARGUMENT_SET: u32 = 1;

pub fn share(shaders: &mut [Shader]) {
    let has_samplers = |shader: &Shader| !shader.reflection.literal_samplers.is_empty();
    if !shaders.iter().any(has_samplers) {
        return;
    }
    let mut bindings_by_bits = HashMap::new();
    for shader in shaders {
        if !has_samplers(shader) {
            move_arguments(shader.module);
            continue;
        }
        let mut new_bindings = HashMap::new();
        for sampler in &shader.reflection.literal_samplers {
            let next = bindings_by_bits.len() as u32;
            let new = *bindings_by_bits.entry(sampler.bits).or_insert(next);
            new_bindings.insert(sampler.binding.binding, new);
        }
        rebind_samplers(shader.module, |old| {
            new_bindings.get(&old).copied().unwrap_or(old)
        });
    }
}

fn move_arguments(module: &mut Module) {
    for decoration in module
        .decorated(Decoration::DescriptorSet)
        .collect::<Vec<_>>()
    {
        module.code[decoration][3] = ARGUMENT_SET;
    }
    let position_of_set = |fact| match fact {
        Fact::ArgumentPointerUniform
        | Fact::ArgumentPodUniform
        | Fact::ArgumentSampledImage
        | Fact::ArgumentStorageImage
        | Fact::ArgumentUniformTexelBuffer
        | Fact::ArgumentStorageTexelBuffer
        | Fact::ArgumentSampler => &[2][..],
        _ => &[],
    };
    records::renumber(module, position_of_set, |_| ARGUMENT_SET);
}

fn rebind_samplers(module: &mut Module, new: impl Fn(u32) -> u32) {
    let decorations = Decorations::of(module);
    for decoration in module.decorated(Decoration::Binding).collect::<Vec<_>>() {
        let code = &mut module.code;
        let set = decorations.find(code, code[decoration][1], Decoration::DescriptorSet);
        if set == Some(&[SAMPLER_SET]) {
            code[decoration][3] = new(code[decoration][3]);
        }
    }
    let position_of_binding = |fact| match fact {
        Fact::LiteralSampler => &[1][..],
        _ => &[],
    };
    records::renumber(module, position_of_binding, new);
}
