//! Short ways to say what several expansions need. All work on any width, and lane by lane.

use rspirv::spirv::OpenclStd100Op as Cl;

use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Builder, CastOp, Constant, FloatPredicate, InstId, IntPredicate, Op, Operands,
    Rewrite, Space, TypeId, Value,
};

impl Builder<'_> {
    /// If the replacement of `id` is the last instruction made since there were `mark` of them, moves
    /// it into `id`. That spares the function a search for the users of `id`.
    pub fn in_place(&mut self, id: InstId, mark: usize, rewrite: Rewrite) -> Rewrite {
        let last = InstId::at(self.body.insts.len() - 1);
        let is_decorated = self
            .body
            .decorations
            .last()
            .is_some_and(|&(decorated, _)| decorated == last);
        match rewrite {
            Rewrite::Replace(value)
                if value == last.into() && self.body.insts.len() > mark && !is_decorated =>
            {
                self.body.blocks[self.block].pop();
                self.body[id] = self.body[last];
                Rewrite::Keep
            }
            _ => rewrite,
        }
    }

    /// The width of a scalar, or of each lane.
    pub fn width(&self, value: Value) -> u32 {
        self.module
            .types
            .bits(self.module.types.scalar(self.type_of(value)))
    }

    /// Integers of this width, in as many lanes as `shape` has.
    pub fn integers_like(&mut self, shape: Value, bits: u32) -> TypeId {
        let (shape, element) = (self.type_of(shape), self.module.types.int(bits));
        self.module.types.shaped_like(shape, element)
    }

    pub fn with_width(&mut self, value: Value, bits: u32, sign: Sign) -> Value {
        let ty = self.integers_like(value, bits);
        self.resize_as(value, ty, sign)
    }

    /// Truncates or extends an integer, or each lane of a vector of them.
    pub fn resize_as(&mut self, value: Value, ty: TypeId, sign: Sign) -> Value {
        let narrows = self.module.types.bits(ty) < self.module.types.bits(self.type_of(value));
        let op = match sign {
            _ if narrows => CastOp::Trunc,
            Sign::Signed => CastOp::SExt,
            Sign::Unsigned => CastOp::ZExt,
        };
        self.cast(op, value, ty)
    }

    /// The integer constant in which exactly the bits that `is_set` accepts are set.
    pub fn pattern(&mut self, ty: TypeId, is_set: impl Fn(u32) -> bool) -> Value {
        let element = self.module.types.scalar(ty);
        let bits = self.module.types.bits(element);
        let mut limbs = vec![0u64; bits.div_ceil(64) as usize];
        (0..bits)
            .filter(|&bit| is_set(bit))
            .for_each(|bit| limbs[bit as usize / 64] |= 1 << (bit % 64));
        let constant = if bits > 64 {
            Constant::Wide(limbs.into())
        } else {
            Constant::Bits(limbs[0])
        };
        let scalar = self.module.constants.intern(element, constant);
        match self.module.types.lanes(ty) {
            Some(len) => self
                .module
                .constants
                .intern(ty, Constant::Composite(vec![scalar; len as usize].into())),
            None => scalar,
        }
    }

    /// The least and the greatest integer of `bits` bits, in a type that is at least as wide.
    pub fn bounds(&mut self, ty: TypeId, bits: u32, sign: Sign) -> (Value, Value) {
        let is_signed = sign == Sign::Signed;
        let magnitude = bits - u32::from(is_signed);
        let least = self.pattern(ty, |bit| is_signed && bit >= magnitude);
        let greatest = self.pattern(ty, |bit| bit < magnitude);
        (least, greatest)
    }

    /// Two to the power `exponent`, as a float; infinity if that is too large.
    pub fn power_of_two(&mut self, ty: TypeId, exponent: u32) -> Value {
        let float = self.module.types.scalar(ty);
        self.number(ty, encode_power_of_two(float, exponent))
    }

    pub fn minus_power_of_two(&mut self, ty: TypeId, exponent: u32) -> Value {
        let float = self.module.types.scalar(ty);
        let sign = 1 << (self.module.types.bits(float) - 1);
        self.number(ty, sign | encode_power_of_two(float, exponent))
    }

    /// A float cut to a whole number, or the nearest bound of `ty`. A NaN gives zero.
    pub fn saturate_to_integer(&mut self, value: Value, ty: TypeId, sign: Sign) -> Value {
        let float = self.type_of(value);
        let bits = self.module.types.bits(self.module.types.scalar(ty));
        let (least, greatest) = self.bounds(ty, bits, sign);
        let (upper, lower, op) = match sign {
            Sign::Signed => (
                self.power_of_two(float, bits - 1),
                self.minus_power_of_two(float, bits - 1),
                CastOp::FpToSi,
            ),
            Sign::Unsigned => (
                self.power_of_two(float, bits),
                self.zero(float),
                CastOp::FpToUi,
            ),
        };
        let is_above = self.fcmp(FloatPredicate::Oge, value, upper);
        let is_below = self.fcmp(FloatPredicate::Ole, value, lower);
        let is_nan = self.fcmp(FloatPredicate::Uno, value, value);
        let zero = self.zero(ty);
        let result = self.cast(op, value, ty);
        let result = self.select(is_above, greatest, result);
        let result = self.select(is_below, least, result);
        self.select(is_nan, zero, result)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(BinaryOp::Xor, value, -1)
    }

    pub fn is_negative(&mut self, value: Value) -> Value {
        self.icmp_with(IntPredicate::Slt, value, 0)
    }

    pub fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let zero = self.zero(self.type_of(value));
        let negated = self.binary(BinaryOp::Sub, zero, value);
        self.select(condition, negated, value)
    }

    /// A shift by a constant, which may be zero.
    pub fn shift(&mut self, op: BinaryOp, value: Value, amount: u32) -> Value {
        if amount == 0 {
            value
        } else {
            self.binary_with(op, value, amount.into())
        }
    }

    /// The bits of a float or pointer as an integer.
    pub fn bits_of(&mut self, value: Value) -> Value {
        let ty = self.integers_like(value, self.width(value));
        let is_pointer = self.module.types.holds_pointers(self.type_of(value));
        self.cast(
            if is_pointer {
                CastOp::PtrToInt
            } else {
                CastOp::Bitcast
            },
            value,
            ty,
        )
    }

    /// The reverse of [`Self::bits_of`].
    pub fn bits_as(&mut self, bits: Value, ty: TypeId) -> Value {
        self.cast(
            if self.module.types.holds_pointers(ty) {
                CastOp::IntToPtr
            } else {
                CastOp::Bitcast
            },
            bits,
            ty,
        )
    }

    /// An OpenCL.std instruction whose result has the type of its first operand.
    pub fn opencl(&mut self, op: Cl, operands: &[Value]) -> Value {
        self.push(Op::OpenCl(op), self.type_of(operands[0]), operands)
    }

    /// A pointer plus `index` times `stride` bytes.
    pub fn advance(&mut self, pointer: Value, index: Value, stride: u64) -> Value {
        self.push(Op::offset(stride), self.type_of(pointer), &[pointer, index])
    }

    pub fn space_of(&self, pointer: Value) -> Option<Space> {
        self.module.types.space(self.type_of(pointer))
    }

    /// Every lane of a vector; a scalar is its own only lane.
    pub fn lanes_of(&mut self, value: Value) -> Operands {
        match self.module.types.lanes(self.type_of(value)) {
            Some(len) => (0..len).map(|lane| self.extract(value, lane)).collect(),
            None => Operands::from_slice(&[value]),
        }
    }

    /// The reverse of [`Self::lanes_of`].
    pub fn of_lanes(&mut self, ty: TypeId, lanes: &[Value]) -> Value {
        if self.module.types.lanes(ty).is_some() {
            self.construct(ty, lanes)
        } else {
            lanes[0]
        }
    }
}

/// The stored bits of the significand of a scalar float.
pub fn fraction_bits(float: TypeId) -> u32 {
    match float {
        TypeId::BF16 => 7,
        TypeId::F16 => 10,
        TypeId::F32 => 23,
        _ => 52,
    }
}

pub fn exponent_bias(float: TypeId) -> u32 {
    match float {
        TypeId::F16 => 15,
        TypeId::BF16 | TypeId::F32 => 127,
        _ => 1023,
    }
}

fn encode_power_of_two(float: TypeId, exponent: u32) -> i64 {
    let bias = exponent_bias(float);
    i64::from(exponent.min(bias + 1) + bias) << fraction_bits(float)
}

/// The alignment of an address `offset` bytes past one with alignment `align`.
pub fn align_at(align: u32, offset: u64) -> u32 {
    1 << (u64::from(align.max(1)) | offset).trailing_zeros()
}
