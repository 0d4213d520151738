//! Constant expressions.

use std::cmp::Ordering;

use super::literals::misfit;
use super::{Form, Parts, Record};
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, CastOp, Constant, Module, Type, TypeId, Value};
use crate::read::bitcode::addresses::{Path, Step};
use crate::read::bitcode::codes::constant as code;
use crate::read::bitcode::container::{Fields, too_short};
use crate::read::bitcode::instruction::{Instruction, OperandFields};
use crate::read::bitcode::{Reader, operators};
use crate::read::types::NodeId;

/// How many constants `add_scaled` puts around its base or index.
const SCALED_HEIGHT: u32 = 4;

/// The instruction that computes the expression in a record. `ty` is that of its result.
pub fn decode_expression(code: u64, fields: &[u64], ty: NodeId) -> Result<Instruction<'_>> {
    let mut record = OperandFields {
        fields: Fields(fields),
        base: None,
    };
    Ok(match code {
        code::CAST => Instruction::Cast {
            opcode: record.number()?,
            value: record.typed()?,
            ty,
        },
        code::BINARY => Instruction::Binary {
            opcode: record.number()?,
            operands: [record.untyped()?, record.untyped()?],
            flags: 0,
        },
        code::NEGATE => {
            record.number()?;
            Instruction::Negate {
                value: record.untyped()?,
                flags: 0,
            }
        }
        code::COMPARE => Instruction::Compare {
            operands: [record.typed()?, record.untyped()?],
            predicate: record.number()?,
            flags: 0,
        },
        code::SELECT => {
            Instruction::Select([record.untyped()?, record.untyped()?, record.untyped()?])
        }
        code::EXTRACT_ELEMENT => Instruction::ExtractElement([record.typed()?, record.typed()?]),
        code::INSERT_ELEMENT => {
            Instruction::InsertElement([record.untyped()?, record.untyped()?, record.typed()?])
        }
        code::SHUFFLE => {
            Instruction::Shuffle([record.untyped()?, record.untyped()?, record.untyped()?])
        }
        code::RESIZING_SHUFFLE => {
            Instruction::Shuffle([record.typed()?, record.untyped()?, record.untyped()?])
        }
        code::OLD_ADDRESS
        | code::OLD_ADDRESS_IN_BOUNDS
        | code::OLD_ADDRESS_IN_RANGE
        | code::ADDRESS
        | code::ADDRESS_IN_RANGE => decode_address(code, record)?,
        _ => {
            return Err(Error::damaged(format!(
                "the kind of constant {code} is unknown"
            )));
        }
    })
}

/// Flags and ranges are promises, which may be dropped.
fn decode_address(code: u64, mut record: OperandFields) -> Result<Instruction> {
    let source = record.ty()?;
    let promises = match (code, record.fields.0) {
        (code::OLD_ADDRESS | code::OLD_ADDRESS_IN_BOUNDS, _) => 0,
        // The flags, the width of the range, and its two ends.
        (code::ADDRESS_IN_RANGE, [_, ..=64, ..]) => 4,
        (code::ADDRESS_IN_RANGE, _) => return Err(misfit()),
        _ => 1,
    };
    record.fields.0 = record.fields.0.get(promises..).ok_or_else(too_short)?;
    Ok(Instruction::Address {
        flags: 0,
        source,
        operands: record,
    })
}

