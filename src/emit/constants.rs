//! Declares each constant once, after its parts.

use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::Emitter;
use super::opcodes::{binary_opcode, cast_opcode};
use crate::error::{Error, Result};
use crate::ir::{
    Constant, ConstantId, FunctionId, Handle, IdVec, Module, Type, TypeId, Value, little_endian,
};
use crate::limits;

#[derive(Clone, Copy)]
struct Declared {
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

/// What has been declared. The tables by type also serve constants that the module does not name.
#[derive(Default)]
pub struct State {
    declared: IdVec<ConstantId, Option<Declared>>,
    zeros: IdVec<TypeId, Option<Word>>,
    undefined: IdVec<TypeId, Option<Word>>,
    has_null: IdVec<TypeId, Option<bool>>,
    pub assembly_target: Option<Word>,
}

impl State {
    pub fn new(module: &Module) -> Self {
        Self {
            declared: IdVec::filled(module.constants.len(), None),
            ..Self::default()
        }
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn constant(&mut self, value: Value) -> Result<Word> {
        Ok(self.declared(value)?.id)
    }

    #[inline]
    fn declared(&mut self, value: Value) -> Result<Declared> {
        let id = constant_id(value);
        if let Some(known) = self.constants.declared[id] {
            return Ok(known);
        }
        let declared = self.declare(id)?;
        self.constants.declared[id] = Some(declared);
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

    fn declare(&mut self, id: ConstantId) -> Result<Declared> {
        let Module {
            types, constants, ..
        } = self.module;
        let (constant, ty) = (&constants[id], constants.type_of(id));
        if let Constant::Global(global) = *constant {
            return self.global_id(global).map(Declared::special);
        }
        let type_id = self.value_type(ty)?;
        Ok(match *constant {
            Constant::Undef => Declared::plain(self.undefined(ty)?),
            Constant::Null | Constant::Bits(0) => Declared::plain(self.zero(ty)?),
            Constant::Bits(_) if ty == TypeId::BOOL => {
                Declared::plain(self.push_constant(Op::ConstantTrue, ty, &[])?)
            }
            Constant::Bits(bits) => Declared::plain(self.out.scalar(type_id, types.bits(ty), bits)),
            Constant::Data(ref bytes) => Declared::plain(self.data(ty, bytes)?),
            Constant::Composite(ref parts) => self.composite(ty, parts)?,
            Constant::Sampler {
                addressing,
                normalized,
                filter,
            } => Declared::plain(self.sampler(ty, [addressing, normalized, filter])?),
            Constant::Specialization { id, default } => {
                Declared::special(self.specialization(ty, id, default)?)
            }
            Constant::Function(function) => Declared::special(self.function_pointer(ty, function)?),
            Constant::Chain(ref operands) => {
                limits::check_indices(operands[2..].len())?;
                self.operation(Op::PtrAccessChain, ty, constant)?
            }
            Constant::Cast(op, operand) => self.operation(
                cast_opcode(types, op, self.type_of_constant(operand), ty)?,
                ty,
                constant,
            )?,
            Constant::Binary(op, ..) => self.operation(binary_opcode(op, ty), ty, constant)?,
            Constant::Assembly(ref assembly) => Declared::plain(self.assembly(ty, assembly)?),
            Constant::Wide(_) | Constant::Text(_) => {
                return Err(Error::unsupported("SPIR-V has no constant of this type"));
            }
            Constant::Global(_) | Constant::Offset { .. } => {
                unreachable!("`address` leaves no offset")
            }
        })
    }

    /// The type of a private pointer to an array, which the type map cannot hold since a constant is its length.
    pub(super) fn array_pointer(&mut self, element: TypeId, length: Value) -> Result<Word> {
        let (element, length) = (self.type_id(element)?, self.constant(length)?);
        let (array, pointer) = (self.out.fresh_id(), self.out.fresh_id());
        let declarations = &mut self.out.sections.declarations;
        declarations.push(Op::TypeArray, &[array, element, length]);
        declarations.push(
            Op::TypePointer,
            &[pointer, StorageClass::Function as u32, array],
        );
        Ok(pointer)
    }

    fn type_of_constant(&self, value: Value) -> TypeId {
        self.module.constants.type_of(constant_id(value))
    }

    fn operation(&mut self, op: Op, ty: TypeId, constant: &Constant) -> Result<Declared> {
        let mut words = vec![op as u32];
        for operand in constant.operands() {
            words.push(self.constant(operand)?);
        }
        self.push_constant(Op::SpecConstantOp, ty, &words)
            .map(Declared::special)
    }

    /// Of a 32-bit specialization constant.
    pub(super) fn quotient_rounded_up(&mut self, dividend: Word, divisor: u32) -> Result<Word> {
        let mut result = dividend;
        for (opcode, number) in [(Op::IAdd, divisor - 1), (Op::UDiv, divisor)] {
            let operand = self.push_constant(Op::Constant, TypeId::I32, &[number])?;
            let words = [opcode as Word, result, operand];
            result = self.push_constant(Op::SpecConstantOp, TypeId::I32, &words)?;
        }
        Ok(result)
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Result<Word> {
        if let Some(known) = *self.constants.undefined.entry(ty) {
            return Ok(known);
        }
        let id = self.push_constant(Op::Undef, ty, &[])?;
        self.constants.undefined[ty] = Some(id);
        Ok(id)
    }

    pub(super) fn zero(&mut self, ty: TypeId) -> Result<Word> {
        if let Some(known) = *self.constants.zeros.entry(ty) {
            return Ok(known);
        }
        let type_id = self.value_type(ty)?;
        let has_null = self.has_null(ty);
        let id = match self.module.types[ty] {
            Type::Int(1) => self.push_constant(Op::ConstantFalse, ty, &[])?,
            number if number.is_number() => self.out.scalar(type_id, self.module.types.bits(ty), 0),
            _ if has_null => self.push_constant(Op::ConstantNull, ty, &[])?,
            // Images, samplers and pipes have no null, and nothing can tell theirs from another value.
            Type::Handle(_) => self.undefined(ty)?,
            _ => self.composite_of_zeros(ty)?,
        };
        self.constants.zeros[ty] = Some(id);
        Ok(id)
    }

    fn composite_of_zeros(&mut self, ty: TypeId) -> Result<Word> {
        let types = &self.module.types;
        // The writer refuses a longer instruction.
        let count = types.part_count(ty).min(limits::INSTRUCTION_WORDS as u64);
        let mut parts = Vec::new();
        for part in (0..count).filter_map(|index| types.part(ty, index)) {
            parts.push(self.zero(part.ty)?);
        }
        self.push_constant(Op::ConstantComposite, ty, &parts)
    }

    pub(super) fn has_null(&mut self, ty: TypeId) -> bool {
        if let Some(known) = *self.constants.has_null.entry(ty) {
            return known;
        }
        let types = &self.module.types;
        let has_null = match types[ty] {
            Type::Handle(handle) => matches!(
                handle,
                Handle::Event
                    | Handle::DeviceEvent
                    | Handle::ReserveId
                    | Handle::Queue
                    | Handle::Matrix(_)
            ),
            Type::Array { element, .. } => self.has_null(element),
            Type::Struct(id) => types[id]
                .members
                .iter()
                .all(|member| self.has_null(member.ty)),
            _ => true,
        };
        self.constants.has_null[ty] = Some(has_null);
        has_null
    }

    fn data(&mut self, ty: TypeId, bytes: &[u8]) -> Result<Word> {
        let element = self.module.types.part(ty, 0).expect("data is an array").ty;
        let (type_id, width) = (self.value_type(element)?, self.module.types.bits(element));
        let elements: Vec<Word> = bytes
            .chunks(width as usize / 8)
            .map(|bytes| self.out.scalar(type_id, width, little_endian(bytes)))
            .collect();
        self.push_constant(Op::ConstantComposite, ty, &elements)
    }

    fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Result<Declared> {
        let mut is_special = false;
        let mut ids = Vec::with_capacity(parts.len());
        for &part in parts {
            let part = self.declared(part)?;
            is_special |= part.is_special;
            ids.push(part.id);
        }
        let op = if is_special {
            Op::SpecConstantComposite
        } else {
            Op::ConstantComposite
        };
        let id = self.push_constant(op, ty, &ids)?;
        Ok(Declared { id, is_special })
    }

    fn sampler(&mut self, ty: TypeId, operands: [u32; 3]) -> Result<Word> {
        self.out.requirements.capability(Capability::ImageBasic)?;
        self.out
            .requirements
            .capability(Capability::LiteralSampler)?;
        self.push_constant(Op::ConstantSampler, ty, &operands)
    }

    fn function_pointer(&mut self, ty: TypeId, function: FunctionId) -> Result<Word> {
        let id = self.function_id(function);
        self.push_constant(Op::ConstantFunctionPointerINTEL, ty, &[id])
    }

    pub(super) fn specialization(&mut self, ty: TypeId, number: u32, default: u64) -> Result<Word> {
        let words = [default as u32, (default >> 32) as u32];
        let (op, default_words) = match (self.module.types.bits(ty), default) {
            (1, 0) => (Op::SpecConstantFalse, 0),
            (1, _) => (Op::SpecConstantTrue, 0),
            (width, _) => (Op::SpecConstant, width.div_ceil(32) as usize),
        };
        let id = self.push_constant(op, ty, &words[..default_words])?;
        self.out
            .sections
            .annotations
            .push(Op::Decorate, &[id, Decoration::SpecId as u32, number]);
        Ok(id)
    }
}

fn constant_id(value: Value) -> ConstantId {
    value
        .as_constant()
        .expect("the parts of a constant are constants")
}
