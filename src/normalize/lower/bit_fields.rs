//! Values as strings of bits, which is how bitcasts, loads, stores and constant shifts see them.

use super::{Lowering, Typed};
use crate::error::Result;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, IntPredicate, Operands, Type, TypeId, Value};
use crate::normalize::stand_ins::limb_type;

/// Bits `start..end` of a string, in a native integer whose other bits are zero.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub value: Value,
    pub start: u32,
    pub end: u32,
}

impl Lowering<'_, '_, '_> {
    pub(super) fn bitcast(&mut self, value: Typed, ty: TypeId) -> Result<Value> {
        if value.ty == ty {
            return Ok(value.value);
        }
        let fields = self.fields(value, 0);
        self.assemble(&fields, 0, ty)
    }

    /// The fields of a scalar or vector that begins at bit `start`, in order.
    pub(super) fn fields(&mut self, value: Typed, start: u32) -> Vec<Field> {
        let end = start + self.builder.module.types.bits(value.ty);
        match self.builder.module.types[value.ty] {
            Type::Vector { len, .. } => {
                let lane_fields = |lane: u32| {
                    let part = self.part(value, lane);
                    self.fields(part, start + (end - start) / len * lane)
                };
                (0..len).flat_map(lane_fields).collect()
            }
            Type::Int(_) => {
                let limbs = self
                    .limbs(value, Sign::Unsigned)
                    .into_iter()
                    .zip((start..).step_by(64));
                limbs
                    .map(|(value, start)| Field {
                        value,
                        start,
                        end: end.min(start + 64),
                    })
                    .collect()
            }
            _ => vec![Field {
                value: self.builder.bits_of(value.value),
                start,
                end,
            }],
        }
    }

    /// The scalar or vector that begins at bit `start`.
    pub(super) fn assemble(&mut self, fields: &[Field], start: u32, ty: TypeId) -> Result<Value> {
        let bits = self.builder.module.types.bits(ty);
        if let Type::Vector { element, len } = self.builder.module.types[ty] {
            return self.build(ty, |this, lane| {
                this.assemble(fields, start + bits / len * lane, element)
            });
        }
        let limb = |low: u32| {
            let high = bits.min(low + 64);
            self.slice(fields, start + low, start + high, limb_type(bits))
        };
        let limbs: Operands = (0..bits).step_by(64).map(limb).collect();
        Ok(match self.builder.module.types[ty] {
            Type::Int(1) => self.builder.icmp_with(IntPredicate::Ne, limbs[0], 0),
            Type::Int(_) => self.join(&limbs),
            _ => {
                let ty = self.value_type(ty)?;
                self.builder.bits_as(limbs[0], ty)
            }
        })
    }

    /// Bits `start..end` in the native integer `ty`. Those that no field covers are zero.
    pub(super) fn slice(&mut self, fields: &[Field], start: u32, end: u32, ty: TypeId) -> Value {
        let first = fields.partition_point(|field| field.end <= start);
        let mut result = None;
        for field in fields[first..].iter().take_while(|field| field.start < end) {
            let piece = self.builder.shift(
                BinaryOp::LShr,
                field.value,
                start.saturating_sub(field.start),
            );
            let piece = self.builder.resize_as(piece, ty, Sign::Unsigned);
            let mut piece =
                self.builder
                    .shift(BinaryOp::Shl, piece, field.start.saturating_sub(start));
            if field.end > end {
                piece = self.keep_low_bits(piece, end - start);
            }
            result = Some(match result {
                Some(lower) => self.builder.binary(BinaryOp::Or, lower, piece),
                None => piece,
            });
        }
        result.unwrap_or_else(|| self.builder.zero(ty))
    }

    pub(super) fn keep_low_bits(&mut self, limb: Value, bits: u32) -> Value {
        if bits == self.builder.width(limb) {
            limb
        } else {
            self.builder.binary_with(BinaryOp::And, limb, !(-1 << bits))
        }
    }
}
