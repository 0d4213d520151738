//! SPIR-V has no `freeze`, yet drivers turn it back into LLVM IR, where poison has its full force.
//!
//! So the computation of a frozen value is stripped of whatever could give poison or undef. That
//! costs next to nothing, and is enough for most. Where the value may come from something that cannot
//! be stripped, such as a call or memory, it also passes through a volatile variable.

mod sources;

use hashbrown::HashSet;
use rspirv::spirv;

use super::allocas;
use crate::error::Result;
use crate::ir::{
    BinaryOp, Builder, Constant, Decoration, Flags, FunctionId, InstId, Module, Op, Rewrite, Type,
    Value,
};
use sources::{Callers, Sources, can_pin_range, has_range};

const POISON_FLAGS: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::IN_BOUNDS)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES);

/// The kernels that are also called as functions, found when first asked for.
#[derive(Default)]
pub struct CalledKernels(Option<HashSet<FunctionId>>);

impl CalledKernels {
    fn contains(&mut self, module: &Module, kernel: FunctionId) -> bool {
        let called = self.0.get_or_insert_with(|| {
            let mut called = HashSet::new();
            for function in module.functions.values() {
                let callees = function.body.callees(&module.constants);
                called.extend(callees.filter(|&callee| module.functions[callee].is_kernel));
            }
            called
        });
        called.contains(&kernel)
    }
}

pub fn remove(module: &mut Module, called: &mut CalledKernels, function: FunctionId) -> Result<()> {
    let mut callers = Callers::Any;
    if module.functions[function].is_kernel && !called.contains(module, function) {
        callers = Callers::OnlyHost;
    }
    let sources = Sources::of(module, function, callers);
    module.rewrite(function, |builder, id| {
        if sources.needs_pinning[id] {
            pin(builder, id);
        }
        if builder.body[id].op != Op::Freeze {
            return Ok(Rewrite::Keep);
        }
        let value = builder.body.operands(id)[0];
        // Drivers need to see which object an image or sampler is.
        let is_handle = matches!(builder.module.types[builder.body[id].ty], Type::Handle(_));
        if sources.is_unsure[id] && !is_handle {
            return Ok(Rewrite::Replace(allocas::opaque_copy(builder, value)));
        }
        Ok(Rewrite::Replace(value))
    })?;
    allocas::gather(&mut module.functions[function].body);
    Ok(())
}

fn pin(builder: &mut Builder, id: InstId) {
    builder.body[id].flags.remove(POISON_FLAGS);
    let mut operands = builder.operands(id);
    for operand in operands.iter_mut() {
        *operand = defined(builder, *operand);
    }
    let op = builder.body[id].op;
    let pins_range = has_range(op) && can_pin_range(builder.module, builder.body[id].ty);
    match op {
        Op::Binary(_) if pins_range => {
            let width = builder.width(operands[0]);
            let amount = builder.module.constants.bits(operands[1]);
            if amount.is_none_or(|amount| amount >= width.into()) {
                operands[1] = builder.binary_with(BinaryOp::And, operands[1], (width - 1).into());
            }
        }
        Op::Cast(_) if pins_range => {
            let saturated = Decoration::new(spirv::Decoration::SaturatedConversion, &[]);
            builder.body.decorations.push((id, saturated));
        }
        Op::Shuffle => {
            for lane in &mut operands {
                if lane.as_literal() == Some(u32::MAX) {
                    *lane = Value::literal(0);
                }
            }
        }
        _ => {}
    }
    builder.body.operands_mut(id).copy_from_slice(&operands);
}

/// A constant with zeros for its undefined parts.
fn defined(builder: &mut Builder, value: Value) -> Value {
    match builder.module.constants.get(value) {
        Some(Constant::Undef) => builder.zero(builder.type_of(value)),
        Some(Constant::Composite(parts)) => {
            let parts = parts
                .clone()
                .iter()
                .map(|&part| defined(builder, part))
                .collect();
            builder
                .module
                .constants
                .intern(builder.type_of(value), Constant::Composite(parts))
        }
        _ => value,
    }
}
