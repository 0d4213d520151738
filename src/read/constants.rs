//! Copies constants.

use super::Reader;
use super::addresses::Step;
use super::instructions::{binary_op, cast_op};
use super::llvm::{Kind, Opcode, TypeKind, Val};
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, CastOp, Constant, Module, Type, TypeId, Value, little_endian};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Converted {
    pub value: Value,
    /// It is or holds a constant expression, which a function body must compute.
    pub is_computed: bool,
    height: u32,
}

impl Converted {
    pub fn plain(value: Value) -> Self {
        Self {
            value,
            is_computed: false,
            height: 0,
        }
    }

    pub fn computed(value: Value) -> Self {
        Self {
            value,
            is_computed: true,
            height: 1,
        }
    }
}

impl<'m> Reader<'m> {
    #[inline]
    pub(super) fn constant(&mut self, value: Val<'m>) -> Result<Converted> {
        self.constants
            .get(&value)
            .copied()
            .map_or_else(|| self.nested_constant(value, 0), Ok)
    }

    fn nested_constant(&mut self, value: Val<'m>, depth: u32) -> Result<Converted> {
        let known = self.constants.get(&value).copied();
        if depth + known.map_or(0, |known| known.height) > limits::NESTING {
            return Err(Error::limit(format!(
                "constants nest more than {} deep",
                limits::NESTING
            )));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let (mut is_computed, mut height) = (value.kind() == Kind::LLVMConstantExprValueKind, 0);
        let copied = self.copy_constant(value, &mut |reader, part| {
            let part = reader.nested_constant(part, depth + 1)?;
            is_computed |= part.is_computed;
            height = height.max(part.height + 1);
            Ok(part.value)
        })?;
        let converted = Converted {
            value: copied,
            is_computed,
            height,
        };
        self.constants.insert(value, converted);
        Ok(converted)
    }

    fn copy_constant(&mut self, value: Val<'m>, part: &mut PartReader<'_, 'm>) -> Result<Value> {
        use Kind::*;
        let ty = self.type_of(value)?;
        let constant = match (value.kind(), self.module.types[ty]) {
            (LLVMUndefValueValueKind | LLVMPoisonValueKind | LLVMConstantTokenNoneValueKind, _) => {
                Constant::Undef
            }
            (
                LLVMConstantAggregateZeroValueKind
                | LLVMConstantPointerNullValueKind
                | LLVMConstantTargetNoneValueKind,
                _,
            ) => Constant::Null,
            (LLVMConstantIntValueKind, Type::Int(0..=64)) => Constant::Bits(value.int_bits()),
            (LLVMConstantIntValueKind, Type::Int(bits)) => {
                Constant::Wide(limbs(&value.text(), bits))
            }
            (LLVMConstantFPValueKind, Type::Float(bits)) => {
                Constant::Bits(value.float_bits(self.llvm.int_type(bits)))
            }
            (LLVMConstantDataArrayValueKind, _) => Constant::Data(value.constant_bytes().into()),
            (LLVMConstantDataVectorValueKind, Type::Vector { element, .. }) => {
                let lanes = value
                    .constant_bytes()
                    .chunks(self.module.types.size(element) as usize);
                let lane = |bytes| {
                    self.module
                        .constants
                        .intern(element, Constant::Bits(little_endian(bytes)))
                };
                Constant::Composite(lanes.map(lane).collect())
            }
            (
                LLVMConstantArrayValueKind
                | LLVMConstantStructValueKind
                | LLVMConstantVectorValueKind
                | LLVMConstantIntValueKind
                | LLVMConstantFPValueKind,
                _,
            ) => {
                let count = self.module.types.part_count(ty) as u32;
                let parts = (0..count).map_while(|index| value.constant_part(index));
                Constant::Composite(
                    parts
                        .map(|value| part(self, value))
                        .collect::<Result<_>>()?,
                )
            }
            (LLVMConstantExprValueKind, _) => return self.expression(value, ty, part),
            (LLVMGlobalAliasValueKind, _) => return part(self, value.alias_target()),
            (LLVMMetadataAsValueValueKind, _) => value
                .metadata_text()
                .map_or(Constant::Undef, |text| Constant::Text(text.into())),
            (LLVMInlineAsmValueKind, _) => {
                return Err(Error::unsupported("SPIR-V has no inline assembly"));
            }
            (LLVMBlockAddressValueKind, _) => {
                return Err(Error::unsupported("SPIR-V has no addresses of blocks"));
            }
            _ => return Err(Error::unsupported("SPIR-V has no constant of this kind")),
        };
        Ok(self.module.constants.intern(ty, constant))
    }

    fn expression(
        &mut self,
        value: Val<'m>,
        ty: TypeId,
        part: &mut PartReader<'_, 'm>,
    ) -> Result<Value> {
        let opcode = value.expression_opcode();
        let first = part(self, value.operand(0))?;
        let constant = if let Some(op) = cast_op(opcode) {
            Constant::Cast(op, first)
        } else if let Some(op) = binary_op(opcode) {
            Constant::Binary(op, first, part(self, value.operand(1))?)
        } else if opcode == Opcode::LLVMGetElementPtr {
            return self.constant_address(value, ty, first, part);
        } else {
            return Err(Error::unsupported(
                "SPIR-V has no constant expression on the lanes of a vector",
            ));
        };
        Ok(self.module.constants.intern(ty, constant))
    }

    /// A constant `getelementptr`. One on vectors is taken lane by lane.
    fn constant_address(
        &mut self,
        gep: Val<'m>,
        ty: TypeId,
        base: Value,
        part: &mut PartReader<'_, 'm>,
    ) -> Result<Value> {
        let (mut bytes, mut scaled) = (0i64, Vec::new());
        self.gep_steps(gep, |reader, step| {
            match step {
                Step::Bytes(more) => bytes = bytes.wrapping_add(more),
                Step::Scaled { index, stride, .. } => scaled.push((part(reader, index)?, stride)),
            }
            Ok(())
        })?;
        let pointer = self.module.types.scalar(ty);
        let lanes = self.module.types.lanes(ty);
        let mut addresses = Vec::new();
        for lane in 0..lanes.unwrap_or(1) {
            let mut address = self.lane_of(base, lane)?;
            for &(index, stride) in &scaled {
                let index = self.lane_of(index, lane)?;
                address = self.add_scaled(address, pointer, index, stride)?;
            }
            addresses.push(self.add_bytes(address, pointer, bytes));
        }
        Ok(if lanes.is_some() {
            self.module
                .constants
                .intern(ty, Constant::Composite(addresses.into()))
        } else {
            addresses[0]
        })
    }

    /// A lane of a constant vector; a scalar itself.
    fn lane_of(&mut self, value: Value, lane: u32) -> Result<Value> {
        let Module {
            types, constants, ..
        } = &mut self.module;
        if value
            .as_constant()
            .and_then(|id| types.lanes(constants.type_of(id)))
            .is_none()
        {
            return Ok(value);
        }
        let part = constants.part(types, value, lane.into());
        part.ok_or_else(|| {
            Error::unsupported("SPIR-V has no constant expression on the lanes of a vector")
        })
    }

    fn add_bytes(&mut self, base: Value, ty: TypeId, bytes: i64) -> Value {
        if bytes == 0 {
            base
        } else {
            self.module
                .constants
                .intern(ty, Constant::Offset { base, bytes })
        }
    }

    fn add_scaled(&mut self, base: Value, ty: TypeId, index: Value, stride: u64) -> Result<Value> {
        let Module {
            types, constants, ..
        } = &mut self.module;
        if let Some(index) = constants.signed(types, index) {
            return Ok(self.add_bytes(base, ty, index.wrapping_mul(stride as i64)));
        }
        let size = types.size_type();
        let index_bits = index
            .as_constant()
            .map_or(0, |id| types.bits(constants.type_of(id)));
        let index = match index_bits.cmp(&types.pointer_bits()) {
            std::cmp::Ordering::Less => constants.intern(size, Constant::Cast(CastOp::SExt, index)),
            std::cmp::Ordering::Equal => index,
            std::cmp::Ordering::Greater => {
                constants.intern(size, Constant::Cast(CastOp::Trunc, index))
            }
        };
        let stride = constants.number(types, size, stride as i64);
        let bytes = constants.intern(size, Constant::Binary(BinaryOp::Mul, index, stride));
        let start = constants.intern(size, Constant::Cast(CastOp::PtrToInt, base));
        let sum = constants.intern(size, Constant::Binary(BinaryOp::Add, start, bytes));
        Ok(constants.intern(ty, Constant::Cast(CastOp::IntToPtr, sum)))
    }
}

type PartReader<'a, 'm> = dyn FnMut(&mut Reader<'m>, Val<'m>) -> Result<Value> + 'a;

/// A scalar integer constant of up to 64 bits, sign-extended.
pub fn small_integer(value: Val) -> Option<i64> {
    let is_integer = value.kind() == Kind::LLVMConstantIntValueKind
        && value.ty().kind() == TypeKind::LLVMIntegerTypeKind;
    if !is_integer {
        return None;
    }
    let unused = 64u32.checked_sub(value.ty().int_width())?;
    Some((value.int_bits() << unused) as i64 >> unused)
}

/// The limbs of an integer that LLVM printed as `iN DECIMAL`, the only way to get more than 64 bits.
fn limbs(text: &str, bits: u32) -> Box<[u64]> {
    let number = text.rsplit(' ').next().unwrap_or_default();
    let mut limbs = vec![0u64; bits.div_ceil(64) as usize];
    let multiply_add = |limbs: &mut [u64], factor: u128, mut carry: u128| {
        for limb in limbs {
            carry += u128::from(*limb) * factor;
            *limb = carry as u64;
            carry >>= 64;
        }
    };
    for digit in number
        .chars()
        .filter_map(|character| character.to_digit(10))
    {
        multiply_add(&mut limbs, 10, digit.into());
    }
    if number.starts_with('-') {
        for limb in &mut limbs {
            *limb = !*limb;
        }
        multiply_add(&mut limbs, 1, 1);
    }
    limbs[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
    limbs.into()
}
