//! OpenCL's arithmetic on integers of 8 to 64 bits, and signed remainders.

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Spv, OpenclStd100Op as Cl};

use super::glsl;
use crate::ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, Shl, Sub, Xor};
use crate::ir::intrinsics::Sign::{self, Signed, Unsigned};
use crate::ir::{Builder, IntPredicate, Op, Value};
use crate::normalize::{saturating_by_select, shift_right};

/// None if the instruction is not of this family.
pub fn expand(builder: &mut Builder, opcode: Cl, operands: &[Value]) -> Option<Value> {
    Some(match (opcode, operands) {
        (Cl::s_abs, &[value]) => glsl(builder, Glsl::SAbs, &[value]),
        (Cl::u_abs, &[value]) => value,
        (Cl::s_min, _) => glsl(builder, Glsl::SMin, operands),
        (Cl::u_min, _) => glsl(builder, Glsl::UMin, operands),
        (Cl::s_max, _) => glsl(builder, Glsl::SMax, operands),
        (Cl::u_max, _) => glsl(builder, Glsl::UMax, operands),
        (Cl::s_clamp, _) => glsl(builder, Glsl::SClamp, operands),
        (Cl::u_clamp, _) => glsl(builder, Glsl::UClamp, operands),
        (Cl::s_abs_diff, _) => distance(builder, [Glsl::SMax, Glsl::SMin], operands),
        (Cl::u_abs_diff, _) => distance(builder, [Glsl::UMax, Glsl::UMin], operands),
        (Cl::s_add_sat, &[left, right]) => saturating_by_select(builder, Add, Signed, left, right),
        (Cl::u_add_sat, &[left, right]) => {
            saturating_by_select(builder, Add, Unsigned, left, right)
        }
        (Cl::s_sub_sat, &[left, right]) => saturating_by_select(builder, Sub, Signed, left, right),
        (Cl::u_sub_sat, &[left, right]) => {
            saturating_by_select(builder, Sub, Unsigned, left, right)
        }
        (Cl::s_hadd, &[left, right]) => mean_rounded_down(builder, Signed, left, right),
        (Cl::u_hadd, &[left, right]) => mean_rounded_down(builder, Unsigned, left, right),
        (Cl::s_rhadd, &[left, right]) => mean_rounded_up(builder, Signed, left, right),
        (Cl::u_rhadd, &[left, right]) => mean_rounded_up(builder, Unsigned, left, right),
        (Cl::s_mul_hi, &[left, right]) => high_product(builder, Signed, left, right),
        (Cl::u_mul_hi, &[left, right]) => high_product(builder, Unsigned, left, right),
        (Cl::s_mad_hi, &[left, right, addend]) => {
            let high = high_product(builder, Signed, left, right);
            builder.binary(Add, high, addend)
        }
        (Cl::u_mad_hi, &[left, right, addend]) => {
            let high = high_product(builder, Unsigned, left, right);
            builder.binary(Add, high, addend)
        }
        (Cl::s_mad_sat, _) => saturating_multiply_add(builder, Signed, operands),
        (Cl::u_mad_sat, _) => saturating_multiply_add(builder, Unsigned, operands),
        // OpenCL leaves factors of over 24 bits to the implementation.
        (Cl::s_mul24 | Cl::u_mul24, &[left, right]) => builder.binary(Mul, left, right),
        (Cl::s_mad24 | Cl::u_mad24, &[left, right, addend]) => {
            let product = builder.binary(Mul, left, right);
            builder.binary(Add, product, addend)
        }
        (Cl::s_upsample | Cl::u_upsample, &[high, low]) => upsample(builder, high, low),
        _ => return None,
    })
}

/// Vulkan's `OpSRem` is undefined for a negative operand, but its `OpSDiv` is not.
pub fn signed_remainder(builder: &mut Builder, left: Value, right: Value) -> Value {
    let quotient = builder.binary(SDiv, left, right);
    let multiple = builder.binary(Mul, quotient, right);
    builder.binary(Sub, left, multiple)
}

/// The remainder that has the sign of the divisor.
pub fn signed_modulus(builder: &mut Builder, left: Value, right: Value) -> Value {
    let remainder = signed_remainder(builder, left, right);
    let signs = builder.binary(Xor, remainder, right);
    let signs_differ = builder.is_negative(signs);
    let is_inexact = builder.icmp_with(IntPredicate::Ne, remainder, 0);
    let has_wrong_sign = builder.binary(And, signs_differ, is_inexact);
    let corrected = builder.binary(Add, remainder, right);
    builder.select(has_wrong_sign, corrected, remainder)
}

