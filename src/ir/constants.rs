//! Interned constants.

use std::fmt;
use std::ops::Index;

use hashbrown::{HashMap, HashSet};

use super::{
    BinaryOp, CastOp, FunctionId, GlobalId, Interner, Type, TypeId, Types, Value, define_id,
};

define_id!(ConstantId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// Undef or poison.
    Undef,
    /// The zero of a pointer, handle, vector or aggregate. A scalar zero is `Bits(0)`.
    Null,
    /// A float, or an integer of up to 64 bits, zero-extended.
    Bits(u64),
    /// A wider integer, low limb first, with as many limbs as its type needs.
    Wide(Box<[u64]>),
    /// An array of 8- to 64-bit integers or floats, in little-endian bytes.
    Data(Box<[u8]>),
    /// The lanes, elements or members of a vector or aggregate.
    Composite(Box<[Value]>),
    Global(GlobalId),
    Function(FunctionId),
    /// An address plus bytes. Like `Cast` and `Binary`, it occurs only in initializers.
    Offset {
        base: Value,
        bytes: i64,
    },
    /// The operands of an [`Op::Chain`](super::Op::Chain).
    Chain(Box<[Value]>),
    Cast(CastOp, Value),
    Binary(BinaryOp, Value, Value),
    /// The operands of `OpConstantSampler`.
    Sampler {
        addressing: u32,
        normalized: u32,
        filter: u32,
    },
    /// A scalar specialization constant, with the bits of its default.
    Specialization {
        id: u32,
        default: u64,
    },
    /// A metadata string that is passed to an intrinsic.
    Text(Box<[u8]>),
    /// The first operand of an `OpAsmCallINTEL`. Its type is void until `address` gives it that of a function.
    Assembly(Box<Assembly>),
}

/// Inline assembly, in LLVM's spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assembly {
    pub text: Box<[u8]>,
    pub constraints: Box<[u8]>,
    pub has_side_effects: bool,
}

impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effects = if self.has_side_effects {
            " sideeffect"
        } else {
            ""
        };
        let (text, constraints) = (self.text.escape_ascii(), self.constraints.escape_ascii());
        write!(f, "asm{effects} \"{text}\", \"{constraints}\"")
    }
}

impl Constant {
    /// The constants that this one is made of.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let (leading, last): (&[Value], _) = match self {
            Self::Composite(parts) | Self::Chain(parts) => (parts, None),
            Self::Offset { base, .. } | Self::Cast(_, base) => (&[], Some(*base)),
            Self::Binary(_, left, right) => (std::slice::from_ref(left), Some(*right)),
            _ => (&[], None),
        };
        leading.iter().copied().chain(last)
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let (leading, last): (&mut [Value], _) = match self {
            Self::Composite(parts) | Self::Chain(parts) => (parts, None),
            Self::Offset { base, .. } | Self::Cast(_, base) => (&mut [], Some(base)),
            Self::Binary(_, left, right) => (std::slice::from_mut(left), Some(right)),
            _ => (&mut [], None),
        };
        leading.iter_mut().chain(last)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Constants(Interner<ConstantId, (TypeId, Constant)>);

impl Index<ConstantId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        &self.0[id].1
    }
}

impl Constants {
    pub fn intern(&mut self, ty: TypeId, constant: Constant) -> Value {
        self.0.intern((ty, constant)).into()
    }

    /// Changes a constant for all its uses.
    pub fn redefine(&mut self, id: ConstantId, constant: Constant) {
        self.0.redefine(id, (self.type_of(id), constant));
    }

