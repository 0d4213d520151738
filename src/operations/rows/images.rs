//! Reads, writes and queries of images.

use rspirv::spirv::ImageOperands;

use super::prelude::*;

const COORDINATE: OperandType = AnyOf(NUMBERS);

/// The image operands that give the sign of integer texels.
pub const SIGNS: ImageOperands = ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND);

pub(super) fn row(op: Spv) -> Option<Operation> {
    let access = |signature| {
        takes(signature)
            .over(NUMBERS)
            .needs_by(mipmap_capability)
            .written_by(with_sign_if_possible)
    };
    Some(match op {
        Spv::SampledImage => takes(&[Opaque, Opaque, Opaque]),
        Spv::Image => takes(&[Opaque, Opaque]),
        Spv::ImageSampleExplicitLod | Spv::ImageRead => access(&[T, Opaque, COORDINATE, Literal]),
        Spv::ImageWrite => access(&[Void, Opaque, COORDINATE, T, Literal]),
        Spv::ImageFetch => takes(&[T, Opaque, COORDINATE, Literal]).over(NUMBERS),
        Spv::ImageQueryFormat
        | Spv::ImageQueryOrder
        | Spv::ImageQueryLevels
        | Spv::ImageQuerySamples => takes(&[Index, AnyImage]),
        Spv::ImageQuerySize => takes(&[T, AnyImage]).over(INTEGERS),
        Spv::ImageQuerySizeLod => takes(&[T, AnyImage, Index]).over(INTEGERS),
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

/// Every image has the level 0.
fn mipmap_capability(builder: &Builder, request: &Request) -> Option<Capability> {
    let (position, mask) = image_operands(request.op, &request.operands);
    if !mask.intersects(ImageOperands::LOD | ImageOperands::GRAD) {
        return None;
    }
    let level = builder
        .module
        .constants
        .bits(request.operands[position + 1]);
    (level != Some(0)).then_some(Capability::ImageMipmap)
}

/// Only SPIR-V 1.4 and later can state the sign of texels. Before, the image's format decides.
fn with_sign_if_possible(
    builder: &mut Builder,
    requirements: &mut Requirements,
    mut request: Request,
) -> Result<Value> {
    let (position, mask) = image_operands(request.op, &request.operands);
    if mask.intersects(SIGNS) && !requirements.try_version(Version::V1_4) {
        let others = mask - SIGNS;
        if others.is_empty() {
            request.operands.truncate(position);
        } else {
            request.operands[position] = Value::literal(others.bits());
        }
    }
    Ok(request.push(builder))
}
