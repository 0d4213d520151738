//! Gives global and constant memory the types that Vulkan asks for. It runs last, on the exact types of `address`.
//!
//! A struct or array behind a physical pointer must state its layout, and one that is a value or in a variable
//! must not. So each pointee gets a [twin](twins), which is never loaded or stored whole. A twin lacks the members
//! that Vulkan cannot place, and those whose type would take a feature that the kernels do not otherwise use.
//! A chain through such a member becomes arithmetic on the address.

mod chains;
mod first_members;
mod twins;
mod used_scalars;

use rspirv::spirv;

use crate::error::Result;
use crate::infer::Reasons;
use crate::ir::{
    Attributes, Body, Builder, CastOp, Constant, Decoration, FunctionId, InstId, Module, Op,
    Rewrite, Space, Subject, Type, TypeId,
};
use twins::Twins;
use used_scalars::UsedScalars;

/// The `reasons` for the members of a struct pass to its twin.
pub fn state(module: &mut Module, reasons: &mut Reasons) -> Result<()> {
    let mut twins = Twins::new(UsedScalars::of(module));
    for function in module.functions.ids() {
        if module.functions[function].is_declaration() {
            continue;
        }
        // Chains go first, while every type is still the one that their indices count in.
        module.rewrite(function, |builder, id| {
            Ok(chains::fit(builder, &mut twins, id))
        })?;
        retype_signature(module, &mut twins, function);
        module.rewrite(function, |builder, id| Ok(retype(builder, &mut twins, id)))?;
    }
    twins.finish(&mut module.types);
    for index in 0..reasons.len() {
        if let (Subject::Member(owner, offset), evidence) = reasons[index]
            && let Some(twin) = twins.known(owner)
        {
            reasons.push((Subject::Member(twin, offset), evidence));
        }
    }
    first_members::cast_through_them(module)
}

fn retype_signature(module: &mut Module, twins: &mut Twins, id: FunctionId) {
    let (function, types) = (&mut module.functions[id], &mut module.types);
    let mut signature = types[function.signature].clone();
    signature.result = twins.of_value(types, signature.result);
    for (index, ty) in signature.parameters.iter_mut().enumerate() {
        *ty = twins.of_value(types, *ty);
        function.body[Body::parameter(index)].ty = *ty;
        let parameter = &mut function.parameters[index];
        // A parameter that is a physical pointer must say one or the other.
        if types.space(*ty).is_some_and(Space::is_physical) {
            let kind = if parameter.attributes.contains(Attributes::NO_ALIAS) {
                spirv::Decoration::Restrict
            } else {
                spirv::Decoration::Aliased
            };
            parameter.decorations = vec![Decoration::new(kind, &[])];
        }
    }
    function.signature = types.function(signature);
    types.intern(Type::Function(function.signature));
}

fn retype(builder: &mut Builder, twins: &mut Twins, id: InstId) -> Rewrite {
    let Builder { module, body, .. } = builder;
    body[id].ty = twins.of_value(&mut module.types, body[id].ty);
    let op = body[id].op;
    for operand in &mut body.operands_mut(id)[usize::from(op == Op::Call)..] {
        let Some(constant) = operand.as_constant() else {
            continue;
        };
        let ty = module.constants.type_of(constant);
        if matches!(op, Op::Debug(_)) && !twins.used.covers(&module.types, ty) {
            *operand = module.constants.intern(TypeId::I32, Constant::Undef);
        } else if module.types.holds_pointers(ty) {
            *operand = twins.of_constant(module, constant);
        }
    }
    match op {
        // A shader's variable has no alignment.
        Op::Alloca { storage, .. } => body[id].op = Op::Alloca { storage, align: 1 },
        Op::Cast(CastOp::Bitcast) => {
            let operand = body.operands(id)[0];
            if body.type_of(&module.constants, operand) == body[id].ty {
                return Rewrite::Replace(operand);
            }
        }
        _ => {}
    }
    Rewrite::Keep
}
