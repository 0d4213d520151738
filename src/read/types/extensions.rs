//! The target extension types by which LLVM spells OpenCL's handles.

use super::table::Extension;
use crate::ir::{Handle, Image, TypeId};

/// `sampled_type` is the first type parameter, or void if there is none.
pub fn handle(extension: &Extension, sampled_type: TypeId) -> Option<Handle> {
    Some(match (&extension.name[..], &extension.numbers[..]) {
        (b"spirv.Image" | b"spirv.SignedImage", numbers) => {
            Handle::Image(image(sampled_type, numbers)?)
        }
        (b"spirv.SampledImage", numbers) => Handle::SampledImage(image(sampled_type, numbers)?),
        (b"spirv.Sampler", []) => Handle::Sampler,
        (b"spirv.Event", []) => Handle::Event,
        (b"spirv.DeviceEvent", []) => Handle::DeviceEvent,
        (b"spirv.ReserveId", []) => Handle::ReserveId,
        (b"spirv.Queue", []) => Handle::Queue,
        (b"spirv.Pipe", &[access @ 0..=2]) => Handle::Pipe(access as u8),
        (b"spirv.PipeStorage", []) => Handle::PipeStorage,
        _ => return None,
    })
}

fn image(sampled_type: TypeId, numbers: &[u64]) -> Option<Image> {
    if !matches!(sampled_type, TypeId::VOID | TypeId::F32 | TypeId::I32) {
        return None;
    }
    let &[
        dim @ (0..=2 | 5),
        depth @ 0..=2,
        arrayed @ 0..=1,
        multisampled @ 0..=1,
        sampled @ 0..=2,
        0,
        access @ 0..=2,
    ] = numbers
    else {
        return None;
    };
    Some(Image {
        sampled_type,
        dim: dim as u8,
        depth: depth as u8,
        arrayed: arrayed as u8,
        multisampled: multisampled as u8,
        sampled: sampled as u8,
        format: 0,
        access: access as u8,
    })
}
