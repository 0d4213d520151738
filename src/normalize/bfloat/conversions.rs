//! From `bfloat` to `float` and back, and from any number to `bfloat` with one rounding.
//!
//! Rounding to `float` first could land on the middle between two `bfloat`s, and lose which side the number was on.
//! So that step rounds *to odd*: toward zero, with the lowest bit set if anything was dropped.

use rspirv::spirv::{FPRoundingMode, Op as Spv, OpenclStd100Op as Cl};

use super::Expansion;
use crate::error::Result;
use crate::ir::intrinsics::{Extreme, Sign};
use crate::ir::shorthand::{exponent_bias, fraction_bits};
use crate::ir::{BinaryOp, Builder, CastOp, FloatPredicate, IntPredicate, Op, TypeId, Value};
use crate::normalize::intrinsics::integer;
use crate::operations::signature::SINGLES;
use crate::operations::{self, Request, bfloat};

/// How many digits are kept after the first: over two more than a `bfloat` has, and few enough for a subnormal `float`.
const KEPT_DIGITS: u32 = 12;

impl Expansion<'_, '_> {
    pub(super) fn widen(&mut self, value: Value) -> Result<Value> {
        let floats = self.like(value, TypeId::F32);
        if let Some(bits) = self.builder.module.constants.bits(value) {
            return Ok(self.builder.number(floats, (bits << 16) as i64));
        }
        if self.is_native {
            return Ok(self.builder.cast(CastOp::FpResize, value, floats));
        }
        let bits = self.builder.bits_of(value);
        if !self.suits_instruction(floats) {
            return Ok(bfloat::widen(self.builder, bits));
        }
        let request = Request::new(Op::Core(Spv::ConvertBF16ToFINTEL), floats, &[bits]);
        operations::write(self.builder, self.requirements, request)
    }

    pub(super) fn narrow(&mut self, float: Value) -> Result<Value> {
        self.narrow_by(float, FPRoundingMode::RTE)
    }

    pub(super) fn narrow_by(&mut self, float: Value, mode: FPRoundingMode) -> Result<Value> {
        let (ty, integers) = (
            self.like(float, TypeId::BF16),
            self.like(float, TypeId::I16),
        );
        let is_nearest = mode == FPRoundingMode::RTE;
        if is_nearest && self.is_native {
            return Ok(self.builder.cast(CastOp::FpResize, float, ty));
        }
        let bits = if is_nearest && self.suits_instruction(self.builder.type_of(float)) {
            let request = Request::new(Op::Core(Spv::ConvertFToBF16INTEL), integers, &[float]);
            operations::write(self.builder, self.requirements, request)?
        } else {
            bfloat::narrow(self.builder, float, mode)
        };
        Ok(self.builder.bits_as(bits, ty))
    }

    /// Whether Intel's conversions could take these floats. Only plain instructions are split into lanes later.
    fn suits_instruction(&self, floats: TypeId) -> bool {
        let types = &self.builder.module.types;
        SINGLES.contains(types, floats) && !types.target().runs_shaders()
    }

    /// Any number as a `float`.
    pub(super) fn round_to_odd(&mut self, cast: CastOp, number: Value) -> Value {
        let floats = self.like(number, TypeId::F32);
        let width = self.builder.width(number);
        match cast {
            CastOp::FpResize if width > 32 => {
                let short = self.shorten_double(number);
                self.builder.cast(cast, short, floats)
            }
            CastOp::SiToFp | CastOp::UiToFp if width > fraction_bits(TypeId::F32) + 1 => {
                let nearest = self.builder.cast(cast, number, floats);
                let short = self.shorten_integer(number, nearest);
                self.builder.cast(cast, short, floats)
            }
            _ => self.builder.cast(cast, number, floats),
        }
    }

    /// Given the float nearest to a number, and on which side of it the number lies.
    fn make_odd(&mut self, nearest: Value, is_above: Value, is_below: Value) -> Value {
        let builder = &mut *self.builder;
        let bits = builder.bits_of(nearest);
        let integers = builder.type_of(bits);
        let is_negative = builder.is_negative(bits);
        let overshoots = builder.select(is_negative, is_above, is_below);
        let is_inexact = builder.binary(BinaryOp::Or, is_above, is_below);
        let [excess, lowest] =
            [overshoots, is_inexact].map(|truth| builder.cast(CastOp::ZExt, truth, integers));
        let truncated = builder.binary(BinaryOp::Sub, bits, excess);
        let odd = builder.binary(BinaryOp::Or, truncated, lowest);
        builder.bits_as(odd, builder.type_of(nearest))
    }

