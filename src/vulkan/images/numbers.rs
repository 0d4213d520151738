//! Handles as 64-bit numbers. An image's is in the low word and a sampler's in the high one, so their sum is the sampled image.

use rspirv::spirv::Op as Spv;

use super::sources::{Source, literal};
use super::{Choice, handle_of};
use crate::error::Result;
use crate::ir::{
    BinaryOp, Body, Builder, Constant, FunctionId, InstId, Module, Op, Rewrite, Type, TypeId, Types,
};
use crate::limits;

pub fn of_image(source: Source) -> i64 {
    match source {
        Source::Argument { ordinal, .. } => ordinal.into(),
        Source::Literal(bits) => limits::PARAMETERS as i64 + i64::from(bits),
    }
}

pub fn of_sampler(source: Source) -> i64 {
    of_image(source) << 32
}

pub fn of_pair((image, sampler): Choice) -> i64 {
    of_image(image) + sampler.map_or(0, of_sampler)
}

/// A handle that the input spells as a pointer stays one, with the number for its address.
pub fn replace_handles(module: &mut Module) -> Result<()> {
    replace_constants(module);
    for function in module.functions.ids() {
        replace_signature(module, function);
        module.rewrite(function, |builder, id| Ok(instruction(builder, id)))?;
    }
    let types = &mut module.types;
    module
        .hints
        .claims
        .retain(|claim| !leads_to_handle(types, claim.ty));
    for global in module.globals.values_mut() {
        global.storage = erased(types, global.storage);
    }
    replace_parts(types);
    Ok(())
}

fn erased(types: &Types, ty: TypeId) -> TypeId {
    handle_of(types, ty).map_or(ty, |_| TypeId::I64)
}

fn leads_to_handle(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Pointer {
            pointee: Some(part),
            ..
        }
        | Type::Array { element: part, .. } => leads_to_handle(types, part),
        _ => handle_of(types, ty).is_some(),
    }
}

fn replace_constants(module: &mut Module) {
    let numbers = module.substitute_constants(|module, id| {
        handle_of(&module.types, module.constants.type_of(id))?;
        let number = literal(&module.constants[id]).map_or(0, of_sampler);
        Some(
            module
                .constants
                .intern(TypeId::I64, Constant::Bits(number as u64)),
        )
    });
    let bodies = module
        .functions
        .values_mut()
        .map(|function| &mut function.body);
    let initializers = module
        .globals
        .values_mut()
        .flat_map(|global| &mut global.initializer);
    for value in bodies.flat_map(Body::all_operands_mut).chain(initializers) {
        if value.as_constant().is_some() {
            *value = numbers.get(value).copied().unwrap_or(*value);
        }
    }
}

fn replace_signature(module: &mut Module, id: FunctionId) {
    let (function, types) = (&mut module.functions[id], &mut module.types);
    let mut signature = types[function.signature].clone();
    for ty in signature
        .parameters
        .iter_mut()
        .chain([&mut signature.result])
    {
        *ty = erased(types, *ty);
    }
    function.signature = types.function(signature);
    // A phi's type is asked for before the phi is reached.
    for inst in function.body.insts.values_mut() {
        inst.ty = erased(types, inst.ty);
        match &mut inst.op {
            Op::Alloca { storage: ty, .. }
            | Op::Offset {
                source: Some(ty), ..
            } => *ty = erased(types, *ty),
            _ => {}
        }
    }
}

fn instruction(builder: &mut Builder, id: InstId) -> Rewrite {
    let (inst, operands) = (builder.body[id], builder.operands(id));
    Rewrite::Replace(match inst.op {
        Op::ToHandle if inst.ty == TypeId::I64 => builder.bits_of(operands[0]),
        Op::FromHandle if builder.type_of(operands[0]) == TypeId::I64 => {
            builder.bits_as(operands[0], inst.ty)
        }
        Op::Core(Spv::SampledImage) => builder.binary(BinaryOp::Or, operands[0], operands[1]),
        Op::Core(Spv::Image) => builder.binary_with(BinaryOp::And, operands[0], u32::MAX.into()),
        _ => return Rewrite::Keep,
    })
}

/// A number has a handle's layout, so aggregates change in place.
fn replace_parts(types: &mut Types) {
    types.retype_parts(|types, ty| handle_of(types, ty).map(|_| TypeId::I64));
}
