//! A pointer as a sum: its root, constant bytes, and indices times strides.

use smallvec::SmallVec;

use super::congruence::Congruence;
use super::flow::{Flow, NodeId};
use crate::ir::bounds::Interval;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Body, Builder, Displacement, Module, Op, TypeId, Value};

/// How many levels of instructions are searched for the bounds of an index.
const PROOF_DEPTH: u32 = 6;

pub struct Address {
    pub root: Value,
    pub node: NodeId,
    bytes: i64,
    terms: Terms,
}

type Terms = SmallVec<[Term; 4]>;

/// A part of an offset that is known only at run time. It is a multiple of `stride`.
#[derive(Clone, Copy)]
pub struct Term {
    value: Value,
    stride: u64,
    /// Without a residue, the term is the index `value` times `stride`. With one, `value` is an address, and the term
    /// is the low half of that, less the residue.
    residue: Option<i64>,
}

/// An offset in a region.
pub struct Offset {
    pub bytes: i64,
    pub terms: Terms,
}

/// Some terms of an offset, as a bit for each.
pub type TermSet = u32;

/// What is known of where a root points in its region.
#[derive(Clone, Copy)]
pub enum Root {
    Exactly(i64),
    AtRunTime(Congruence),
}

impl Address {
    /// None for null and undef.
    pub fn of(module: &Module, body: &Body, flow: &Flow, pointer: Value) -> Option<Self> {
        let traced = flow.pointer(pointer)?;
        let mut address = Self {
            root: pointer,
            node: traced.node,
            bytes: 0,
            terms: Terms::new(),
        };
        for _ in 0..traced.steps {
            let step = address.root.as_inst()?;
            address.root = body.operands(step)[0];
            if let Op::Offset { .. } = body[step].op {
                address.add(body.displacement(module, step));
            }
        }
        Some(address)
    }

    fn add(&mut self, displacement: Displacement) {
        match displacement {
            Displacement::Bytes(bytes) => self.bytes = self.bytes.wrapping_add(bytes),
            Displacement::Indexed(index) => {
                let scaled = index.factored.unwrap_or(index.plain);
                self.terms.push(Term {
                    value: scaled.index,
                    stride: scaled.stride,
                    residue: None,
                });
            }
        }
    }

    pub fn offset(&self, root: Root) -> Offset {
        let mut terms = self.terms.clone();
        let start = match root {
            Root::Exactly(start) => start,
            Root::AtRunTime(Congruence { residue, modulus }) => {
                terms.push(Term {
                    value: self.root,
                    stride: modulus,
                    residue: Some(residue),
                });
                residue
            }
        };
        let bytes = self.bytes.wrapping_add(start);
        Offset { bytes, terms }
    }

    /// All 64 bits, given those of the root.
    pub fn compute(&self, builder: &mut Builder, root: Value) -> Value {
        let mut sum = plus_constant(builder, root, self.bytes);
        for term in &self.terms {
            let product = product(builder, term.value, term.stride, TypeId::I64);
            sum = builder.binary(BinaryOp::Add, sum, product);
        }
        sum
    }
}

impl Offset {
    pub fn all_terms(&self) -> TermSet {
        (1 << self.terms.len()) - 1
    }

    fn terms_in(&self, set: TermSet) -> impl Iterator<Item = (usize, &Term)> {
        let terms = self.terms.iter().enumerate();
        terms.filter(move |(position, _)| set >> position & 1 == 1)
    }

    /// Those of `set` that move by whole units.
    pub fn multiples_of(&self, set: TermSet, unit: u64) -> TermSet {
        let terms = self.terms_in(set);
        let multiples = terms.filter(|(_, term)| term.stride.is_multiple_of(unit));
        multiples.map(|(position, _)| 1 << position).sum()
    }

    /// The largest power of two that divides the offset plus `bytes`, as far as its terms tell.
    pub fn alignment(&self, bytes: u64) -> u64 {
        let constant = bytes.wrapping_add_signed(self.bytes) | 1 << 32;
        let bits = (self.terms.iter()).fold(constant, |bits, term| bits | term.stride);
        1 << bits.trailing_zeros()
    }

    /// The values of [`Self::count`].
    pub fn interval(&self, module: &Module, body: &Body, set: TermSet, unit: u64) -> Interval {
        let mut sum = Interval::exactly(0);
        for (_, term) in self.terms_in(set) {
            let index = match term.residue {
                Some(_) => Interval::up_to(i128::MAX).wrapped(64),
                None => body.interval(module, term.value, PROOF_DEPTH),
            };
            sum = sum.plus(index.times((term.stride / unit).into()));
        }
        sum
    }

    /// How many units some terms come to, in 32 bits. None if there are no terms.
    pub fn count(&self, builder: &mut Builder, set: TermSet, unit: u64) -> Option<Value> {
        let mut sum = None;
        for (_, term) in self.terms_in(set) {
            let units = term.count(builder, unit);
            sum = Some(sum.map_or(units, |sum| builder.binary(BinaryOp::Add, sum, units)));
        }
        sum
    }
}

impl Term {
    fn count(&self, builder: &mut Builder, unit: u64) -> Value {
        let Some(residue) = self.residue else {
            return product(builder, self.value, self.stride / unit, TypeId::I32);
        };
        let offset = builder.resize_as(self.value, TypeId::I32, Sign::Signed);
        let bytes = plus_constant(builder, offset, residue.wrapping_neg());
        match unit.is_power_of_two() {
            true => builder.shift(BinaryOp::AShr, bytes, unit.ilog2()),
            false => builder.binary_with(BinaryOp::SDiv, bytes, unit as i64),
        }
    }
}

pub fn plus_constant(builder: &mut Builder, value: Value, number: i64) -> Value {
    match builder.module.constants.bits(value) {
        _ if number == 0 => value,
        Some(bits) => builder.number(builder.type_of(value), number.wrapping_add_unsigned(bits)),
        None => builder.binary_with(BinaryOp::Add, value, number),
    }
}

/// A signed index times a factor, in the type `ty`.
pub fn product(builder: &mut Builder, index: Value, factor: u64, ty: TypeId) -> Value {
    let index = builder.resize_as(index, ty, Sign::Signed);
    match factor {
        1 => index,
        _ => builder.binary_with(BinaryOp::Mul, index, factor as i64),
    }
}
