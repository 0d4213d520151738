//! The descriptors of images and samplers, and what the host must tell about them.
//!
//! Literal samplers are set 0, if there are any. The next set holds a kernel's arguments.

use hashbrown::HashMap;
use rspirv::spirv::{self, ImageOperands, NonsemanticClspvreflectionOp as Reflection};

use super::numbers;
use super::sources::{Source, Use};
use crate::ir::{
    Builder, Decoration, Flags, FunctionId, Handle, Image, Module, Op, Space, Type, TypeId, Types,
    Value,
};
use crate::operations::Request;
use crate::operations::images::image_operands;
use crate::vulkan::variables;

/// An image or sampler that a kernel takes.
#[derive(Clone)]
pub struct Parameter {
    pub kernel: FunctionId,
    pub ordinal: u32,
    pub handle: Handle,
    pub binding: u32,
    /// What Vulkan cannot query and the host pushes, each with the variable that the entry point puts it in.
    pub facts: Vec<(Reflection, Value)>,
    /// The host binds this sampler with normalized coordinates, whichever it has.
    is_made_normalized: bool,
    /// The scalar of an image's texels, as the first read or write has it.
    texel: Option<TypeId>,
}

#[derive(Default)]
pub struct Descriptors {
    /// Sorted by kernel and ordinal.
    parameters: Vec<Parameter>,
    /// The bits of each literal sampler, by binding.
    pub literals: Vec<u32>,
    pub argument_set: u32,
    variables: HashMap<(Source, TypeId), Value>,
}

/// Vulkan samples by unnormalized coordinates only an image of one or two dimensions that is no array.
pub fn needs_normalized(image: Image) -> bool {
    image.arrayed != 0 || image.dimensions() == 3
}

impl Parameter {
    pub fn number(&self) -> i64 {
        match self.handle {
            Handle::Sampler => numbers::of_sampler(self.source()),
            _ => numbers::of_image(self.source()),
        }
    }

    pub fn reflection(&self) -> Reflection {
        let (Handle::Image(image) | Handle::SampledImage(image)) = self.handle else {
            return Reflection::ArgumentSampler;
        };
        match (image.is_buffer(), image.is_read_only()) {
            (false, true) => Reflection::ArgumentSampledImage,
            (false, false) => Reflection::ArgumentStorageImage,
            (true, true) => Reflection::ArgumentUniformTexelBuffer,
            (true, false) => Reflection::ArgumentStorageTexelBuffer,
        }
    }

    fn source(&self) -> Source {
        Source::Argument {
            kernel: self.kernel,
            ordinal: self.ordinal,
        }
    }
}

impl Descriptors {
    pub(super) fn of(sorted: Vec<(FunctionId, u32, Handle)>) -> Self {
        let mut parameters = Vec::new();
        for of_kernel in sorted.chunk_by(|one, next| one.0 == next.0) {
            for (binding, &(kernel, ordinal, handle)) in (0..).zip(of_kernel) {
                parameters.push(Parameter {
                    kernel,
                    ordinal,
                    handle,
                    binding,
                    facts: Vec::new(),
                    is_made_normalized: false,
                    texel: None,
                });
            }
        }
        Self {
            parameters,
            ..Self::default()
        }
    }

    pub fn parameters_of(&self, kernel: FunctionId) -> &[Parameter] {
        let first = self.parameters.partition_point(|each| each.kernel < kernel);
        let rest = &self.parameters[first..];
        &rest[..rest.partition_point(|each| each.kernel == kernel)]
    }

    pub(super) fn arguments_of(&self, kernel: FunctionId) -> impl Iterator<Item = Source> {
        self.parameters_of(kernel).iter().map(Parameter::source)
    }

    fn position(&self, source: Source) -> Option<usize> {
        let Source::Argument { kernel, ordinal } = source else {
            return None;
        };
        let key = |each: &Parameter| (each.kernel, each.ordinal);
        self.parameters
            .binary_search_by_key(&(kernel, ordinal), key)
            .ok()
    }

    fn parameter(&mut self, source: Source) -> Option<&mut Parameter> {
        self.position(source)
            .map(|position| &mut self.parameters[position])
    }

    /// None for an argument that is no handle.
    pub(super) fn handle(&self, source: Source) -> Option<Handle> {
        match source {
            Source::Literal(_) => Some(Handle::Sampler),
            Source::Argument { .. } => Some(self.parameters[self.position(source)?].handle),
        }
    }

    pub(super) fn image(&self, source: Source) -> Image {
        match self.handle(source) {
            Some(Handle::Image(image)) => image,
            _ => unreachable!("only images are chosen"),
        }
    }