fn distance(builder: &mut Builder, extremes: [Glsl; 2], operands: &[Value]) -> Value {
    let [greater, lesser] = extremes.map(|op| glsl(builder, op, operands));
    builder.binary(Sub, greater, lesser)
}

/// Half of the bits in which two numbers differ.
fn half_difference(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let different = builder.binary(Xor, left, right);
    builder.shift(shift_right(sign), different, 1)
}

fn mean_rounded_down(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let half = half_difference(builder, sign, left, right);
    let common = builder.binary(And, left, right);
    builder.binary(Add, common, half)
}

fn mean_rounded_up(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let half = half_difference(builder, sign, left, right);
    let either = builder.binary(Or, left, right);
    builder.binary(Sub, either, half)
}

fn upsample(builder: &mut Builder, high: Value, low: Value) -> Value {
    let bits = builder.width(low);
    let [high, low] = [high, low].map(|half| builder.with_width(half, 2 * bits, Unsigned));
    let raised = builder.shift(Shl, high, bits);
    builder.binary(Or, raised, low)
}

/// GLSL has extended products for 32 bits only, so drivers are not trusted with others.
fn high_product(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let (ty, bits) = (builder.type_of(left), builder.width(left));
    match bits {
        32 => {
            let opcode = match sign {
                Signed => Spv::SMulExtended,
                Unsigned => Spv::UMulExtended,
            };
            let halves = builder.module.types.tuple(&[ty, ty]);
            let product = builder.push(Op::Core(opcode), halves, &[left, right]);
            builder.extract(product, 1)
        }
        64 => high_product_of_longs(builder, sign, left, right),
        _ => {
            let [left, right] = [left, right].map(|factor| builder.with_width(factor, 32, sign));
            let product = builder.binary(Mul, left, right);
            let high = builder.shift(LShr, product, bits);
            builder.resize_as(high, ty, sign)
        }
    }
}

/// Long multiplication with two digits of 32 bits.
fn high_product_of_longs(builder: &mut Builder, sign: Sign, left: Value, right: Value) -> Value {
    let digits = |builder: &mut Builder, value| {
        let low = builder.binary_with(And, value, u32::MAX.into());
        [low, builder.shift(LShr, value, 32)]
    };
    let multiply_add = |builder: &mut Builder, left, right, addend| {
        let product = builder.binary(Mul, left, right);
        builder.binary(Add, product, addend)
    };
    let [left_low, left_high] = digits(builder, left);
    let [right_low, right_high] = digits(builder, right);
    let lowest = builder.binary(Mul, left_low, right_low);
    let carry = builder.shift(LShr, lowest, 32);
    let middle = multiply_add(builder, left_high, right_low, carry);
    let [middle, first_carry] = digits(builder, middle);
    let middle = multiply_add(builder, left_low, right_high, middle);
    let second_carry = builder.shift(LShr, middle, 32);
    let carries = builder.binary(Add, first_carry, second_carry);
    let mut high = multiply_add(builder, left_high, right_high, carries);
    if sign == Signed {
        // A negative factor was taken to be 2^64 more than it is.
        for (factor, other) in [(left, right), (right, left)] {
            let ones_if_negative = builder.shift(AShr, factor, 63);
            let excess = builder.binary(And, ones_if_negative, other);
            high = builder.binary(Sub, high, excess);
        }
    }
    high
}

/// Computes in two halves. The result fits if the upper one only extends the lower one.
fn saturating_multiply_add(builder: &mut Builder, sign: Sign, operands: &[Value]) -> Value {
    let (left, right, addend) = (operands[0], operands[1], operands[2]);
    let (ty, bits) = (builder.type_of(left), builder.width(left));
    let product = builder.binary(Mul, left, right);
    let low = builder.binary(Add, product, addend);
    let carries = builder.icmp(IntPredicate::Ult, low, product);
    let high = high_product(builder, sign, left, right);
    let incremented = builder.binary_with(Add, high, 1);
    let high = builder.select(carries, incremented, high);
    let (least, greatest) = builder.bounds(ty, bits, sign);
    if sign == Unsigned {
        let fits = builder.icmp_with(IntPredicate::Eq, high, 0);
        return builder.select(fits, low, greatest);
    }
    let above_addend = builder.shift(AShr, addend, bits - 1);
    let high = builder.binary(Add, high, above_addend);
    let above_low = builder.shift(AShr, low, bits - 1);
    let fits = builder.icmp(IntPredicate::Eq, high, above_low);
    let is_negative = builder.is_negative(high);
    let bound = builder.select(is_negative, least, greatest);
    builder.select(fits, low, bound)
}
