//! One read, write or query of a known image, in Vulkan's form.

use rspirv::spirv::{
    Capability, ImageOperands, NonsemanticClspvreflectionOp as Reflection, Op as Spv,
    OpenclStd100Op as Cl,
};

use super::Choice;
use super::descriptors::{Descriptors, needs_normalized, texel_scalar};
use super::sources::Source;
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Builder, CastOp, Handle, Image, IntPredicate, Op, Operands, Type, TypeId, Types,
    Value,
};
use crate::operations::Request;
use crate::operations::images::{FIRST_CHANNEL_ORDER, FIRST_CHANNEL_TYPE, image_operands};
use crate::spirv::requirements::Requirements;

/// Bits of a sampler, as OpenCL C has them.
const NORMALIZED: u32 = 1;
const LINEAR: u32 = 0x20;

struct Access<'a, 'b> {
    builder: &'a mut Builder<'b>,
    requirements: &'a mut Requirements,
    descriptors: &'a mut Descriptors,
    request: &'a Request,
    source: Source,
    /// OpenCL's type.
    image: Image,
    /// The scalar that is read or written.
    texel: Option<TypeId>,
}

/// The result means nothing if the operation has none.
pub fn write(
    builder: &mut Builder,
    requirements: &mut Requirements,
    descriptors: &mut Descriptors,
    request: &Request,
    (source, sampler): Choice,
) -> Result<Value> {
    let Builder { module, body, .. } = builder;
    let texel = texel_scalar(&mut module.types, request, |value| {
        body.type_of(&module.constants, value)
    });
    let mut access = Access {
        texel,
        builder,
        requirements,
        image: descriptors.image(source),
        descriptors,
        request,
        source,
    };
    let Op::Core(opcode) = request.op else {
        unreachable!("only core instructions use images");
    };
    match (opcode, sampler) {
        (Spv::ImageSampleExplicitLod, Some(sampler)) => access.sample(sampler),
        (Spv::ImageRead | Spv::ImageFetch, None) => access.read(),
        (Spv::ImageWrite, None) => access.write(),
        (Spv::ImageQuerySize | Spv::ImageQuerySizeLod, None) => {
            access.size(request.result, request.operands.get(1).copied())
        }
        (Spv::ImageQueryLevels | Spv::ImageQuerySamples, None) => {
            access.query(opcode, request.result, &[])
        }
        (Spv::ImageQueryOrder, None) => Ok(access.pushed(
            Reflection::ImageArgumentInfoChannelOrderPushConstant,
            FIRST_CHANNEL_ORDER,
        )),
        (Spv::ImageQueryFormat, None) => Ok(access.pushed(
            Reflection::ImageArgumentInfoChannelDataTypePushConstant,
            FIRST_CHANNEL_TYPE,
        )),
        _ => Err(Error::unsupported(format!(
            "a compute shader has no such Op{opcode:?}"
        ))),
    }
}

fn no_levels() -> Error {
    Error::unsupported("Vulkan has no levels in an image that can be written")
}

fn unsigned(types: &Types, scalar: TypeId) -> TypeId {
    if types.is_signed(scalar) {
        TypeId::I32
    } else {
        scalar
    }
}

impl Access<'_, '_> {
    /// Gives the image, and Vulkan's type for it.
    fn load_image(&mut self) -> (Value, Image) {
        let ty = self.descriptors.image_type(self.source, self.texel);
        (
            self.descriptors
                .load(self.builder, self.source, Handle::Image(ty)),
            ty,
        )
    }

    /// The lanes of the coordinate that the image has: its dimensions, and then the layer.
    fn coordinate(&mut self) -> Result<Operands> {
        let count = (self.image.dimensions() + u32::from(self.image.arrayed)) as usize;
        let mut lanes = self.builder.lanes_of(self.request.operands[1]);
        if lanes.len() < count {
            return Err(Error::invalid(
                "the coordinate has too few lanes for the image",
            ));
        }
        lanes.truncate(count);
        Ok(lanes)
    }

    fn vector(&mut self, lanes: &[Value]) -> Value {
        if let &[only] = lanes {
            return only;
        }
        let element = self.builder.type_of(lanes[0]);
        let ty = self
            .builder
            .module
            .types
            .vector(element, lanes.len() as u32);
        self.builder.construct(ty, lanes)
    }

    /// The mask of image operands, and their values.
    fn further_operands(&self) -> (ImageOperands, Operands) {
        let (position, mask) = image_operands(self.request.op, &self.request.operands);
        let values = self
            .request
            .operands
            .get(position + 1..)
            .unwrap_or_default();
        (mask, values.into())
    }

