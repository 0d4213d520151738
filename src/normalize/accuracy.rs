//! Meets the bounds that the input puts on the error of floating-point operations.
//!
//! With SPV_INTEL_fp_max_error the bound is passed on. Without it an operation is as accurate as
//! OpenCL says, so a tighter bound takes a wider type.

use rspirv::spirv::{self, Capability, OpenclStd100Op as Cl};

use super::allocas;
use crate::error::{Error, Result};
use crate::ir::shorthand::fraction_bits;
use crate::ir::{
    AnnotationKind, BinaryOp, Builder, CastOp, Decoration, FunctionId, InstId, Module, Op,
    Operands, Rewrite, Type, TypeId, Value,
};
use crate::spirv::requirements::Requirements;
use crate::warning::Warning;

/// Errors are in ulp. No result can promise less than this.
const CORRECTLY_ROUNDED: f64 = 0.5;

const PASS_IT_ON: &str = "pass the bound to the driver with --spirv-ext=+SPV_INTEL_fp_max_error";

/// Needs legal types, so that no later pass replaces a decorated instruction.
pub fn meet_bounds(
    module: &mut Module,
    requirements: &Requirements,
    function: FunctionId,
) -> Result<()> {
    let annotations = &module.functions[function].body.annotations;
    let has = |kind| annotations.iter().any(|each| each.kind == kind);
    let has_required = has(AnnotationKind::RequiredAccuracy);
    if !has_required && !has(AnnotationKind::RelaxedAccuracy) {
        return Ok(());
    }
    let is_for_opencl = !module.types.target().runs_shaders();
    if is_for_opencl && requirements.allows(Capability::FPMaxErrorINTEL) {
        module.edit(function, decorate);
    } else if has_required {
        module.rewrite(function, widen_if_needed)?;
        allocas::gather(&mut module.functions[function].body);
    }
    Ok(())
}

fn stated_bound(builder: &Builder, id: InstId, kind: AnnotationKind) -> Option<f32> {
    let types = &builder.module.types;
    let inst = &builder.body[id];
    let is_float = matches!(types[types.scalar(inst.ty)], Type::Float(_));
    if !is_float || !matches!(inst.op, Op::Binary(_) | Op::OpenCl(_) | Op::Call) {
        return None;
    }
    let mut annotations = builder.body.annotations_of(id);
    let annotation = annotations.find(|annotation| annotation.kind == kind)?;
    let bound = annotation.node.operands().first()?.as_constant()?;
    let bits = builder.module.constants.bits(bound)?;
    (builder.type_of(bound) == TypeId::F32).then(|| f32::from_bits(bits as u32))
}

fn decorate(builder: &mut Builder) {
    for id in builder.body.live().collect::<Vec<_>>() {
        let bound = stated_bound(builder, id, AnnotationKind::RequiredAccuracy)
            .or_else(|| stated_bound(builder, id, AnnotationKind::RelaxedAccuracy));
        if let Some(bound) = bound {
            let kind = spirv::Decoration::FPMaxErrorDecorationINTEL;
            let decoration = Decoration::new(kind, &[bound.to_bits()]);
            builder.body.decorations.push((id, decoration));
        }
    }
}

fn widen_if_needed(builder: &mut Builder, id: InstId) -> Result<Rewrite> {
    let Some(stated) = stated_bound(builder, id, AnnotationKind::RequiredAccuracy) else {
        return Ok(Rewrite::Keep);
    };
    let (op, bits) = (builder.body[id].op, builder.width(id.into()));
    if opencl_error(op, bits).is_none() {
        let warning = Warning::new(
            "`fpbuiltin-max-error` is dropped from a function that `llvm.fpbuiltin.*` lacks",
        );
        let warning = warning.with_help(PASS_IT_ON).at(builder.site());
        builder.module.warnings.add(warning);
        return Ok(Rewrite::Keep);
    }
    let bound = f64::from(stated).max(CORRECTLY_ROUNDED);
    let is_enough = |wide| error_through(op, bits, wide).is_some_and(|error| error <= bound);
    let mut widths = [16, 32, 64].into_iter().filter(|&wide| wide >= bits);
    match widths.find(|&wide| is_enough(wide)) {
        Some(wide) if wide == bits => Ok(Rewrite::Keep),
        Some(wide) => Ok(Rewrite::Replace(compute_wide(builder, id, wide))),
        None => Err(Error::unsupported(format!(
            "OpenCL does not promise this result to within {stated} ulp"
        ))
        .with_help(PASS_IT_ON)),
    }
}

/// The error of a result of `bits` bits that is computed in `wide` bits, and then rounded.
fn error_through(op: Op, bits: u32, wide: u32) -> Option<f64> {
    let error = opencl_error(op, wide)?;
    // Each wider type has over twice the digits, so rounding a correct result again keeps it correct.
    if wide == bits || error == CORRECTLY_ROUNDED {
        return Some(error);
    }
    let digits = |bits| fraction_bits(TypeId::float(bits));
    let extra_digits = digits(wide) - digits(bits);
    Some(CORRECTLY_ROUNDED + error / 2f64.powi(extra_digits as i32))
}

/// The error that OpenCL's full profile allows, for the operations that `llvm.fpbuiltin.*` has.
fn opencl_error(op: Op, bits: u32) -> Option<f64> {
    use Cl::*;
    let [half, single, double] = match op {
        Op::Binary(BinaryOp::FDiv) => [1.0, 2.5, CORRECTLY_ROUNDED],
        Op::Binary(_) | Op::OpenCl(fmod | ldexp) => [CORRECTLY_ROUNDED; 3],
        Op::OpenCl(sqrt) => [1.5, 3.0, CORRECTLY_ROUNDED],
        Op::OpenCl(rsqrt) => [1.0, 2.0, 2.0],
        Op::OpenCl(log1p) => [2.0; 3],
        Op::OpenCl(exp | exp2 | exp10 | expm1 | log | log2 | log10) => [2.0, 3.0, 3.0],
        Op::OpenCl(acos | acosh | asin | asinh | cos | cosh | hypot | sin | sinh) => {
            [2.0, 4.0, 4.0]
        }
        Op::OpenCl(atan | atanh | tanh) => [2.0, 5.0, 5.0],
        Op::OpenCl(tan) => [2.5, 5.0, 5.0],
        Op::OpenCl(atan2) => [2.0, 6.0, 6.0],
        Op::OpenCl(erf | erfc | pow) => [4.0, 16.0, 16.0],
        _ => return None,
    };
    Some(match bits {
        16 => half,
        32 => single,
        _ => double,
    })
}

/// Leaves the fast-math flags out, since they would let a driver give the accuracy up again.
fn compute_wide(builder: &mut Builder, id: InstId, bits: u32) -> Value {
    let (op, ty) = (builder.body[id].op, builder.body[id].ty);
    let element = builder.module.types.intern(Type::Float(bits));
    let wide = builder.module.types.shaped_like(ty, element);
    let mut operands = Operands::new();
    for operand in builder.operands(id) {
        operands.push(builder.cast(CastOp::FpResize, operand, wide));
    }
    let result = builder.push(op, wide, &operands);
    // A driver's optimizer takes the narrow operation for an equal one, and would go back to it.
    let result = allocas::opaque_copy(builder, result);
    builder.cast(CastOp::FpResize, result, ty)
}
