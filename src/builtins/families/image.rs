//! Reads, writes and queries of images.

use rspirv::spirv::ImageOperands;

use super::prelude::*;
use super::sampler::from_initializer;
use crate::ir::{BinaryOp, Handle, Image, Operands, Type};
use crate::operations::images::{FIRST_CHANNEL_ORDER, FIRST_CHANNEL_TYPE};

/// Four channels, or the one of a depth image.
const TEXELS: Class = Class::of(&[TypeId::F16, TypeId::F32, TypeId::I32]).lanes(&[1, 4]);
const POSITION: OperandType = AnyOf(INTS.lanes(&[1, 2, 4]));
const COORDINATE: OperandType = AnyOf(Class::of(&[TypeId::I32, TypeId::F32]).lanes(&[1, 2, 4]));
/// A level of detail, or one of two gradients.
const DETAIL: OperandType = AnyOf(SINGLES.lanes(&[1, 2, 4]));
const SAMPLER: OperandType = Object(Handle::Sampler);
const SAMPLE: &[OperandType] = &[T, AnyImage, SAMPLER, COORDINATE];

pub static ROWS: &[Row] = &[
    custom("read_image{f,h,i,ui}", SAMPLE, sample).over(TEXELS),
    custom("read_image{f,h,i,ui}", SAMPLE, sample)
        .also_takes(&[DETAIL, DETAIL])
        .optional(1)
        .over(TEXELS),
    custom("read_image{f,h,i,ui}", &[T, AnyImage, POSITION, INT], read)
        .optional(1)
        .over(TEXELS),
    custom(
        "write_image{f,h,i,ui}",
        &[Void, AnyImage, POSITION, T],
        write,
    )
    .over(TEXELS),
    custom(
        "write_image{f,h,i,ui}",
        &[Void, AnyImage, POSITION, INT, T],
        write,
    )
    .over(TEXELS),
    custom("get_image_width", &[INT, AnyImage], |call| extent(call, 0)),
    custom("get_image_height", &[INT, AnyImage], |call| extent(call, 1)),
    custom("get_image_depth", &[INT, AnyImage], |call| extent(call, 2)),
    custom("get_image_array_size", &[Size, AnyImage], array_size),
    custom(
        "get_image_dim",
        &[AnyOf(INTS.lanes(&[2, 4])), AnyImage],
        extents,
    ),
    core("get_image_channel_data_type", Spv::ImageQueryFormat)
        .adapted_by(|call, op| counted_from(call, op, FIRST_CHANNEL_TYPE)),
    core("get_image_channel_order", Spv::ImageQueryOrder)
        .adapted_by(|call, op| counted_from(call, op, FIRST_CHANNEL_ORDER)),
    core("get_image_num_mip_levels", Spv::ImageQueryLevels),
    core("get_image_num_samples", Spv::ImageQuerySamples),
    custom(
        "__translate_sampler_initializer",
        &[SAMPLER, INT],
        from_initializer,
    ),
];

fn image(call: &Call) -> Image {
    match call.types()[call.argument_type(0)] {
        Type::Handle(Handle::Image(image)) => image,
        _ => unreachable!("every row here starts with an image"),
    }
}

/// Appends the image operands to the arguments, with the sign that the name gives integer texels.
fn add_image_operands(call: &mut Call, mut mask: ImageOperands, values: &[Value]) {
    match call.choices[0] {
        "i" => mask |= ImageOperands::SIGN_EXTEND,
        "ui" => mask |= ImageOperands::ZERO_EXTEND,
        _ => {}
    }
    if !mask.is_empty() {
        call.arguments.push(Value::literal(mask.bits()));
        call.arguments.extend_from_slice(values);
    }
}