impl Reader<'_> {
    pub(super) fn expression(
        &mut self,
        record: &Record,
        ty: TypeId,
        parts: &mut Parts,
    ) -> Result<Value> {
        use {BinaryOp::*, CastOp::*};
        parts.require(Form::Computed);
        self.allowance.spend::<u64>(record.fields.len())?;
        let fields = self.constants.fields(record).to_vec();
        let is_integer = matches!(
            self.module.types[self.module.types.scalar(ty)],
            Type::Int(_)
        );
        let constant = match decode_expression(record.code, &fields, record.ty)? {
            Instruction::Address {
                source, operands, ..
            } => {
                return self.constant_address(source, operands, ty, parts);
            }
            Instruction::Cast { opcode, value, .. } => {
                let operand = self.part(value, parts)?;
                match self.cast(opcode, operand.ty, ty)? {
                    // Between typed pointers.
                    Bitcast if operand.ty == ty => return Ok(operand.value),
                    op @ (Trunc | PtrToInt | IntToPtr | Bitcast | Space) => {
                        Some(Constant::Cast(op, operand.value))
                    }
                    _ => None,
                }
            }
            Instruction::Binary {
                opcode,
                operands: [left, right],
                ..
            } if is_integer => {
                let (left, right) = (self.part(left, parts)?, self.part(right, parts)?);
                match operators::on_integers(opcode)? {
                    op @ (Add | Sub | Xor) => Some(Constant::Binary(op, left.value, right.value)),
                    _ => None,
                }
            }
            _ => None,
        };
        if constant.is_none() {
            parts.require(Form::Instructions);
        }
        Ok(self
            .module
            .constants
            .intern(ty, constant.unwrap_or(Constant::Undef)))
    }

    /// A constant `getelementptr`. One on vectors is taken lane by lane.
    fn constant_address(
        &mut self,
        source: NodeId,
        mut operands: OperandFields,
        ty: TypeId,
        parts: &mut Parts,
    ) -> Result<Value> {
        let base = self.part(operands.typed()?, parts)?;
        let mut path = Path::new(source, base.ty);
        while !operands.is_empty() {
            let index = self.part(operands.typed()?, parts)?;
            self.step(&mut path, index)?;
        }
        let (pointer, lanes) = (self.module.types.scalar(ty), self.module.types.lanes(ty));
        if path.ty != ty || self.module.types.space(pointer).is_none() {
            return Err(misfit());
        }
        let count = lanes.unwrap_or(1);
        self.allowance
            .spend::<[Constant; 5]>(path.steps.len().saturating_mul(count as usize))?;
        let scaled = path
            .steps
            .iter()
            .filter(|step| matches!(step, Step::Scaled { .. }));
        parts.height += SCALED_HEIGHT * scaled.count() as u32;

        let mut addresses = Vec::new();
        for lane in 0..count {
            let Some(address) = self.module.address_in_lane(base.value, &path, lane) else {
                parts.require(Form::Instructions);
                return Ok(self.module.constants.intern(ty, Constant::Undef));
            };
            addresses.push(address);
        }
        Ok(match lanes {
            Some(_) => self
                .module
                .constants
                .intern(ty, Constant::Composite(addresses.into())),
            None => addresses[0],
        })
    }
}

impl Module {
    /// None if a vector is an expression, whose lanes only an instruction can take.
    fn address_in_lane(&mut self, base: Value, path: &Path, lane: u32) -> Option<Value> {
        let pointer = self.types.scalar(path.ty);
        let mut address = self.lane_of(base, lane)?;
        let mut bytes = 0i64;
        for &step in &path.steps {
            match step {
                Step::Bytes(more) => bytes = bytes.wrapping_add(more),
                Step::Scaled { index, stride, .. } => {
                    let index = self.lane_of(index.value, lane)?;
                    address = self.add_scaled(address, pointer, index, stride);
                }
            }
        }
        Some(self.add_bytes(address, pointer, bytes))
    }

    /// A lane of a constant vector; a scalar itself.
    fn lane_of(&mut self, value: Value, lane: u32) -> Option<Value> {
        match self
            .types
            .lanes(self.constants.type_of(value.as_constant()?))
        {
            Some(_) => self.constants.part(&self.types, value, lane.into()),
            None => Some(value),
        }
    }

    fn add_bytes(&mut self, base: Value, ty: TypeId, bytes: i64) -> Value {
        if bytes == 0 {
            return base;
        }
        self.constants.intern(ty, Constant::Offset { base, bytes })
    }

    fn add_scaled(&mut self, base: Value, ty: TypeId, index: Value, stride: u64) -> Value {
        let Module {
            types, constants, ..
        } = self;
        if let Some(index) = constants.signed(types, index) {
            return self.add_bytes(base, ty, index.wrapping_mul(stride as i64));
        }
        let size = types.size_type();
        let index_bits = index
            .as_constant()
            .map_or(0, |id| types.bits(constants.type_of(id)));
        let index = match index_bits.cmp(&types.pointer_bits()) {
            Ordering::Less => constants.intern(size, Constant::Cast(CastOp::SExt, index)),
            Ordering::Equal => index,
            Ordering::Greater => constants.intern(size, Constant::Cast(CastOp::Trunc, index)),
        };
        let stride = constants.number(types, size, stride as i64);
        let bytes = constants.intern(size, Constant::Binary(BinaryOp::Mul, index, stride));
        let start = constants.intern(size, Constant::Cast(CastOp::PtrToInt, base));
        let sum = constants.intern(size, Constant::Binary(BinaryOp::Add, start, bytes));
        constants.intern(ty, Constant::Cast(CastOp::IntToPtr, sum))
    }
}