    fn push(
        &mut self,
        opcode: Spv,
        ty: TypeId,
        leading: &[Value],
        (mask, values): (ImageOperands, Operands),
    ) -> Value {
        let mut operands = Operands::from_slice(leading);
        if !mask.is_empty() {
            operands.push(Value::literal(mask.bits()));
            operands.extend(values);
        }
        self.builder.push(Op::Core(opcode), ty, &operands)
    }

    /// Numbers of the same kind, at another width.
    fn resized(&mut self, value: Value, ty: TypeId) -> Value {
        let types = &self.builder.module.types;
        if matches!(types[types.scalar(ty)], Type::Int(_)) {
            let is_signed = self
                .further_operands()
                .0
                .contains(ImageOperands::SIGN_EXTEND);
            let sign = if is_signed {
                Sign::Signed
            } else {
                Sign::Unsigned
            };
            return self.builder.resize_as(value, ty, sign);
        }
        self.builder.cast(CastOp::FpResize, value, ty)
    }

    /// Writes an instruction that gives four channels, and makes the request's result of them.
    fn texel(
        &mut self,
        opcode: Spv,
        leading: [Value; 2],
        further: (ImageOperands, Operands),
    ) -> Value {
        let types = &mut self.builder.module.types;
        let scalar = self.texel.expect("it is a read");
        let [channels, plain] =
            [scalar, unsigned(types, scalar)].map(|scalar| types.vector(scalar, 4));
        let count = types.lanes(self.request.result).unwrap_or(1) as usize;
        let texel = self.push(opcode, channels, &leading, further);
        let mut texel = self.builder.cast(CastOp::Bitcast, texel, plain);
        if count < 4 {
            let lanes = self.builder.lanes_of(texel);
            texel = self.vector(&lanes[..count]);
        }
        self.resized(texel, self.request.result)
    }

    fn read(&mut self) -> Result<Value> {
        let coordinate = self.coordinate()?;
        let coordinate = self.vector(&coordinate);
        let (image, _) = self.load_image();
        let (mut mask, mut values) = self.further_operands();
        if !self.image.is_read_only() {
            self.refuse_level(mask)?;
            self.requirements
                .capability(Capability::StorageImageReadWithoutFormat)?;
            return Ok(self.texel(Spv::ImageRead, [image, coordinate], (mask, values)));
        }
        if self.has_levels() && !mask.contains(ImageOperands::LOD) {
            mask |= ImageOperands::LOD;
            values.insert(0, self.builder.zero(TypeId::I32));
        }
        Ok(self.texel(Spv::ImageFetch, [image, coordinate], (mask, values)))
    }

    fn has_levels(&self) -> bool {
        self.image.is_read_only() && !self.image.is_buffer() && self.image.multisampled == 0
    }

    fn refuse_level(&self, mask: ImageOperands) -> Result<()> {
        if mask.contains(ImageOperands::LOD) {
            return Err(no_levels());
        }
        Ok(())
    }

    fn write(&mut self) -> Result<Value> {
        if self.image.is_read_only() {
            return Err(Error::invalid("the image is read-only"));
        }
        let further = self.further_operands();
        self.refuse_level(further.0)?;
        self.requirements
            .capability(Capability::StorageImageWriteWithoutFormat)?;
        let coordinate = self.coordinate()?;
        let coordinate = self.vector(&coordinate);
        let given = self.request.operands[2];
        let given_type = self.builder.type_of(given);
        let (image, ty) = self.load_image();
        let types = &mut self.builder.module.types;
        let scalars = [ty.sampled_type, unsigned(types, ty.sampled_type)];
        let [channels, plain] = scalars.map(|scalar| types.shaped_like(given_type, scalar));
        let texel = self.resized(given, plain);
        let texel = self.builder.cast(CastOp::Bitcast, texel, channels);
        Ok(self.push(
            Spv::ImageWrite,
            TypeId::VOID,
            &[image, coordinate, texel],
            further,
        ))
    }

