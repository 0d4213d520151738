//! Copies constants.

use super::Reader;
use super::instructions::{binary_op, cast_op};
use super::llvm::{Kind, Opcode, Ty, TypeKind, Val};
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, CastOp, Constant, Type, TypeId, Value, little_endian};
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
        Self { value, is_computed: false, height: 0 }
    }
}

/// What one index of a `getelementptr` adds to the address.
pub enum Step<'m> {
    Bytes(i64),
    /// A variable or vector index, which counts `element`s.
    Scaled {
        index: Val<'m>,
        stride: u64,
        element: Ty<'m>,
    },
}

impl<'m> Reader<'m> {
    pub(super) fn constant(&mut self, value: Val<'m>) -> Result<Converted> {
        self.nested_constant(value, 0)
    }

    fn nested_constant(&mut self, value: Val<'m>, depth: u32) -> Result<Converted> {
        let known = self.constants.get(&value).copied();
        if depth + known.map_or(0, |known| known.height) > limits::NESTING {
            return Err(Error::limit(format!("constants nest more than {} deep", limits::NESTING)));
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
        let converted = Converted { value: copied, is_computed, height };
        self.constants.insert(value, converted);
        Ok(converted)
    }

    fn copy_constant(&mut self, value: Val<'m>, part: &mut PartReader<'_, 'm>) -> Result<Value> {
        use Kind::*;
        let ty = self.type_of(value)?;
        let constant = match (value.kind(), self.module.types[ty]) {
            (LLVMUndefValueValueKind | LLVMPoisonValueKind | LLVMConstantTokenNoneValueKind, _) => Constant::Undef,
            (
                LLVMConstantAggregateZeroValueKind | LLVMConstantPointerNullValueKind | LLVMConstantTargetNoneValueKind,
                _,
            ) => Constant::Null,
            (LLVMConstantIntValueKind, Type::Int(0..=64)) => Constant::Bits(value.int_bits()),
            (LLVMConstantIntValueKind, Type::Int(bits)) => Constant::Wide(limbs(&value.text(), bits)),
            (LLVMConstantFPValueKind, Type::Float(bits)) => Constant::Bits(value.float_bits(self.llvm.int_type(bits))),
            (LLVMConstantDataArrayValueKind, _) => Constant::Data(value.constant_bytes().into()),
            (LLVMConstantDataVectorValueKind, Type::Vector { element, .. }) => {
                let lanes = value.constant_bytes().chunks(self.module.types.size(element) as usize);
                let lane = |bytes| self.module.constants.intern(element, Constant::Bits(little_endian(bytes)));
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
                Constant::Composite(parts.map(|value| part(self, value)).collect::<Result<_>>()?)
            }
            (LLVMConstantExprValueKind, _) => return self.expression(value, ty, part),
            (LLVMGlobalAliasValueKind, _) => return part(self, value.alias_target()),
            (LLVMMetadataAsValueValueKind, _) => {
                value.metadata_text().map_or(Constant::Undef, |text| Constant::Text(text.into()))
            }
            (LLVMInlineAsmValueKind, _) => return Err(Error::unsupported("SPIR-V has no inline assembly")),
            (LLVMBlockAddressValueKind, _) => return Err(Error::unsupported("SPIR-V has no addresses of blocks")),
            _ => return Err(Error::unsupported("SPIR-V has no constant of this kind")),
        };
        Ok(self.module.constants.intern(ty, constant))
    }

    fn expression(&mut self, value: Val<'m>, ty: TypeId, part: &mut PartReader<'_, 'm>) -> Result<Value> {
        let opcode = value.expression_opcode();
        let first = part(self, value.operand(0))?;
        let constant = if let Some(op) = cast_op(opcode) {
            Constant::Cast(op, first)
        } else if let Some(op) = binary_op(opcode) {
            Constant::Binary(op, first, part(self, value.operand(1))?)
        } else if opcode == Opcode::LLVMGetElementPtr {
            return self.constant_address(value, ty, first, part);
        } else {
            return Err(Error::unsupported("SPIR-V has no constant expression on the lanes of a vector"));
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
            self.module.constants.intern(ty, Constant::Composite(addresses.into()))
        } else {
            addresses[0]
        })
    }

