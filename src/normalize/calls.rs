//! The pass that expands intrinsics and atomics, and makes direct calls match their callees.

use super::intrinsics::{self, Declared};
use super::scan::{self, Needs};
use super::{Context, allocas, atomics};
use crate::error::{Error, Result};
use crate::ir::{
    Attributes, Body, Builder, CastOp, Flags, FunctionId, InstId, Module, Op, Operands, Rewrite,
    Site, Type, TypeId, Value,
};

pub fn refuse_variadic_definition(module: &Module, function: FunctionId) -> Result<()> {
    if module.types[module.functions[function].signature].variadic {
        return Err(Error::unsupported("SPIR-V has no variadic functions")
            .at(Site::Function(function, None)));
    }
    Ok(())
}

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
    let (first_new, mut needs) = (module.functions[function].body.insts.len(), Needs::empty());
    module.rewrite(function, |b, id| {
        let mark = b.body.insts.len();
        let rewrite = match b.body[id].op {
            Op::Call => match b.module.constants.function(b.body.operands(id)[0]) {
                Some(callee) if context.intrinsics.contains(callee) => {
                    intrinsics::expand(b, context, id, callee)?
                }
                Some(callee) if !matches_callee(b.module, &b.body, id, callee) => {
                    adapt(b, id, callee)?
                }
                _ => return Ok(Rewrite::Keep),
            },
            op if atomics::is_atomic(op) => atomics::expand(b, context, id)?,
            _ => return Ok(Rewrite::Keep),
        };
        // A constant may be a lane index that is out of range.
        if matches!(rewrite, Rewrite::Replace(value) if value.as_constant().is_some()) {
            needs |= Needs::OPERATIONS;
        }
        Ok(b.in_place(id, mark, rewrite))
    })?;
    Ok(needs | scan::additions(module, context, function, first_new))
}

/// Passes arguments and the result as a machine would: the same bits, with zeros for those missing.
fn adapt(b: &mut Builder, call: InstId, callee: FunctionId) -> Result<Rewrite> {
    let signature = b.module.types[b.module.functions[callee].signature].clone();
    if signature.variadic {
        let name = String::from_utf8_lossy(&b.module.functions[callee].name);
        return Err(Error::unsupported(format!(
            "@{name} is variadic, and SPIR-V has no variadic functions"
        )));
    }
    let by_value = |b: &Builder, index: usize| {
        b.module.functions[callee].parameters[index]
            .attributes
            .contains(Attributes::BY_VALUE)
    };
    let given = b.operands(call);
    let arguments =
        signature
            .parameters
            .iter()
            .enumerate()
            .map(|(index, &ty)| match given.get(index + 1) {
                // A kernel takes some values in memory; see `kernel_parameters`.
                Some(&argument) if b.space_of(argument).is_none() && by_value(b, index) => {
                    let slot = allocas::temporary(b, b.type_of(argument), 1);
                    b.store(slot, argument, 1, Flags::INVENTED);
                    reinterpret(b, slot, ty)
                }
                Some(&argument) => reinterpret(b, argument, ty),
                None => Ok(b.zero(ty)),
            });
    let arguments = arguments.collect::<Result<Operands>>()?;
    let result = b.call(callee, &arguments);
    Ok(match b.body[call].ty {
        TypeId::VOID => Rewrite::Remove,
        ty if signature.result == TypeId::VOID => Rewrite::Replace(b.zero(ty)),
        ty => Rewrite::Replace(reinterpret(b, result, ty)?),
    })
}

fn reinterpret(b: &mut Builder, value: Value, to: TypeId) -> Result<Value> {
    let (from, types) = (b.type_of(value), &b.module.types);
    let is_handle = |ty: TypeId| matches!(types[ty], Type::Handle(_));
    Ok(match (types[from], types[to]) {
        _ if from == to => value,
        (Type::Pointer { .. }, Type::Pointer { .. }) => b.cast(CastOp::Space, value, to),
        (Type::Pointer { .. }, Type::Handle(handle)) => b.as_handle(value, handle),
        (Type::Handle(_), Type::Pointer { .. }) => b.handle_as(value, to),
        _ if is_handle(from) || is_handle(to) => {
            return Err(Error::unsupported(
                "the call and its callee disagree about the type of an OpenCL object",
            ));
        }
        _ if types.part_count(from) == 0
            && types.part_count(to) == 0
            && types.bits(from).min(types.bits(to)) > 0 =>
        {
            let width = types.bits(to);
            let bits = b.bits_of(value);
            let bits = b.with_width(bits, width, false);
            b.bits_as(bits, to)
        }
        _ => {
            let larger = if types.size(from) < types.size(to) {
                to
            } else {
                from
            };
            let (slot, zero) = (allocas::temporary(b, larger, 1), b.zero(larger));
            b.store(slot, zero, 1, Flags::INVENTED);
            b.store(slot, value, 1, Flags::INVENTED);
            b.load(to, slot, 1, Flags::INVENTED)
        }
    })
}
