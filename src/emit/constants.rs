//! Declares constants. One that holds pointers is declared at each type that its uses give it.

use rspirv::spirv::{Capability, Decoration, Op, Word};

use super::Emitter;
use super::opcodes::{binary_opcode, cast_opcode};
use super::paths::{self, Distance, Want};
use super::pointers::{Pointer, space_cast};
use crate::error::{Error, Result};
use crate::ir::{
    CastOp, Constant, ConstantId, Handle, Module, Space, Type, TypeId, Value, little_endian,
};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Declared {
    id: Word,
    /// It is or holds a specialization constant, so a composite of it must be one too.
    is_special: bool,
}

impl Declared {
    fn plain(id: Word) -> Self {
        Self {
            id,
            is_special: false,
        }
    }

    fn special(id: Word) -> Self {
        Self {
            id,
            is_special: true,
        }
    }
}

impl Emitter {
    /// A constant that an instruction uses.
    #[inline]
    pub(super) fn local_constant(&mut self, id: ConstantId, ty: TypeId) -> Result<Word> {
        if let Some(&Some(known)) = self.plain_constants.get(id) {
            return Ok(known.id);
        }
        if matches!(self.module.constants[id], Constant::Composite(_))
            && self.module.types.holds_pointers(ty)
        {
            for global in self.globals_in(id.into()) {
                self.references.note(self.site, global);
            }
        }
        self.constant(id.into(), ty)
    }

    /// `ty` differs from the constant's own type at most in pointees.
    pub(super) fn constant(&mut self, value: Value, ty: TypeId) -> Result<Word> {
        Ok(self.declared(value, ty)?.id)
    }

    pub(super) fn integer(&mut self, ty: TypeId, number: i64) -> Result<Word> {
        let (id, width) = (self.type_id(ty)?, self.module.types.bits(ty));
        Ok(self
            .out
            .scalar(id, width, number as u64 & u64::MAX >> (64 - width)))
    }

    /// An index of a chain. Runtimes need a struct's to have 32 bits.
    #[inline]
    pub(super) fn index_constant(&mut self, number: i64) -> Result<Word> {
        if let Some(&Some(known)) = self.small_indices.get(number as usize) {
            return Ok(known);
        }
        let id = self.integer(
            if i32::try_from(number).is_ok() {
                TypeId::I32
            } else {
                self.module.types.size_type()
            },
            number,
        )?;
        if let Some(slot) = self.small_indices.get_mut(number as usize) {
            *slot = Some(id);
        }
        Ok(id)
    }

    /// `ty` with bytes for each pointee that it lacks.
    pub(super) fn concrete(&mut self, ty: TypeId) -> TypeId {
        self.module
            .types
            .map_pointees(ty, &mut self.concrete_types, |pointee| {
                pointee.or(Some(TypeId::I8))
            })
    }

    fn declared(&mut self, value: Value, ty: TypeId) -> Result<Declared> {
        let id = value
            .as_constant()
            .expect("the parts of a constant are constants");
        let is_plain = !self
            .module
            .types
            .holds_pointers(self.module.constants.type_of(id));
        let known = if is_plain {
            *self.plain_constants.entry(id)
        } else {
            self.typed_constants.get(&(id, ty)).copied()
        };
        if let Some(known) = known {
            return Ok(known);
        }
        let declared = self.declare(id, ty)?;
        if is_plain {
            self.plain_constants[id] = Some(declared);
        } else {
            self.typed_constants.insert((id, ty), declared);
        }
        Ok(declared)
    }

    fn push_constant(&mut self, op: Op, ty: TypeId, operands: &[Word]) -> Result<Word> {
        let head = [self.type_id(ty)?, self.out.fresh_id()];
        self.out
            .sections
            .declarations
            .push_list(op, &head, operands)?;
        Ok(head[1])
    }

    fn operation(&mut self, op: Op, ty: TypeId, operands: &[Word]) -> Result<Word> {
        self.push_constant(Op::SpecConstantOp, ty, &[&[op as u32], operands].concat())
    }

