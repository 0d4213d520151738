//! The names that handles go by in mangled names and in kernel metadata.

use crate::ir::{Handle, Image, TypeId};

/// The handle of a mangled type name: clang's `ocl_image2d_ro`, or `__spirv_Image__void_1_0_0_0_0_0_0`.
pub fn from_mangled(name: &[u8]) -> Option<Handle> {
    let name = str::from_utf8(name).ok()?;
    if let Some(name) = name.strip_prefix("__spirv_") {
        return from_friendly(name);
    }
    let name = name.strip_prefix("ocl_")?;
    let qualified = ["_ro", "_wo", "_rw"]
        .iter()
        .zip(0..)
        .find_map(|(end, access)| Some((name.strip_suffix(end)?, access)));
    let (stem, access) = qualified.unwrap_or((name, 0));
    from_stem(stem, access)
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

fn image(stem: &str, access: u8) -> Option<Image> {
    let mut rest = stem.strip_prefix("image")?;
    let mut has = |word: &str| {
        rest.trim_start_matches('_')
            .strip_prefix(word)
            .map(|tail| rest = tail)
            .is_some()
    };
    let dim = ["1d", "2d", "3d"].into_iter().position(&mut has)? as u8;
    let dim = if has("buffer") { 5 } else { dim };
    let [arrayed, multisampled, depth] = ["array", "msaa", "depth"].map(|word| u8::from(has(word)));
    let image = Image {
        sampled_type: TypeId::VOID,
        dim,
        depth,
        arrayed,
        multisampled,
        sampled: 0,
        format: 0,
        access,
    };
    rest.is_empty().then_some(image)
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

fn friendly_image(parameters: &str) -> Option<Image> {
    let numbers: Option<Vec<u8>> = parameters
        .strip_prefix("void_")?
        .split('_')
        .map(|text| text.parse().ok())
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
