//! The types of constants, and of their parts.

use super::{Check, Verifier, require};
use crate::ir::{Constant, ConstantId, Handle, Stage, Type, TypeId, Value, intrinsics};

impl Verifier<'_> {
    /// Checks a constant with its parts, and returns its type.
    pub(super) fn constant(&mut self, value: Value) -> Check<TypeId> {
        let id = value
            .as_constant()
            .ok_or("the parts of a constant must be constants")?;
        if !self.checked_constants[id] {
            self.checked_constants[id] = true;
            let operands = self.module.constants[id]
                .operands()
                .map(|operand| self.constant(operand));
            let operand_types = operands.collect::<Check<Vec<TypeId>>>()?;
            require(
                self.fits_type(id, &operand_types),
                "a constant must fit its type",
            )?;
            require(!self.is_intrinsic(id), "an intrinsic has no address")?;
            self.constant_promises(id)?;
        }
        Ok(self.module.constants.type_of(id))
    }

    fn is_intrinsic(&self, id: ConstantId) -> bool {
        let function = self.module.constants.function(id.into());
        function.is_some_and(|function| intrinsics::is_intrinsic(&self.module.functions[function]))
    }

    fn fits_type(&mut self, id: ConstantId, operands: &[TypeId]) -> bool {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let ty = constants.type_of(id);
        match constants[id] {
            Constant::Undef | Constant::Text(_) | Constant::Assembly(_) => true,
            Constant::Null => !types[ty].is_number(),
            Constant::Bits(bits) | Constant::Specialization { default: bits, .. } => {
                let width = types.bits(ty);
                types[ty].is_number() && width <= 64 && bits.unbounded_shr(width) == 0
            }
            Constant::Wide(ref limbs) => {
                matches!(types[ty], Type::Int(width @ 65..) if limbs.len() == width.div_ceil(64) as usize)
            }
            Constant::Data(ref bytes) => {
                matches!(types[ty], Type::Array { element, len, .. } if len * types.size(element) == bytes.len() as u64)
            }
            Constant::Composite(_) => self.are_parts_of(ty, operands),
            Constant::Global(global) => {
                let global = &self.module.globals[global];
                let pointee = if self.stage >= Stage::Address {
                    Some(global.storage)
                } else {
                    None
                };
                types[ty]
                    == Type::Pointer {
                        space: global.space,
                        pointee,
                    }
            }
            Constant::Function(function) => {
                let own = Type::Function(self.module.functions[function].signature);
                types.space(ty).is_some()
                    && types
                        .pointee(ty)
                        .is_none_or(|pointee| types[pointee] == own)
            }
            Constant::Offset { .. } => self.is_pointer(ty) && operands[0] == ty,
            Constant::Chain(ref values) => {
                let indices = operands
                    .iter()
                    .zip(values)
                    .skip(1)
                    .map(|(&ty, &index)| (ty, constants.bits(index)));
                operands
                    .first()
                    .and_then(|&base| self.chain_type(base, indices))
                    == Some(ty)
            }
            Constant::Cast(op, _) => self.can_cast(op, operands[0], ty),
            Constant::Binary(..) => operands == [ty, ty],
            Constant::Sampler { .. } => types[ty] == Type::Handle(Handle::Sampler),
        }
    }

    /// Whether these are all the lanes, elements or members of `whole`.
    pub(super) fn are_parts_of(&mut self, whole: TypeId, parts: &[TypeId]) -> bool {
        let types = &self.module.types;
        types.part_count(whole) == parts.len() as u64
            && (0..).zip(parts).all(|(index, &ty)| {
                types
                    .part(whole, index)
                    .is_some_and(|part| self.agree(part.ty, ty))
            })
    }
}