    /// Rounds an integer of either sign to so few digits that a float holds it. `nearest` tells how many it has.
    fn shorten_integer(&mut self, integer: Value, nearest: Value) -> Value {
        let builder = &mut *self.builder;
        let ty = builder.type_of(integer);
        let bits = builder.bits_of(nearest);
        let raised = builder.shift(BinaryOp::LShr, bits, fraction_bits(TypeId::F32));
        let exponent = builder.binary_with(BinaryOp::And, raised, 0xFF);
        let exponent = builder.resize_as(exponent, ty, Sign::Unsigned);
        let least = builder.number(ty, (exponent_bias(TypeId::F32) + KEPT_DIGITS).into());
        let is_long = builder.icmp(IntPredicate::Ugt, exponent, least);
        let exponent = builder.select(is_long, exponent, least);
        let dropped = builder.binary(BinaryOp::Sub, exponent, least);
        drop_to_odd(builder, integer, dropped)
    }

    /// Brings a double into a float's range and digits. This works on the bits, since Mesa takes a conversion to
    /// `float` and back for the identity.
    fn shorten_double(&mut self, double: Value) -> Value {
        /// Below half of the least `bfloat`, and still a `float`.
        const TINY: f64 = f32::from_bits(1 << 8) as f64;
        const HUGE: f64 = f32::MAX as f64;
        let builder = &mut *self.builder;
        let bits = builder.bits_of(double);
        let integers = builder.type_of(bits);
        let [tiny, huge, infinity] = [TINY, HUGE, f64::INFINITY]
            .map(|bound| builder.number(integers, bound.to_bits() as i64));
        let magnitude = builder.binary_with(BinaryOp::And, bits, i64::MAX);
        let clamped = integer::extreme(builder, Extreme::Max, Sign::Unsigned, magnitude, tiny);
        let clamped = integer::extreme(builder, Extreme::Min, Sign::Unsigned, clamped, huge);
        let dropped = builder.number(integers, (fraction_bits(TypeId::F64) - KEPT_DIGITS).into());
        let short = drop_to_odd(builder, clamped, dropped);
        let sign = builder.binary(BinaryOp::Xor, bits, magnitude);
        let short = builder.binary(BinaryOp::Or, short, sign);
        let is_zero = builder.icmp_with(IntPredicate::Eq, magnitude, 0);
        let is_no_number = builder.icmp(IntPredicate::Uge, magnitude, infinity);
        let stays = builder.binary(BinaryOp::Or, is_zero, is_no_number);
        let bits = builder.select(stays, bits, short);
        builder.bits_as(bits, builder.type_of(double))
    }

    /// The product of two `bfloat`s has few enough digits for a `float`. So the sum has one rounding error, and
    /// taking the sum from the larger term first gives that error exactly.
    pub(super) fn fused_multiply_add(
        &mut self,
        [left, right, addend]: [Value; 3],
    ) -> Result<Value> {
        let [left, right, addend] = [self.widen(left)?, self.widen(right)?, self.widen(addend)?];
        let builder = &mut *self.builder;
        let floats = builder.type_of(left);
        let sum = builder.opencl(Cl::fma, &[left, right, addend]);
        let minus_sum = builder.push(Op::FNeg, floats, &[sum]);

        let product_rest = builder.opencl(Cl::fma, &[left, right, minus_sum]);
        let error_by_product = builder.binary(BinaryOp::FAdd, product_rest, addend);
        let addend_rest = builder.binary(BinaryOp::FSub, addend, sum);
        let error_by_addend = builder.opencl(Cl::fma, &[left, right, addend_rest]);

        let product = builder.binary(BinaryOp::FMul, left, right);
        let sizes = [addend, product].map(|term| builder.opencl(Cl::fabs, &[term]));
        let is_addend_larger = builder.fcmp(FloatPredicate::Ogt, sizes[0], sizes[1]);
        let error = builder.select(is_addend_larger, error_by_addend, error_by_product);

        let zero = builder.zero(floats);
        let is_above = builder.fcmp(FloatPredicate::Ogt, error, zero);
        let is_below = builder.fcmp(FloatPredicate::Olt, error, zero);
        let odd = self.make_odd(sum, is_above, is_below);
        self.narrow(odd)
    }
}

/// Clears the lowest `count` bits of an integer, and sets the next one if any of them was set.
fn drop_to_odd(builder: &mut Builder, integer: Value, count: Value) -> Value {
    let ones = builder.number(builder.type_of(integer), -1);
    let kept = builder.binary(BinaryOp::Shl, ones, count);
    let low = builder.not(kept);
    let rest = builder.binary(BinaryOp::And, integer, low);
    let carry = builder.binary(BinaryOp::Add, rest, low);
    let odd = builder.binary(BinaryOp::Or, integer, carry);
    builder.binary(BinaryOp::And, odd, kept)
}
