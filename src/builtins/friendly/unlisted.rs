//! Calls that stand for an instruction that rspirv's grammar lacks.

use rspirv::spirv::Op as Spv;

use super::{instruction, matrices, operands, wrappers};
use crate::builtins::call::Call;
use crate::error::{Error, Result};
use crate::ir::{Op, TypeId, Value};
use crate::operations;
use crate::spirv::unlisted::{Access, INSTRUCTIONS, STAND_IN, Unlisted};

pub fn named(name: &str) -> Option<&'static Unlisted> {
    INSTRUCTIONS.iter().find(|row| row.grammar.opname == name)
}

pub fn lower(call: &mut Call, row: &Unlisted) -> Result<Value> {
    if call.types().target().runs_shaders() {
        return Err(Error::unsupported(format!(
            "Vulkan has no Op{}",
            row.grammar.opname
        )));
    }
    call.requirements.unlisted_capability(row.capability)?;
    instruction::check_result(call, &row.grammar)?;
    operands::encode(call, row.grammar.operands)?;
    for index in 0..call.arguments.len() {
        call.arguments[index] = wrappers::bare_argument(call, index);
    }
    if row.access != Access::None {
        view_memory(call, row.access)?;
    }
    matrices::require_packed_layout(call, row.grammar.opname)?;
    call.arguments.insert(0, Value::literal(row.opcode.into()));
    Ok(call
        .builder
        .push(Op::Core(STAND_IN), call.result, &call.arguments))
}

fn view_memory(call: &mut Call, access: Access) -> Result<()> {
    let Some(space) = call.builder.space_of(call.arguments[0]) else {
        return Err(call.misuse("takes a pointer first"));
    };
    if access == Access::Write {
        operations::check_spaces(
            Op::Core(Spv::CooperativeMatrixStoreKHR),
            [space].into_iter(),
        )?;
    }
    let accessed = match access {
        Access::Write => call.argument_type(1),
        _ => call.result,
    };
    if accessed == TypeId::VOID || matrices::are_involved(call) {
        matrices::view_elements(call);
    } else {
        call.arguments[0] = call.builder.view(call.arguments[0], accessed);
    }
    Ok(())
}
