//! `vloadn`, `vstoren` and their kin for halves. Those move the bits of a half as an integer, so a
//! device needs no arithmetic on halves for them.

use rspirv::spirv::{FPRoundingMode, OpenclStd100Op as Cl};

use super::conversions::floats;
use crate::ir::{BinaryOp, Builder, CastOp, Flags, Op, Operands, Rewrite, Space, TypeId, Value};
use crate::operations::Request;
use crate::operations::atomics::without_view;

/// Takes any instruction from `vloadn` to `vstorea_halfn_r`.
pub fn expand(builder: &mut Builder, opcode: Cl, request: &Request) -> Rewrite {
    let operands = &request.operands;
    Rewrite::Replace(match opcode {
        Cl::vloadn => Place::of(builder, opcode, request.result, operands).load(builder),
        Cl::vload_half | Cl::vload_halfn | Cl::vloada_halfn => {
            let bits = builder
                .module
                .types
                .shaped_like(request.result, TypeId::I16);
            let halves = Place::of(builder, opcode, bits, operands).load(builder);
            if builder.module.types.scalar(request.result) == TypeId::F16 {
                return Rewrite::Replace(builder.bits_as(halves, request.result));
            }
            let singles = floats::widen_half(builder, halves);
            builder.cast(CastOp::FpResize, singles, request.result)
        }
        _ => {
            let mut value = operands[0];
            if opcode != Cl::vstoren {
                let stated = operands.get(3).and_then(|mode| mode.as_literal());
                let mode = stated.and_then(FPRoundingMode::from_u32);
                value = floats::narrow(
                    builder,
                    value,
                    TypeId::F16,
                    mode.unwrap_or(FPRoundingMode::RTE),
                );
            }
            Place::of(builder, opcode, builder.type_of(value), &operands[1..])
                .store(builder, value);
            return Rewrite::Remove;
        }
    })
}

/// From OpenCL C 2.0 on, clang casts the pointer to the generic space for the call.
fn without_generic(builder: &Builder, pointer: Value) -> Value {
    match pointer.as_inst() {
        Some(id)
            if builder.body[id].op == Op::Cast(CastOp::Space)
                && builder.space_of(pointer) == Some(Space::Generic) =>
        {
            builder.body.operands(id)[0]
        }
        _ => pointer,
    }
}

/// Where a vector or scalar lies in an array of its lanes.
struct Place {
    pointer: Value,
    ty: TypeId,
    /// In bytes.
    lane_size: u32,
    align: u32,
}

impl Place {
    /// `operands` start with the offset, in whole vectors, and the array.
    fn of(builder: &mut Builder, opcode: Cl, ty: TypeId, operands: &[Value]) -> Self {
        let types = &builder.module.types;
        let lane_size = types.size(types.scalar(ty)) as u32;
        let (mut stride, mut align) = (types.lanes(ty).unwrap_or(1), lane_size);
        if matches!(
            opcode,
            Cl::vloada_halfn | Cl::vstorea_halfn | Cl::vstorea_halfn_r
        ) {
            stride = stride.next_power_of_two();
            align *= stride;
        }
        let array = without_generic(builder, without_view(builder, operands[1]));
        let pointer = match builder.module.constants.bits(operands[0]) {
            Some(offset) => builder.offset(array, offset.wrapping_mul((stride * lane_size).into())),
            None if stride == 1 => builder.advance(array, operands[0], lane_size.into()),
            None => {
                let index = builder.binary_with(BinaryOp::Mul, operands[0], stride.into());
                builder.advance(array, index, lane_size.into())
            }
        };
        Self {
            pointer,
            ty,
            lane_size,
            align,
        }
    }

    /// None if one access will do. A variable is accessed in the types of its parts, and three lanes have the size of four.
    fn lanes(&self, builder: &mut Builder) -> Option<Operands> {
        let len = builder.module.types.lanes(self.ty)?;
        if len != 3
            && builder
                .space_of(self.pointer)
                .is_some_and(Space::is_physical)
        {
            return None;
        }
        let offsets = (0..len).map(|lane| u64::from(lane * self.lane_size));
        Some(
            offsets
                .map(|bytes| builder.offset(self.pointer, bytes))
                .collect(),
        )
    }

    fn load(&self, builder: &mut Builder) -> Value {
        let Some(mut lanes) = self.lanes(builder) else {
            return builder.load(self.ty, self.pointer, self.align, Flags::INVENTED);
        };
        let element = builder.module.types.scalar(self.ty);
        for lane in &mut lanes {
            *lane = builder.load(element, *lane, self.lane_size, Flags::INVENTED);
        }
        builder.construct(self.ty, &lanes)
    }

    fn store(&self, builder: &mut Builder, value: Value) {
        let Some(lanes) = self.lanes(builder) else {
            return builder.store(self.pointer, value, self.align, Flags::INVENTED);
        };
        for (index, pointer) in (0..).zip(lanes) {
            let lane = builder.extract(value, index);
            builder.store(pointer, lane, self.lane_size, Flags::INVENTED);
        }
    }
}
