//! Gives the count of an `alloca` one of the forms that SPIR-V has.
//!
//! | The count | Becomes |
//! |---|---|
//! | A number | The length of an array type |
//! | A specialization constant, or arithmetic on those | A constant operand, which `emit` makes such a length |
//! | Any other | The operand of SPV_INTEL_variable_length_array's instruction |

use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, Constant, FunctionId, InstId, Module, Op, Rewrite, Value,
};
use crate::limits;
use crate::operations::signature::INTEGERS;
use crate::spirv::requirements::Requirements;

const RUN_TIME_ARRAYS: Capability = Capability::VariableLengthArrayINTEL;

/// How many levels of instructions may lie between a count and its specialization constants.
const MAX_DEPTH: u32 = 6;

/// Whether a function will allocate at run time, so that saving and restoring the stack has a meaning.
pub fn grows_stack(module: &Module, requirements: &Requirements, function: FunctionId) -> bool {
    let body = &module.functions[function].body;
    let allocates = |id: InstId| match (body[id].op, body.operands(id)) {
        (Op::Alloca { .. }, &[count]) => !is_fixed(module, body, count, MAX_DEPTH),
        _ => false,
    };
    requirements.allows(RUN_TIME_ARRAYS) && body.live().any(allocates)
}

pub fn settle(
    module: &mut Module,
    requirements: &mut Requirements,
    function: FunctionId,
) -> Result<()> {
    let body = &module.functions[function].body;
    let has_count =
        |body: &Body, id| matches!((body[id].op, body.operands(id)), (Op::Alloca { .. }, [_]));
    if !body.live().any(|id| has_count(body, id)) {
        return Ok(());
    }
    module.rewrite(function, |builder, id| {
        if has_count(&builder.body, id) {
            settle_count(builder, requirements, id)?;
        }
        Ok(Rewrite::Keep)
    })
}

fn settle_count(builder: &mut Builder, requirements: &mut Requirements, id: InstId) -> Result<()> {
    let count = builder.body.operands(id)[0];
    match builder.module.constants.get(count) {
        Some(&Constant::Bits(count)) => return make_array(builder, id, count),
        Some(Constant::Wide(limbs)) => {
            let fits = limbs[1..].iter().all(|&limb| limb == 0);
            return make_array(builder, id, if fits { limbs[0] } else { u64::MAX });
        }
        Some(Constant::Undef) => return make_array(builder, id, 1),
        _ => {}
    }
    if builder.module.types.target().runs_shaders() {
        return Err(Error::unsupported(
            "for Vulkan, the count of an alloca must be a number",
        ));
    }
    if is_fixed(builder.module, &builder.body, count, MAX_DEPTH) {
        builder.body.operands_mut(id)[0] = array_length(builder, count);
        return Ok(());
    }
    requirements.capability(RUN_TIME_ARRAYS).map_err(|error| {
        Error::unsupported("core SPIR-V has no alloca whose size is known only at run time")
            .with_help(error.help().unwrap_or_default())
    })?;
    let size_type = builder.module.types.size_type();
    builder.body.operands_mut(id)[0] = builder.resize_as(count, size_type, Sign::Unsigned);
    Ok(())
}

/// Makes `alloca T, N` an `alloca [N x T]`.
fn make_array(builder: &mut Builder, id: InstId, count: u64) -> Result<()> {
    let types = &mut builder.module.types;
    if let Op::Alloca { storage, .. } = &mut builder.body[id].op {
        if count.saturating_mul(types.size(*storage)) > limits::TYPE_BYTES {
            return Err(Error::limit(format!(
                "an alloca takes more than {} bytes",
                limits::TYPE_BYTES
            )));
        }
        *storage = types.array(*storage, count);
    }
    builder.body.set_operands(id, &[]);
    Ok(())
}

/// Whether an integer is known once the module has been specialized.
fn is_fixed(module: &Module, body: &Body, value: Value, depth: u32) -> bool {
    let ty = body.type_of(&module.constants, value);
    if !INTEGERS.scalars().contains(&module.types, ty) {
        return false;
    }
    let Some(id) = value.as_inst() else {
        return true;
    };
    let is_arithmetic = matches!(
        body[id].op,
        Op::Binary(_) | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt)
    );
    let mut operands = body.operands(id).iter();
    is_arithmetic
        && depth > 0
        && operands.all(|&operand| is_fixed(module, body, operand, depth - 1))
}

/// A constant that is at least the count.
fn array_length(builder: &mut Builder, mut count: Value) -> Value {
    // More drivers take a specialization constant as it is than an operation on one.
    while let Some(id) = count.as_inst()
        && matches!(builder.body[id].op, Op::Cast(CastOp::ZExt | CastOp::SExt))
        && builder.width(builder.body.operands(id)[0]) >= 32
    {
        count = builder.body.operands(id)[0];
    }
    let ty = builder.type_of(count);
    let length = as_constant(builder, count);
    match builder.module.constants.get(length) {
        Some(Constant::Specialization { default: 1.., .. }) => length,
        // No array may be empty, not even by default, and an odd length is not.
        _ => {
            let one = builder.number(ty, 1);
            let odd = Constant::Binary(BinaryOp::Or, length, one);
            builder.module.constants.intern(ty, odd)
        }
    }
}

fn as_constant(builder: &mut Builder, value: Value) -> Value {
    let Some(id) = value.as_inst() else {
        return value;
    };
    let operands = builder.operands(id);
    let first = as_constant(builder, operands[0]);
    let constant = match builder.body[id].op {
        Op::Binary(op) => Constant::Binary(op, first, as_constant(builder, operands[1])),
        Op::Cast(op) => Constant::Cast(op, first),
        _ => unreachable!("the count is fixed"),
    };
    builder
        .module
        .constants
        .intern(builder.body[id].ty, constant)
}
