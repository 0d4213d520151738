//! What proves that an index stays inside its array.
//!
//! An access chain is a claim about bounds. A driver may believe each index, and then loses a store
//! to `rows[0][5]` that was meant for `rows[1][1]`. LLVM's addresses make no such claim.

use rspirv::spirv::OpenclStd100Op;

use super::{
    BinaryOp, BlockId, Body, CastOp, Constant, InstId, IntPredicate, Member, Module, Op, TypeId,
    Value,
};

/// The values that an integer can have, taken as signed. The ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub min: i128,
    pub max: i128,
}

impl Interval {
    pub fn exactly(number: i128) -> Self {
        Self {
            min: number,
            max: number,
        }
    }

    pub fn up_to(max: i128) -> Self {
        Self { min: 0, max }
    }

    /// Every integer of this width.
    fn of_width(bits: u32) -> Self {
        let max = (1 << (bits.clamp(1, 64) - 1)) - 1;
        Self { min: -max - 1, max }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            min: self.min.saturating_add(other.min),
            max: self.max.saturating_add(other.max),
        }
    }

    pub fn times(self, factor: i128) -> Self {
        Self::exactly(self.min.saturating_mul(factor))
            .hull(Self::exactly(self.max.saturating_mul(factor)))
    }

    fn hull(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The value as a register of this width holds it, where it may have wrapped.
    pub fn wrapped(self, bits: u32) -> Self {
        let all = Self::of_width(bits);
        if all.hull(self) == all { self } else { all }
    }

    /// The same bits, taken as unsigned.
    fn unsigned(self, bits: u32) -> Self {
        if self.min >= 0 {
            self
        } else {
            Self::up_to((1 << bits) - 1)
        }
    }
}

impl Body {
    /// The values of a scalar integer of up to 64 bits, as far as `depth` levels of instructions tell.
    pub fn interval(&self, module: &Module, value: Value, depth: u32) -> Interval {
        let bits = module.types.bits(self.type_of(&module.constants, value));
        if let Some(number) = module.constants.signed(&module.types, value) {
            return Interval::exactly(number.into());
        }
        let (Some(id), 1..) = (value.as_inst(), depth) else {
            return Interval::of_width(bits);
        };
        let operands = self.operands(id);
        let operand = |index: usize| self.interval(module, operands[index], depth - 1);
        let known = match self[id].op {
            Op::Cast(CastOp::SExt | CastOp::Trunc) => Some(operand(0)),
            Op::Cast(CastOp::ZExt) => Some(
                operand(0).unsigned(
                    module
                        .types
                        .bits(self.type_of(&module.constants, operands[0])),
                ),
            ),
            Op::Select => Some(operand(1).hull(operand(2))),
            Op::Binary(op) => binary(op, operand(0), operand(1), bits),
            Op::Phi => self.counter(module, id),
            Op::OpenCl(OpenclStd100Op::u_min) => Some(Interval::up_to(
                operand(0)
                    .unsigned(bits)
                    .max
                    .min(operand(1).unsigned(bits).max),
            )),
            _ => None,
        };
        known.map_or(Interval::of_width(bits), |known| known.wrapped(bits))
    }

    /// Whether the instructions nearby show that an integer is a multiple of a power of two.
    pub fn is_multiple(&self, module: &Module, value: Value, power: u32) -> bool {
        const DEPTH: u32 = 6;
        self.trailing_zeros(module, value, DEPTH) >= power.ilog2()
    }