    /// Settles what depends on all uses together.
    pub(super) fn plan(&mut self, module: &mut Module, uses: &[Use]) {
        for Use {
            function,
            id,
            choices,
        } in uses
        {
            let body = &module.functions[*function].body;
            let request = Request::new(body[*id].op, body[*id].ty, body.operands(*id));
            let texel = texel_scalar(&mut module.types, &request, |value| {
                body.type_of(&module.constants, value)
            });
            let mut is_normalized = false;
            for &source in &choices.images {
                is_normalized |= needs_normalized(self.image(source));
                if let Some(image) = self.parameter(source) {
                    image.texel = image.texel.or(texel);
                }
            }
            for &source in choices.samplers.iter().flatten() {
                match self.parameter(source) {
                    Some(sampler) => sampler.is_made_normalized |= is_normalized,
                    None => self.argument_set = 1,
                }
            }
        }
    }

    pub(super) fn is_made_normalized(&mut self, sampler: Source) -> bool {
        self.parameter(sampler)
            .is_some_and(|sampler| sampler.is_made_normalized)
    }

    /// Vulkan's type for an image. A query takes any `texel`.
    pub(super) fn image_type(&mut self, source: Source, texel: Option<TypeId>) -> Image {
        let image = self.image(source);
        let known = self.parameter(source).and_then(|image| image.texel);
        Image {
            sampled_type: texel.or(known).unwrap_or(TypeId::F32),
            depth: 0,
            sampled: if image.is_read_only() { 1 } else { 2 },
            access: 0,
            ..image
        }
    }

    /// An image that is used with two types of texel has two variables with one binding.
    pub(super) fn load(&mut self, builder: &mut Builder, source: Source, handle: Handle) -> Value {
        let ty = builder.module.types.intern(Type::Handle(handle));
        if !self.variables.contains_key(&(source, ty)) {
            let variable = self.declare(builder.module, source, ty);
            self.variables.insert((source, ty), variable);
        }
        builder.load(ty, self.variables[&(source, ty)], 1, Flags::empty())
    }

    fn declare(&mut self, module: &mut Module, source: Source, ty: TypeId) -> Value {
        let (name, mut decorations) = match source {
            Source::Literal(bits) => {
                self.literals.push(bits);
                (
                    b"sampler"[..].into(),
                    variables::binding(0, self.literals.len() as u32 - 1),
                )
            }
            Source::Argument { kernel, ordinal } => {
                let set = self.argument_set;
                let binding = self
                    .parameter(source)
                    .map_or(0, |parameter| parameter.binding);
                let name = module.functions[kernel].parameters[ordinal as usize]
                    .name
                    .clone();
                (name, variables::binding(set, binding))
            }
        };
        if matches!(self.handle(source), Some(Handle::Image(image)) if image.is_write_only()) {
            decorations.push(Decoration::new(spirv::Decoration::NonReadable, &[]));
        }
        variables::add(module, &name, Space::Descriptor, ty, decorations)
    }

    /// A number that the host pushes for an argument.
    pub(super) fn fact(
        &mut self,
        builder: &mut Builder,
        source: Source,
        fact: Reflection,
    ) -> Value {
        let facts = &mut self
            .parameter(source)
            .expect("a literal has no facts")
            .facts;
        let known = facts.iter().find(|&&(known, _)| known == fact);
        let variable = known.map(|&(_, variable)| variable).unwrap_or_else(|| {
            let variable = variables::add(
                builder.module,
                b"",
                Space::Invocation,
                TypeId::I32,
                Vec::new(),
            );
            facts.push((fact, variable));
            variable
        });
        builder.load(TypeId::I32, variable, 4, Flags::empty())
    }
}

/// The scalar in which Vulkan reads or writes the texels of an operation. None for a query.
pub fn texel_scalar(
    types: &mut Types,
    request: &Request,
    type_of: impl Fn(Value) -> TypeId,
) -> Option<TypeId> {
    let texels = match request.op {
        Op::Core(spirv::Op::ImageWrite) => type_of(request.operands[2]),
        Op::Core(opcode) if opcode < spirv::Op::Image => request.result,
        _ => return None,
    };
    let (_, mask) = image_operands(request.op, &request.operands);
    Some(match types[types.scalar(texels)] {
        Type::Int(_) if mask.contains(ImageOperands::SIGN_EXTEND) => types.signed_word(),
        Type::Int(_) => TypeId::I32,
        _ => TypeId::F32,
    })
}
