//! Copying and filling memory, and other intrinsics on pointers.

use rspirv::spirv::{self, MemoryAccess};

use super::{Call, Context};
use crate::error::Result;
use crate::ir::helpers::{Purpose, TABLE_ALIGN};
use crate::ir::intrinsics::{MemoryOp, Sign};
use crate::ir::shorthand::align_at;
use crate::ir::{
    Access, BinaryOp, Builder, CastOp, Constant, Flags, IntPredicate, Module, Op, Space, TypeId,
    Value,
};
use crate::normalize::allocas;
use crate::normalize::variadics;
use crate::operations::{self, Request};

/// A constant fill of up to this many bytes is a copy from a constant, which drivers turn back into
/// a `memset`. A longer one is a loop, because constant memory is scarce.
const COPIED_FILL_BYTES: u64 = 4096;
/// Each element of a constant takes a word of SPIR-V, so a longer fill repeats a row of this length.
const FILL_ROW_BYTES: u64 = 64;
/// An overlapping copy of up to this many bytes goes through a temporary.
const BUFFERED_MOVE_BYTES: u64 = 128;

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: MemoryOp,
    call: &Call,
) -> Result<Option<Value>> {
    match op {
        MemoryOp::Copy => copy(builder, call)?,
        MemoryOp::Move => copy_overlapping(builder, call)?,
        MemoryOp::Fill => fill(builder, call)?,
        MemoryOp::LifetimeStart => lifetime(builder, spirv::Op::LifetimeStart, call[0]),
        MemoryOp::LifetimeEnd => lifetime(builder, spirv::Op::LifetimeStop, call[0]),
        MemoryOp::StartArguments => return Err(variadics::misplaced_start()),
        MemoryOp::CopyArguments => context.variadics.copy(builder, call[0], call[1]),
        MemoryOp::SaveStack => return save_stack(builder, context, call).map(Some),
        MemoryOp::RestoreStack => restore_stack(builder, context, call[0])?,
        MemoryOp::MaskPointer => return Ok(Some(mask_pointer(builder, call))),
        MemoryOp::LoadRelative => return Ok(Some(load_relative(builder, call))),
    }
    Ok(None)
}

/// The third argument as a `size_t`; none if it is zero, which `OpCopyMemorySized` does not take.
fn length(builder: &mut Builder, call: &Call) -> Option<Value> {
    let ty = builder.module.types.size_type();
    let length = match builder.module.constants.get(call[2]) {
        Some(&Constant::Bits(length)) => builder.number(ty, length as i64),
        Some(Constant::Undef) => return None,
        _ => builder.resize_as(call[2], ty, Sign::Unsigned),
    };
    match builder.module.constants.bits(length) {
        Some(0) => None,
        _ => Some(length),
    }
}

pub fn copy_bytes(
    builder: &mut Builder,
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
    builder.push(
        Op::Core(spirv::Op::CopyMemorySized),
        TypeId::VOID,
        &operands,
    );
}

fn copy(builder: &mut Builder, call: &Call) -> Result<()> {
    if let Some(length) = length(builder, call) {
        let align = call.align(0).min(call.align(1));
        let flags = call.volatility(builder, 3)?;
        copy_bytes(builder, call[0], call[1], length, align, flags);
    }
    Ok(())
}