    fn declare(&mut self, id: ConstantId, ty: TypeId) -> Result<Declared> {
        let (type_id, width) = (self.value_type(ty)?, self.module.types.bits(ty));
        Ok(match self.module.constants[id].clone() {
            Constant::Undef => Declared::plain(self.push_constant(Op::Undef, ty, &[])?),
            Constant::Null => self.zero(ty)?,
            Constant::Bits(bits) if ty == TypeId::BOOL => Declared::plain(self.push_constant(
                if bits == 0 {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                },
                ty,
                &[],
            )?),
            Constant::Bits(bits) => Declared::plain(self.out.scalar(type_id, width, bits)),
            Constant::Data(bytes) => Declared::plain(self.data(ty, &bytes)?),
            Constant::Composite(parts) => self.composite(ty, &parts)?,
            Constant::Sampler {
                addressing,
                normalized,
                filter,
            } => {
                self.out.requirements.capability(Capability::ImageBasic)?;
                self.out
                    .requirements
                    .capability(Capability::LiteralSampler)?;
                Declared::plain(self.push_constant(
                    Op::ConstantSampler,
                    ty,
                    &[addressing, normalized, filter],
                )?)
            }
            Constant::Specialization { id, default } => {
                Declared::special(self.specialization(ty, id, default)?)
            }
            Constant::Global(_) | Constant::Function(_) | Constant::Offset { .. } => {
                Declared::special(self.address(id.into(), ty)?)
            }
            Constant::Cast(op, operand) => Declared::special(self.constant_cast(op, operand, ty)?),
            Constant::Binary(op, left, right) => {
                let operands = [self.constant(left, ty)?, self.constant(right, ty)?];
                Declared::special(self.operation(binary_opcode(op, width == 1), ty, &operands)?)
            }
            Constant::Wide(_) | Constant::Text(_) => {
                return Err(Error::unsupported("SPIR-V has no constant of this type"));
            }
        })
    }

    /// Images, samplers and pipes have no null, and nothing can tell theirs from another value. They are left undefined.
    fn zero(&mut self, ty: TypeId) -> Result<Declared> {
        if self.has_null(ty) {
            return Ok(Declared::plain(self.push_constant(
                Op::ConstantNull,
                ty,
                &[],
            )?));
        }
        let Module {
            types, constants, ..
        } = &mut self.module;
        let count = types.part_count(ty).min(limits::INSTRUCTION_WORDS as u64);
        let parts: Vec<Value> = (0..count)
            .filter_map(|index| Some(constants.zero(types, types.part(ty, index)?.ty)))
            .collect();
        if parts.is_empty() {
            Ok(Declared::plain(self.push_constant(Op::Undef, ty, &[])?))
        } else {
            self.composite(ty, &parts)
        }
    }

    pub(super) fn has_null(&mut self, ty: TypeId) -> bool {
        if let Some(known) = *self.nullable_types.entry(ty) {
            return known;
        }
        let has_null = match self.module.types[ty] {
            Type::Handle(handle) => {
                matches!(
                    handle,
                    Handle::Event | Handle::DeviceEvent | Handle::ReserveId | Handle::Queue
                )
            }
            Type::Array { element, .. } => self.has_null(element),
            Type::Struct(id) => self.module.types[id]
                .members
                .clone()
                .iter()
                .all(|member| self.has_null(member.ty)),
            _ => true,
        };
        *self.nullable_types[ty].insert(has_null)
    }

    fn data(&mut self, ty: TypeId, bytes: &[u8]) -> Result<Word> {
        let element = self.module.types.part(ty, 0).expect("data is an array").ty;
        let (type_id, width) = (self.value_type(element)?, self.module.types.bits(element));
        let elements = bytes
            .chunks(width as usize / 8)
            .map(|bytes| self.out.scalar(type_id, width, little_endian(bytes)));
        let elements: Vec<Word> = elements.collect();
        self.push_constant(Op::ConstantComposite, ty, &elements)
    }

    fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Result<Declared> {
        let mut is_special = false;
        let mut ids = Vec::with_capacity(parts.len());
        for (index, &part) in (0..).zip(parts) {
            let part = self.declared(
                part,
                self.module
                    .types
                    .part(ty, index)
                    .expect("the type has each part")
                    .ty,
            )?;
            is_special |= part.is_special;
            ids.push(part.id);
        }
        let op = if is_special {
            Op::SpecConstantComposite
        } else {
            Op::ConstantComposite
        };
        Ok(Declared {
            id: self.push_constant(op, ty, &ids)?,
            is_special,
        })
    }

