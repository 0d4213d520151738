//! Reads, writes and queries of images, and samplers.

use rspirv::spirv::{Dim, ImageOperands, SamplerAddressingMode};

use super::prelude::*;
use crate::error::Error;
use crate::ir::{BinaryOp, Constant, Handle, Image, Name, Operands, Type};
use crate::spirv::requirements::Version;

/// Four channels, or the one of a depth image.
const TEXELS: Class = Class::of(&[TypeId::F16, TypeId::F32, TypeId::I32]).lanes(&[1, 4]);
const POSITION: Slot = Any(INTS.lanes(&[1, 2, 4]));
const COORDINATE: Slot = Any(Class::of(&[TypeId::I32, TypeId::F32]).lanes(&[1, 2, 4]));
const DETAIL: Slot = Any(SINGLES.lanes(&[1, 2, 4]));
const SAMPLER: Slot = Object(Handle::Sampler);

/// OpenCL C's `CLK_SNORM_INT8` and `CLK_R`. SPIR-V counts the same lists from 0.
const FIRST_CHANNEL_TYPE: i64 = 0x10D0;
const FIRST_CHANNEL_ORDER: i64 = 0x10B0;

pub static ROWS: &[Row] = &[
    row(
        "read_image{f,h,i,ui}",
        &[T, Picture, SAMPLER, COORDINATE, DETAIL, DETAIL],
        sample,
    )
    .over(TEXELS)
    .optional(2),
    row("read_image{f,h,i,ui}", &[T, Picture, POSITION, INT], read)
        .over(TEXELS)
        .optional(1),
    row(
        "write_image{f,h,i,ui}",
        &[Void, Picture, POSITION, T],
        write,
    )
    .over(TEXELS),
    row(
        "write_image{f,h,i,ui}",
        &[Void, Picture, POSITION, INT, T],
        write,
    )
    .over(TEXELS)
    .needs(Capability::ImageMipmap),
    row("get_image_width", &[INT, Picture], |c| extent(c, 0)),
    row("get_image_height", &[INT, Picture], |c| extent(c, 1)),
    row("get_image_depth", &[INT, Picture], |c| extent(c, 2)),
    row("get_image_array_size", &[Size, Picture], array_size),
    row(
        "get_image_dim",
        &[Any(INTS.lanes(&[2, 4])), Picture],
        extents,
    ),
    row("get_image_channel_data_type", &[INT, Picture], |c| {
        channel(c, Spv::ImageQueryFormat, FIRST_CHANNEL_TYPE)
    }),
    row("get_image_channel_order", &[INT, Picture], |c| {
        channel(c, Spv::ImageQueryOrder, FIRST_CHANNEL_ORDER)
    }),
    row("get_image_num_mip_levels", &[INT, Picture], |c| {
        c.core(Spv::ImageQueryLevels)
    })
    .needs(Capability::ImageMipmap),
    row("get_image_num_samples", &[INT, Picture], |c| {
        c.core(Spv::ImageQuerySamples)
    }),
    row("__translate_sampler_initializer", &[SAMPLER, INT], sampler),
];

fn image(c: &Call) -> Image {
    match c.b.module.types[c.argument_type(0)] {
        Type::Handle(Handle::Image(image)) => image,
        _ => unreachable!("every row here starts with an image"),
    }
}

/// Appends the image operands. From 1.4 on they tell a driver the sign of integer texels.
fn add_image_operands(
    c: &mut Call,
    operands: &mut Operands,
    mut mask: ImageOperands,
    values: &[Value],
) {
    let extension = match c.choices[0] {
        "i" => Some(ImageOperands::SIGN_EXTEND),
        "ui" => Some(ImageOperands::ZERO_EXTEND),
        _ => None,
    };
    mask.extend(extension.filter(|_| c.shared.requirements.try_version(Version::V1_4)));
    if !mask.is_empty() {
        operands.push(Value::literal(mask.bits()));
        operands.extend_from_slice(values);
    }
}

fn sample(c: &mut Call) -> Result<Value> {
    let sampled_type = Type::Handle(Handle::SampledImage(image(c)));
    let sampled_type = c.types().intern(sampled_type);
    let sampled =
        c.b.push(Op::Core(Spv::SampledImage), sampled_type, &c.arguments[..2]);
    let mut detail = Operands::from_slice(&c.arguments[3..]);
    if detail.is_empty() {
        detail.push(c.b.zero(TypeId::F32));
    } else {
        c.require(Capability::ImageMipmap)?;
    }
    let mut mask = ImageOperands::LOD;
    if detail.len() == 2 {
        mask = ImageOperands::GRAD;
        detail
            .iter_mut()
            .for_each(|gradient| *gradient = without_padding(c, *gradient));
    }
    let mut operands = Operands::from_slice(&[sampled, c.arguments[2]]);
    add_image_operands(c, &mut operands, mask, &detail);
    // The instruction gives four channels even for a depth image.
    let channel = c.b.module.types.scalar(c.result);
    let texel_type = c.types().vector(channel, 4);
    let texel =
        c.b.push(Op::Core(Spv::ImageSampleExplicitLod), texel_type, &operands);
    Ok(if texel_type == c.result {
        texel
    } else {
        c.b.extract(texel, 0)
    })
}

/// A gradient with exactly one lane for each dimension. OpenCL C passes three as four.
fn without_padding(c: &mut Call, gradient: Value) -> Value {
    if c.b.module.types.lanes(c.b.type_of(gradient)) != Some(4) {
        return gradient;
    }
    let ty = c.types().vector(TypeId::F32, 3);
    c.b.push(
        Op::Shuffle,
        ty,
        &[
            gradient,
            gradient,
            Value::literal(0),
            Value::literal(1),
            Value::literal(2),
        ],
    )
}

