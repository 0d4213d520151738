//! The opaque structs by which typed-pointer input spells OpenCL's handles.

use crate::ir::{Handle, Image, TypeId};

/// Whether the name is one of those set aside for handles.
pub fn is_reserved(name: &[u8]) -> bool {
    name.starts_with(b"opencl.") || name.starts_with(b"spirv.")
}

/// None also for the images and pipes of SPIR 1.2 and 2.0, whose names leave out the access.
pub fn handle(name: &[u8]) -> Option<Handle> {
    // What follows may be the number by which LLVM tells apart structs with one name.
    let mut parts = str::from_utf8(name).ok()?.split('.');
    match (parts.next()?, parts.next()?) {
        ("opencl", kind) => opencl(kind.strip_suffix("_t")?),
        ("spirv", kind) => spirv(kind, parts.next().unwrap_or_default()),
        _ => None,
    }
}

fn opencl(kind: &str) -> Option<Handle> {
    Some(match kind {
        "sampler" => Handle::Sampler,
        "event" => Handle::Event,
        "clk_event" => Handle::DeviceEvent,
        "queue" => Handle::Queue,
        "reserve_id" => Handle::ReserveId,
        _ => {
            let (kind, access) = kind.rsplit_once('_')?;
            let access = ["ro", "wo", "rw"].iter().position(|&known| known == access)? as u8;
            if kind == "pipe" { Handle::Pipe(access) } else { Handle::Image(opencl_image(kind, access)?) }
        }
    })
}

/// `image2d_array_depth` and its kin.
fn opencl_image(kind: &str, access: u8) -> Option<Image> {
    let mut words = kind.split('_');
    let shape = words.next()?;
    let dim = ["image1d", "image2d", "image3d"].iter().position(|&known| known == shape)? as u8;
    let mut image =
        Image { sampled_type: TypeId::VOID, dim, depth: 0, arrayed: 0, multisampled: 0, sampled: 0, format: 0, access };
    for word in words {
        match word {
            "buffer" => image.dim = 5,
            "array" => image.arrayed = 1,
            "depth" => image.depth = 1,
            "msaa" => image.multisampled = 1,
            _ => return None,
        }
    }
    Some(image)
}

fn spirv(kind: &str, operands: &str) -> Option<Handle> {
    Some(match (kind, operands) {
        ("Image", _) => Handle::Image(spirv_image(operands)?),
        ("SampledImage", _) => Handle::SampledImage(spirv_image(operands)?),
        ("Sampler", _) => Handle::Sampler,
        ("Event", _) => Handle::Event,
        ("DeviceEvent", _) => Handle::DeviceEvent,
        ("Queue", _) => Handle::Queue,
        ("ReserveId", _) => Handle::ReserveId,
        ("PipeStorage", _) => Handle::PipeStorage,
        ("Pipe", "_0") => Handle::Pipe(0),
        ("Pipe", "_1") => Handle::Pipe(1),
        ("Pipe", "_2") => Handle::Pipe(2),
        _ => return None,
    })
}

/// The operands of `OpTypeImage`, as in `_void_1_0_0_0_0_0_0`.
fn spirv_image(operands: &str) -> Option<Image> {
    let mut words = operands.strip_prefix('_')?.split('_');
    let sampled_type = match words.next()? {
        "void" => TypeId::VOID,
        "float" => TypeId::F32,
        "int" | "uint" => TypeId::I32,
        _ => return None,
    };
    match words.map(|word| word.parse().ok()).collect::<Option<Vec<u8>>>()?[..] {
        [
            dim @ (0..=2 | 5),
            depth @ 0..=2,
            arrayed @ 0..=1,
            multisampled @ 0..=1,
            sampled @ 0..=2,
            0,
            access @ 0..=2,
        ] => Some(Image { sampled_type, dim, depth, arrayed, multisampled, sampled, format: 0, access }),
        _ => None,
    }
}
