//! Arithmetic on integers of several 64-bit limbs, the lowest first.

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::ir::BinaryOp::{self, Add, And, LShr, Mul, Or, Shl, Xor};
use crate::ir::intrinsics::Sign;
use crate::ir::{Builder, IntPredicate, Operands, TypeId, Value};

/// A sum or difference of two limbs, and its carry or borrow as a number.
fn with_carry(builder: &mut Builder, op: BinaryOp, left: Value, right: Value) -> (Value, Value) {
    let result = builder.binary(op, left, right);
    let carries = if op == Add {
        builder.icmp(IntPredicate::Ult, result, left)
    } else {
        builder.icmp(IntPredicate::Ult, left, right)
    };
    (
        result,
        builder.resize_as(carries, TypeId::I64, Sign::Unsigned),
    )
}

/// A sum or a difference.
pub(super) fn carry_through(
    builder: &mut Builder,
    op: BinaryOp,
    left: &[Value],
    right: &[Value],
) -> Operands {
    let (lowest, mut carry) = with_carry(builder, op, left[0], right[0]);
    let mut limbs = Operands::from_slice(&[lowest]);
    for (&left, &right) in left.iter().zip(right).skip(1) {
        let (partial, first) = with_carry(builder, op, left, right);
        let (limb, second) = with_carry(builder, op, partial, carry);
        carry = builder.binary(Or, first, second);
        limbs.push(limb);
    }
    limbs
}

/// Long multiplication, which passes over limbs that are known to be zero.
pub(super) fn multiply(builder: &mut Builder, left: &[Value], right: &[Value]) -> Operands {
    let zero = builder.zero(TypeId::I64);
    let mut product = Operands::from_elem(zero, left.len());
    for (row, &factor) in left.iter().enumerate() {
        if factor == zero {
            continue;
        }
        let mut carry = zero;
        for (limb, &other) in product[row..].iter_mut().zip(right) {
            let (mut low, mut high) = (zero, zero);
            if other != zero {
                low = builder.binary(Mul, factor, other);
                high = builder.opencl(Cl::u_mul_hi, &[factor, other]);
            }
            for addend in [*limb, carry].into_iter().filter(|&addend| addend != zero) {
                let (sum, overflow) = with_carry(builder, Add, low, addend);
                low = sum;
                high = builder.binary(Add, high, overflow);
            }
            (*limb, carry) = (low, high);
        }
    }
    product
}

/// Moves whole limbs for each high bit of the amount, and then the bits within them.
pub(super) fn shift_by_variable(
    builder: &mut Builder,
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
        let bit = builder.binary_with(And, amount, 64 * distance as i64);
        let moves = builder.icmp_with(IntPredicate::Ne, bit, 0);
        limbs = (0..limbs.len())
            .map(|index| builder.select(moves, behind(&limbs, index + distance), limbs[index]))
            .collect();
    }
    let (forward, backward) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
    let within = builder.binary_with(And, amount, 63);
    let rest = builder.binary_with(Xor, within, 63);
    let shifted = (0..limbs.len()).map(|index| {
        // In two steps, since a shift by 64 is undefined.
        let incoming = builder.shift(backward, behind(&limbs, index + 1), 1);
        let own = builder.binary(forward, limbs[index], within);
        let incoming = builder.binary(backward, incoming, rest);
        builder.binary(Or, own, incoming)
    });
    in_order(&shifted.collect::<Operands>())
}
