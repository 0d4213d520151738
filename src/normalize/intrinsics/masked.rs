//! Loads and stores under a mask. Memory of a lane that is off is not touched.

use super::{Call, Context, lanewise};
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::intrinsics::{Lanewise, MaskedOp, Sign, Spacing};
use crate::ir::shorthand::align_at;
use crate::ir::{Access, Builder, Flags, Operands, TypeId, Value};

pub(super) fn expand(
    builder: &mut Builder,
    context: &mut Context,
    op: MaskedOp,
    call: &Call,
) -> Result<Option<Value>> {
    match op {
        MaskedOp::Load(spacing) => return load(builder, spacing, call).map(Some),
        MaskedOp::Store(spacing) => store(builder, spacing, call)?,
        MaskedOp::Histogram(update) => histogram(builder, context, update, call)?,
    }
    Ok(None)
}

/// The arguments are the pointer, the mask and the value of the lanes that are off.
pub(super) fn load(builder: &mut Builder, spacing: Spacing, call: &Call) -> Result<Value> {
    let lanes = lanes(builder, call[0], call[1], call[2], call.align(0), spacing)?;
    let mut values = Operands::new();
    for (lane, otherwise) in lanes.into_iter().zip(builder.lanes_of(call[2])) {
        values.push(lane.load(builder, otherwise)?);
    }
    Ok(builder.construct(call.ty, &values))
}

/// The arguments are the value, the pointer and the mask.
pub(super) fn store(builder: &mut Builder, spacing: Spacing, call: &Call) -> Result<()> {
    // A value of pointers has an alignment too, which comes first.
    let stores_pointers = builder
        .module
        .types
        .holds_pointers(builder.type_of(call[0]));
    let align = call.align(usize::from(stores_pointers));
    let lanes = lanes(builder, call[1], call[2], call[0], align, spacing)?;
    for (lane, value) in lanes.into_iter().zip(builder.lanes_of(call[0])) {
        lane.store(builder, value)?;
    }
    Ok(())
}

/// The arguments are the addresses of the buckets, the operand of each update and the mask.
fn histogram(
    builder: &mut Builder,
    context: &mut Context,
    update: Lanewise,
    call: &Call,
) -> Result<()> {
    for lane in lanes(builder, call[0], call[2], call[1], 1, Spacing::EveryLane)? {
        let old = lane.load(builder, call[1])?;
        let new = lanewise::join(builder, context, update, [old, call[1]], Flags::empty())?;
        lane.store(builder, new)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Lane {
    is_on: Value,
    address: Value,
    align: u32,
}

/// `pointer` is a vector of addresses, or the address of the first lane.
fn lanes(
    builder: &mut Builder,
    pointer: Value,
    mask: Value,
    data: Value,
    align: u32,
    spacing: Spacing,
) -> Result<Vec<Lane>> {
    let mask = builder.lanes_of(mask);
    let mut lanes = Vec::with_capacity(mask.len());
    if builder.space_of(pointer).is_none() {
        for (is_on, address) in mask.into_iter().zip(builder.lanes_of(pointer)) {
            lanes.push(Lane {
                is_on,
                address,
                align,
            });
        }
        return Ok(lanes);
    }
    if !builder.width(data).is_multiple_of(8) {
        return Err(Error::unsupported(
            "the lanes of a masked access share bytes, so it cannot touch just one",
        ));
    }
    let size = u64::from(builder.width(data) / 8);
    let mut next = pointer;
    for (index, is_on) in (0..).zip(mask) {
        let (address, align) = match spacing {
            Spacing::EveryLane => {
                let offset = index * size;
                (builder.offset(pointer, offset), align_at(align, offset))
            }
            Spacing::ActiveLanes => {
                let address = next;
                let step = builder.resize_as(is_on, TypeId::I32, Sign::Unsigned);
                next = builder.advance(address, step, size);
                (address, align_at(align, size))
            }
        };
        lanes.push(Lane {
            is_on,
            address,
            align,
        });
    }
    Ok(lanes)
}

impl Lane {
    fn load(self, builder: &mut Builder, otherwise: Value) -> Result<Value> {
        let ty = builder.type_of(otherwise);
        let align = self.align;
        match builder.module.constants.bits(self.is_on) {
            Some(0) => return Ok(otherwise),
            Some(_) => return Ok(builder.load(ty, self.address, align, Flags::empty())),
            None => {}
        }
        let purpose = Purpose::LoadIf(Access { align, tag: None });
        let arguments = [self.is_on, self.address, otherwise];
        builder.call_helper(purpose, ty, &arguments, |builder, parameters| {
            builder.return_if(parameters[0], |builder| {
                Some(builder.load(ty, parameters[1], align, Flags::empty()))
            });
            builder.finish(Some(parameters[2]))
        })
    }

    fn store(self, builder: &mut Builder, value: Value) -> Result<()> {
        let align = self.align;
        match builder.module.constants.bits(self.is_on) {
            Some(0) => {}
            Some(_) => builder.store(self.address, value, align, Flags::empty()),
            None => {
                let purpose = Purpose::StoreIf(Access { align, tag: None });
                let arguments = [self.is_on, self.address, value];
                builder.call_helper(purpose, TypeId::VOID, &arguments, |builder, parameters| {
                    builder.return_if(parameters[0], |builder| {
                        builder.store(parameters[1], parameters[2], align, Flags::empty());
                        None
                    });
                    builder.finish(None)
                })?;
            }
        }
        Ok(())
    }
}
