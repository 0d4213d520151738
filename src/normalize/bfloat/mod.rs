//! `bfloat`. No extension that drivers share computes with it, so each operation is one on `float`, whose result is
//! rounded. A `float` has over twice the digits, so for `+ - * /` and `sqrt` that is the correctly rounded result.
//!
//! What is left moves and converts values. SPV_KHR_bfloat16 has the type for that, and otherwise `i16` stands in.

mod conversions;
mod storage;

use hashbrown::HashMap;
use rspirv::spirv::{Capability, Decoration, FPRoundingMode, Op as Spv, OpenclStd100Op as Cl};

pub use storage::store_as_integers;

use super::allocas;
use crate::error::{Error, Result};
use crate::ir::legality::is_native_width;
use crate::ir::{
    BinaryOp, Builder, CastOp, Flags, FunctionId, InstId, Module, Op, Operands, Rewrite, TypeId,
    Types, Value,
};
use crate::operations;
use crate::spirv::requirements::Requirements;

const SIGN: i64 = 0x8000;
const QUIET_NAN: i64 = 0x7FC0;

struct Expansion<'a, 'm> {
    builder: &'a mut Builder<'m>,
    requirements: &'a mut Requirements,
    is_native: bool,
}

/// Whether the type stays.
pub fn is_native(types: &Types, requirements: &Requirements) -> bool {
    !types.target().runs_shaders() && requirements.allows(Capability::BFloat16TypeKHR)
}

pub fn compute_through_float(
    module: &mut Module,
    requirements: &mut Requirements,
    function: FunctionId,
) -> Result<()> {
    let is_native = is_native(&module.types, requirements);
    let mut modes = HashMap::new();
    for (id, decoration) in &module.functions[function].body.decorations {
        if decoration.kind == Decoration::FPRoundingMode {
            modes.insert(*id, FPRoundingMode::from_u32(decoration.literals[0]));
        }
    }
    module.rewrite(function, |builder, id| {
        let mode = modes
            .get(&id)
            .copied()
            .flatten()
            .unwrap_or(FPRoundingMode::RTE);
        Expansion {
            builder,
            requirements,
            is_native,
        }
        .instruction(id, mode)
    })
}

impl Expansion<'_, '_> {
    fn is_bfloat(&self, value: Value) -> bool {
        self.builder
            .module
            .types
            .scalar(self.builder.type_of(value))
            == TypeId::BF16
    }

    /// `element` in as many lanes as `shape` has.
    fn like(&mut self, shape: Value, element: TypeId) -> TypeId {
        let shape = self.builder.type_of(shape);
        self.builder.module.types.shaped_like(shape, element)
    }

    fn instruction(&mut self, id: InstId, mode: FPRoundingMode) -> Result<Rewrite> {
        let (op, ty) = (self.builder.body[id].op, self.builder.body[id].ty);
        let operands = self.builder.operands(id);
        if !self.is_bfloat(id.into()) && !operands.iter().any(|&operand| self.is_bfloat(operand)) {
            return Ok(Rewrite::Keep);
        }
        if let Some(cast) = conversion(op) {
            return self.convert(id, cast, mode);
        }
        Ok(Rewrite::Replace(match op {
            // These three leave a NaN as it is.
            Op::FNeg => self.on_bits(ty, operands[0], BinaryOp::Xor, SIGN),
            Op::OpenCl(Cl::fabs) => self.on_bits(ty, operands[0], BinaryOp::And, !SIGN),
            Op::OpenCl(Cl::copysign) => self.copy_sign(operands[0], operands[1]),
            Op::OpenCl(Cl::nan) => self.builder.number(ty, QUIET_NAN),
            Op::OpenCl(Cl::fma) => {
                self.fused_multiply_add([operands[0], operands[1], operands[2]])?
            }
            // One rounding of a sum in `float` would give neither the fused result nor the separate one.
            Op::OpenCl(Cl::mad) => {
                let product = self.through_float(id, Op::Binary(BinaryOp::FMul), &operands[..2])?;
                self.through_float(id, Op::Binary(BinaryOp::FAdd), &[product, operands[2]])?
            }
            Op::OpenCl(
                Cl::select | Cl::bitselect | Cl::shuffle | Cl::shuffle2 | Cl::vloadn | Cl::vstoren,
            ) => self.move_bits(op, ty, operands),
            Op::OpenCl(function @ (Cl::nextafter | Cl::fract)) => {
                return Err(Error::unsupported(format!(
                    "`{function:?}` is not supported for `bfloat`"
                )));
            }
            Op::OpenCl(Cl::modf | Cl::sincos) => {
                self.with_second_result(id, operands[0], operands[1])?
            }
            Op::Core(Spv::Dot)
                if self.is_native
                    && self
                        .requirements
                        .try_capability(Capability::BFloat16DotProductKHR) =>
            {
                return Ok(Rewrite::Keep);
            }
            Op::Binary(_) | Op::FCmp(_) | Op::OpenCl(_) => self.through_float(id, op, &operands)?,
            Op::Core(_) if self.computes(op, &operands) => self.through_float(id, op, &operands)?,
            _ => return Ok(Rewrite::Keep),
        }))
    }

