//! Integers of any width, as limbs: one native integer up to 64 bits, and several `i64` beyond.

use rspirv::spirv::OpenclStd100Op as Cl;

use super::bit_fields::Field;
use super::{Lowering, Typed, wide};
use crate::error::{Error, Result};
use crate::ir::BinaryOp::{
    self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor,
};
use crate::ir::helpers::Purpose;
use crate::ir::{Builder, CastOp, InstId, IntPredicate, Op, Operands, Rewrite, TypeId, Value};
use crate::normalize::stand_ins::limb_type;

impl Lowering<'_, '_, '_> {
    /// The limbs of an integer, the lowest first. If `signed`, the last is filled up with the sign.
    pub(super) fn limbs(&mut self, value: Typed, signed: bool) -> Operands {
        let bits = self.b.module.types.bits(value.ty);
        let mut limbs: Operands = match bits {
            1 => return Operands::from_slice(&[self.b.resize(value.value, TypeId::I8, signed)]),
            2..=64 => Operands::from_slice(&[value.value]),
            _ => (0..bits.div_ceil(64))
                .map(|index| self.b.extract(value.value, index))
                .collect(),
        };
        let unused = self.b.width(limbs[0]) * limbs.len() as u32 - bits;
        if let Some(top) = limbs.last_mut().filter(|_| signed) {
            let raised = self.b.shift(Shl, *top, unused);
            *top = self.b.shift(AShr, raised, unused);
        }
        limbs
    }

    /// The integer of these limbs, whose unused bits are zero.
    pub(super) fn join(&mut self, limbs: &[Value]) -> Value {
        if let [limb] = limbs {
            return *limb;
        }
        let ty = self.b.module.types.array(TypeId::I64, limbs.len() as u64);
        self.b.construct(ty, limbs)
    }

    /// The integer of type `ty` in the low bits of these limbs.
    fn wrap(&mut self, mut limbs: Operands, ty: TypeId) -> Value {
        let (bits, top) = (self.b.module.types.bits(ty), limbs.len() - 1);
        if bits == 1 {
            return self.b.resize(limbs[0], ty, false);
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
        let is_wide = self.b.module.types.bits(ty) > 64;
        if is_wide && matches!(op, UDiv | SDiv | URem | SRem) {
            return self.call(Purpose::Divide(op), ty, &[left, right], |b, values| {
                wide::divide(b, op, values)
            });
        }
        let left = self.limbs(left, matches!(op, SDiv | SRem | AShr));
        let right = self.limbs(right, matches!(op, SDiv | SRem));
        let limbs = match op {
            Add | Sub if is_wide => carry_through(self.b, op, &left, &right),
            Mul if is_wide => multiply(self.b, &left, &right),
            Shl | LShr | AShr if is_wide => self.shift(op, &left, right[0]),
            _ => left
                .iter()
                .zip(right)
                .map(|(&left, right)| self.b.binary(op, left, right))
                .collect(),
        };
        Ok(if matches!(op, And | Or | Xor | LShr | UDiv | URem) {
            self.join(&limbs)
        } else {
            self.wrap(limbs, ty)
        })
    }

    fn shift(&mut self, op: BinaryOp, limbs: &[Value], amount: Value) -> Operands {
        let total = 64 * limbs.len() as u32;
        let fill = if op == AShr {
            self.b.shift(AShr, limbs[limbs.len() - 1], 63)
        } else {
            self.b.zero(TypeId::I64)
        };
        let Some(amount) = self.b.module.constants.bits(amount) else {
            return shift_by_variable(self.b, op, limbs, amount, fill);
        };
        let amount = amount.min(total.into()) as u32;
        let (placed_at, read_from) = if op == Shl { (amount, 0) } else { (0, amount) };
        let values = limbs.iter().copied().chain(std::iter::repeat_n(
            fill,
            if op == AShr { limbs.len() } else { 0 },
        ));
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

    /// The highest limb that differs decides.
    fn compare(&mut self, predicate: IntPredicate, left: Typed, right: Typed) -> Value {
        use IntPredicate::{Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let unsigned = match predicate {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            other => other,
        };
        let [left, right] = [left, right].map(|value| self.limbs(value, unsigned != predicate));
        let at = |b: &mut Builder, index: usize| {
            b.icmp(
                if index + 1 == left.len() {
                    predicate
                } else {
                    unsigned
                },
                left[index],
                right[index],
            )
        };
        (1..left.len()).fold(at(self.b, 0), |below, index| {
            let (is_equal, here) = (
                self.b.icmp(Eq, left[index], right[index]),
                at(self.b, index),
            );
            self.b.select(is_equal, below, here)
        })
    }

    fn convert(&mut self, op: CastOp, value: Typed, ty: TypeId) -> Result<Value> {
        let types = &self.b.module.types;
        let (from, to, address) = (types.bits(value.ty), types.bits(ty), types.size_type());
        Ok(match op {
            CastOp::UiToFp | CastOp::SiToFp if from > 64 => {
                self.call(Purpose::Convert(op), ty, &[value], |b, values| {
                    wide::to_float(b, op, values[0], ty)
                })?
            }
            CastOp::FpToUi | CastOp::FpToSi if to > 64 => {
                self.call(Purpose::Convert(op), ty, &[value], |b, values| {
                    wide::from_float(b, op, values[0], ty)
                })?
            }
            CastOp::UiToFp | CastOp::SiToFp | CastOp::IntToPtr => {
                let (limb, ty) = (
                    self.limbs(value, op == CastOp::SiToFp)[0],
                    self.value_type(ty)?,
                );
                self.b.cast(op, limb, ty)
            }
            CastOp::FpToUi | CastOp::FpToSi | CastOp::PtrToInt => {
                let native = if op == CastOp::PtrToInt {
                    address
                } else {
                    limb_type(to)
                };
                let value = Typed {
                    value: self.b.cast(op, value.value, native),
                    ty: native,
                };
                self.resize(value, ty, false)
            }
            _ => self.resize(value, ty, op == CastOp::SExt),
        })
    }

    fn resize(&mut self, value: Typed, ty: TypeId, signed: bool) -> Value {
        let (from, to) = (
            self.b.module.types.bits(value.ty),
            self.b.module.types.bits(ty),
        );
        let (mut limbs, count) = (self.limbs(value, signed), to.div_ceil(64) as usize);
        limbs[0] = self.b.resize(limbs[0], limb_type(to), signed);
        if limbs.len() < count {
            let fill = if signed {
                self.b.shift(AShr, limbs[limbs.len() - 1], 63)
            } else {
                self.b.zero(TypeId::I64)
            };
            limbs.resize(count, fill);
        }
        limbs.truncate(count);
        if signed || to < from {
            self.wrap(limbs, ty)
        } else {
            self.join(&limbs)
        }
    }

    /// Switches on the number of the case that matches.
    pub(super) fn wide_switch(&mut self, id: InstId, operands: &[Typed]) -> Result<Rewrite> {
        let mut selector = self.b.zero(TypeId::I32);
        for index in (2..operands.len()).step_by(2) {
            self.b.check_growth()?;
            let matches = self.compare(IntPredicate::Eq, operands[0], operands[index]);
            let number = self.b.number(TypeId::I32, index as i64 / 2);
            selector = self.b.select(matches, number, selector);
            self.b.body.operands_mut(id)[index] = number;
        }
        self.b.body.operands_mut(id)[0] = selector;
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
        let function = self.b.module.helper(purpose, ty, &parameters, build)?;
        let mut operands = Operands::from_slice(&[self.b.module.address_of_function(function)]);
        operands.extend(arguments.iter().map(|argument| argument.value));
        let ty = self.value_type(ty)?;
        Ok(self.b.push(Op::Call, ty, &operands))
    }
}

/// A sum or difference of two limbs, and its carry or borrow as a number.
fn with_carry(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> (Value, Value) {
    let result = b.binary(op, left, right);
    let carries = if op == Add {
        b.icmp(IntPredicate::Ult, result, left)
    } else {
        b.icmp(IntPredicate::Ult, left, right)
    };
    (result, b.resize(carries, TypeId::I64, false))
}

fn carry_through(b: &mut Builder, op: BinaryOp, left: &[Value], right: &[Value]) -> Operands {
    let (lowest, mut carry) = with_carry(b, op, left[0], right[0]);
    let higher = left.iter().zip(right).skip(1).map(|(&left, &right)| {
        let (partial, first) = with_carry(b, op, left, right);
        let (limb, second) = with_carry(b, op, partial, carry);
        carry = b.binary(Or, first, second);
        limb
    });
    std::iter::once(lowest).chain(higher).collect()
}

/// Long multiplication, which passes over limbs that are known to be zero.
fn multiply(b: &mut Builder, left: &[Value], right: &[Value]) -> Operands {
    let zero = b.zero(TypeId::I64);
    let mut product = Operands::from_elem(zero, left.len());
    for (row, &factor) in left
        .iter()
        .enumerate()
        .filter(|&(_, &factor)| factor != zero)
    {
        let mut carry = zero;
        for (limb, &other) in product[row..].iter_mut().zip(right) {
            let (mut low, mut high) = (zero, zero);
            if other != zero {
                (low, high) = (
                    b.binary(Mul, factor, other),
                    b.opencl(Cl::u_mul_hi, &[factor, other]),
                );
            }
            for addend in [*limb, carry].into_iter().filter(|&addend| addend != zero) {
                let (sum, overflow) = with_carry(b, Add, low, addend);
                (low, high) = (sum, b.binary(Add, high, overflow));
            }
            (*limb, carry) = (low, high);
        }
    }
    product
}

/// Moves whole limbs for each high bit of the amount, and then the bits within them.
fn shift_by_variable(
    b: &mut Builder,
    op: BinaryOp,
    limbs: &[Value],
    amount: Value,
    fill: Value,
) -> Operands {
    // In this order, bits move toward the front.
    let in_order = |limbs: &[Value]| {
        if op == Shl {
            limbs.iter().rev().copied().collect()
        } else {
            Operands::from(limbs)
        }
    };
    let mut limbs = in_order(limbs);
    let behind = |limbs: &[Value], index: usize| limbs.get(index).copied().unwrap_or(fill);
    for distance in (0..=(limbs.len() - 1).ilog2()).map(|bit| 1 << bit) {
        let bit = b.binary_with(And, amount, 64 * distance as i64);
        let moves = b.icmp_with(IntPredicate::Ne, bit, 0);
        limbs = (0..limbs.len())
            .map(|index| b.select(moves, behind(&limbs, index + distance), limbs[index]))
            .collect();
    }
    let (forward, backward) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
    let within = b.binary_with(And, amount, 63);
    let rest = b.binary_with(Xor, within, 63);
    let shifted = (0..limbs.len()).map(|index| {
        // In two steps, since a shift by 64 is undefined.
        let incoming = b.shift(backward, behind(&limbs, index + 1), 1);
        let (own, incoming) = (
            b.binary(forward, limbs[index], within),
            b.binary(backward, incoming, rest),
        );
        b.binary(Or, own, incoming)
    });
    in_order(&shifted.collect::<Operands>())
}
