//! Copying and filling memory, and other intrinsics on pointers.

use rspirv::spirv::{self, MemoryAccess};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::helpers::{Purpose, TABLE_ALIGN};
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

pub(super) fn volatility(b: &Builder, call: &Call, index: usize) -> Result<Flags> {
    Ok(if call.immediate(b, index)? == 0 {
        Flags::empty()
    } else {
        Flags::VOLATILE
    })
}

/// The third argument as a `size_t`; none if it is zero, which `OpCopyMemorySized` does not take.
fn length(b: &mut Builder, call: &Call) -> Option<Value> {
    let ty = b.module.types.size_type();
    let length = match b.module.constants.get(call[2]) {
        Some(&Constant::Bits(length)) => b.number(ty, length as i64),
        Some(Constant::Undef) => return None,
        _ => b.resize(call[2], ty, false),
    };
    (b.module.constants.bits(length) != Some(0)).then_some(length)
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

pub(super) fn copy(b: &mut Builder, call: &Call) -> Result<Option<Value>> {
    if let Some(length) = length(b, call) {
        copy_bytes(
            b,
            call[0],
            call[1],
            length,
            call.align(0).min(call.align(1)),
            volatility(b, call, 3)?,
        );
    }
    Ok(None)
}

pub(super) fn copy_overlapping(
    b: &mut Builder,
    context: &mut Context,
    call: &Call,
) -> Result<Option<Value>> {
    let spaces = [call[0], call[1]].map(|pointer| b.space_of(pointer));
    if spaces[0] != spaces[1] && !spaces.contains(&Some(Space::Generic)) {
        return copy(b, call);
    }
    let (Some(length), flags) = (length(b, call), volatility(b, call, 3)?) else {
        return Ok(None);
    };
    if let Some(bytes @ ..=BUFFERED_MOVE_BYTES) = b.module.constants.bits(length) {
        let (storage, align) = (
            b.module.types.array(TypeId::I8, bytes),
            call.align(0).min(call.align(1)),
        );
        let buffer = allocas::temporary(b, storage, align);
        copy_bytes(b, buffer, call[1], length, align, flags);
        copy_bytes(b, call[0], buffer, length, align, flags);
        return Ok(None);
    }
    b.call_helper(
        Purpose::Move(flags),
        TypeId::VOID,
        &[call[0], call[1], length],
        |b, parameters| {
            move_bytes(
                b,
                [parameters[0], parameters[1]],
                parameters[2],
                flags | Flags::INVENTED,
            )
        },
    )?;
    Ok(None)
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
pub(super) fn fill(b: &mut Builder, context: &mut Context, call: &Call) -> Result<Option<Value>> {
    let (Some(count), flags) = (length(b, call), volatility(b, call, 3)?) else {
        return Ok(None);
    };
    let (pattern, constants) = (b.type_of(call[1]), &b.module.constants);
    if let (TypeId::I8, Some(byte), Some(bytes @ ..=COPIED_FILL_BYTES)) =
        (pattern, constants.bits(call[1]), constants.bits(count))
    {
        let contents = if byte == 0 {
            Constant::Null
        } else {
            Constant::Data(vec![byte as u8; bytes as usize].into())
        };
        let ty = b.module.types.array(TypeId::I8, bytes);
        let contents = b.module.constants.intern(ty, contents);
        let source = b.constant_table(contents);
        copy_bytes(
            b,
            call[0],
            source,
            count,
            call.align(0).min(TABLE_ALIGN),
            flags,
        );
        return Ok(None);
    }
    let stride = b.module.types.size(pattern);
    let align = align_at(call.align(0), stride);
    let purpose = Purpose::Fill(Access { align, tag: None }, flags);
    b.call_helper(
        purpose,
        TypeId::VOID,
        &[call[0], call[1], count],
        |b, parameters| {
            return_if_zero(b, parameters[2]);
            b.count_to(parameters[2], |b, index| {
                let target = b.advance(parameters[0], index, stride);
                b.store(target, parameters[1], align, flags | Flags::INVENTED);
            });
            b.finish(None)
        },
    )?;
    Ok(None)
}

/// SPIR-V marks only a function's variables. A size of 0 stands for the whole of one.
pub(super) fn lifetime(b: &mut Builder, opcode: spirv::Op, call: &Call) -> Option<Value> {
    let pointer = *call.arguments.last()?;
    if matches!(b.body[pointer.as_inst()?].op, Op::Alloca { .. })
        && b.space_of(pointer) == Some(Space::Private)
    {
        b.push(
            Op::Core(opcode),
            TypeId::VOID,
            &[pointer, Value::literal(0)],
        );
    }
    None
}

/// Moves the pointer, so that it still derives from the same object.
pub(super) fn mask_pointer(b: &mut Builder, call: &Call) -> Value {
    let address = b.cast(CastOp::PtrToInt, call[0], b.type_of(call[1]));
    let masked = b.binary(BinaryOp::And, address, call[1]);
    let distance = b.binary(BinaryOp::Sub, masked, address);
    b.advance(call[0], distance, 1)
}

pub(super) fn load_relative(b: &mut Builder, call: &Call) -> Value {
    let entry = b.advance(call[0], call[1], 1);
    let distance = b.load(TypeId::I32, entry, 4, Flags::INVENTED);
    b.advance(call[0], distance, 1)
}
