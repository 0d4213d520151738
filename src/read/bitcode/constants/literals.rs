//! Constants that name no others.

use crate::error::{Error, Result};
use crate::ir::{Constant, Module, Type, TypeId, Types, Value};
use crate::read::bitcode::allowance::Allowance;
use crate::read::bitcode::codes::constant as code;
use crate::read::bitcode::container::signed;

/// None for a record of another kind.
pub fn convert(
    module: &mut Module,
    allowance: &Allowance,
    code: u64,
    fields: &[u64],
    ty: TypeId,
) -> Result<Option<Value>> {
    let Module {
        types, constants, ..
    } = module;
    let constant = match code {
        code::UNDEF | code::POISON => Constant::Undef,
        // The token `none`.
        code::NULL if ty == TypeId::VOID => Constant::Undef,
        code::NULL => {
            allowance.spend::<u8>(types.bits(types.scalar(ty)) as usize / 8)?;
            return Ok(Some(constants.zero(types, ty)));
        }
        code::INTEGER | code::WIDE_INTEGER | code::BYTES | code::WIDE_BYTES | code::FLOAT => {
            let element = types.scalar(ty);
            allowance.spend::<u8>(types.bits(element) as usize / 8)?;
            let scalar = number(code, fields, types[element]).ok_or_else(misfit)?;
            match types.lanes(ty) {
                None => scalar,
                Some(lanes) => {
                    allowance.spend::<Value>(lanes as usize)?;
                    let lane = constants.intern(element, scalar);
                    Constant::Composite(vec![lane; lanes as usize].into())
                }
            }
        }
        code::STRING | code::C_STRING | code::DATA => {
            let terminator = (code == code::C_STRING).then_some(0);
            let count = fields.len() + terminator.iter().len();
            let (element, size) = data_element(types, ty, count).ok_or_else(misfit)?;
            let elements = fields.iter().copied().chain(terminator);
            if types.lanes(ty).is_some() {
                let lane = |bits| constants.intern(element, truncated(bits, 8 * size as u32));
                Constant::Composite(elements.map(lane).collect())
            } else {
                let mut bytes = Vec::with_capacity(count * size);
                for bits in elements {
                    bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
                }
                Constant::Data(bytes.into())
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(constants.intern(ty, constant)))
}

fn number(code: u64, fields: &[u64], ty: Type) -> Option<Constant> {
    let first = *fields.first()?;
    Some(match (code, ty) {
        (code::FLOAT, Type::Float(bits)) => truncated(first, bits),
        (code::FLOAT, Type::EncodedFloat(encoding)) => truncated(first, encoding.bits()),
        (code::INTEGER | code::BYTES, Type::Int(bits @ ..=64)) => {
            truncated(signed(first) as u64, bits)
        }
        (code::WIDE_INTEGER | code::WIDE_BYTES, Type::Int(bits @ 65..)) => wide(fields, bits),
        _ => return None,
    })
}

fn truncated(value: u64, bits: u32) -> Constant {
    Constant::Bits(value & u64::MAX >> (64 - bits))
}

/// High limbs that are zero are left out.
fn wide(fields: &[u64], bits: u32) -> Constant {
    let mut limbs = vec![0; bits.div_ceil(64) as usize];
    for (limb, &field) in limbs.iter_mut().zip(fields) {
        *limb = signed(field) as u64;
    }
    limbs[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
    Constant::Wide(limbs.into())
}

/// The element of an array or vector of `count` plain numbers, and its size.
fn data_element(types: &Types, ty: TypeId, count: usize) -> Option<(TypeId, usize)> {
    let (Type::Array { element, .. } | Type::Vector { element, .. }) = types[ty] else {
        return None;
    };
    let is_plain =
        types[element].is_float() || matches!(types[element], Type::Int(8 | 16 | 32 | 64));
    let fits = is_plain && types.part_count(ty) == count as u64;
    fits.then(|| (element, types.size(element) as usize))
}

#[cold]
pub fn misfit() -> Error {
    Error::damaged("a constant does not fit its type")
}
