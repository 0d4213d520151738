//! Splits accesses to local memory into pieces that are aligned for their size.
//!
//! llvmpipe, under Mesa's rusticl, rounds such an address down. It reads the `int` at byte 1 of a
//! packed struct from byte 0, and moves the bytes of a copy in words whatever their alignment.

use rspirv::spirv::{self, MemoryAccess};

use super::stand_ins::limb_type;
use crate::error::Result;
use crate::ir::helpers::Purpose;
use crate::ir::pieces::{self, Aggregates};
use crate::ir::shorthand::align_at;
use crate::ir::{Builder, Flags, FunctionId, InstId, Module, Op, Rewrite, Space, TypeId, Value};

/// A longer aggregate that is loaded or stored whole stays as it is.
const MAX_SPLIT_BYTES: u64 = 1024;
/// Mesa moves the bytes of a copy in words of this size.
const COPY_WORD_BYTES: u32 = 4;

pub fn split(module: &mut Module, function: FunctionId) -> Result<()> {
    module.rewrite(function, |builder, id| match builder.body[id].op {
        Op::Load(_) | Op::Store(_) => split_access(builder, id),
        Op::Core(spirv::Op::CopyMemorySized) => split_copy(builder, id),
        _ => Ok(Rewrite::Keep),
    })
}

fn may_be_rounded(builder: &Builder, pointer: Value) -> bool {
    matches!(
        builder.space_of(pointer),
        Some(Space::Local | Space::Generic)
    )
}

fn split_access(builder: &mut Builder, id: InstId) -> Result<Rewrite> {
    let (ty, align) = pieces::accessed(builder.module, &builder.body, id);
    let is_at_risk = may_be_rounded(builder, builder.body.operands(id)[0])
        && align != 0
        && builder.module.types.size(ty) <= MAX_SPLIT_BYTES;
    if !is_at_risk || pieces::is_one_piece(builder.module, &builder.body, id, Aggregates::Keep) {
        return Ok(Rewrite::Keep);
    }
    pieces::split(builder, id, Aggregates::Keep)
}

/// A loop takes the place of the copy. Mesa itself goes by bytes where the length is not constant.
fn split_copy(builder: &mut Builder, id: InstId) -> Result<Rewrite> {
    let &[target, source, length, access, align] = builder.body.operands(id) else {
        return Ok(Rewrite::Keep);
    };
    let bytes = builder.module.constants.bits(length);
    let (Some(bytes @ 2..), Some(access), Some(align @ ..COPY_WORD_BYTES)) =
        (bytes, access.as_literal(), align.as_literal())
    else {
        return Ok(Rewrite::Keep);
    };
    if !may_be_rounded(builder, target) && !may_be_rounded(builder, source) {
        return Ok(Rewrite::Keep);
    }
    let piece = align_at(align, bytes);
    let count = builder.number(builder.type_of(length), (bytes / u64::from(piece)) as i64);
    let mut flags = Flags::INVENTED;
    flags.set(Flags::VOLATILE, access & MemoryAccess::VOLATILE.bits() != 0);
    let (purpose, arguments) = (Purpose::Copy(piece, flags), [target, source, count]);
    builder.call_helper(purpose, TypeId::VOID, &arguments, |builder, parameters| {
        builder.count_to(parameters[2], |builder, index| {
            let target = builder.advance(parameters[0], index, piece.into());
            let source = builder.advance(parameters[1], index, piece.into());
            let value = builder.load(limb_type(8 * piece), source, piece, flags);
            builder.store(target, value, piece, flags);
        });
        builder.finish(None)
    })?;
    Ok(Rewrite::Remove)
}
