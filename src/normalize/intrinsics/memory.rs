//! Copying and filling memory, and other intrinsics on pointers.

use rspirv::spirv::{self, MemoryAccess};

use super::Call;
use crate::error::Result;
use crate::ir::helpers::{Purpose, TABLE_ALIGN};
use crate::ir::intrinsics::{MemoryOp, Sign};
use crate::ir::shorthand::align_at;
use crate::ir::{
    Access, BinaryOp, Builder, CastOp, Constant, Flags, IntPredicate, Op, Space, TypeId, Value,
};
use crate::normalize::allocas;

/// A constant fill of up to this many bytes is a copy from a constant, which drivers turn back into
/// a `memset`. A longer one is a loop, because constant memory is scarce.
const COPIED_FILL_BYTES: u64 = 4096;
/// An overlapping copy of up to this many bytes goes through a temporary.
const BUFFERED_MOVE_BYTES: u64 = 128;

pub(super) fn expand(b: &mut Builder, op: MemoryOp, call: &Call) -> Result<Option<Value>> {
    match op {
        MemoryOp::Copy => copy(b, call)?,
        MemoryOp::Move => copy_overlapping(b, call)?,
        MemoryOp::Fill => fill(b, call)?,
        MemoryOp::LifetimeStart => lifetime(b, spirv::Op::LifetimeStart, call[0]),
        MemoryOp::LifetimeEnd => lifetime(b, spirv::Op::LifetimeStop, call[0]),
        MemoryOp::MaskPointer => return Ok(Some(mask_pointer(b, call))),
        MemoryOp::LoadRelative => return Ok(Some(load_relative(b, call))),
    }
    Ok(None)
}

/// The third argument as a `size_t`; none if it is zero, which `OpCopyMemorySized` does not take.
fn length(b: &mut Builder, call: &Call) -> Option<Value> {
    let ty = b.module.types.size_type();
    let length = match b.module.constants.get(call[2]) {
        Some(&Constant::Bits(length)) => b.number(ty, length as i64),
        Some(Constant::Undef) => return None,
        _ => b.resize_as(call[2], ty, Sign::Unsigned),
    };
    match b.module.constants.bits(length) {
        Some(0) => None,
        _ => Some(length),
    }
}

pub fn copy_bytes(
    b: &mut Builder,
    target: Value,
    source: Value,
    length: Value,
    align: u32,
    flags: Flags,
) {
    let mut access = MemoryAccess::ALIGNED;
    access.set(MemoryAccess::VOLATILE, flags.contains(Flags::VOLATILE));
    let operands = [
        target,
        source,
        length,
        Value::literal(access.bits()),
        Value::literal(align),
    ];
    b.push(
        Op::Core(spirv::Op::CopyMemorySized),
        TypeId::VOID,
        &operands,
    );
}

fn copy(b: &mut Builder, call: &Call) -> Result<()> {
    if let Some(length) = length(b, call) {
        let align = call.align(0).min(call.align(1));
        let flags = call.volatility(b, 3)?;
        copy_bytes(b, call[0], call[1], length, align, flags);
    }
    Ok(())
}

fn copy_overlapping(b: &mut Builder, call: &Call) -> Result<()> {
    let (target, source) = (call[0], call[1]);
    let spaces = [b.space_of(target), b.space_of(source)];
    let may_overlap = spaces[0] == spaces[1] || spaces.contains(&Some(Space::Generic));
    if !may_overlap {
        return copy(b, call);
    }
    let flags = call.volatility(b, 3)?;
    let Some(length) = length(b, call) else {
        return Ok(());
    };
    if let Some(bytes @ ..=BUFFERED_MOVE_BYTES) = b.module.constants.bits(length) {
        let storage = b.module.types.array(TypeId::I8, bytes);
        let align = call.align(0).min(call.align(1));
        let buffer = allocas::temporary(b, storage, align);
        copy_bytes(b, buffer, source, length, align, flags);
        copy_bytes(b, target, buffer, length, align, flags);
        return Ok(());
    }
    let purpose = Purpose::Move(flags);
    let arguments = [target, source, length];
    b.call_helper(purpose, TypeId::VOID, &arguments, |b, parameters| {
        let pointers = [parameters[0], parameters[1]];
        move_bytes(b, pointers, parameters[2], flags | Flags::INVENTED)
    })?;
    Ok(())
}

