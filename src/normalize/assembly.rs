//! Inline assembly. It passes to the driver under SPV_INTEL_inline_assembly. Without that, only assembly with no
//! instructions is taken, which portable code writes to keep an optimizer from looking through a value.

use rspirv::spirv::{self, Capability};

use super::{Context, allocas, atomics, calls};
use crate::error::{Error, Result};
use crate::ir::legality::Legal;
use crate::ir::{
    Assembly, Atomic, Builder, Constant, Flags, InstId, Op, Operands, Ordering, Rewrite, SyncScope,
    TypeId, Value,
};

pub const CALL: Op = Op::Core(spirv::Op::AsmCallINTEL);

/// Where an output goes.
#[derive(Clone, Copy)]
enum Output {
    /// Into the result, at this position among those that do.
    Result(usize),
    Memory(Value),
}

pub fn expand(builder: &mut Builder, context: &mut Context, id: InstId) -> Result<Rewrite> {
    let operands = builder.operands(id);
    let Some(Constant::Assembly(assembly)) = builder.module.constants.get(operands[0]) else {
        unreachable!("only the reader makes this instruction");
    };
    let is_empty = assembly.text.trim_ascii().is_empty();
    let runs_shaders = builder.module.types.target().runs_shaders();
    if is_empty && (runs_shaders || !context.requirements.allows(Capability::AsmINTEL)) {
        let constraints = assembly.constraints.clone();
        let rewrite = pass_values(builder, builder.body[id].ty, &constraints, &operands[1..])?;
        order_memory(builder, &constraints);
        return Ok(rewrite);
    }
    if runs_shaders {
        return Err(Error::unsupported("Vulkan has no inline assembly"));
    }
    check_texts(assembly)?;
    context.requirements.capability(Capability::AsmINTEL)?;
    for &value in operands[1..].iter().chain([&id.into()]) {
        let (types, ty) = (&builder.module.types, builder.type_of(value));
        if types.space(ty).is_none() && context.stand_ins.legal(types, ty) == Legal::Nowhere {
            return Err(Error::unsupported(
                "an operand of inline assembly has a type that SPIR-V lacks",
            ));
        }
    }
    Ok(Rewrite::Keep)
}

fn check_texts(assembly: &Assembly) -> Result<()> {
    if assembly.text.contains(&0) || assembly.constraints.contains(&0) {
        return Err(Error::unsupported(
            "inline assembly holds a NUL byte, which ends a string in SPIR-V",
        ));
    }
    Ok(())
}

/// No access may move across assembly that clobbers memory. A fence for one work-item says the same.
fn order_memory(builder: &mut Builder, constraints: &[u8]) {
    let mut each = constraints.split(|&byte| byte == b',');
    if each.any(|constraint| constraint == b"~{memory}") {
        let order = Atomic {
            ordering: Ordering::SequentiallyConsistent,
            scope: SyncScope::WorkItem,
        };
        atomics::fence(builder, order);
    }
}

/// With no instructions, an output has the value of the input that is tied to it: `"=r,0"` gives its argument.
fn pass_values(
    builder: &mut Builder,
    ty: TypeId,
    constraints: &[u8],
    arguments: &[Value],
) -> Result<Rewrite> {
    let misfit = || Error::broken_rule("the constraints of inline assembly must fit its type");
    let mut arguments = arguments.iter().copied();
    let mut outputs = Vec::new();
    let mut results = Vec::new();
    for constraint in constraints.split(|&byte| byte == b',') {
        match constraint {
            [] | [b'~', ..] => {}
            [b'=', b'*', ..] => outputs.push(Output::Memory(arguments.next().ok_or_else(misfit)?)),
            [b'=', ..] => {
                outputs.push(Output::Result(results.len()));
                results.push(None);
            }
            _ => {
                let input = arguments.next().ok_or_else(misfit)?;
                let Some(tied) = tied_output(constraint) else {
                    continue;
                };
                match *outputs.get(tied).ok_or_else(misfit)? {
                    Output::Result(position) => results[position] = Some(input),
                    Output::Memory(pointer) if builder.space_of(pointer).is_some() => {
                        builder.store(pointer, input, 1, Flags::VOLATILE | Flags::INVENTED);
                    }
                    Output::Memory(_) => return Err(misfit()),
                }
            }
        }
    }
    let types = &builder.module.types;
    let result_types: Vec<TypeId> = match types.as_struct(ty) {
        Some(definition) if results.len() != 1 => {
            definition.members.iter().map(|member| member.ty).collect()
        }
        _ if ty == TypeId::VOID => return Ok(Rewrite::Remove),
        _ => vec![ty],
    };
    if results.is_empty() || results.len() != result_types.len() {
        return Err(misfit());
    }
    let mut values = Operands::new();
    for (input, ty) in results.into_iter().zip(result_types) {
        values.push(match input {
            Some(input) => {
                let value = calls::reinterpret(builder, input, ty)?;
                allocas::opaque_copy(builder, value)
            }
            None => builder.zero(ty),
        });
    }
    Ok(Rewrite::Replace(match values[..] {
        [only] => only,
        _ => builder.construct(ty, &values),
    }))
}

/// The number that the first alternative of a constraint is: 0 for `0|0`.
fn tied_output(constraint: &[u8]) -> Option<usize> {
    let first = constraint.split(|&byte| byte == b'|').next()?;
    str::from_utf8(first)
        .ok()?
        .trim_start_matches('%')
        .parse()
        .ok()
}