    /// Gives variables and functions new ids. The constants keep theirs, so no two symbols may become one.
    pub fn renumber_symbols(
        &mut self,
        global: impl Fn(GlobalId) -> GlobalId,
        function: impl Fn(FunctionId) -> FunctionId,
    ) {
        for (ty, constant) in std::mem::take(&mut self.0).into_values() {
            let renumbered = match constant {
                Constant::Global(id) => Constant::Global(global(id)),
                Constant::Function(id) => Constant::Function(function(id)),
                other => other,
            };
            self.0.intern((ty, renumbered));
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The ids present now, each after those of its operands. The iterator does not borrow the table.
    pub fn ids(&self) -> impl Iterator<Item = ConstantId> + use<> {
        (0..self.len()).map(ConstantId::at)
    }

    pub fn type_of(&self, id: ConstantId) -> TypeId {
        self.0[id].0
    }

    /// What `value` is, if it is a constant.
    pub fn get(&self, value: Value) -> Option<&Constant> {
        Some(&self[value.as_constant()?])
    }

    /// The bits of a scalar constant of up to 64 bits.
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.get(value)? {
            Constant::Bits(bits) => Some(*bits),
            _ => None,
        }
    }

    /// An integer constant of up to 64 bits, sign-extended.
    #[inline]
    pub fn signed(&self, types: &Types, value: Value) -> Option<i64> {
        let bits = self.bits(value)?;
        let unused = match self.type_of(value.as_constant()?) {
            TypeId::I64 => 0,
            ty => 64 - types.bits(ty),
        };
        Some((bits << unused) as i64 >> unused)
    }

    /// The function whose address `value` is.
    pub fn function(&self, value: Value) -> Option<FunctionId> {
        match self.get(value)? {
            Constant::Function(function) => Some(*function),
            _ => None,
        }
    }

    /// Makes every address of a key that of its value, a function whose address has not been taken yet.
    pub fn redirect_functions(&mut self, successors: &HashMap<FunctionId, FunctionId>) {
        for id in (0..self.len()).map(ConstantId::at) {
            if let Constant::Function(function) = self[id]
                && let Some(&successor) = successors.get(&function)
            {
                self.0
                    .replace(id, (self.type_of(id), Constant::Function(successor)));
            }
        }
    }

    /// Whether every bit of a constant is zero or undefined.
    pub fn is_blank(&self, value: Value) -> bool {
        let mut seen = HashSet::new();
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match self.get(value) {
                Some(Constant::Undef | Constant::Null | Constant::Bits(0)) => {}
                Some(Constant::Wide(limbs)) if limbs.iter().all(|&limb| limb == 0) => {}
                Some(Constant::Data(bytes)) if bytes.iter().all(|&byte| byte == 0) => {}
                Some(Constant::Composite(parts)) => {
                    pending.extend(parts.iter().filter(|&&part| seen.insert(part)));
                }
                _ => return false,
            }
        }
        true
    }

    /// An integer, sign-extended or truncated to `ty`, or the bits of a float. A vector gets it in every lane.
    pub fn number(&mut self, types: &Types, ty: TypeId, number: i64) -> Value {
        let constant = match types[ty] {
            Type::Vector { .. } if number == 0 => Constant::Null,
            Type::Vector { element, len } => {
                Constant::Composite(vec![self.number(types, element, number); len as usize].into())
            }
            Type::Int(bits) if bits > 64 => {
                let mut limbs = vec![(number >> 63) as u64; bits.div_ceil(64) as usize];
                limbs[0] = number as u64;
                limbs[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
                Constant::Wide(limbs.into())
            }
            _ => Constant::Bits(number as u64 & u64::MAX >> (64 - types.bits(ty))),
        };
        self.intern(ty, constant)
    }

    /// The zero of any type.
    pub fn zero(&mut self, types: &Types, ty: TypeId) -> Value {
        match types[ty] {
            number if number.is_number() => self.number(types, ty, 0),
            _ => self.intern(ty, Constant::Null),
        }
    }

    /// A lane, element or member of a constant vector or aggregate.
    pub fn part(&mut self, types: &Types, value: Value, index: u64) -> Option<Value> {
        let id = value.as_constant()?;
        let whole = self.type_of(id);
        let ty = types
            .part(whole, index)
            .filter(|_| index < types.part_count(whole))?
            .ty;
        match &self[id] {
            Constant::Undef => Some(self.intern(ty, Constant::Undef)),
            Constant::Null => Some(self.zero(types, ty)),
            Constant::Composite(parts) => Some(parts[index as usize]),
            Constant::Data(bytes) => {
                let size = types.size(ty) as usize;
                let bits = little_endian(&bytes[index as usize * size..][..size]);
                Some(self.intern(ty, Constant::Bits(bits)))
            }
            _ => None,
        }
    }
}

/// The value of one element of [`Constant::Data`].
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
