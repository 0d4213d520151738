//! Calls that stand for an instruction of OpenCL.std.

use rspirv::grammar::ExtendedInstruction;
use rspirv::spirv::OpenclStd100Op as Std;

use super::{operands, signature};
use crate::builtins::call::Call;
use crate::builtins::families::printf::printf;
use crate::error::Result;
use crate::ir::{Op, TypeId, Value};

pub fn lower(call: &mut Call, opcode: Std, instruction: &ExtendedInstruction) -> Result<Value> {
    let op = Op::OpenCl(opcode);
    if opcode == Std::printf && call.result == TypeId::I32 && !call.arguments.is_empty() {
        return printf(call, op);
    }
    let takes_lane_count = matches!(opcode, Std::vloadn | Std::vload_halfn | Std::vloada_halfn);
    let lanes = call.types().lanes(call.result);
    // Some producers leave out the count, which the result gives.
    if takes_lane_count
        && call.arguments.len() == 2
        && let Some(lanes) = lanes
    {
        let count = call.int(lanes);
        call.arguments.push(count);
    }
    operands::encode(call, instruction.operands)?;
    signature::fit(call, op)?;
    if takes_lane_count && call.arguments[2].as_literal() != lanes {
        return Err(call.misuse("has vectors whose lengths do not agree"));
    }
    call.write(op)
}