    fn specialization(&mut self, ty: TypeId, number: u32, default: u64) -> Result<Word> {
        let words = [default as u32, (default >> 32) as u32];
        let id = match (self.module.types.bits(ty), default) {
            (1, 0) => self.push_constant(Op::SpecConstantFalse, ty, &[]),
            (1, _) => self.push_constant(Op::SpecConstantTrue, ty, &[]),
            (width, _) => {
                self.push_constant(Op::SpecConstant, ty, &words[..width.div_ceil(32) as usize])
            }
        }?;
        self.out
            .sections
            .annotations
            .push(Op::Decorate, &[id, Decoration::SpecId as u32, number]);
        Ok(id)
    }

    fn constant_cast(&mut self, op: CastOp, operand: Value, ty: TypeId) -> Result<Word> {
        let own = self
            .module
            .constants
            .type_of(operand.as_constant().expect("the operand is a constant"));
        let (opcode, operand_type) = match (op, self.module.types.space(own), self.module.types[ty])
        {
            (CastOp::Space, Some(from), Type::Pointer { space, .. }) if from == space => {
                return self.constant(operand, ty);
            }
            (
                CastOp::Space,
                Some(from),
                Type::Pointer {
                    space,
                    pointee: Some(pointee),
                },
            ) => (
                space_cast(from, space)?,
                self.module.types.pointer_to(from, pointee),
            ),
            (_, _, Type::Handle(_)) => return Err(address_as_handle()),
            _ => (cast_opcode(op), self.concrete(own)),
        };
        let operand = self.constant(operand, operand_type)?;
        self.operation(opcode, ty, &[operand])
    }

    /// An address in an initializer. It is always an operation, since a composite cannot hold a variable.
    fn address(&mut self, value: Value, ty: TypeId) -> Result<Word> {
        let Type::Pointer {
            space,
            pointee: Some(pointee),
        } = self.module.types[ty]
        else {
            return Err(address_as_handle());
        };
        let (base, bytes) = match self.module.constants.get(value) {
            Some(&Constant::Offset { base, bytes }) => (base, bytes),
            _ => (value, 0),
        };
        let byte_pointer = self.module.types.pointer_to(space, TypeId::I8);
        let mut pointer = match self.module.constants.get(base) {
            Some(&Constant::Global(global)) => Pointer {
                id: self.global_id(global)?,
                pointee: self.module.globals[global].storage,
            },
            Some(&Constant::Function(function)) => self.function_pointer(function, space)?,
            _ => Pointer {
                id: self.constant(base, byte_pointer)?,
                pointee: TypeId::I8,
            },
        };
        if let Some(path) = paths::find(
            &self.module.types,
            pointer.pointee,
            &Distance::of(bytes),
            Want::Exactly(pointee),
        ) {
            let indices: Vec<i64> = path.steps.iter().map(|step| step.constant).collect();
            return self.constant_chain(space, pointer.id, &indices, pointee);
        }
        if bytes != 0 {
            if pointer.pointee != TypeId::I8 {
                pointer.id = self.operation(Op::Bitcast, byte_pointer, &[pointer.id])?;
            }
            pointer.id = self.constant_chain(space, pointer.id, &[bytes], TypeId::I8)?;
        }
        if bytes != 0 && pointee == TypeId::I8 {
            Ok(pointer.id)
        } else {
            self.operation(Op::Bitcast, ty, &[pointer.id])
        }
    }

    fn constant_chain(
        &mut self,
        space: Space,
        base: Word,
        indices: &[i64],
        pointee: TypeId,
    ) -> Result<Word> {
        let mut operands = vec![base];
        for &index in indices {
            operands.push(self.index_constant(index)?);
        }
        let ty = self.module.types.pointer_to(space, pointee);
        self.operation(Op::PtrAccessChain, ty, &operands)
    }
}

fn address_as_handle() -> Error {
    Error::unsupported("a constant address is used as a handle")
}
