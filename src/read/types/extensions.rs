//! The target extension types by which LLVM spells OpenCL's handles.

use super::table::{Extension, Node};
use crate::ir::{Handle, Image, Matrix, TypeId};

/// The starts of the names of types that we leave out, with their extensions.
const UNSUPPORTED: [(&str, &str); 5] = [
    ("spirv.Avc", "SPV_INTEL_device_side_avc_motion_estimation"),
    (
        "spirv.VmeImageINTEL",
        "SPV_INTEL_device_side_avc_motion_estimation",
    ),
    ("spirv.BufferSurfaceINTEL", "SPV_INTEL_vector_compute"),
    ("spirv.TaskSequenceINTEL", "SPV_INTEL_task_sequence"),
    (
        "spirv.JointMatrixINTEL",
        "the first draft of SPV_INTEL_joint_matrix",
    ),
];

/// The extension that a type belongs to, if it is one that we leave out.
pub fn unsupported_owner(node: &Node) -> Option<&'static str> {
    let Node::Extension(extension) = node else {
        return None;
    };
    let mut rows = UNSUPPORTED.into_iter();
    let (_, owner) = rows.find(|(start, _)| extension.name.starts_with(start.as_bytes()))?;
    Some(owner)
}

/// `element` is the first type parameter, or void if there is none.
pub fn handle(extension: &Extension, element: TypeId) -> Option<Handle> {
    Some(match (&extension.name[..], &extension.numbers[..]) {
        (b"spirv.Image" | b"spirv.SignedImage", numbers) => Handle::Image(image(element, numbers)?),
        (b"spirv.SampledImage", numbers) => Handle::SampledImage(image(element, numbers)?),
        (b"spirv.Sampler", []) => Handle::Sampler,
        (b"spirv.Event", []) => Handle::Event,
        (b"spirv.DeviceEvent", []) => Handle::DeviceEvent,
        (b"spirv.ReserveId", []) => Handle::ReserveId,
        (b"spirv.Queue", []) => Handle::Queue,
        (b"spirv.Pipe", &[access @ 0..=2]) => Handle::Pipe(access as u8),
        (b"spirv.PipeStorage", []) => Handle::PipeStorage,
        (b"spirv.CooperativeMatrixKHR", numbers) => Handle::Matrix(matrix(element, numbers)?),
        _ => return None,
    })
}

fn matrix(element: TypeId, numbers: &[u64]) -> Option<Matrix> {
    let &[scope @ (2 | 3), rows @ (1..), columns @ (1..), role @ 0..=2] = numbers else {
        return None;
    };
    let is_integer = matches!(
        element,
        TypeId::I8 | TypeId::I16 | TypeId::I32 | TypeId::I64
    );
    let is_float = matches!(
        element,
        TypeId::BF16 | TypeId::F16 | TypeId::F32 | TypeId::F64
    );
    if !is_integer && !is_float {
        return None;
    }
    Some(Matrix {
        element,
        scope: scope as u8,
        rows: rows.try_into().ok()?,
        columns: columns.try_into().ok()?,
        role: role as u8,
    })
}

fn image(sampled_type: TypeId, numbers: &[u64]) -> Option<Image> {
    if !matches!(
        sampled_type,
        TypeId::VOID | TypeId::F16 | TypeId::F32 | TypeId::I32
    ) {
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
