//! The word in memory through which atomic instructions reach a value.

use rspirv::spirv::Op as Spv;

use super::orders;
use crate::ir::intrinsics::Sign;
use crate::ir::{Atomic, BinaryOp, Builder, CastOp, Flags, Op, Ordering, TypeId, Value};
use crate::operations::atomics::{is_native, spirv_scope, spirv_semantics};

/// A word of type `word` that holds a value of type `ty`. A byte at address 6 is in the `i32` at
/// address 4, from bit 16 on.
pub struct Cell {
    pointer: Value,
    word: TypeId,
    ty: TypeId,
    /// The value's lowest bit, if it is only a part of the word.
    position: Option<Value>,
}

impl Cell {
    /// The value itself if the instruction takes its type, and else the integer around it.
    pub fn for_instruction(builder: &mut Builder, opcode: Spv, pointer: Value, ty: TypeId) -> Self {
        if !is_native(opcode, ty) {
            return Self::around(builder, pointer, ty);
        }
        Self {
            pointer,
            word: ty,
            ty,
            position: None,
        }
    }

    /// The 32- or 64-bit integer that holds the value.
    pub fn around(builder: &mut Builder, pointer: Value, ty: TypeId) -> Self {
        let bits = builder.module.types.bits(ty);
        if bits >= 32 {
            let word = builder.module.types.int(bits);
            return Self {
                pointer,
                word,
                ty,
                position: None,
            };
        }
        let address = builder.cast(CastOp::PtrToInt, pointer, TypeId::I32);
        let zero = builder.zero(TypeId::I32);
        let bytes_before = builder.binary_with(BinaryOp::And, address, 3);
        let back = builder.binary(BinaryOp::Sub, zero, bytes_before);
        let position = builder.shift(BinaryOp::Shl, bytes_before, 3);
        Self {
            pointer: builder.advance(pointer, back, 1),
            word: TypeId::I32,
            ty,
            position: Some(position),
        }
    }

    /// The pointer, scope and semantics that every instruction starts with.
    fn leading_operands(&self, builder: &mut Builder, atomic: Atomic) -> [Value; 3] {
        let mut flags = Flags::empty();
        flags.set(Flags::INVENTED, self.word != self.ty);
        let view = Op::View { pointee: self.word };
        [
            builder.push_flagged(view, builder.type_of(self.pointer), &[self.pointer], flags),
            spirv_scope(builder, atomic.scope),
            spirv_semantics(builder, atomic.ordering),
        ]
    }

    /// Gives the whole word.
    pub fn load(&self, builder: &mut Builder, atomic: Atomic) -> Value {
        let operands = self.leading_operands(builder, atomic);
        builder.push(Op::Core(Spv::AtomicLoad), self.word, &operands)
    }

    /// A store or an update with a value that fills the whole word.
    pub fn write(&self, builder: &mut Builder, opcode: Spv, value: Value, atomic: Atomic) -> Value {
        let [pointer, scope, semantics] = self.leading_operands(builder, atomic);
        let value = if self.word == self.ty {
            value
        } else {
            self.as_integer(builder, value)
        };
        let result = match opcode {
            Spv::AtomicStore => TypeId::VOID,
            _ => self.word,
        };
        builder.push(
            Op::Core(opcode),
            result,
            &[pointer, scope, semantics, value],
        )
    }

    /// Takes and gives whole words.
    pub fn compare_exchange(
        &self,
        builder: &mut Builder,
        expected: Value,
        desired: Value,
        mut success: Atomic,
        failure: Ordering,
    ) -> Value {
        success.ordering = orders::on_success(success.ordering, failure);
        let [pointer, scope, on_success] = self.leading_operands(builder, success);
        let on_failure = spirv_semantics(builder, failure);
        let operands = [pointer, scope, on_success, on_failure, desired, expected];
        builder.push(Op::Core(Spv::AtomicCompareExchange), self.word, &operands)
    }

    /// The value that a word holds.
    pub fn extract(&self, builder: &mut Builder, mut word: Value) -> Value {
        if self.word == self.ty {
            return word;
        }
        if let Some(position) = self.position {
            word = builder.binary(BinaryOp::LShr, word, position);
        }
        let bits = builder.with_width(word, builder.module.types.bits(self.ty), Sign::Unsigned);
        builder.bits_as(bits, self.ty)
    }

    /// An integer word with another value in its place.
    pub fn insert(&self, builder: &mut Builder, word: Value, value: Value) -> Value {
        let bits = self.as_integer(builder, value);
        let Some(position) = self.position else {
            return bits;
        };
        let bits = builder.resize_as(bits, self.word, Sign::Unsigned);
        let ones = builder.number(self.word, (1 << builder.module.types.bits(self.ty)) - 1);
        let bits = builder.binary(BinaryOp::Shl, bits, position);
        let mask = builder.binary(BinaryOp::Shl, ones, position);
        let others = builder.not(mask);
        let others = builder.binary(BinaryOp::And, word, others);
        builder.binary(BinaryOp::Or, others, bits)
    }

    /// The bits of a value as one integer, even if it is a vector.
    fn as_integer(&self, builder: &mut Builder, value: Value) -> Value {
        let width = builder.module.types.bits(self.ty);
        let integer = builder.module.types.int(width);
        let bits = builder.bits_of(value);
        builder.cast(CastOp::Bitcast, bits, integer)
    }
}
