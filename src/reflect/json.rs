//! A reflection as the JSON of docs/reflection.md.

use serde_json::{Value, json};

use super::reflection::{
    Argument, ArgumentKind, Binding, Buffer, BufferKind, DeviceNeeds, Kernel, LiteralSampler,
    Place, Printf, PrintfFormat, PushConstant, PushConstantKind, Reflection, Relocation,
};

impl Reflection {
    /// What `llvm2spv reflect` prints.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", document(self))
    }
}

fn document(reflection: &Reflection) -> Value {
    let ids = reflection.spec_constants;
    json!({
        "device": device(&reflection.device),
        "kernels": list(&reflection.kernels, kernel),
        "push_constants": list(&reflection.push_constants, push_constant),
        "spec_constants": {
            "workgroup_size": ids.workgroup_size,
            "work_dim": ids.work_dim,
            "subgroup_max_size": ids.subgroup_max_size,
        },
        "buffers": list(&reflection.buffers, buffer),
        "literal_samplers": list(&reflection.literal_samplers, literal_sampler),
        "printf": reflection.printf.as_ref().map(printf),
    })
}

fn list<T>(items: &[T], describe: fn(&T) -> Value) -> Value {
    items.iter().map(describe).collect()
}

fn device(needs: &DeviceNeeds) -> Value {
    let (major, minor) = needs.vulkan_version;
    json!({
        "vulkan_version": format!("{major}.{minor}"),
        "extensions": needs.extensions,
        "features": needs.features,
        "properties": needs.properties,
        "subgroup_operations": needs.subgroup_operations,
    })
}

fn kernel(kernel: &Kernel) -> Value {
    json!({
        "name": kernel.name,
        "attributes": kernel.attributes,
        "flags": kernel.flags,
        "required_workgroup_size": kernel.required_workgroup_size,
        "push_constant_size": kernel.push_constant_size,
        "arguments": list(&kernel.arguments, argument),
    })
}

fn argument(argument: &Argument) -> Value {
    let mut object = match argument.kind {
        ArgumentKind::Pointer(place) => placed("pointer", place),
        ArgumentKind::Value(place) => placed("value", place),
        ArgumentKind::Local {
            spec_id,
            element_size,
        } => {
            json!({"kind": "local", "spec_id": spec_id, "element_size": element_size})
        }
        ArgumentKind::SampledImage(binding) => bound("sampled_image", binding),
        ArgumentKind::StorageImage(binding) => bound("storage_image", binding),
        ArgumentKind::UniformTexelBuffer(binding) => bound("uniform_texel_buffer", binding),
        ArgumentKind::StorageTexelBuffer(binding) => bound("storage_texel_buffer", binding),
        ArgumentKind::Sampler(binding) => bound("sampler", binding),
    };
    let info = &argument.info;
    object["ordinal"] = json!(argument.ordinal);
    object["pushed"] = json!({
        "channel_order": argument.pushed.channel_order,
        "channel_data_type": argument.pushed.channel_data_type,
        "sampler_bits": argument.pushed.sampler_bits,
    });
    object["info"] = json!({
        "name": info.name,
        "type_name": info.type_name,
        "address_qualifier": info.address_qualifier,
        "access_qualifier": info.access_qualifier,
        "type_qualifier": info.type_qualifier,
    });
    object
}

fn placed(kind: &str, place: Place) -> Value {
    let uniform_buffer = place
        .uniform_buffer
        .map(|buffer| json!({"set": buffer.set, "binding": buffer.binding}));
    json!({"kind": kind, "uniform_buffer": uniform_buffer, "offset": place.offset, "size": place.size})
}

fn bound(kind: &str, binding: Binding) -> Value {
    json!({"kind": kind, "set": binding.set, "binding": binding.binding})
}

fn push_constant(constant: &PushConstant) -> Value {
    let kind = match constant.kind {
        PushConstantKind::GlobalOffset => "global_offset",
        PushConstantKind::EnqueuedLocalSize => "enqueued_local_size",
        PushConstantKind::GlobalSize => "global_size",
        PushConstantKind::NumWorkgroups => "num_workgroups",
        PushConstantKind::RegionOffset => "region_offset",
        PushConstantKind::RegionGroupOffset => "region_group_offset",
    };
    json!({"kind": kind, "offset": constant.offset, "size": constant.size})
}

fn buffer(buffer: &Buffer) -> Value {
    let kind = match buffer.kind {
        BufferKind::ConstantData => "constant_data",
        BufferKind::ProgramScopeVariables => "program_scope_variables",
    };
    json!({
        "kind": kind,
        "offset": buffer.offset,
        "size": buffer.size,
        "data": hex::encode(&buffer.data),
        "relocations": list(&buffer.relocations, relocation),
    })
}

fn relocation(relocation: &Relocation) -> Value {
    json!({
        "pointer_offset": relocation.pointer_offset,
        "pointer_size": relocation.pointer_size,
        "object_offset": relocation.object_offset,
    })
}

fn literal_sampler(sampler: &LiteralSampler) -> Value {
    json!({"set": sampler.binding.set, "binding": sampler.binding.binding, "bits": sampler.bits})
}

fn printf(printf: &Printf) -> Value {
    json!({
        "offset": printf.offset,
        "size": printf.size,
        "buffer_size": printf.buffer_size,
        "formats": list(&printf.formats, format),
    })
}

fn format(format: &PrintfFormat) -> Value {
    json!({"id": format.id, "text": format.text, "argument_sizes": format.argument_sizes})
}