fn sample(call: &mut Call) -> Result<Value> {
    let sampled_type = Type::Handle(Handle::SampledImage(image(call)));
    let sampled_type = call.types_mut().intern(sampled_type);
    let given = call.arguments.clone();
    let sampled = call.write_step(Spv::SampledImage, sampled_type, &given[..2])?;
    call.arguments = Operands::from_slice(&[sampled, given[2]]);
    match given[3..] {
        [along_x, along_y] => {
            let gradients = [along_x, along_y].map(|gradient| without_padding(call, gradient));
            add_image_operands(call, ImageOperands::GRAD, &gradients);
        }
        [level] => add_image_operands(call, ImageOperands::LOD, &[level]),
        _ => {
            let level = call.builder.zero(TypeId::F32);
            add_image_operands(call, ImageOperands::LOD, &[level]);
        }
    }
    // The instruction gives four channels even for a depth image.
    let wanted = call.result;
    let channel = call.types().scalar(wanted);
    call.result = call.types_mut().vector(channel, 4);
    let texel = call.write(Core(Spv::ImageSampleExplicitLod))?;
    if wanted == channel {
        return Ok(call.builder.extract(texel, 0));
    }
    Ok(texel)
}

/// A gradient with exactly one lane for each dimension. OpenCL C passes three as four.
fn without_padding(call: &mut Call, gradient: Value) -> Value {
    if call.types().lanes(call.builder.type_of(gradient)) != Some(4) {
        return gradient;
    }
    let ty = call.types_mut().vector(TypeId::F32, 3);
    let [x, y, z] = [0, 1, 2].map(Value::literal);
    call.builder
        .push(Op::Shuffle, ty, &[gradient, gradient, x, y, z])
}

fn read(call: &mut Call) -> Result<Value> {
    let has_sample = call.arguments.len() == 3;
    if has_sample != (image(call).multisampled != 0) {
        return Err(call.misuse("takes a sample number for a multisampled image, and for no other"));
    }
    if has_sample {
        let sample = call.arguments.remove(2);
        add_image_operands(call, ImageOperands::SAMPLE, &[sample]);
    } else {
        add_image_operands(call, ImageOperands::NONE, &[]);
    }
    call.write(Core(Spv::ImageRead))
}

fn write(call: &mut Call) -> Result<Value> {
    let has_level = call.arguments.len() == 4;
    if has_level {
        let level = call.arguments.remove(2);
        add_image_operands(call, ImageOperands::LOD, &[level]);
    } else {
        add_image_operands(call, ImageOperands::NONE, &[]);
    }
    call.write(Core(Spv::ImageWrite))
}

/// The extent in each dimension, and then the number of layers if the image is an array.
fn query_size(call: &mut Call) -> Result<Value> {
    let (image, handle) = (image(call), call.arguments[0]);
    let ty = match image.dimensions() + u32::from(image.arrayed) {
        1 => TypeId::I32,
        lanes => call.types_mut().vector(TypeId::I32, lanes),
    };
    if image.is_buffer() || image.multisampled != 0 {
        return call.write_step(Spv::ImageQuerySize, ty, &[handle]);
    }
    let level = call.int(0);
    call.write_step(Spv::ImageQuerySizeLod, ty, &[handle, level])
}

fn extent(call: &mut Call, dimension: u32) -> Result<Value> {
    if dimension >= image(call).dimensions() {
        return Err(call.misuse("takes an image with more dimensions"));
    }
    let size = query_size(call)?;
    if call.builder.type_of(size) == TypeId::I32 {
        return Ok(size);
    }
    Ok(call.builder.extract(size, dimension))
}

fn array_size(call: &mut Call) -> Result<Value> {
    let image = image(call);
    if image.arrayed == 0 {
        return Err(call.misuse("takes an image array"));
    }
    let size = query_size(call)?;
    Ok(call.builder.extract(size, image.dimensions()))
}

/// Width and height, or width, height, depth and 0.
fn extents(call: &mut Call) -> Result<Value> {
    let lanes = call.types().part_count(call.result) as u32;
    if image(call).dimensions().next_power_of_two() != lanes {
        return Err(call.misuse("gives two extents for a 2D image, and four for a 3D one"));
    }
    let size = query_size(call)?;
    let size_type = call.builder.type_of(size);
    if size_type == call.result {
        return Ok(size);
    }
    let mut operands = Operands::from_slice(&[size, call.builder.zero(size_type)]);
    operands.extend((0..lanes).map(Value::literal));
    Ok(call.builder.push(Op::Shuffle, call.result, &operands))
}

fn counted_from(call: &mut Call, op: Op, first: i64) -> Result<Value> {
    let index = call.write(op)?;
    Ok(call.builder.binary_with(BinaryOp::Add, index, first))
}