fn copy_overlapping(builder: &mut Builder, call: &Call) -> Result<()> {
    let (target, source) = (call[0], call[1]);
    let spaces = [builder.space_of(target), builder.space_of(source)];
    let may_overlap = spaces[0] == spaces[1] || spaces.contains(&Some(Space::Generic));
    if !may_overlap {
        return copy(builder, call);
    }
    let flags = call.volatility(builder, 3)?;
    let Some(length) = length(builder, call) else {
        return Ok(());
    };
    if let Some(bytes @ ..=BUFFERED_MOVE_BYTES) = builder.module.constants.bits(length) {
        let storage = builder.module.types.array(TypeId::I8, bytes);
        let align = call.align(0).min(call.align(1));
        let buffer = allocas::temporary(builder, storage, align);
        copy_bytes(builder, buffer, source, length, align, flags);
        copy_bytes(builder, target, buffer, length, align, flags);
        return Ok(());
    }
    let piece = piece_bytes(builder, length, call.align(0).min(call.align(1)));
    let count = builder.shift(BinaryOp::LShr, length, piece.ilog2());
    let purpose = Purpose::Move(piece, flags);
    let arguments = [target, source, count];
    builder.call_helper(purpose, TypeId::VOID, &arguments, |builder, parameters| {
        let pointers = [parameters[0], parameters[1]];
        move_pieces(
            builder,
            pointers,
            parameters[2],
            piece,
            flags | Flags::INVENTED,
        )
    })?;
    Ok(())
}

/// What a loop over bytes takes at a time. Variables without addresses are words, of which a byte is dear.
fn piece_bytes(builder: &Builder, length: Value, align: u32) -> u32 {
    const WORD: u32 = 4;
    let takes_words = builder.module.types.target().has_logical_pointers
        && align >= WORD
        && builder.body.is_multiple(builder.module, length, WORD);
    if takes_words { WORD } else { 1 }
}

/// Copies backward if the target lies above the source.
fn move_pieces(
    builder: &mut Builder,
    pointers: [Value; 2],
    length: Value,
    piece: u32,
    flags: Flags,
) -> Result<()> {
    return_if_zero(builder, length);
    let is_mixed = builder.type_of(pointers[0]) != builder.type_of(pointers[1]);
    let common = if is_mixed {
        builder.module.types.pointer(Space::Generic)
    } else {
        builder.type_of(pointers[0])
    };
    let [target, source] = pointers.map(|pointer| builder.cast(CastOp::Space, pointer, common));
    let is_backward = builder.icmp(IntPredicate::Ugt, target, source);
    let last = builder.binary_with(BinaryOp::Sub, length, 1);
    builder.count_to(length, |builder, step| {
        let mirrored = builder.binary(BinaryOp::Sub, last, step);
        let index = builder.select(is_backward, mirrored, step);
        let [target, source] =
            pointers.map(|pointer| builder.advance(pointer, index, piece.into()));
        let ty = builder.module.types.int(8 * piece);
        let value = builder.load(ty, source, piece, flags);
        builder.store(target, value, piece, flags);
    });
    builder.finish(None)
}

fn return_if_zero(builder: &mut Builder, count: Value) {
    let is_zero = builder.icmp_with(IntPredicate::Eq, count, 0);
    builder.return_if(is_zero, |_| None);
}

/// Repeats a byte, or a pattern of any type.
fn fill(builder: &mut Builder, call: &Call) -> Result<()> {
    let (target, mut pattern) = (call[0], call[1]);
    let flags = call.volatility(builder, 3)?;
    let Some(mut count) = length(builder, call) else {
        return Ok(());
    };
    if let Some(contents) = short_constant_fill(builder, pattern, count) {
        let source = builder.constant_table(contents);
        let align = call.align(0).min(TABLE_ALIGN);
        copy_bytes(builder, target, source, count, align, flags);
        return Ok(());
    }
    let piece = piece_bytes(builder, count, call.align(0));
    if piece > 1 && builder.type_of(pattern) == TypeId::I8 {
        pattern = repeated_in_word(builder, pattern);
        count = builder.shift(BinaryOp::LShr, count, piece.ilog2());
    }
    let stride = builder.module.types.size(builder.type_of(pattern));
    let align = align_at(call.align(0), stride);
    let purpose = Purpose::Fill(Access { align, tag: None }, flags);
    let arguments = [target, pattern, count];
    builder.call_helper(purpose, TypeId::VOID, &arguments, |builder, parameters| {
        return_if_zero(builder, parameters[2]);
        builder.count_to(parameters[2], |builder, index| {
            let target = builder.advance(parameters[0], index, stride);
            builder.store(target, parameters[1], align, flags | Flags::INVENTED);
        });
        builder.finish(None)
    })?;
    Ok(())
}

