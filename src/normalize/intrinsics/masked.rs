//! Loads and stores under a mask. Memory of a lane that is off is not touched.

use super::{Call, Context};
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::shorthand::align_at;
use crate::ir::{Access, Builder, Flags, Operands, TypeId, Value};

#[derive(Clone, Copy)]
struct Lane {
    is_on: Value,
    address: Value,
    align: u32,
}

/// `pointer` is a vector of addresses, or the address of the first lane. In `dense` memory, only
/// the lanes that are on take room.
fn lanes(
    b: &mut Builder,
    pointer: Value,
    mask: Value,
    data: Value,
    align: u32,
    dense: bool,
) -> Result<Vec<Lane>> {
    let mask = b.lanes_of(mask);
    if b.space_of(pointer).is_none() {
        let lanes = mask.into_iter().zip(b.lanes_of(pointer));
        return Ok(lanes
            .map(|(is_on, address)| Lane {
                is_on,
                address,
                align,
            })
            .collect());
    }
    if !b.width(data).is_multiple_of(8) {
        return Err(Error::unsupported(
            "the lanes of a masked access share bytes, so it cannot touch just one",
        ));
    }
    let size = u64::from(b.width(data) / 8);
    let mut next = pointer;
    let lane = |(index, is_on): (usize, Value)| {
        if !dense {
            let offset = index as u64 * size;
            return Lane {
                is_on,
                address: b.offset(pointer, offset),
                align: align_at(align, offset),
            };
        }
        let (address, step) = (next, b.resize(is_on, TypeId::I32, false));
        next = b.advance(address, step, size);
        Lane {
            is_on,
            address,
            align: align_at(align, size),
        }
    };
    Ok(mask.into_iter().enumerate().map(lane).collect())
}

impl Lane {
    fn load(self, b: &mut Builder, context: &mut Context, otherwise: Value) -> Result<Value> {
        let (
            ty,
            Self {
                is_on,
                address,
                align,
            },
        ) = (b.type_of(otherwise), self);
        match b.module.constants.bits(is_on) {
            Some(0) => Ok(otherwise),
            Some(_) => Ok(b.load(ty, address, align, Flags::empty())),
            None => {
                let purpose = Purpose::LoadIf(Access { align, tag: None });
                b.call_helper(
                    purpose,
                    ty,
                    &[is_on, address, otherwise],
                    |b, parameters| {
                        b.return_if(parameters[0], |b| {
                            Some(b.load(ty, parameters[1], align, Flags::empty()))
                        });
                        b.finish(Some(parameters[2]))
                    },
                )
            }
        }
    }

    fn store(self, b: &mut Builder, context: &mut Context, value: Value) -> Result<()> {
        let Self {
            is_on,
            address,
            align,
        } = self;
        match b.module.constants.bits(is_on) {
            Some(0) => {}
            Some(_) => b.store(address, value, align, Flags::empty()),
            None => {
                let purpose = Purpose::StoreIf(Access { align, tag: None });
                b.call_helper(
                    purpose,
                    TypeId::VOID,
                    &[is_on, address, value],
                    |b, parameters| {
                        b.return_if(parameters[0], |b| {
                            b.store(parameters[1], parameters[2], align, Flags::empty());
                            None
                        });
                        b.finish(None)
                    },
                )?;
            }
        }
        Ok(())
    }
}

/// The arguments are the pointer, the mask and the value of the lanes that are off.
pub(super) fn load(
    b: &mut Builder,
    context: &mut Context,
    dense: bool,
    call: &Call,
) -> Result<Option<Value>> {
    let lanes = lanes(b, call[0], call[1], call[2], call.align(0), dense)?
        .into_iter()
        .zip(b.lanes_of(call[2]));
    let values = lanes
        .map(|(lane, otherwise)| lane.load(b, context, otherwise))
        .collect::<Result<Operands>>()?;
    Ok(Some(b.construct(call.ty, &values)))
}

/// The arguments are the value, the pointer and the mask.
pub(super) fn store(
    b: &mut Builder,
    context: &mut Context,
    dense: bool,
    call: &Call,
) -> Result<Option<Value>> {
    let align = call.align(b.module.types.holds_pointers(b.type_of(call[0])).into());
    for (lane, value) in lanes(b, call[1], call[2], call[0], align, dense)?
        .into_iter()
        .zip(b.lanes_of(call[0]))
    {
        lane.store(b, context, value)?;
    }
    Ok(None)
}

pub(super) fn histogram(
    b: &mut Builder,
    context: &mut Context,
    call: &Call,
    update: fn(&mut Builder, Value, Value) -> Value,
) -> Result<Option<Value>> {
    for lane in lanes(b, call[0], call[2], call[1], 1, false)? {
        let old = lane.load(b, context, call[1])?;
        let new = update(b, old, call[1]);
        lane.store(b, context, new)?;
    }
    Ok(None)
}
