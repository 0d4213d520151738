//! Forbids what a Vulkan driver may do to floats unless it is told: fuse and regroup their arithmetic,
//! and take it that there are no infinities, NaNs or signed zeros.

use std::collections::BTreeSet;

use rspirv::dr::Operand;
use rspirv::spirv::{self, ExecutionMode, GlslStd450Op::Fma, Op as Spv};

use crate::error::Result;
use crate::ir::{
    Attributes, BinaryOp, Body, CastOp, Constants, Decoration, Flags, Module, Op, Space, Type,
    Types,
};
use crate::options::{FpContract, Options};
use crate::spirv::requirements::Requirements;

const IGNORES_SPECIAL_VALUES: Flags = Flags::NO_NANS
    .union(Flags::NO_INFINITIES)
    .union(Flags::NO_SIGNED_ZEROS);

/// Vulkan has no decoration for any of these.
const FAST_MATH: Flags = IGNORES_SPECIAL_VALUES
    .union(Flags::RECIPROCAL)
    .union(Flags::CONTRACT)
    .union(Flags::APPROXIMATE)
    .union(Flags::REASSOCIATE);

/// The widths of the floats that a module computes with.
#[derive(Default)]
struct Widths {
    computed: BTreeSet<u32>,
    /// Those whose signed zeros, infinities or NaNs matter to some instruction.
    with_special_values: BTreeSet<u32>,
}

pub fn keep_exact(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    let mut contract = options.fp_contract;
    let is_contraction_off = |(mode, _): &mut (_, _)| *mode == ExecutionMode::ContractionOff;
    for function in module.functions.values_mut() {
        let removed = function.execution_modes.extract_if(.., is_contraction_off);
        if removed.count() > 0 || fences_floats(&function.body, &module.types, &module.constants) {
            contract = FpContract::Off;
        }
    }
    let mut widths = Widths::default();
    for function in module.functions.values_mut() {
        let is_strict = function.attributes.contains(Attributes::STRICT_FLOATS);
        let contract = if is_strict { FpContract::Off } else { contract };
        let body = &mut function.body;
        decorate(
            body,
            &module.types,
            &module.constants,
            contract,
            &mut widths,
        );
    }
    for &(mode, width) in &options.vulkan.float_modes {
        let concerned = match mode {
            ExecutionMode::SignedZeroInfNanPreserve => &widths.with_special_values,
            _ => &widths.computed,
        };
        if !concerned.contains(&width) {
            continue;
        }
        for kernel in module
            .functions
            .values_mut()
            .filter(|function| function.is_kernel)
        {
            let is_stated =
                |(stated, widths): &(_, Vec<_>)| are_rivals(*stated, mode) && widths[..] == [width];
            if !kernel.execution_modes.iter().any(is_stated) {
                requirements.capability(Operand::ExecutionMode(mode).required_capabilities()[0])?;
                kernel.execution_modes.push((mode, vec![width]));
            }
        }
    }
    Ok(())
}

/// A volatile private float is how `llvm.arithmetic.fence`, and programs too, keep arithmetic from being
/// regrouped. Mesa sees through such a variable, also from a caller.
fn fences_floats(body: &Body, types: &Types, constants: &Constants) -> bool {
    body.live().any(|id| {
        let inst = &body[id];
        matches!(inst.op, Op::Load(_))
            && inst.flags.contains(Flags::VOLATILE)
            && matches!(types[types.scalar(inst.ty)], Type::Float(_))
            && matches!(
                types.space(body.type_of(constants, body.operands(id)[0])),
                Some(Space::Private | Space::Invocation)
            )
    })
}

/// Whether two modes decide the same thing.
pub fn are_rivals(one: ExecutionMode, other: ExecutionMode) -> bool {
    use ExecutionMode::*;
    let pairs = [
        [DenormPreserve, DenormFlushToZero],
        [RoundingModeRTE, RoundingModeRTZ],
    ];
    one == other
        || pairs
            .iter()
            .any(|pair| pair.contains(&one) && pair.contains(&other))
}

/// Turns fast-math flags into `NoContraction` where they forbid fusing, and adds to `widths`.
fn decorate(
    body: &mut Body,
    types: &Types,
    constants: &Constants,
    contract: FpContract,
    widths: &mut Widths,
) {
    use BinaryOp::{FAdd, FDiv, FMul, FSub};
    for id in body.live().collect::<Vec<_>>() {
        let (op, flags) = (body[id].op, body[id].flags);
        body[id].flags.remove(FAST_MATH);
        let is_arithmetic = matches!(
            op,
            Op::Binary(FAdd | FSub | FMul | FDiv)
                | Op::Glsl(Fma)
                | Op::Core(Spv::FAdd | Spv::FSub | Spv::FMul | Spv::FDiv | Spv::VectorTimesScalar)
        );
        let may_fuse = match contract {
            FpContract::On => flags.intersects(Flags::CONTRACT | Flags::REASSOCIATE),
            FpContract::Off => false,
            FpContract::Fast => true,
        };
        if is_arithmetic && !may_fuse {
            let decoration = Decoration::new(spirv::Decoration::NoContraction, &[]);
            body.decorations.push((id, decoration));
        }
        let computes = is_arithmetic
            || matches!(
                op,
                Op::FNeg | Op::FCmp(_) | Op::Glsl(_) | Op::Core(_) | Op::Cast(CastOp::FpResize)
            );
        // It rounds, and takes no special value.
        let is_from_integer = matches!(op, Op::Cast(CastOp::SiToFp | CastOp::UiToFp));
        if (computes || is_from_integer)
            && let Some(&last) = body.operands(id).last()
        {
            for ty in [body[id].ty, body.type_of(constants, last)] {
                let Type::Float(width) = types[types.scalar(ty)] else {
                    continue;
                };
                widths.computed.insert(width);
                if computes && !flags.contains(IGNORES_SPECIAL_VALUES) {
                    widths.with_special_values.insert(width);
                }
            }
        }
    }
}
