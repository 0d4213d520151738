//! What the operations on images demand of the image, and of the operands that depend on it.

use rspirv::spirv::ImageOperands;

use super::images::image_operands;
use super::prelude::*;
use crate::ir::{Handle, Image};

/// `OpSampledImage` and `OpImage`, which undoes it.
pub(super) fn sampled(instance: &Instance) -> Verdict {
    let agree = match [instance.result, instance.type_of(0)].map(|ty| instance.handle(ty)) {
        [Some(Handle::SampledImage(left)), Some(Handle::Image(right))]
        | [Some(Handle::Image(left)), Some(Handle::SampledImage(right))] => left == right,
        _ => false,
    };
    demand(agree, "must have an image and a sampled image of one kind")
}

pub(super) fn access(instance: &Instance) -> Verdict {
    let types = instance.types();
    let is_sample = instance.op == Op::Core(Spv::ImageSampleExplicitLod);
    let image = match instance.handle(instance.type_of(0)) {
        Some(Handle::SampledImage(image)) if is_sample => image,
        Some(Handle::Image(image)) if !is_sample => image,
        _ if is_sample => return Err("takes a sampled image"),
        _ => return Err("takes an image"),
    };
    let coordinate = instance.type_of(1);
    let element = types.scalar(coordinate);
    demand(
        element == TypeId::I32 || (is_sample && element == TypeId::F32),
        "takes coordinates of 32 bits, and floats only with a sampler",
    )?;
    demand(
        lanes(instance, coordinate) >= coordinate_count(image),
        "has too few coordinates for its image",
    )?;
    let is_fetch = instance.op == Op::Core(Spv::ImageFetch);
    demand(
        !(is_sample || is_fetch) || lanes(instance, instance.result) == 4,
        "gives four channels",
    )?;
    demand(
        !is_fetch || image.sampled == 1,
        "takes only an image that is declared for sampling",
    )?;
    further_operands(instance, image, is_sample)
}

/// The operands that the mask brings, in the order of its bits.
fn further_operands(instance: &Instance, image: Image, is_sample: bool) -> Verdict {
    let (position, mask) = image_operands(instance.op, instance.operands);
    let (has_level, has_gradients) = (
        mask.contains(ImageOperands::LOD),
        mask.contains(ImageOperands::GRAD),
    );
    if is_sample {
        demand(
            has_level != has_gradients,
            "takes either a level of detail or gradients",
        )?;
    } else {
        demand(!has_gradients, "takes no gradients")?;
    }
    if has_level {
        let level = if is_sample { TypeId::F32 } else { TypeId::I32 };
        demand(
            instance.type_of(position + 1) == level,
            "has a level of detail of the wrong type",
        )?;
    }
    if has_gradients {
        let fits = |ty| {
            SINGLES.contains(instance.types(), ty) && lanes(instance, ty) == image.dimensions()
        };
        let gradients = [1, 2].map(|index| instance.type_of(position + index));
        demand(
            gradients.into_iter().all(fits),
            "takes gradients with a float for each dimension",
        )?;
    }
    let has_sample = mask.contains(ImageOperands::SAMPLE);
    demand(
        has_sample == (image.multisampled != 0) && !(has_sample && (is_sample || has_level)),
        "takes a sample number for a multisampled image, and for no other",
    )?;
    demand(
        !has_sample || instance.type_of(position + 1) == TypeId::I32,
        "takes an i32 as the sample number",
    )
}

pub(super) fn query(instance: &Instance) -> Verdict {
    let Some(Handle::Image(image)) = instance.handle(instance.type_of(0)) else {
        return Err("takes an image");
    };
    let is_multisampled = image.multisampled != 0;
    let has_levels = !image.is_buffer() && !is_multisampled;
    let gives_extents = lanes(instance, instance.result) == coordinate_count(image);
    match instance.op {
        Op::Core(Spv::ImageQuerySamples) => demand(is_multisampled, "takes a multisampled image"),
        Op::Core(Spv::ImageQueryLevels) => {
            demand(!image.is_buffer(), "takes an image that has levels")
        }
        Op::Core(Spv::ImageQuerySizeLod) if !has_levels => Err("takes an image that has levels"),
        Op::Core(Spv::ImageQuerySize | Spv::ImageQuerySizeLod) => demand(
            gives_extents,
            "gives an extent for each dimension, and the layers of an array",
        ),
        _ => Ok(()),
    }
}

fn coordinate_count(image: Image) -> u32 {
    image.dimensions() + u32::from(image.arrayed)
}

fn lanes(instance: &Instance, ty: TypeId) -> u32 {
    instance.types().lanes(ty).unwrap_or(1)
}
