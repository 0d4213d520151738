//! OpenCL forbids a cycle among the functions that a kernel calls. Mesa crashes on one.

use crate::error::{Error, Result};
use crate::ir::components::components;
use crate::ir::{FunctionId, IdVec, Module, Op, Origin, Site};

struct DirectCall {
    callee: FunctionId,
    origin: Option<Origin>,
}

/// Names the first call that a kernel reaches and that leads back to its caller.
pub fn refuse(module: &Module) -> Result<()> {
    let functions = &module.functions;
    let calls: IdVec<FunctionId, Vec<DirectCall>> =
        functions.ids().map(|id| direct_calls(module, id)).collect();
    let callees = |id: FunctionId| calls[id].iter().map(|call| call.callee).collect::<Vec<_>>();
    let components = components(functions.len(), callees);
    let mut is_reached: IdVec<FunctionId, bool> = functions
        .values()
        .map(|function| function.is_kernel)
        .collect();
    let mut pending: Vec<FunctionId> = functions.ids().filter(|&id| is_reached[id]).collect();
    while let Some(caller) = pending.pop() {
        for &DirectCall { callee, origin } in &calls[caller] {
            if components[callee] == components[caller] {
                let cause = "this call is recursive, and the driver has no recursion";
                return Err(Error::unsupported(cause).at(Site::Function(caller, origin)));
            }
            if !is_reached[callee] {
                is_reached[callee] = true;
                pending.push(callee);
            }
        }
    }
    Ok(())
}

fn direct_calls(module: &Module, function: FunctionId) -> Vec<DirectCall> {
    let body = &module.functions[function].body;
    let calls = body.live().filter(|&id| body[id].op == Op::Call);
    calls
        .filter_map(|id| {
            let callee = module.constants.function(body.operands(id)[0])?;
            let origin = body[id].origin;
            Some(DirectCall { callee, origin })
        })
        .collect()
}
