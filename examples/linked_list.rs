//! Builds a linked list in a Vulkan buffer, and has the kernel in `linked_list.cl` walk it.
//!
//!     clang -c -emit-llvm --target=spir64 -O2 examples/linked_list.cl -o walk.bc
//!     cargo run --example linked_list walk.bc
//!
//! It leaves its Vulkan objects to the end of the process.

use std::error::Error;
use std::ffi::CString;
use std::mem::offset_of;

use ash::{Device, Entry, Instance, vk};
use llvm2spv::reflection::{ArgumentKind, DeviceNeeds, Kernel};
use llvm2spv::{Options, TargetEnv};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VALUES: [i32; 5] = [3, 1, 4, 1, 5];
const FACTOR: i32 = 10;

/// As the kernel declares it. A pointer is a device address.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Node {
    next: u64,
    value: i32,
}

/// What the buffer holds.
#[derive(Default)]
#[repr(C)]
struct Shared {
    nodes: [Node; VALUES.len()],
    out: [i32; VALUES.len()],
}

fn main() -> Result<()> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("give the kernel's bitcode")?;
    let options = Options::new().target_env(TargetEnv::Vulkan1_2);
    let words = llvm2spv::translate(&std::fs::read(path)?, &options)?;
    let reflection = llvm2spv::reflect(&words)?;
    let walk = reflection
        .kernels
        .iter()
        .find(|kernel| kernel.name == "walk");
    let walk = walk.ok_or("there is no kernel named `walk`")?;

    let gpu = Gpu::open(&reflection.device)?;
    let (mapped, address) = gpu.buffer(size_of::<Shared>() as u64)?;
    let mut shared = Shared::default();
    // Each node goes in front of those before it.
    let mut head = 0;
    for (index, value) in VALUES.into_iter().enumerate() {
        shared.nodes[index] = Node { next: head, value };
        head = address + (index * size_of::<Node>()) as u64;
    }
    // SAFETY: the mapping has this size, and the device is idle.
    unsafe { mapped.write(shared) };

    let out = address + offset_of!(Shared, out) as u64;
    let arguments: [&[u8]; 3] = [
        &out.to_le_bytes(),
        &head.to_le_bytes(),
        &FACTOR.to_le_bytes(),
    ];
    gpu.run(&words, walk, &push_constants(walk, &arguments)?)?;
    // SAFETY: the device is idle again.
    println!("{:?}", unsafe { (*mapped).out });
    Ok(())
}

/// Puts each argument where the reflection says. This kernel asks nothing about its launch, so that is all.
fn push_constants(kernel: &Kernel, values: &[&[u8]]) -> Result<Vec<u8>> {
    let mut bytes = vec![0; kernel.push_constant_size as usize];
    for (argument, value) in kernel.arguments.iter().zip(values) {
        match argument.kind {
            ArgumentKind::Pointer(place) | ArgumentKind::Value(place)
                if place.uniform_buffer.is_none() && place.size as usize == value.len() =>
            {
                bytes[place.offset as usize..][..value.len()].copy_from_slice(value);
            }
            kind => return Err(format!("unexpected argument: {kind:?}").into()),
        }
    }
    Ok(bytes)
}

struct Gpu {
    /// Keeps the loader in memory.
    _entry: Entry,
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: Device,
    queue_family: u32,
}

impl Gpu {
    /// The first device, with just what the module needs.
    fn open(needs: &DeviceNeeds) -> Result<Self> {
        let mut features = vk::PhysicalDeviceFeatures::default();
        let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        for &feature in &needs.features {
            match feature {
                "shaderInt64" => features.shader_int64 = vk::TRUE,
                "bufferDeviceAddress" => features_1_2.buffer_device_address = vk::TRUE,
                _ => return Err(format!("this example does not enable {feature}").into()),
            }
        }
        // The one extension that the module needs, VK_KHR_shader_non_semantic_info, is part of this version.
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        // SAFETY: each call gets handles from the calls before it, and structures that outlive it.
        unsafe {
            let entry = Entry::load()?;
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let physical = *instance
                .enumerate_physical_devices()?
                .first()
                .ok_or("no device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let computes = |family: &vk::QueueFamilyProperties| {
                family.queue_flags.contains(vk::QueueFlags::COMPUTE)
            };
            let queue_family = families
                .iter()
                .position(computes)
                .ok_or("no compute queue")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut features_1_2);
            let device = instance.create_device(physical, &info, None)?;
            Ok(Self {
                _entry: entry,
                instance,
                physical,
                device,
                queue_family,
            })
        }
    }

    /// New memory, as the host and as the device address it.
    fn buffer(&self, size: u64) -> Result<(*mut Shared, u64)> {
        let device = &self.device;
        let usage =
            vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: as in `open`.
        unsafe {
            let buffer = device.create_buffer(
                &vk::BufferCreateInfo::default().size(size).usage(usage),
                None,
            )?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let kinds = self
                .instance
                .get_physical_device_memory_properties(self.physical);
            let suits = |&kind: &u32| {
                let flags = kinds.memory_types[kind as usize].property_flags;
                needs.memory_type_bits >> kind & 1 == 1 && flags.contains(visible)
            };
            let kind = (0..kinds.memory_type_count)
                .find(suits)
                .ok_or("no memory that the host can see")?;
            let mut flags = vk::MemoryAllocateFlagsInfo::default()
                .flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(kind)
                .push_next(&mut flags);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;
            let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
            Ok((mapped.cast(), device.get_buffer_device_address(&info)))
        }
    }

    /// Runs one work-item, which is the work-group size when no specialization constant is set, and waits for it.
    fn run(&self, words: &[u32], kernel: &Kernel, push_constants: &[u8]) -> Result<()> {
        let device = &self.device;
        let compute = vk::ShaderStageFlags::COMPUTE;
        let name = CString::new(kernel.name.as_str())?;
        let ranges = [vk::PushConstantRange::default()
            .stage_flags(compute)
            .size(kernel.push_constant_size)];
        let to_host = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ)];
        // SAFETY: as in `open`. The kernel stays inside the buffer, since the list ends and `out` has room for it.
        unsafe {
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&ranges);
            let layout = device.create_pipeline_layout(&info, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(compute)
                .module(module)
                .name(&name);
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(layout);
            let pipelines =
                device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&info, None)?)
                .command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_push_constants(commands, layout, compute, 0, push_constants);
            device.cmd_dispatch(commands, 1, 1, 1);
            let (shader, host) = (
                vk::PipelineStageFlags::COMPUTE_SHADER,
                vk::PipelineStageFlags::HOST,
            );
            device.cmd_pipeline_barrier(
                commands,
                shader,
                host,
                Default::default(),
                &to_host,
                &[],
                &[],
            );
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.queue_family, 0);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            device.queue_wait_idle(queue)?;
        }
        Ok(())
    }
}
