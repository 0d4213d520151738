//! Puts an operation into a function, as its row says.

use rspirv::spirv::Op as Spv;

use super::find;
use super::rules::Instance;
use crate::error::{Error, Result};
use crate::ir::{Builder, Flags, Op, Operands, TypeId, Value};
use crate::spirv::capabilities::require_any;
use crate::spirv::grammar;
use crate::spirv::requirements::Requirements;

/// An operation to write. Its types fit the row's signature.
#[derive(Clone)]
pub struct Request {
    /// `Core` or `OpenCl`.
    pub op: Op,
    pub result: TypeId,
    pub operands: Operands,
    pub flags: Flags,
}

impl Request {
    pub fn new(op: Op, result: TypeId, operands: &[Value]) -> Self {
        Self {
            op,
            result,
            operands: operands.into(),
            flags: Flags::empty(),
        }
    }

    /// Appends the instruction just as it is.
    pub(super) fn push(&self, builder: &mut Builder) -> Value {
        builder.push_flagged(self.op, self.result, &self.operands, self.flags)
    }
}

/// Gives the result, which means nothing if its type is void.
pub fn write(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let Some(operation) = find(request.op) else {
        if let Op::Core(opcode) = request.op {
            require_by_grammar(requirements, opcode)?;
        }
        return Ok(request.push(builder));
    };
    if !operation.takes_any_handle() {
        let instance = Instance {
            module: builder.module,
            body: &builder.body,
            op: request.op,
            result: request.result,
            operands: &request.operands,
        };
        instance.judge(&operation)?;
    }
    if let Some(op) = operation.written_as {
        return write(builder, requirements, Request { op, ..request });
    }
    let by_operands = operation
        .capability_rule
        .and_then(|rule| rule(builder, &request));
    let capabilities = operation.capability.into_iter().chain(by_operands);
    if let Some(fallback) = operation.fallback
        && !capabilities.clone().all(|each| requirements.allows(each))
    {
        return fallback(builder, requirements, request);
    }
    for capability in capabilities {
        requirements.capability(capability)?;
    }
    if let Some(version) = operation.version {
        requirements.version(version)?;
    }
    match operation.quirk {
        Some(quirk) => quirk(builder, requirements, request),
        None => Ok(request.push(builder)),
    }
}

fn require_by_grammar(requirements: &mut Requirements, opcode: Spv) -> Result<()> {
    let instruction = grammar::instruction(opcode as u32).expect("the grammar has every opcode");
    // An extension's instruction without a capability is one for shaders.
    if instruction.capabilities.is_empty() && !instruction.extensions.is_empty() {
        let name = instruction.opname;
        return Err(Error::unsupported(format!("OpenCL has no Op{name}")));
    }
    require_any(requirements, instruction.capabilities)
}