    /// An operation that takes any type, or goes to memory, only moves its values.
    fn computes(&self, op: Op, operands: &[Value]) -> bool {
        let has_pointer = operands
            .iter()
            .any(|&operand| self.builder.space_of(operand).is_some());
        !has_pointer && operations::find(op).is_some_and(|operation| operation.class.is_some())
    }

    fn convert(&mut self, id: InstId, cast: CastOp, mode: FPRoundingMode) -> Result<Rewrite> {
        let (ty, source) = (self.builder.body[id].ty, self.builder.body.operands(id)[0]);
        let is_plain = |value| is_native_width(self.builder.width(value));
        if self.is_native && is_plain(source) && is_plain(id.into()) {
            return Ok(Rewrite::Keep);
        }
        if !self.is_bfloat(source) {
            let float = self.round_to_odd(cast, source);
            return self.narrow_by(float, mode).map(Rewrite::Replace);
        }
        let float = self.widen(source)?;
        if self.builder.type_of(float) == ty {
            return Ok(Rewrite::Replace(float));
        }
        self.builder.body.operands_mut(id)[0] = float;
        Ok(Rewrite::Keep)
    }

    /// `op`, with the result and the flags of `id`.
    fn through_float(&mut self, id: InstId, op: Op, operands: &[Value]) -> Result<Value> {
        let mut wide = Operands::from_slice(operands);
        for operand in &mut wide {
            if self.is_bfloat(*operand) {
                *operand = self.widen(*operand)?;
            }
        }
        let (ty, flags) = (self.builder.body[id].ty, self.builder.body[id].flags);
        if !self.is_bfloat(id.into()) {
            return Ok(self.builder.push_flagged(op, ty, &wide, flags));
        }
        let floats = self.like(id.into(), TypeId::F32);
        let result = self.builder.push_flagged(op, floats, &wide, flags);
        self.narrow(result)
    }

    /// A function that stores a second float through `pointer`.
    fn with_second_result(&mut self, id: InstId, argument: Value, pointer: Value) -> Result<Value> {
        let floats = self.like(argument, TypeId::F32);
        let variable = allocas::temporary(self.builder, floats, 1);
        let view = self.builder.view(variable, floats);
        let first = self.through_float(id, self.builder.body[id].op, &[argument, view])?;
        let second = self.builder.load(floats, variable, 4, Flags::empty());
        let second = self.narrow(second)?;
        self.builder.store(pointer, second, 2, Flags::empty());
        Ok(first)
    }

    /// OpenCL.std takes no `bfloat`, even where it only moves lanes.
    fn move_bits(&mut self, op: Op, ty: TypeId, mut operands: Operands) -> Value {
        for operand in &mut operands {
            if self.is_bfloat(*operand) {
                *operand = self.builder.bits_of(*operand);
            } else if self.builder.space_of(*operand).is_some() {
                *operand = self.builder.view(*operand, TypeId::I16);
            }
        }
        if ty == TypeId::VOID {
            return self.builder.push(op, ty, &operands);
        }
        let integers = self.builder.module.types.shaped_like(ty, TypeId::I16);
        let result = self.builder.push(op, integers, &operands);
        self.builder.bits_as(result, ty)
    }

    fn on_bits(&mut self, ty: TypeId, value: Value, op: BinaryOp, mask: i64) -> Value {
        let bits = self.builder.bits_of(value);
        let bits = self.builder.binary_with(op, bits, mask);
        self.builder.bits_as(bits, ty)
    }

    fn copy_sign(&mut self, value: Value, model: Value) -> Value {
        let integers = self.like(value, TypeId::I16);
        let magnitude = self.on_bits(integers, value, BinaryOp::And, !SIGN);
        let sign = self.on_bits(integers, model, BinaryOp::And, SIGN);
        let bits = self.builder.binary(BinaryOp::Or, magnitude, sign);
        self.builder.bits_as(bits, self.builder.type_of(value))
    }
}

/// The cast that a conversion to or from a float is.
fn conversion(op: Op) -> Option<CastOp> {
    use CastOp::{FpResize, FpToSi, FpToUi, SiToFp, UiToFp};
    Some(match op {
        Op::Cast(cast @ (FpResize | FpToSi | FpToUi | SiToFp | UiToFp)) => cast,
        Op::Core(Spv::FConvert) => FpResize,
        Op::Core(Spv::ConvertFToS) => FpToSi,
        Op::Core(Spv::ConvertFToU) => FpToUi,
        Op::Core(Spv::ConvertSToF) => SiToFp,
        Op::Core(Spv::ConvertUToF) => UiToFp,
        _ => return None,
    })
}