/// Copies backward if the target lies above the source.
fn move_bytes(b: &mut Builder, pointers: [Value; 2], length: Value, flags: Flags) -> Result<()> {
    return_if_zero(b, length);
    let is_mixed = b.type_of(pointers[0]) != b.type_of(pointers[1]);
    let common = if is_mixed {
        b.module.types.pointer(Space::Generic)
    } else {
        b.type_of(pointers[0])
    };
    let [target, source] = pointers.map(|pointer| b.cast(CastOp::Space, pointer, common));
    let (is_backward, last) = (
        b.icmp(IntPredicate::Ugt, target, source),
        b.binary_with(BinaryOp::Sub, length, 1),
    );
    b.count_to(length, |b, step| {
        let mirrored = b.binary(BinaryOp::Sub, last, step);
        let index = b.select(is_backward, mirrored, step);
        let [target, source] = pointers.map(|pointer| b.advance(pointer, index, 1));
        let byte = b.load(TypeId::I8, source, 1, flags);
        b.store(target, byte, 1, flags);
    });
    b.finish(None)
}

fn return_if_zero(b: &mut Builder, count: Value) {
    let is_zero = b.icmp_with(IntPredicate::Eq, count, 0);
    b.return_if(is_zero, |_| None);
}

/// Repeats a byte, or a pattern of any type.
fn fill(b: &mut Builder, call: &Call) -> Result<()> {
    let (target, pattern) = (call[0], call[1]);
    let flags = call.volatility(b, 3)?;
    let Some(count) = length(b, call) else {
        return Ok(());
    };
    if let Some(contents) = short_constant_fill(b, pattern, count) {
        let source = b.constant_table(contents);
        let align = call.align(0).min(TABLE_ALIGN);
        copy_bytes(b, target, source, count, align, flags);
        return Ok(());
    }
    let stride = b.module.types.size(b.type_of(pattern));
    let align = align_at(call.align(0), stride);
    let purpose = Purpose::Fill(Access { align, tag: None }, flags);
    let arguments = [target, pattern, count];
    b.call_helper(purpose, TypeId::VOID, &arguments, |b, parameters| {
        return_if_zero(b, parameters[2]);
        b.count_to(parameters[2], |b, index| {
            let target = b.advance(parameters[0], index, stride);
            b.store(target, parameters[1], align, flags | Flags::INVENTED);
        });
        b.finish(None)
    })?;
    Ok(())
}

/// The bytes that a fill writes, if they are known and few enough to be copied.
fn short_constant_fill(b: &mut Builder, pattern: Value, count: Value) -> Option<Value> {
    let byte = b.module.constants.bits(pattern)?;
    let count = b.module.constants.bits(count)?;
    if b.type_of(pattern) != TypeId::I8 || count > COPIED_FILL_BYTES {
        return None;
    }
    let contents = match byte {
        0 => Constant::Null,
        _ => Constant::Data(vec![byte as u8; count as usize].into()),
    };
    let ty = b.module.types.array(TypeId::I8, count);
    Some(b.module.constants.intern(ty, contents))
}

/// SPIR-V marks only a function's variables. A size of 0 stands for the whole of one.
fn lifetime(b: &mut Builder, opcode: spirv::Op, pointer: Value) {
    let Some(id) = pointer.as_inst() else {
        return;
    };
    let is_variable = matches!(b.body[id].op, Op::Alloca { .. });
    if is_variable && b.space_of(pointer) == Some(Space::Private) {
        let size = Value::literal(0);
        b.push(Op::Core(opcode), TypeId::VOID, &[pointer, size]);
    }
}

/// Moves the pointer, so that it still derives from the same object.
fn mask_pointer(b: &mut Builder, call: &Call) -> Value {
    let address = b.cast(CastOp::PtrToInt, call[0], b.type_of(call[1]));
    let masked = b.binary(BinaryOp::And, address, call[1]);
    let distance = b.binary(BinaryOp::Sub, masked, address);
    b.advance(call[0], distance, 1)
}

fn load_relative(b: &mut Builder, call: &Call) -> Value {
    let entry = b.advance(call[0], call[1], 1);
    let distance = b.load(TypeId::I32, entry, 4, Flags::INVENTED);
    b.advance(call[0], distance, 1)
}