fn read(c: &mut Call) -> Result<Value> {
    let sample = c.arguments.get(2).copied();
    if sample.is_some() != (image(c).multisampled != 0) {
        return Err(c.misuse("takes a sample number for a multisampled image, and for no other"));
    }
    let mut operands = Operands::from_slice(&c.arguments[..2]);
    let mask = sample.map_or(ImageOperands::NONE, |_| ImageOperands::SAMPLE);
    add_image_operands(c, &mut operands, mask, sample.as_slice());
    Ok(c.emit(Spv::ImageRead, &operands))
}

fn write(c: &mut Call) -> Result<Value> {
    let level = (c.arguments.len() == 4).then(|| c.arguments.remove(2));
    let mut operands = c.arguments.clone();
    let mask = level.map_or(ImageOperands::NONE, |_| ImageOperands::LOD);
    add_image_operands(c, &mut operands, mask, level.as_slice());
    Ok(c.emit(Spv::ImageWrite, &operands))
}

fn dimensions(image: Image) -> u32 {
    if u32::from(image.dim) == Dim::DimBuffer as u32 {
        1
    } else {
        u32::from(image.dim) + 1
    }
}

/// The extent in each dimension, and then the number of layers if the image is an array.
fn query_size(c: &mut Call) -> Value {
    let (image, handle) = (image(c), c.arguments[0]);
    let ty = match dimensions(image) + u32::from(image.arrayed) {
        1 => TypeId::I32,
        lanes => c.types().vector(TypeId::I32, lanes),
    };
    if u32::from(image.dim) == Dim::DimBuffer as u32 || image.multisampled != 0 {
        return c.b.push(Op::Core(Spv::ImageQuerySize), ty, &[handle]);
    }
    let level = c.int(0);
    c.b.push(Op::Core(Spv::ImageQuerySizeLod), ty, &[handle, level])
}

fn extent(c: &mut Call, dimension: u32) -> Result<Value> {
    if dimension >= dimensions(image(c)) {
        return Err(c.misuse("takes an image with more dimensions"));
    }
    let size = query_size(c);
    Ok(if c.b.type_of(size) == TypeId::I32 {
        size
    } else {
        c.b.extract(size, dimension)
    })
}

fn array_size(c: &mut Call) -> Result<Value> {
    if image(c).arrayed == 0 {
        return Err(c.misuse("takes an image array"));
    }
    let size = query_size(c);
    Ok(c.b.extract(size, dimensions(image(c))))
}

/// Width and height, or width, height, depth and 0.
fn extents(c: &mut Call) -> Result<Value> {
    let lanes = c.b.module.types.part_count(c.result) as u32;
    if dimensions(image(c)).next_power_of_two() != lanes {
        return Err(c.misuse("gives two extents for a 2D image, and four for a 3D one"));
    }
    let size = query_size(c);
    if c.b.type_of(size) == c.result {
        return Ok(size);
    }
    let mut operands = Operands::from_slice(&[size, c.b.zero(c.b.type_of(size))]);
    operands.extend((0..lanes).map(Value::literal));
    Ok(c.b.push(Op::Shuffle, c.result, &operands))
}

fn channel(c: &mut Call, op: Spv, first: i64) -> Result<Value> {
    let index = c.core(op)?;
    Ok(c.b.binary_with(BinaryOp::Add, index, first))
}

/// SPIR-V makes samplers only from constants, so a choice among several becomes a function with a switch.
fn sampler(c: &mut Call) -> Result<Value> {
    let Some(initializers) = c.possible_constants(c.arguments[0]) else {
        return Err(Error::unsupported(
            "a sampler's initializer must be a constant",
        ));
    };
    let samplers = initializers
        .iter()
        .map(|&bits| constant_sampler(c, bits as u32))
        .collect::<Result<Vec<_>>>()?;
    if let [only] = samplers[..] {
        return Ok(only);
    }
    let choose = c.b.module.define(
        Name::default(),
        c.result,
        &[TypeId::I32],
        |b, parameters| {
            let (entry, mut operands) = (b.block, Operands::from_slice(parameters));
            for (index, (&bits, &sampler)) in initializers.iter().zip(&samplers).enumerate() {
                b.block = b.body.add_block();
                b.push(Op::Return, TypeId::VOID, &[sampler]);
                // The first is the default.
                operands.extend((index > 0).then(|| b.number(TypeId::I32, bits as i64)));
                operands.push(b.block.into());
            }
            b.block = entry;
            b.push(Op::Switch, TypeId::VOID, &operands);
            Ok(())
        },
    )?;
    Ok(c.b.call(choose, &c.arguments))
}

/// Bit 0 is `CLK_NORMALIZED_COORDS_TRUE`, bits 1 to 3 the addressing mode, and bit 5 `CLK_FILTER_LINEAR`.
fn constant_sampler(c: &mut Call, bits: u32) -> Result<Value> {
    let (normalized, addressing, filter) = (bits & 1, bits >> 1 & 7, bits >> 5 & 1);
    if SamplerAddressingMode::from_u32(addressing).is_none() {
        return Err(c.misuse("got an addressing mode that does not exist"));
    }
    Ok(c.b.module.constants.intern(
        c.result,
        Constant::Sampler {
            addressing,
            normalized,
            filter,
        },
    ))
}