    fn trailing_zeros(&self, module: &Module, value: Value, depth: u32) -> u32 {
        let (Some(id), 1..) = (value.as_inst(), depth) else {
            return module.constants.bits(value).map_or(0, u64::trailing_zeros);
        };
        let operands = self.operands(id);
        let of = |index: usize| self.trailing_zeros(module, operands[index], depth - 1);
        match self[id].op {
            Op::Cast(CastOp::ZExt | CastOp::SExt) => of(0),
            Op::Binary(BinaryOp::Shl) => module.constants.bits(operands[1]).unwrap_or(0) as u32,
            Op::Binary(BinaryOp::Mul | BinaryOp::And) => of(0).max(of(1)),
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) => of(0).min(of(1)),
            _ => 0,
        }
    }

    /// The values of a phi that counts up from a constant, in a loop whose last block tests for a constant end.
    fn counter(&self, module: &Module, phi: InstId) -> Option<Interval> {
        let number = |value| {
            module
                .constants
                .signed(&module.types, value)
                .map(i128::from)
        };
        let (first, next, latch) = match *self.operands(phi) {
            [first, _, next, latch] | [next, latch, first, _] if number(first).is_some() => {
                (number(first)?, next, latch.as_block()?)
            }
            _ => return None,
        };
        let step = match (self[next.as_inst()?].op, self.operands(next.as_inst()?)) {
            (Op::Binary(BinaryOp::Add), &[counter, step]) if counter == phi.into() => number(step)?,
            _ => return None,
        };
        let (tested, predicate, end) = self.condition_to_repeat(latch, phi)?;
        // The value of `next` for which the test fails.
        let end = if tested == next {
            number(end)?
        } else if tested == phi.into() {
            number(end)? + step
        } else {
            return None;
        };
        let stops_at_end = match predicate {
            IntPredicate::Ult | IntPredicate::Slt => true,
            IntPredicate::Ne => step > 0 && (end - first) % step == 0,
            _ => false,
        };
        let last_sum = Interval::up_to(end + step);
        let cannot_wrap = last_sum.wrapped(module.types.bits(self[phi].ty)) == last_sum;
        if !(stops_at_end && cannot_wrap && step > 0 && (0..end).contains(&first)) {
            return None;
        }
        Some(Interval {
            min: first,
            max: first + (end - 1 - first) / step * step,
        })
    }

    /// The comparison under which `latch` branches to the block of `phi`.
    fn condition_to_repeat(
        &self,
        latch: BlockId,
        phi: InstId,
    ) -> Option<(Value, IntPredicate, Value)> {
        const MAX_PHIS: usize = 32;
        let branch = *self.blocks[latch].last()?;
        let (Op::BranchIf, &[condition, if_true, if_false]) =
            (self[branch].op, self.operands(branch))
        else {
            return None;
        };
        let condition = condition.as_inst()?;
        let (Op::ICmp(predicate), &[left, right]) = (self[condition].op, self.operands(condition))
        else {
            return None;
        };
        let holds_phi = |target: Value| {
            target.as_block().is_some_and(|block| {
                self.blocks[block]
                    .iter()
                    .take(MAX_PHIS)
                    .any(|&id| id == phi)
            })
        };
        match (holds_phi(if_true), holds_phi(if_false), predicate) {
            (true, false, _) => Some((left, predicate, right)),
            (false, true, IntPredicate::Eq) => Some((left, IntPredicate::Ne, right)),
            _ => None,
        }
    }
}

/// The result before it wraps.
fn binary(op: BinaryOp, left: Interval, right: Interval, bits: u32) -> Option<Interval> {
    let (unsigned_left, unsigned_right) = (left.unsigned(bits), right.unsigned(bits));
    let shifts = right.min >= 0 && right.max < bits.into();
    Some(match op {
        BinaryOp::Add => left.plus(right),
        BinaryOp::Sub => left.plus(right.times(-1)),
        BinaryOp::Mul => left.times(right.min).hull(left.times(right.max)),
        BinaryOp::Shl if shifts => left.times(1 << right.min).hull(left.times(1 << right.max)),
        BinaryOp::LShr if shifts => Interval::up_to(unsigned_left.max >> right.min),
        BinaryOp::AShr if shifts && left.min >= 0 => Interval::up_to(left.max >> right.min),
        BinaryOp::And => Interval::up_to(unsigned_left.max.min(unsigned_right.max)),
        BinaryOp::Or | BinaryOp::Xor => {
            let largest = unsigned_left.max.max(unsigned_right.max) as u128;
            Interval::up_to((largest + 1).next_power_of_two() as i128 - 1)
        }
        BinaryOp::UDiv if right.min > 0 => Interval::up_to(unsigned_left.max / right.min),
        BinaryOp::URem if right.min > 0 => Interval::up_to(right.max - 1),
        BinaryOp::SRem if right.min > 0 && left.min >= 0 => Interval::up_to(right.max - 1),
        _ => return None,
    })
}

/// Which ends of an object are those of the variable that holds it. No access may pass those, so
/// any index into `int table[16]` is in range, and any that is not negative into a last member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edges {
    start: bool,
    end: bool,
}

impl Edges {
    pub const BOTH: Self = Self {
        start: true,
        end: true,
    };

