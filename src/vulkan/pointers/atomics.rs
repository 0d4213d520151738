//! Atomic instructions on a region.

use rspirv::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::access::Accessor;
use super::layout::Piece;
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, Builder, IntPredicate, Op, Operands, TypeId, Value};

/// An instruction, with the type of its memory and its operands after the pointer.
pub struct Atomic<'a> {
    pub opcode: Spv,
    pub ty: TypeId,
    pub operands: &'a [Value],
}

impl Atomic<'_> {
    /// The instruction itself, through a pointer to its type.
    pub fn through(&self, builder: &mut Builder, pointer: Value) -> Value {
        let mut operands = Operands::from_slice(&[builder.view(pointer, self.ty)]);
        operands.extend_from_slice(self.operands);
        let result = match self.opcode {
            Spv::AtomicStore => TypeId::VOID,
            _ => self.ty,
        };
        builder.push(Op::Core(self.opcode), result, &operands)
    }

    /// Gives the old value.
    pub fn on_private(
        &self,
        builder: &mut Builder,
        accessor: &mut Accessor,
        pieces: &[Piece],
    ) -> Result<Value> {
        let old = accessor.load(builder, (self.ty, 0), &mut &*pieces)?;
        let new = self.apply(builder, old)?;
        accessor.store(builder, (new, 0), &mut &*pieces)?;
        Ok(old)
    }

    /// Where the variable has other integers than the instruction's type, it becomes a loop of exchanges.
    pub fn on_local(
        &self,
        builder: &mut Builder,
        accessor: &mut Accessor,
        piece: &Piece,
    ) -> Result<Value> {
        let found = accessor.find(builder, piece);
        let (indices, cell) = found.expect("the layout has a part for each atomic");
        if cell.ty == self.ty {
            let pointer = accessor.pointer(builder, &indices);
            return Ok(self.through(builder, pointer));
        }
        let (scope, semantics) = (self.operands[0], self.operands[1]);
        let relaxed = builder.zero(TypeId::I32);
        let on_cell = |builder: &mut Builder, opcode: Spv, operands: &[Value]| {
            let pointer = accessor.pointer(builder, &indices);
            let atomic = Atomic {
                opcode,
                ty: cell.ty,
                operands,
            };
            atomic.through(builder, pointer)
        };
        let first = on_cell(builder, Spv::AtomicLoad, &[scope, relaxed]);
        let mut outcome = Ok(());
        let last = builder.repeat(&[first], |builder, state| {
            let old = cell.extract(builder, state[0], self.ty);
            let new = self.apply(builder, old).unwrap_or_else(|error| {
                outcome = Err(error);
                old
            });
            let desired = cell.insert(builder, state[0], new, self.ty);
            let operands = [scope, semantics, relaxed, desired, state[0]];
            let found = on_cell(builder, Spv::AtomicCompareExchange, &operands);
            let failed = builder.icmp(IntPredicate::Ne, found, state[0]);
            (Operands::from_slice(&[found]), failed)
        });
        outcome.map(|()| cell.extract(builder, last[0], self.ty))
    }

    /// What the instruction leaves in memory.
    fn apply(&self, builder: &mut Builder, old: Value) -> Result<Value> {
        let value = self.operands[self.operands.len() - 1];
        let mut old_if = |predicate: IntPredicate| {
            let keeps_old = builder.icmp(predicate, old, value);
            builder.select(keeps_old, old, value)
        };
        Ok(match self.opcode {
            Spv::AtomicSMin => old_if(IntPredicate::Slt),
            Spv::AtomicSMax => old_if(IntPredicate::Sgt),
            Spv::AtomicUMin => old_if(IntPredicate::Ult),
            Spv::AtomicUMax => old_if(IntPredicate::Ugt),
            Spv::AtomicLoad => old,
            Spv::AtomicStore | Spv::AtomicExchange => value,
            Spv::AtomicCompareExchange => {
                let is_expected = builder.icmp(IntPredicate::Eq, old, value);
                builder.select(is_expected, self.operands[3], old)
            }
            Spv::AtomicIIncrement => builder.binary_with(BinaryOp::Add, old, 1),
            Spv::AtomicIDecrement => builder.binary_with(BinaryOp::Sub, old, 1),
            Spv::AtomicIAdd => builder.binary(BinaryOp::Add, old, value),
            Spv::AtomicISub => builder.binary(BinaryOp::Sub, old, value),
            Spv::AtomicAnd => builder.binary(BinaryOp::And, old, value),
            Spv::AtomicOr => builder.binary(BinaryOp::Or, old, value),
            Spv::AtomicXor => builder.binary(BinaryOp::Xor, old, value),
            Spv::AtomicFAddEXT => builder.binary(BinaryOp::FAdd, old, value),
            Spv::AtomicFMinEXT => builder.push(Op::Glsl(Glsl::NMin), self.ty, &[old, value]),
            Spv::AtomicFMaxEXT => builder.push(Op::Glsl(Glsl::NMax), self.ty, &[old, value]),
            opcode => return Err(Error::unsupported(format!("Vulkan has no Op{opcode:?}"))),
        })
    }
}