fn repeated_in_word(builder: &mut Builder, byte: Value) -> Value {
    const ONES: i64 = 0x0101_0101;
    if let Some(bits) = builder.module.constants.bits(byte) {
        return builder.number(TypeId::I32, bits as i64 * ONES);
    }
    let word = builder.cast(CastOp::ZExt, byte, TypeId::I32);
    builder.binary_with(BinaryOp::Mul, word, ONES)
}

/// A constant that starts with the bytes of a fill, if they are known and few enough to be copied.
fn short_constant_fill(builder: &mut Builder, pattern: Value, count: Value) -> Option<Value> {
    let byte = builder.module.constants.bits(pattern)?;
    let count = builder.module.constants.bits(count)?;
    if builder.type_of(pattern) != TypeId::I8 || count > COPIED_FILL_BYTES {
        return None;
    }
    let Module {
        types, constants, ..
    } = builder.module;
    if byte == 0 {
        return Some(constants.intern(types.array(TypeId::I8, count), Constant::Null));
    }
    let row_bytes = count.min(FILL_ROW_BYTES);
    let row_type = types.array(TypeId::I8, row_bytes);
    let row = Constant::Data(vec![byte as u8; row_bytes as usize].into());
    let row = constants.intern(row_type, row);
    if count == row_bytes {
        return Some(row);
    }
    let row_count = count.div_ceil(row_bytes);
    let rows = Constant::Composite(vec![row; row_count as usize].into());
    Some(constants.intern(types.array(row_type, row_count), rows))
}

/// SPIR-V marks only a function's variables. A size of 0 stands for the whole of one.
fn lifetime(builder: &mut Builder, opcode: spirv::Op, pointer: Value) {
    let Some(id) = pointer.as_inst() else {
        return;
    };
    let is_number = |&count: &Value| builder.module.constants.bits(count).is_some();
    let is_variable =
        builder.body.is_variable(id) && builder.body.operands(id).iter().all(is_number);
    if is_variable && builder.space_of(pointer) == Some(Space::Private) {
        let size = Value::literal(0);
        builder.push(Op::Core(opcode), TypeId::VOID, &[pointer, size]);
    }
}

fn save_stack(builder: &mut Builder, context: &mut Context, call: &Call) -> Result<Value> {
    if !context.grows_stack {
        return Ok(builder.zero(call.ty));
    }
    let private = builder.module.types.pointer(Space::Private);
    let request = Request::new(Op::Core(spirv::Op::SaveMemoryINTEL), private, &[]);
    let state = operations::write(builder, context.requirements, request)?;
    Ok(builder.cast(CastOp::Space, state, call.ty))
}

fn restore_stack(builder: &mut Builder, context: &mut Context, state: Value) -> Result<()> {
    if context.grows_stack {
        let private = builder.module.types.pointer(Space::Private);
        let state = builder.cast(CastOp::Space, state, private);
        let op = Op::Core(spirv::Op::RestoreMemoryINTEL);
        operations::write(
            builder,
            context.requirements,
            Request::new(op, TypeId::VOID, &[state]),
        )?;
    }
    Ok(())
}

/// Moves the pointer, so that it still derives from the same object.
fn mask_pointer(builder: &mut Builder, call: &Call) -> Value {
    let address = builder.cast(CastOp::PtrToInt, call[0], builder.type_of(call[1]));
    let masked = builder.binary(BinaryOp::And, address, call[1]);
    let distance = builder.binary(BinaryOp::Sub, masked, address);
    builder.advance(call[0], distance, 1)
}

fn load_relative(builder: &mut Builder, call: &Call) -> Value {
    let entry = builder.advance(call[0], call[1], 1);
    let distance = builder.load(TypeId::I32, entry, 4, Flags::INVENTED);
    builder.advance(call[0], distance, 1)
}