    /// Those of what a typed pointer points to.
    pub fn of_pointee(module: &Module, body: &Body, mut pointer: Value) -> Self {
        if let Some(id) = pointer.as_inst()
            && body[id].op == Op::Cast(CastOp::Space)
        {
            pointer = body.operands(id)[0];
        }
        let is_variable = match (pointer.as_inst(), module.constants.get(pointer)) {
            // An alloca with a count points only to its first element.
            (Some(id), _) => matches!((body[id].op, body.operands(id)), (Op::Alloca { .. }, [])),
            // The definition of an import may be longer than its declaration.
            (_, Some(&Constant::Global(id))) => module.globals[id].initializer.is_some(),
            _ => false,
        };
        if is_variable {
            Self::BOTH
        } else {
            Self::default()
        }
    }

    /// Those of a member or element, where `self` has those of `whole`. `part` is none for a variable index.
    pub fn of_part(self, module: &Module, whole: TypeId, part: Option<Member>) -> Self {
        let Some(part) = part else {
            return Self::default();
        };
        let part_end = part.offset.wrapping_add(module.types.size(part.ty));
        Self {
            start: self.start && part.offset == 0,
            end: self.end && part_end == module.types.size(whole),
        }
    }

    /// Whether an index with these values stays inside an array of `len` elements.
    pub fn confine(self, index: Interval, len: u64) -> bool {
        (self.start || index.min >= 0) && (self.end || index.max < len.into())
    }

    /// The bytes that a pointer to a part of `whole` may reach. `part` is none for a variable index. A
    /// driver takes a pointer that is moved from an array's element for another of its elements, so only
    /// a member of a struct, and an element of an array that has no neighbours, have no such limit.
    pub fn room_in(self, module: &Module, whole: TypeId, part: Option<Member>) -> Option<u64> {
        let types = &module.types;
        if self.is_whole() || types.as_struct(whole).is_some() {
            return None;
        }
        Some(match part {
            Some(part) => types.size(whole).saturating_sub(part.offset),
            None => types.size(types.part(whole, 0)?.ty),
        })
    }

    /// Whether the object is all of its variable.
    pub fn is_whole(self) -> bool {
        self == Self::BOTH
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute(op: BinaryOp, left: i8, right: i8) -> Option<i8> {
        let (unsigned_left, unsigned_right) = (left as u8, right as u8);
        match op {
            BinaryOp::Add => Some(left.wrapping_add(right)),
            BinaryOp::Sub => Some(left.wrapping_sub(right)),
            BinaryOp::Mul => Some(left.wrapping_mul(right)),
            BinaryOp::Shl => left.checked_shl(unsigned_right.into()),
            BinaryOp::LShr => Some(unsigned_left.checked_shr(unsigned_right.into())? as i8),
            BinaryOp::AShr => left.checked_shr(unsigned_right.into()),
            BinaryOp::And => Some(left & right),
            BinaryOp::Or => Some(left | right),
            BinaryOp::Xor => Some(left ^ right),
            BinaryOp::UDiv => Some(unsigned_left.checked_div(unsigned_right)? as i8),
            BinaryOp::URem => Some(unsigned_left.checked_rem(unsigned_right)? as i8),
            _ => left.checked_rem(right),
        }
    }

    #[test]
    fn an_interval_holds_every_result() {
        use BinaryOp::*;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut informative = 0;
        for _ in 0..2000 {
            let mut ends = || {
                let mut ends = [(); 2].map(|()| rng.i8(..) >> rng.u8(..6));
                ends.sort_unstable();
                ends
            };
            let (left, right) = (ends(), ends());
            let interval = |[min, max]: [i8; 2]| Interval {
                min: min.into(),
                max: max.into(),
            };
            for op in [
                Add, Sub, Mul, Shl, LShr, AShr, And, Or, Xor, UDiv, URem, SRem,
            ] {
                let Some(known) = binary(op, interval(left), interval(right), 8) else {
                    continue;
                };
                let known = known.wrapped(8);
                informative += usize::from(known != Interval::of_width(8));
                for _ in 0..20 {
                    let (x, y) = (rng.i8(left[0]..=left[1]), rng.i8(right[0]..=right[1]));
                    let result = compute(op, x, y).unwrap();
                    assert!(
                        (known.min..=known.max).contains(&result.into()),
                        "{x} {op:?} {y} is outside {known:?}"
                    );
                }
            }
        }
        assert!(informative > 5000);
    }
}
