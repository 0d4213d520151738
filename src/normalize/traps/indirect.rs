//! A pointer leads to a function's wrapper, which cannot tell its caller of a trap. So a call through
//! a pointer first compares it with the functions that may trap, and calls those directly.

use hashbrown::HashMap;

use super::reach::{Reach, indirect_signature};
use crate::error::Result;
use crate::ir::helpers::Purpose;
use crate::ir::{Builder, FunctionId, IntPredicate, Module, Op, Rewrite, Signature, TypeId, Value};

/// Says whether any call has changed.
pub fn make_direct(module: &mut Module, reach: &Reach) -> Result<bool> {
    let mut targets = HashMap::<Signature, Vec<FunctionId>>::new();
    for &id in &reach.trapping {
        let function = &module.functions[id];
        if reach.is_exposed[id] && !function.is_kernel {
            let signature = &module.types[function.signature];
            targets.entry(signature.clone()).or_default().push(id);
        }
    }
    let mut has_changed = false;
    for &function in &reach.trapping {
        module.rewrite(function, |builder, id| {
            let signature = indirect_signature(builder.module, &builder.body, id);
            let Some(targets) = signature.and_then(|signature| targets.get(&signature)) else {
                return Ok(Rewrite::Keep);
            };
            has_changed = true;
            let (result, operands) = (builder.body[id].ty, builder.operands(id));
            let call =
                builder.call_helper(Purpose::Dispatch, result, &operands, |builder, all| {
                    dispatch(builder, targets, result, all)
                })?;
            Ok(Rewrite::Replace(call))
        })?;
    }
    Ok(has_changed)
}

/// `operands` are the pointer and the arguments.
fn dispatch(
    builder: &mut Builder,
    targets: &[FunctionId],
    result: TypeId,
    operands: &[Value],
) -> Result<()> {
    let returned = |call: Value| Some(call).filter(|_| result != TypeId::VOID);
    let wanted = builder.bits_of(operands[0]);
    for &target in targets {
        let address = builder.module.address_of_function(target);
        let address = builder.bits_of(address);
        let is_wanted = builder.icmp(IntPredicate::Eq, wanted, address);
        builder.return_if(is_wanted, |builder| {
            returned(builder.call(target, &operands[1..]))
        });
    }
    let call = builder.push(Op::Call, result, operands);
    builder.finish(returned(call))
}
