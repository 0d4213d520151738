//! Integers of any width, as limbs: one native integer up to 64 bits, and several `i64` beyond.

use super::bit_fields::Field;
use super::limbs::{carry_through, multiply, shift_by_variable};
use super::{Lowering, Typed, wide};
use crate::error::{Error, Result};
use crate::ir::BinaryOp::{
    self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};
use crate::ir::helpers::Purpose;
use crate::ir::intrinsics::Sign;
use crate::ir::{Builder, CastOp, InstId, IntPredicate, Op, Operands, Rewrite, TypeId, Value};
use crate::normalize::stand_ins::limb_type;

impl Lowering<'_, '_, '_> {
    /// The limbs of an integer, the lowest first. The last is extended as `sign` says.
    pub(super) fn limbs(&mut self, value: Typed, sign: Sign) -> Operands {
        let bits = self.builder.module.types.bits(value.ty);
        let mut limbs: Operands = match bits {
            1 => {
                return Operands::from_slice(&[self.builder.resize_as(
                    value.value,
                    TypeId::I8,
                    sign,
                )]);
            }
            2..=64 => Operands::from_slice(&[value.value]),
            _ => (0..bits.div_ceil(64))
                .map(|index| self.builder.extract(value.value, index))
                .collect(),
        };
        let unused = self.builder.width(limbs[0]) * limbs.len() as u32 - bits;
        if sign == Sign::Signed
            && let Some(top) = limbs.last_mut()
        {
            let raised = self.builder.shift(Shl, *top, unused);
            *top = self.builder.shift(AShr, raised, unused);
        }
        limbs
    }

    /// The integer of these limbs, whose unused bits are zero.
    pub(super) fn join(&mut self, limbs: &[Value]) -> Value {
        if let [limb] = limbs {
            return *limb;
        }
        let ty = self
            .builder
            .module
            .types
            .array(TypeId::I64, limbs.len() as u64);
        self.builder.construct(ty, limbs)
    }

    /// The integer of type `ty` in the low bits of these limbs.
    fn wrap(&mut self, mut limbs: Operands, ty: TypeId) -> Value {
        let bits = self.builder.module.types.bits(ty);
        let top = limbs.len() - 1;
        if bits == 1 {
            return self.builder.resize_as(limbs[0], ty, Sign::Unsigned);
        }
        limbs[top] = self.keep_low_bits(limbs[top], bits - 64 * top as u32);
        self.join(&limbs)
    }

    pub(super) fn integer_operation(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[Typed],
    ) -> Result<Value> {
        match op {
            Op::Binary(op) => self.arithmetic(op, operands[0], operands[1]),
            Op::ICmp(predicate) => Ok(self.compare(predicate, operands[0], operands[1])),
            Op::Cast(op) => self.convert(op, operands[0], ty),
            _ => Err(Error::unsupported(
                "this operation is not available on integers of this width",
            )),
        }
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Typed, right: Typed) -> Result<Value> {
        let ty = left.ty;
        let is_wide = self.builder.module.types.bits(ty) > 64;
        if is_wide && matches!(op, UDiv | SDiv | URem | SRem) {
            return self.call(
                Purpose::Divide(op),
                ty,
                &[left, right],
                |builder, values| wide::divide(builder, op, values),
            );
        }
        let (left_sign, right_sign) = match op {
            SDiv | SRem => (Sign::Signed, Sign::Signed),
            AShr => (Sign::Signed, Sign::Unsigned),
            _ => (Sign::Unsigned, Sign::Unsigned),
        };
        let left = self.limbs(left, left_sign);
        let right = self.limbs(right, right_sign);
        let limbs = match op {
            Add | Sub if is_wide => carry_through(self.builder, op, &left, &right),
            Mul if is_wide => multiply(self.builder, &left, &right),
            Shl | LShr | AShr if is_wide => self.shift(op, &left, right[0]),
            _ => left
                .iter()
                .zip(right)
                .map(|(&left, right)| self.builder.binary(op, left, right))
                .collect(),
        };
        let keeps_unused_bits_zero = matches!(op, And | Or | Xor | LShr | UDiv | URem);
        Ok(if keeps_unused_bits_zero {
            self.join(&limbs)
        } else {
            self.wrap(limbs, ty)
        })
    }

    fn shift(&mut self, op: BinaryOp, limbs: &[Value], amount: Value) -> Operands {
        let total = 64 * limbs.len() as u32;
        let fill = if op == AShr {
            self.builder.shift(AShr, limbs[limbs.len() - 1], 63)
        } else {
            self.builder.zero(TypeId::I64)
        };
        let Some(amount) = self.builder.module.constants.bits(amount) else {
            return shift_by_variable(self.builder, op, limbs, amount, fill);
        };
        let amount = amount.min(total.into()) as u32;
        let (placed_at, read_from) = if op == Shl { (amount, 0) } else { (0, amount) };
        let fill_count = if op == AShr { limbs.len() } else { 0 };
        let fills = std::iter::repeat_n(fill, fill_count);
        let values = limbs.iter().copied().chain(fills);
        let fields = values
            .zip((placed_at..).step_by(64))
            .map(|(value, start)| Field {
                value,
                start,
                end: start + 64,
            });
        let fields: Vec<Field> = fields.collect();
        (read_from..read_from + total)
            .step_by(64)
            .map(|start| self.slice(&fields, start, start + 64, TypeId::I64))
            .collect()
    }

    /// The highest limb that differs decides. Only the top one has a sign.
    fn compare(&mut self, predicate: IntPredicate, left: Typed, right: Typed) -> Value {
        let unsigned = predicate.unsigned();
        let sign = if predicate.is_signed() {
            Sign::Signed
        } else {
            Sign::Unsigned
        };
        let left = self.limbs(left, sign);
        let right = self.limbs(right, sign);
        let top = left.len() - 1;
        let predicate_at = |index: usize| if index == top { predicate } else { unsigned };
        let mut result = self.builder.icmp(predicate_at(0), left[0], right[0]);
        for index in 1..=top {
            let is_equal = self
                .builder
                .icmp(IntPredicate::Eq, left[index], right[index]);
            let here = self
                .builder
                .icmp(predicate_at(index), left[index], right[index]);
            result = self.builder.select(is_equal, result, here);
        }
        result
    }

    fn convert(&mut self, op: CastOp, value: Typed, ty: TypeId) -> Result<Value> {
        let types = &self.builder.module.types;
        let from = types.bits(value.ty);
        let to = types.bits(ty);
        let address = types.size_type();
        let sign = match op {
            CastOp::SiToFp | CastOp::SExt => Sign::Signed,
            _ => Sign::Unsigned,
        };
        Ok(match op {
            CastOp::UiToFp | CastOp::SiToFp if from > 64 => {
                self.call(Purpose::Convert(op), ty, &[value], |builder, values| {
                    wide::to_float(builder, op, values[0], ty)
                })?
            }
            CastOp::FpToUi | CastOp::FpToSi if to > 64 => {
                self.call(Purpose::Convert(op), ty, &[value], |builder, values| {
                    wide::from_float(builder, op, values[0], ty)
                })?
            }
            CastOp::UiToFp | CastOp::SiToFp | CastOp::IntToPtr => {
                let limb = self.limbs(value, sign)[0];
                let ty = self.value_type(ty)?;
                self.builder.cast(op, limb, ty)
            }
            CastOp::FpToUi | CastOp::FpToSi | CastOp::PtrToInt => {
                let native = if op == CastOp::PtrToInt {
                    address
                } else {
                    limb_type(to)
                };
                let value = Typed {
                    value: self.builder.cast(op, value.value, native),
                    ty: native,
                };
                self.resize(value, ty, Sign::Unsigned)
            }
            _ => self.resize(value, ty, sign),
        })
    }

    fn resize(&mut self, value: Typed, ty: TypeId, sign: Sign) -> Value {
        let from = self.builder.module.types.bits(value.ty);
        let to = self.builder.module.types.bits(ty);
        let mut limbs = self.limbs(value, sign);
        let count = to.div_ceil(64) as usize;
        limbs[0] = self.builder.resize_as(limbs[0], limb_type(to), sign);
        if limbs.len() < count {
            let fill = if sign == Sign::Signed {
                self.builder.shift(AShr, limbs[limbs.len() - 1], 63)
            } else {
                self.builder.zero(TypeId::I64)
            };
            limbs.resize(count, fill);
        }
        limbs.truncate(count);
        if sign == Sign::Signed || to < from {
            self.wrap(limbs, ty)
        } else {
            self.join(&limbs)
        }
    }

    /// Switches on the number of the case that matches.
    pub(super) fn wide_switch(&mut self, id: InstId, operands: &[Typed]) -> Result<Rewrite> {
        let mut selector = self.builder.zero(TypeId::I32);
        for index in (2..operands.len()).step_by(2) {
            self.builder.check_growth()?;
            let matches = self.compare(IntPredicate::Eq, operands[0], operands[index]);
            let number = self.builder.number(TypeId::I32, index as i64 / 2);
            selector = self.builder.select(matches, number, selector);
            self.builder.body.operands_mut(id)[index] = number;
        }
        self.builder.body.operands_mut(id)[0] = selector;
        Ok(Rewrite::Keep)
    }

    /// Calls a helper that is written in the old types, and is lowered in its turn.
    fn call(
        &mut self,
        purpose: Purpose,
        ty: TypeId,
        arguments: &[Typed],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<Value> {
        let parameters: Vec<TypeId> = arguments.iter().map(|argument| argument.ty).collect();
        let function = self
            .builder
            .module
            .helper(purpose, ty, &parameters, build)?;
        let mut operands =
            Operands::from_slice(&[self.builder.module.address_of_function(function)]);
        operands.extend(arguments.iter().map(|argument| argument.value));
        let ty = self.value_type(ty)?;
        Ok(self.builder.push(Op::Call, ty, &operands))
    }
}
