//! How far an [`Op::Offset`] moves a pointer.

use super::{BinaryOp, Body, Flags, InstId, Module, Op, Value};

#[derive(Clone, Copy, Debug)]
pub enum Displacement {
    Bytes(i64),
    Indexed(Index),
}

/// A variable index and its stride.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    pub plain: Scaled,
    /// The same bytes by a wider stride, if the index is itself a product with a constant.
    pub factored: Option<Scaled>,
    /// See [`Op::Offset`].
    pub array_len: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub index: Value,
    pub stride: u64,
    /// The product of the two may wrap although the offset is in bounds.
    pub may_wrap: bool,
}

impl Body {
    #[inline(always)]
    pub fn displacement(&self, module: &Module, offset: InstId) -> Displacement {
        let (
            Op::Offset {
                stride, array_len, ..
            },
            &[_, index],
        ) = (self[offset].op, self.operands(offset))
        else {
            unreachable!("only an offset has a displacement");
        };
        // Addresses wrap at the width of a pointer.
        let unused = 64 - module.types.pointer_bits();
        match module.constants.signed(&module.types, index) {
            Some(count) => {
                Displacement::Bytes(count.wrapping_mul(stride as i64) << unused >> unused)
            }
            None if stride == 0 => Displacement::Bytes(0),
            None => {
                let plain = Scaled {
                    index,
                    stride,
                    may_wrap: false,
                };
                Displacement::Indexed(Index {
                    plain,
                    factored: self.factor(module, plain),
                    array_len,
                })
            }
        }
    }

    fn factor(&self, module: &Module, plain: Scaled) -> Option<Scaled> {
        let product = plain.index.as_inst()?;
        let (inst, &[index, constant]) = (&self[product], self.operands(product)) else {
            return None;
        };
        let factor = match (inst.op, module.constants.signed(&module.types, constant)?) {
            (Op::Binary(BinaryOp::Mul), factor @ 1..=0xFFFF) => factor as u64,
            (Op::Binary(BinaryOp::Shl), shift @ 0..=15) => 1 << shift,
            _ => return None,
        };
        // A narrower product wraps before it is extended, and an address does not.
        let may_wrap = !inst.flags.contains(Flags::NO_SIGNED_WRAP);
        let stride = plain.stride.checked_mul(factor)?;
        (!may_wrap || inst.ty == module.types.size_type()).then_some(Scaled {
            index,
            stride,
            may_wrap,
        })
    }
}
