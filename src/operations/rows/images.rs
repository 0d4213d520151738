//! Reads, writes and queries of images.

use rspirv::spirv::ImageOperands;

use super::image_rules;
use super::prelude::*;
use crate::error::Error;
use crate::ir::{Handle, Type};

const COORDINATE: OperandType = AnyOf(NUMBERS);

/// The image operands that give the sign of integer texels.
pub const SIGNS: ImageOperands = ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND);

/// OpenCL C's `CLK_SNORM_INT8` and `CLK_R`. SPIR-V counts the same lists from 0.
pub const FIRST_CHANNEL_TYPE: i64 = 0x10D0;
pub const FIRST_CHANNEL_ORDER: i64 = 0x10B0;

pub(super) fn row(op: Spv) -> Option<Operation> {
    let access = |signature| {
        takes(signature)
            .over(NUMBERS)
            .provided(image_rules::access)
            .needs_by(mipmap_capability)
            .written_by(without_needless_operands)
    };
    Some(match op {
        Spv::SampledImage => {
            takes(&[Opaque, AnyImage, Object(Handle::Sampler)]).provided(image_rules::sampled)
        }
        Spv::Image => takes(&[AnyImage, Opaque]).provided(image_rules::sampled),
        Spv::ImageSampleExplicitLod | Spv::ImageRead | Spv::ImageFetch => {
            access(&[T, Opaque, COORDINATE, Literal])
        }
        Spv::ImageWrite => access(&[Void, Opaque, COORDINATE, T, Literal]),
        Spv::ImageQueryFormat
        | Spv::ImageQueryOrder
        | Spv::ImageQueryLevels
        | Spv::ImageQuerySamples => takes(&[Index, AnyImage]).provided(image_rules::query),
        Spv::ImageQuerySize => takes(&[T, AnyImage])
            .over(INTEGERS)
            .provided(image_rules::query),
        Spv::ImageQuerySizeLod => takes(&[T, AnyImage, Index])
            .over(INTEGERS)
            .provided(image_rules::query),
        _ => return None,
    })
}

/// The position of the mask of image operands in a read or write, and the mask. It may be left out.
pub fn image_operands(op: Op, operands: &[Value]) -> (usize, ImageOperands) {
    let position = if op == Op::Core(Spv::ImageWrite) {
        3
    } else {
        2
    };
    let bits = operands.get(position).and_then(|mask| mask.as_literal());
    (position, ImageOperands::from_bits_retain(bits.unwrap_or(0)))
}

/// OpenCL promises the capability only where a device can write to a level, so reads go without it.
fn mipmap_capability(builder: &Builder, request: &Request) -> Option<Capability> {
    let level = level_of_write(request)?;
    (builder.module.constants.bits(level) != Some(0)).then_some(Capability::ImageMipmap)
}

fn level_of_write(request: &Request) -> Option<Value> {
    let (position, mask) = image_operands(request.op, &request.operands);
    let has_level = request.op == Op::Core(Spv::ImageWrite) && mask.contains(ImageOperands::LOD);
    has_level.then(|| request.operands[position + 1])
}

/// OpenCL's own images leave the type of their texels open. One that states it takes no other.
fn check_texels(builder: &Builder, request: &Request) -> Result<()> {
    let types = &builder.module.types;
    let Type::Handle(Handle::Image(image) | Handle::SampledImage(image)) =
        types[builder.type_of(request.operands[0])]
    else {
        return Ok(());
    };
    let texel = match request.op {
        Op::Core(Spv::ImageWrite) => builder.type_of(request.operands[2]),
        _ => request.result,
    };
    if image.sampled_type != TypeId::VOID && image.sampled_type != types.scalar(texel) {
        return Err(Error::unsupported(
            "the image's type states another type for its texels",
        ));
    }
    Ok(())
}

/// Leaves out the image operands that are not needed, and those of later versions. Without a sign
/// for the texels, the image's format decides.
fn without_needless_operands(
    builder: &mut Builder,
    requirements: &mut Requirements,
    mut request: Request,
) -> Result<Value> {
    const SINCE: [(ImageOperands, Version); 2] = [
        (SIGNS, Version::V1_4),
        (ImageOperands::NONTEMPORAL, Version::V1_6),
    ];
    check_texels(builder, &request)?;
    let (position, mut mask) = image_operands(request.op, &request.operands);
    if mask.intersects(ImageOperands::CONST_OFFSET | ImageOperands::OFFSETS) {
        return Err(Error::unsupported(
            "OpenCL has no offset among the image operands",
        ));
    }
    for (bits, version) in SINCE {
        if mask.intersects(bits) && !requirements.try_version(version) {
            mask.remove(bits);
        }
    }
    if level_of_write(&request).is_some_and(|level| builder.module.constants.bits(level) == Some(0))
    {
        mask.remove(ImageOperands::LOD);
        request.operands.remove(position + 1);
    }
    if mask.is_empty() {
        request.operands.truncate(position);
    } else {
        request.operands[position] = Value::literal(mask.bits());
    }
    Ok(request.push(builder))
}
