//! The kinds of image, and the names that handles go by in mangled names and in kernel metadata.

use crate::ir::{Handle, Image, TypeId};

impl Image {
    pub fn is_buffer(self) -> bool {
        self.dim == 5
    }

    pub fn dimensions(self) -> u32 {
        if self.is_buffer() {
            1
        } else {
            u32::from(self.dim) + 1
        }
    }

    pub fn is_read_only(self) -> bool {
        self.access == 0
    }

    pub fn is_write_only(self) -> bool {
        self.access == 1
    }
}

/// The handle of a mangled type name: clang's `ocl_image2d_ro`, or `__spirv_Image__void_1_0_0_0_0_0_0`.
pub fn from_mangled(name: &[u8]) -> Option<Handle> {
    let name = str::from_utf8(name).ok()?;
    if let Some(name) = name.strip_prefix("__spirv_") {
        return from_friendly(name);
    }
    let name = name.strip_prefix("ocl_")?;
    for (suffix, access) in [("_ro", 0), ("_wo", 1), ("_rw", 2)] {
        if let Some(stem) = name.strip_suffix(suffix) {
            return from_stem(stem, access);
        }
    }
    from_stem(name, 0)
}

/// The handle of an OpenCL C type name without its `_t`. Mangled names lack some underscores.
pub fn from_stem(stem: &str, access: u8) -> Option<Handle> {
    Some(match stem {
        "sampler" => Handle::Sampler,
        "event" => Handle::Event,
        "clk_event" | "clkevent" => Handle::DeviceEvent,
        "queue" => Handle::Queue,
        "reserve_id" | "reserveid" => Handle::ReserveId,
        _ => Handle::Image(image(stem, access)?),
    })
}

/// `image2d_array_depth`, or `image2darraydepth`.
fn image(stem: &str, access: u8) -> Option<Image> {
    let (dim, rest) = stem
        .strip_prefix("image")?
        .trim_start_matches('_')
        .split_at_checked(2)?;
    let (is_buffer, rest) = split_word(rest, "buffer");
    let (is_arrayed, rest) = split_word(rest, "array");
    let (is_multisampled, rest) = split_word(rest, "msaa");
    let (is_depth, rest) = split_word(rest, "depth");
    if !rest.is_empty() {
        return None;
    }
    let dim = match dim {
        "1d" | "2d" | "3d" if is_buffer => 5,
        "1d" => 0,
        "2d" => 1,
        "3d" => 2,
        _ => return None,
    };
    Some(Image {
        sampled_type: TypeId::VOID,
        dim,
        depth: is_depth.into(),
        arrayed: is_arrayed.into(),
        multisampled: is_multisampled.into(),
        sampled: 0,
        format: 0,
        access,
    })
}

/// Whether `text` starts with `word`, perhaps after underscores, and what is left without it.
fn split_word<'a>(text: &'a str, word: &str) -> (bool, &'a str) {
    match text.trim_start_matches('_').strip_prefix(word) {
        Some(rest) => (true, rest),
        None => (false, text),
    }
}

fn from_friendly(name: &str) -> Option<Handle> {
    let (kind, parameters) = name.split_once("__").unwrap_or((name, ""));
    Some(match kind {
        "Image" => Handle::Image(friendly_image(parameters)?),
        "SampledImage" => Handle::SampledImage(friendly_image(parameters)?),
        "Sampler" => Handle::Sampler,
        "Event" => Handle::Event,
        "DeviceEvent" => Handle::DeviceEvent,
        "Queue" => Handle::Queue,
        "ReserveId" => Handle::ReserveId,
        "Pipe" => Handle::Pipe(parameters.parse().ok().filter(|&access| access < 3)?),
        "PipeStorage" => Handle::PipeStorage,
        _ => return None,
    })
}

/// `void_1_0_0_0_0_0_0`, the operands of `OpTypeImage`.
fn friendly_image(parameters: &str) -> Option<Image> {
    let numbers: Option<Vec<u8>> = parameters
        .strip_prefix("void_")?
        .split('_')
        .map(|text| text.parse::<u8>().ok())
        .collect();
    let [
        dim @ (0..=2 | 5),
        depth @ 0..=1,
        arrayed @ 0..=1,
        multisampled @ 0..=1,
        0,
        0,
        access @ 0..=2,
    ] = numbers?[..]
    else {
        return None;
    };
    Some(Image {
        sampled_type: TypeId::VOID,
        dim,
        depth,
        arrayed,
        multisampled,
        sampled: 0,
        format: 0,
        access,
    })
}