    fn sample(&mut self, mut sampler: Source) -> Result<Value> {
        if !self.has_levels() {
            return Err(Error::unsupported(
                "Vulkan samples only a read-only image that is no buffer",
            ));
        }
        let mut coordinate = self.float_coordinate()?;
        let bits = match sampler {
            Source::Literal(bits) if needs_normalized(self.image) && bits & NORMALIZED == 0 => {
                sampler = Source::Literal(bits | NORMALIZED);
                Some(self.builder.number(TypeId::I32, bits.into()))
            }
            _ if self.descriptors.is_made_normalized(sampler) => {
                let fact = Reflection::NormalizedSamplerMaskPushConstant;
                Some(self.descriptors.fact(self.builder, sampler, fact))
            }
            _ => None,
        };
        if let Some(bits) = bits {
            self.normalize(&mut coordinate, bits)?;
        }
        let coordinate = self.vector(&coordinate);
        let (image, ty) = self.load_image();
        let sampler = self
            .descriptors
            .load(self.builder, sampler, Handle::Sampler);
        let ty = self
            .builder
            .module
            .types
            .intern(Type::Handle(Handle::SampledImage(ty)));
        let sampled = self
            .builder
            .push(Op::Core(Spv::SampledImage), ty, &[image, sampler]);
        let further = self.further_operands();
        Ok(self.texel(Spv::ImageSampleExplicitLod, [sampled, coordinate], further))
    }

    /// Vulkan samples only by floats. An integer stands for the centre of its texel.
    fn float_coordinate(&mut self) -> Result<Operands> {
        let mut lanes = self.coordinate()?;
        for (dimension, lane) in (0..).zip(&mut lanes) {
            if !matches!(
                self.builder.module.types[self.builder.type_of(*lane)],
                Type::Int(_)
            ) {
                *lane = self.builder.cast(CastOp::FpResize, *lane, TypeId::F32);
                continue;
            }
            *lane = self.builder.cast(CastOp::SiToFp, *lane, TypeId::F32);
            if dimension < self.image.dimensions() {
                *lane = self.centre_of(*lane);
            }
        }
        Ok(lanes)
    }

    fn centre_of(&mut self, texel: Value) -> Value {
        let half = self.builder.number(TypeId::F32, 0.5f32.to_bits().into());
        self.builder.binary(BinaryOp::FAdd, texel, half)
    }

    /// Divides a coordinate by the image's size, unless the sampler's `bits` say that it is normalized.
    fn normalize(&mut self, coordinate: &mut [Value], bits: Value) -> Result<()> {
        let types = &mut self.builder.module.types;
        let size_type = match coordinate.len() {
            1 => TypeId::I32,
            lanes => types.vector(TypeId::I32, lanes as u32),
        };
        let size = self.size(size_type, None)?;
        let size = self.builder.lanes_of(size);
        let [is_normalized, is_linear] = [NORMALIZED, LINEAR].map(|bit| {
            let bit = self.builder.binary_with(BinaryOp::And, bits, bit.into());
            self.builder.icmp_with(IntPredicate::Ne, bit, 0)
        });
        let dimensions = self.image.dimensions() as usize;
        for (lane, size) in coordinate[..dimensions].iter_mut().zip(size) {
            // The quotient is rounded, which must not take it into the next texel.
            let texel = self.builder.opencl(Cl::floor, &[*lane]);
            let centre = self.centre_of(texel);
            let position = self.builder.select(is_linear, *lane, centre);
            let size = self.builder.cast(CastOp::SiToFp, size, TypeId::F32);
            let quotient = self.builder.opencl(Cl::native_divide, &[position, size]);
            *lane = self.builder.select(is_normalized, *lane, quotient);
        }
        Ok(())
    }

    fn size(&mut self, ty: TypeId, level: Option<Value>) -> Result<Value> {
        if !self.has_levels() {
            return self.query(Spv::ImageQuerySize, ty, &[]);
        }
        let level = level.unwrap_or_else(|| self.builder.zero(TypeId::I32));
        self.query(Spv::ImageQuerySizeLod, ty, &[level])
    }

    fn query(&mut self, opcode: Spv, ty: TypeId, arguments: &[Value]) -> Result<Value> {
        if opcode == Spv::ImageQueryLevels && !self.has_levels() {
            return Err(no_levels());
        }
        self.requirements.capability(Capability::ImageQuery)?;
        let mut operands = Operands::from_slice(&[self.load_image().0]);
        operands.extend_from_slice(arguments);
        let words = self.builder.module.types.shaped_like(ty, TypeId::I32);
        let answer = self.builder.push(Op::Core(opcode), words, &operands);
        Ok(self.builder.resize_as(answer, ty, Sign::Unsigned))
    }

    /// The host gives OpenCL's number, and SPIR-V counts from `first`.
    fn pushed(&mut self, fact: Reflection, first: i64) -> Value {
        let number = self.descriptors.fact(self.builder, self.source, fact);
        let index = self.builder.binary_with(BinaryOp::Sub, number, first);
        self.builder
            .resize_as(index, self.request.result, Sign::Unsigned)
    }
}