    /// A lane of a constant vector; a scalar itself.
    fn lane_of(&mut self, value: Value, lane: u32) -> Result<Value> {
        let crate::ir::Module { types, constants, .. } = &mut self.module;
        if value.as_constant().and_then(|id| types.lanes(constants.type_of(id))).is_none() {
            return Ok(value);
        }
        let part = constants.part(types, value, lane.into());
        part.ok_or_else(|| Error::unsupported("SPIR-V has no constant expression on the lanes of a vector"))
    }

    fn add_bytes(&mut self, base: Value, ty: TypeId, bytes: i64) -> Value {
        if bytes == 0 { base } else { self.module.constants.intern(ty, Constant::Offset { base, bytes }) }
    }

    fn add_scaled(&mut self, base: Value, ty: TypeId, index: Value, stride: u64) -> Result<Value> {
        let crate::ir::Module { types, constants, .. } = &mut self.module;
        if let Some(index) = constants.signed(types, index) {
            return Ok(self.add_bytes(base, ty, index.wrapping_mul(stride as i64)));
        }
        let size = types.size_type();
        let index_bits = index.as_constant().map_or(0, |id| types.bits(constants.type_of(id)));
        let index = match index_bits.cmp(&types.pointer_bits()) {
            std::cmp::Ordering::Less => constants.intern(size, Constant::Cast(CastOp::SExt, index)),
            std::cmp::Ordering::Equal => index,
            std::cmp::Ordering::Greater => constants.intern(size, Constant::Cast(CastOp::Trunc, index)),
        };
        let stride = constants.number(types, size, stride as i64);
        let bytes = constants.intern(size, Constant::Binary(BinaryOp::Mul, index, stride));
        let start = constants.intern(size, Constant::Cast(CastOp::PtrToInt, base));
        let sum = constants.intern(size, Constant::Binary(BinaryOp::Add, start, bytes));
        Ok(constants.intern(ty, Constant::Cast(CastOp::IntToPtr, sum)))
    }

    /// Walks the indices of a `getelementptr` instruction or expression.
    pub(super) fn gep_steps(
        &mut self,
        gep: Val<'m>,
        mut visit: impl FnMut(&mut Self, Step<'m>) -> Result<()>,
    ) -> Result<()> {
        let mut current = gep.gep_source();
        self.ty(current)?;
        for position in 1..gep.operand_count() {
            let index = gep.operand(position);
            if position > 1 && current.kind() == TypeKind::LLVMStructTypeKind {
                // A vector index into a struct is the same in every lane.
                let scalar = if index.ty().kind() == TypeKind::LLVMVectorTypeKind {
                    index.constant_part(0)
                } else {
                    Some(index)
                };
                let member = scalar.and_then(small_integer).filter(|&member| member < current.struct_len().into());
                let member = member.ok_or_else(|| Error::invalid("the index names no member of the struct"))? as u32;
                visit(self, Step::Bytes(self.llvm.offset_of(current, member) as i64))?;
                current = current.struct_member(member);
                continue;
            }
            if position > 1 {
                current = current.element();
            }
            let stride = self.stride(current)?;
            let step = match small_integer(index) {
                Some(count) => Step::Bytes(count.wrapping_mul(stride as i64)),
                None => Step::Scaled { index, stride, element: current },
            };
            visit(self, step)?;
        }
        Ok(())
    }
}

type PartReader<'a, 'm> = dyn FnMut(&mut Reader<'m>, Val<'m>) -> Result<Value> + 'a;

/// A scalar integer constant of up to 64 bits, sign-extended.
pub fn small_integer(value: Val) -> Option<i64> {
    let is_integer =
        value.kind() == Kind::LLVMConstantIntValueKind && value.ty().kind() == TypeKind::LLVMIntegerTypeKind;
    let unused = 64u32.checked_sub(is_integer.then(|| value.ty().int_width())?)?;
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
    for digit in number.chars().filter_map(|character| character.to_digit(10)) {
        multiply_add(&mut limbs, 10, digit.into());
    }
    if number.starts_with('-') {
        limbs.iter_mut().for_each(|limb| *limb = !*limb);
        multiply_add(&mut limbs, 1, 1);
    }
    limbs[(bits as usize - 1) / 64] &= u64::MAX >> (bits.wrapping_neg() % 64);
    limbs.into()
}
