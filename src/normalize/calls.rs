//! The pass that expands intrinsics, atomics, `va_arg` and assembly, and makes direct calls match their callees.

use super::intrinsics::{self, Declared};
use super::scan::{self, Needs};
use super::{Context, allocas, assembly, atomics};
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    Attributes, Body, Builder, CastOp, Flags, FunctionId, InstId, Module, Op, Operands, Rewrite,
    Type, TypeId, Value,
};

pub fn needs_expansion(module: &Module, intrinsics: &Declared, body: &Body, call: InstId) -> bool {
    let callee = module.constants.function(body.operands(call)[0]);
    callee.is_some_and(|callee| {
        intrinsics.contains(callee) || !matches_callee(module, body, call, callee)
    })
}

fn matches_callee(module: &Module, body: &Body, call: InstId, callee: FunctionId) -> bool {
    let signature = &module.types[module.functions[callee].signature];
    let arguments = body.operands(call)[1..]
        .iter()
        .map(|&argument| body.type_of(&module.constants, argument));
    !signature.variadic
        && signature.result == body[call].ty
        && arguments.eq(signature.parameters.iter().copied())
}

/// Gives what the function needs because of the expansions.
pub fn expand(module: &mut Module, context: &mut Context, function: FunctionId) -> Result<Needs> {
    let first_new = module.functions[function].body.insts.len();
    let mut needs = Needs::empty();
    module.rewrite(function, |builder, id| {
        let mark = builder.body.insts.len();
        let rewrite = match builder.body[id].op {
            Op::Call => match builder
                .module
                .constants
                .function(builder.body.operands(id)[0])
            {
                Some(callee) if context.intrinsics.contains(callee) => {
                    intrinsics::expand(builder, context, id, callee)?
                }
                Some(callee) if !matches_callee(builder.module, &builder.body, id, callee) => {
                    adapt(builder, id, callee)?
                }
                _ => return Ok(Rewrite::Keep),
            },
            Op::VaArg => Rewrite::Replace(context.variadics.next(builder, id)),
            assembly::CALL => assembly::expand(builder, context, id)?,
            op if atomics::is_atomic(op) => atomics::expand(builder, context, id)?,
            _ => return Ok(Rewrite::Keep),
        };
        // A constant may be a lane index that is out of range.
        if matches!(rewrite, Rewrite::Replace(value) if value.as_constant().is_some()) {
            needs |= Needs::OPERATIONS;
        }
        Ok(builder.in_place(id, mark, rewrite))
    })?;
    Ok(needs | scan::additions(module, context, function, first_new))
}

/// Passes arguments and the result as a machine would: the same bits, with zeros for those missing.
fn adapt(builder: &mut Builder, call: InstId, callee: FunctionId) -> Result<Rewrite> {
    let signature = builder.module.types[builder.module.functions[callee].signature].clone();
    if signature.variadic {
        let name = String::from_utf8_lossy(&builder.module.functions[callee].name);
        return Err(Error::unsupported(format!(
            "@{name} is variadic and not defined here, and SPIR-V cannot import such a function"
        )));
    }
    let given = builder.operands(call);
    let mut arguments = Operands::new();
    for (index, &ty) in signature.parameters.iter().enumerate() {
        let Some(mut argument) = given.get(index + 1).copied() else {
            arguments.push(builder.zero(ty));
            continue;
        };
        // A kernel takes some values in memory; see `kernel_parameters`.
        let attributes = builder.module.functions[callee].parameters[index].attributes;
        if attributes.contains(Attributes::BY_VALUE) && builder.space_of(argument).is_none() {
            let variable = allocas::temporary(builder, builder.type_of(argument), 1);
            builder.store(variable, argument, 1, Flags::INVENTED);
            argument = variable;
        }
        arguments.push(reinterpret(builder, argument, ty)?);
    }
    let result = builder.call(callee, &arguments);
    Ok(match builder.body[call].ty {
        TypeId::VOID => Rewrite::Remove,
        ty if signature.result == TypeId::VOID => Rewrite::Replace(builder.zero(ty)),
        ty => Rewrite::Replace(reinterpret(builder, result, ty)?),
    })
}

/// The same bits in another type, with zeros for those missing.
pub fn reinterpret(builder: &mut Builder, value: Value, to: TypeId) -> Result<Value> {
    let from = builder.type_of(value);
    let types = &builder.module.types;
    let is_handle = |ty: TypeId| matches!(types[ty], Type::Handle(_));
    let is_scalar = |ty: TypeId| types.part_count(ty) == 0 && types.bits(ty) > 0;
    Ok(match (types[from], types[to]) {
        _ if from == to => value,
        (Type::Pointer { .. }, Type::Pointer { .. }) => builder.cast(CastOp::Space, value, to),
        (Type::Pointer { .. }, Type::Handle(handle)) => builder.as_handle(value, handle),
        (Type::Handle(_), Type::Pointer { .. }) => builder.handle_as(value, to),
        _ if is_handle(from) || is_handle(to) => {
            return Err(Error::unsupported(
                "the call and its callee disagree about the type of an OpenCL object",
            ));
        }
        _ if is_scalar(from) && is_scalar(to) => {
            let width = types.bits(to);
            let bits = builder.bits_of(value);
            let bits = builder.with_width(bits, width, Sign::Unsigned);
            builder.bits_as(bits, to)
        }
        _ => {
            let larger = if types.size(from) < types.size(to) {
                to
            } else {
                from
            };
            let variable = allocas::temporary(builder, larger, 1);
            let zero = builder.zero(larger);
            builder.store(variable, zero, 1, Flags::INVENTED);
            builder.store(variable, value, 1, Flags::INVENTED);
            builder.load(to, variable, 1, Flags::INVENTED)
        }
    })
}
