//! Images and samplers. In Vulkan each is a descriptor, which no value can stand for.
//!
//! So a handle becomes a number ([`numbers`]), which goes through phis, calls and memory like any other. For
//! each operation, [`sources`] finds the arguments and literals that its handle can be, and the operation
//! names their [`descriptors`]. Where there are several, it compares the number. A descriptor belongs to one
//! kernel, so each kernel has [`copies`] of the functions that use any.

mod copies;
mod descriptors;
mod numbers;
mod operations;
mod sources;

use hashbrown::HashMap;
use rspirv::spirv::Op as Spv;

use super::reach::kernels;
use crate::error::Result;
use crate::ir::{
    Builder, FunctionId, Handle, IntPredicate, Module, Op, Operands, Rewrite, Subject, Type,
    TypeId, Types, Value,
};
use crate::operations::Request;
use crate::spirv::requirements::Requirements;
use sources::{Choices, Source};

pub use descriptors::Descriptors;

pub fn lower(module: &mut Module, requirements: &mut Requirements) -> Result<Descriptors> {
    if module
        .types
        .iter()
        .all(|(ty, _)| handle_of(&module.types, ty).is_none())
    {
        return Ok(Descriptors::default());
    }
    let kernels = kernels(module);
    let mut descriptors = Descriptors::of(parameters(module, &kernels));
    let owners = copies::for_each_kernel(module, &kernels)?;
    let uses = sources::find(module, &descriptors, &owners);
    descriptors.plan(module, &uses);
    numbers::replace_handles(module)?;
    for uses in uses.chunk_by(|one, next| one.function == next.function) {
        let function = uses[0].function;
        let mut uses = uses.iter().peekable();
        module.rewrite(function, |builder, id| {
            let Some(found) = uses.next_if(|found| found.id == id) else {
                return Ok(Rewrite::Keep);
            };
            let inst = builder.body[id];
            let request = Request::new(inst.op, inst.ty, builder.body.operands(id));
            let mut write = |builder: &mut Builder, request: &Request, choice| {
                operations::write(builder, requirements, &mut descriptors, request, choice)
            };
            let result = dispatch(builder, &request, &found.choices, &mut write)?;
            Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
        })?;
    }
    Ok(descriptors)
}

/// The image or sampler that a type is, or is the body of.
fn handle_of(types: &Types, ty: TypeId) -> Option<Handle> {
    match types[ty] {
        Type::Handle(handle) | Type::HandleBody(handle) => Some(handle).filter(|handle| {
            matches!(
                handle,
                Handle::Image(_) | Handle::SampledImage(_) | Handle::Sampler
            )
        }),
        _ => None,
    }
}

/// Whether an instruction reads, writes or queries the image that is its first operand.
fn uses_image(op: Op) -> bool {
    let opcodes = Spv::ImageSampleImplicitLod..=Spv::ImageQuerySamples;
    matches!(op, Op::Core(opcode) if opcode != Spv::Image && opcodes.contains(&opcode))
}

/// The images and samplers that kernels take, by kernel and position. Some are spelled as pointers.
fn parameters(module: &Module, kernels: &[FunctionId]) -> Vec<(FunctionId, u32, Handle)> {
    let types = &module.types;
    let mut claimed = HashMap::new();
    for claim in &module.hints.claims {
        if let Subject::Parameter(function, ordinal) = claim.subject
            && let Some(handle) = types.pointee(claim.ty).and_then(|ty| handle_of(types, ty))
        {
            claimed.insert((function, ordinal), handle);
        }
    }
    let mut parameters = Vec::new();
    for &kernel in kernels {
        for (ordinal, &ty) in (0..).zip(&types[module.functions[kernel].signature].parameters) {
            let handle = handle_of(types, ty).or(claimed.get(&(kernel, ordinal)).copied());
            parameters.extend(handle.map(|handle| (kernel, ordinal, handle)));
        }
    }
    parameters
}

/// An image, and the sampler if the operation takes one.
type Choice = (Source, Option<Source>);
type Write<'a> = &'a mut dyn FnMut(&mut Builder, &Request, Choice) -> Result<Value>;

/// Writes an operation for the choice that its handle names at run time. Gives its result, if it has one.
fn dispatch(
    builder: &mut Builder,
    request: &Request,
    choices: &Choices,
    write: Write,
) -> Result<Option<Value>> {
    let as_result = |value| Some(value).filter(|_| request.result != TypeId::VOID);
    let choices = choices.pairs()?;
    let (&last, others) = choices.split_last().expect("there is a pair");
    if others.is_empty() {
        return write(builder, request, last).map(as_result);
    }
    let is_value = |operand: &&Value| operand.as_inst().is_some();
    let mut arguments = Operands::from_slice(&request.operands[..1]);
    arguments.extend(request.operands[1..].iter().filter(is_value).copied());
    let types: Vec<TypeId> = arguments
        .iter()
        .map(|&each| builder.type_of(each))
        .collect();
    let name = builder.module.fresh_name("choose_image");
    let helper = builder
        .module
        .define(name, request.result, &types, |builder, parameters| {
            let mut inner = request.clone();
            let passed = inner.operands[1..]
                .iter_mut()
                .filter(|each| each.as_inst().is_some());
            passed
                .zip(&parameters[1..])
                .for_each(|(operand, &parameter)| *operand = parameter);
            for &choice in others {
                builder.check_growth()?;
                let is_chosen =
                    builder.icmp_with(IntPredicate::Eq, parameters[0], numbers::of_pair(choice));
                let mut outcome = Ok(None);
                builder.return_if(is_chosen, |builder| {
                    outcome = write(builder, &inner, choice).map(as_result);
                    outcome.clone().unwrap_or_default()
                });
                outcome?;
            }
            let result = write(builder, &inner, last)?;
            builder.finish(as_result(result))
        })?;
    Ok(as_result(builder.call(helper, &arguments)))
}
