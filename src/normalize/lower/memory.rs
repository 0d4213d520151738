//! Loads and stores of illegal types, in pieces that touch exactly the bytes of the value.

use super::bit_fields::Field;
use super::{Lowering, Typed};
use crate::error::Result;
use crate::ir::helpers::TABLE_ALIGN;
use crate::ir::legality::{Legal, is_native_width};
use crate::ir::shorthand::align_at;
use crate::ir::{Flags, InstId, Member, Op, Rewrite, TypeId, Value};
use crate::normalize::intrinsics::memory::copy_bytes;
use crate::normalize::stand_ins::limb_type;

/// The bit ranges of the widest native integers that cover the bytes of `bits` bits.
fn pieces(bits: u32) -> impl Iterator<Item = (u32, u32)> {
    let total = bits.next_multiple_of(8);
    let from = move |start: u32| {
        let width = 1 << (total - start).min(64).checked_ilog2()?;
        Some((start, start + width))
    };
    std::iter::successors(from(0), move |&(_, end)| from(end))
}

impl Lowering<'_, '_, '_> {
    pub(super) fn is_loaded_whole(&mut self, ty: TypeId) -> bool {
        self.builder.module.types.space(ty).is_some()
            || self.context.stand_ins.legal(&self.builder.module.types, ty) == Legal::Everywhere
    }

    /// Whether each part of the type has bytes of its own, at the offset that `Types::part` gives.
    fn is_loaded_in_parts(&self, ty: TypeId) -> bool {
        let types = &self.builder.module.types;
        types.is_aggregate(ty)
            || (types.lanes(ty).is_some() && is_native_width(types.bits(types.scalar(ty))))
    }

    fn place_of_part(
        &mut self,
        ty: TypeId,
        index: u32,
        pointer: Value,
        align: u32,
    ) -> (TypeId, Value, u32) {
        let Member { ty, offset } = self
            .builder
            .module
            .types
            .part(ty, index.into())
            .expect("the type has this part");
        (
            ty,
            self.builder.offset(pointer, offset),
            align_at(align, offset),
        )
    }

    pub(super) fn load(
        &mut self,
        ty: TypeId,
        pointer: Value,
        align: u32,
        flags: Flags,
    ) -> Result<Value> {
        let flags = flags | Flags::INVENTED;
        if self.is_loaded_whole(ty) {
            let ty = self.value_type(ty)?;
            return Ok(self.builder.load(ty, pointer, align, flags));
        }
        if self.is_loaded_in_parts(ty) {
            return self.build(ty, |this, index| {
                let (ty, pointer, align) = this.place_of_part(ty, index, pointer, align);
                this.load(ty, pointer, align, flags)
            });
        }
        let mut fields = Vec::new();
        for (start, end) in pieces(self.builder.module.types.bits(ty)) {
            let offset = u64::from(start / 8);
            let pointer = self.builder.offset(pointer, offset);
            let align = align_at(align, offset);
            let value = self
                .builder
                .load(limb_type(end - start), pointer, align, flags);
            fields.push(Field { value, start, end });
        }
        self.assemble(&fields, 0, ty)
    }

    pub(super) fn store(
        &mut self,
        pointer: Value,
        value: Typed,
        align: u32,
        flags: Flags,
    ) -> Result<()> {
        let flags = flags | Flags::INVENTED;
        if self.builder.module.types.size(value.ty) == 0 {
            return Ok(());
        }
        if self.is_loaded_whole(value.ty) {
            self.builder.store(pointer, value.value, align, flags);
        } else if self.is_loaded_in_parts(value.ty) {
            for index in
                (0..=u32::MAX).take(self.builder.module.types.part_count(value.ty) as usize)
            {
                self.builder.check_growth()?;
                let (_, pointer, align) = self.place_of_part(value.ty, index, pointer, align);
                let part = self.part(value, index);
                self.store(pointer, part, align, flags)?;
            }
        } else {
            let fields = self.fields(value, 0);
            for (start, end) in pieces(self.builder.module.types.bits(value.ty)) {
                let piece = self.slice(&fields, start, end, limb_type(end - start));
                let offset = u64::from(start / 8);
                let pointer = self.builder.offset(pointer, offset);
                self.builder
                    .store(pointer, piece, align_at(align, offset), flags);
            }
        }
        Ok(())
    }

    /// Copies the constant from a variable, whose type can be changed to fit.
    pub(super) fn store_long_constant(&mut self, id: InstId) -> Result<Rewrite> {
        let (Op::Store(access), &[pointer, value]) =
            (self.builder.body[id].op, self.builder.body.operands(id))
        else {
            return Ok(Rewrite::Keep);
        };
        let pointer = if pointer.as_constant().is_some() {
            self.constant(pointer)?
        } else {
            pointer
        };
        let types = &self.builder.module.types;
        let length = self.builder.number(
            types.size_type(),
            types.size(self.builder.type_of(value)) as i64,
        );
        let source = self.builder.constant_table(value);
        let flags = self.builder.body[id].flags;
        let align = access.align.clamp(1, TABLE_ALIGN);
        copy_bytes(self.builder, pointer, source, length, align, flags);
        Ok(Rewrite::Remove)
    }
}
