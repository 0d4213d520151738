//! The type that each instruction needs of its operands.

use rspirv::spirv;

use super::Addresser;
use super::paths::Want;
use super::views::Reach;
use crate::error::{Error, Result};
use crate::ir::{
    CastOp, Constant, FunctionId, InstId, Op, Signature, Space, Type, TypeId, Value, ValueKind,
};
use crate::spirv::grammar;

impl Addresser<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, function: FunctionId, id: InstId) -> Result<()> {
        let ty = self.body[id].ty;
        match self.body[id].op {
            Op::Offset { .. } | Op::View { .. } | Op::Cast(CastOp::Space) => self.derive(id),
            Op::ToHandle | Op::FromHandle => {
                let converted = self.value_as(self.operand(id, 0), ty)?;
                self.replace(id, converted);
                Ok(())
            }
            // Intel's GPU drivers have this cast only for pointers to bytes.
            Op::Cast(CastOp::CheckedSpace) => {
                let space = self.module.types.space(ty).ok_or_else(handle_as_address)?;
                self.body[id].ty = self.module.types.pointer_to(space, TypeId::I8);
                self.point_operand(id, Want::Exactly(TypeId::I8), Reach::Anywhere)
                    .map(drop)
            }
            Op::Cast(CastOp::PtrToInt) | Op::Element { .. } => {
                self.point_operand(id, Want::Any, Reach::Pointee).map(drop)
            }
            Op::Cast(CastOp::IntToPtr) => {
                // The uses of a handle will convert the pointer.
                if let Type::Handle(_) = self.module.types[ty] {
                    self.body[id].ty = self.module.types.pointer_to(Space::Private, TypeId::I8);
                }
                Ok(())
            }
            Op::Load(_) => {
                self.body[id].ty = self.point_operand(id, self.want_for(ty), Reach::Pointee)?;
                Ok(())
            }
            Op::Store(_) => self.store(id),
            Op::Select => {
                self.convert_operand(id, 1, ty)?;
                self.convert_operand(id, 2, ty)
            }
            Op::ExtractValue => self.extract_value(id),
            Op::InsertValue => {
                self.convert_operand(id, 1, self.part_type(ty, &self.body.operands(id)[2..]))?;
                self.convert_operand(id, 0, ty)
            }
            Op::Construct => self.construct(id),
            Op::Call => self.call(id),
            Op::Core(spirv::Op::CopyMemorySized) => self.copy_memory(id),
            Op::Core(spirv::Op::AsmCallINTEL) => self.assembly_call(id),
            Op::Core(spirv::Op::AccessChain) => self.matrix_element(id),
            Op::Core(_) | Op::OpenCl(_) => self.named_operation(id),
            Op::Return if !self.body.operands(id).is_empty() => {
                let signature = self.module.functions[function].signature;
                self.convert_operand(id, 0, self.module.types[signature].result)
            }
            Op::Debug(_) => {
                self.debug_record(id);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn incoming_values(&mut self, phi: InstId) -> Result<()> {
        for index in (0..self.body.operands(phi).len()).step_by(2) {
            self.convert_operand(phi, index, self.body[phi].ty)?;
        }
        Ok(())
    }

    pub(super) fn replace(&mut self, id: InstId, replacement: Value) {
        self.locals.values[id].is_removed = true;
        self.locals.values[id].replacement = Some(replacement);
    }

    #[inline(always)]
    fn operand(&self, id: InstId, index: usize) -> Value {
        self.body.operands(id)[index]
    }

    #[inline]
    fn convert_operand(&mut self, id: InstId, index: usize, ty: TypeId) -> Result<()> {
        self.body.operands_mut(id)[index] = self.value_as(self.operand(id, index), ty)?;
        Ok(())
    }

    /// Makes the first operand a pointer to what is wanted, and returns its pointee.
    #[inline]
    fn point_operand(&mut self, id: InstId, want: Want, reach: Reach) -> Result<TypeId> {
        let pointer = self.pointer(self.operand(id, 0), want, reach)?;
        self.body.operands_mut(id)[0] = pointer;
        Ok(self.pointee_of(pointer))
    }

    /// A value with exactly this type, which differs from its own at most in pointees and handles.
    #[inline]
    pub(super) fn value_as(&mut self, value: Value, ty: TypeId) -> Result<Value> {
        let own = self.type_of(value);
        match value.kind() {
            ValueKind::Inst(id) if own == ty => Ok(self.current(id)),
            _ if own == ty && !self.module.types.holds_pointers(ty) => Ok(value),
            _ => self.convert(value, own, ty),
        }
    }

    fn convert(&mut self, value: Value, own: TypeId, ty: TypeId) -> Result<Value> {
        let constant = self.module.constants.get(value);
        if constant.is_some_and(|constant| {
            !matches!(constant, Constant::Global(_) | Constant::Function(_))
        }) {
            return self.constant_as(value, ty);
        }
        match (self.module.types[own], self.module.types[ty]) {
            (Type::Handle(handle), Type::Pointer { .. }) | (_, Type::Handle(handle)) => {
                self.reinterpret(value, handle, ty)
            }
            (
                _,
                Type::Pointer {
                    pointee: Some(pointee),
                    ..
                },
            ) => self.pointer(value, Want::Exactly(pointee), Reach::Anywhere),
            _ => Err(used_at_two_types()),
        }
    }

    /// A value for a use that takes whatever pointees it has.
    pub(super) fn value_as_it_is(&mut self, value: Value) -> Result<Value> {
        self.value_reaching(value, Reach::Anywhere)
    }

    fn value_reaching(&mut self, value: Value, reach: Reach) -> Result<Value> {
        let ty = self.type_of(value);
        if self.module.types.space(ty).is_none() {
            let ty = self.concrete(ty);
            return self.value_as(value, ty);
        }
        let want = match value.as_inst().map(|id| self.body[id].op) {
            Some(Op::View { pointee }) => Want::Like(pointee),
            _ => Want::Any,
        };
        self.pointer(value, want, reach)
    }

    /// A pointer in memory may have another pointee than its value was given. Then the memory's holds.
    fn want_for(&self, ty: TypeId) -> Want {
        if self.module.types.space(ty).is_some() {
            Want::Like(ty)
        } else {
            Want::Exactly(ty)
        }
    }

    fn store(&mut self, id: InstId) -> Result<()> {
        let value = self.operand(id, 1);
        let ty = self.type_of(value);
        // A constant can be had with any pointees.
        let want = if value.as_constant().is_some() {
            Want::Like(ty)
        } else {
            self.want_for(ty)
        };
        let pointee = self.point_operand(id, want, Reach::Pointee)?;
        self.convert_operand(id, 1, pointee)
    }

    fn part_type(&self, whole: TypeId, indices: &[Value]) -> TypeId {
        self.module
            .types
            .nested_part(whole, indices)
            .expect("the type has this part")
    }

    fn extract_value(&mut self, id: InstId) -> Result<()> {
        let whole = self.value_as_it_is(self.operand(id, 0))?;
        self.body.operands_mut(id)[0] = whole;
        self.body[id].ty = self.part_type(self.type_of(whole), &self.body.operands(id)[1..]);
        Ok(())
    }

    fn construct(&mut self, id: InstId) -> Result<()> {
        for index in 0..self.body.operands(id).len() {
            let ty = self.part_type(self.body[id].ty, &[Value::literal(index as u32)]);
            self.convert_operand(id, index, ty)?;
        }
        Ok(())
    }

    fn call(&mut self, id: InstId) -> Result<()> {
        let Some(callee) = self.module.constants.function(self.operand(id, 0)) else {
            return self.indirect_call(id);
        };
        let signature = self.module.functions[callee].signature;
        for index in 0..self.module.types[signature].parameters.len() {
            let (argument, ty) = (
                self.operand(id, index + 1),
                self.module.types[signature].parameters[index],
            );
            self.body.operands_mut(id)[index + 1] = self.argument(argument, ty, callee, index)?;
        }
        Ok(())
    }

    /// `f(node->weights)` takes no cast if `f` stays inside that array.
    fn argument(
        &mut self,
        value: Value,
        ty: TypeId,
        callee: FunctionId,
        parameter: usize,
    ) -> Result<Value> {
        let own = self.type_of(value);
        let pointee = match self.module.types.pointee(ty) {
            Some(pointee) if own != ty && self.module.types.space(own).is_some() => pointee,
            _ => return self.value_as(value, ty),
        };
        let want = Want::Exactly(pointee);
        if let Some(&length) = self.rules.copies.get(&(callee, parameter))
            && let Some(bytes) = self.bytes_for_long_copy(value, want, Some(length))?
        {
            return Ok(if pointee == TypeId::I8 {
                bytes
            } else {
                self.bitcast(value, bytes, want)
            });
        }
        if let Some(room) = self.room(value, want)?
            && self.rules.extents.stays_within(callee, parameter, room)
        {
            return self.pointer(value, want, Reach::Pointee);
        }
        self.value_as(value, ty)
    }

    /// The callee is cast to a function of the arguments' types.
    fn indirect_call(&mut self, id: InstId) -> Result<()> {
        self.require_function_pointers()?;
        let pointee = self.type_of_callee(id)?;
        self.point_operand(id, Want::Exactly(pointee), Reach::Pointee)
            .map(drop)
    }

    fn assembly_call(&mut self, id: InstId) -> Result<()> {
        let ty = self.type_of_callee(id)?;
        let constants = &mut self.module.constants;
        let assembly = constants
            .get(self.body.operands(id)[0])
            .expect("assembly is a constant");
        self.body.operands_mut(id)[0] = constants.intern(ty, assembly.clone());
        Ok(())
    }

    /// Leaves the arguments of a call as they are, and gives the type of a function that takes them.
    fn type_of_callee(&mut self, id: InstId) -> Result<TypeId> {
        let mut parameters = Vec::new();
        for index in 1..self.body.operands(id).len() {
            let argument = self.value_as_it_is(self.operand(id, index))?;
            self.body.operands_mut(id)[index] = argument;
            parameters.push(self.type_of(argument));
        }
        let signature = Signature {
            result: self.body[id].ty,
            parameters,
            variadic: false,
        };
        let signature = self.module.types.function(signature);
        Ok(self.module.types.intern(Type::Function(signature)))
    }

    /// The address of one of a work-item's elements of a cooperative matrix. Only inference knows which matrix it is.
    fn matrix_element(&mut self, id: InstId) -> Result<()> {
        let outermost = self.pointer(self.operand(id, 0), Want::Any, Reach::Pointee)?;
        let types = &self.module.types;
        let ty = types.first_leaf(self.pointee_of(outermost));
        let Some(matrix) = types.as_matrix(ty) else {
            return Err(Error::unsupported(
                "a call can stand for OpAccessChain only where it points to a cooperative matrix",
            ));
        };
        self.point_operand(id, Want::Exactly(ty), Reach::Pointee)?;
        let space = self.space_of(id.into())?;
        self.body[id].ty = self.module.types.pointer_to(space, matrix.element);
        self.convert_operand(id, 1, self.type_of(self.operand(id, 1)))
    }

    fn copy_memory(&mut self, id: InstId) -> Result<()> {
        let size = self.module.constants.bits(self.operand(id, 2));
        // SPIR-V forbids a size of zero, which a rewrite may have made of a computed one.
        if size == Some(0) {
            self.locals.values[id].is_removed = true;
            return Ok(());
        }
        for index in 0..2 {
            self.body.operands_mut(id)[index] =
                self.pointer_to_copy(self.operand(id, index), size)?;
        }
        Ok(())
    }

    /// A `Core` or `OpenCl` instruction, whose views say which pointees it needs.
    fn named_operation(&mut self, id: InstId) -> Result<()> {
        let is_core = matches!(self.body[id].op, Op::Core(_));

        let reach = match self.body[id].op {
            Op::Core(spirv::Op::LifetimeStart | spirv::Op::LifetimeStop) => Reach::Pointee,
            Op::Core(op) if grammar::is_atomic(op) => Reach::Pointee,
            _ => Reach::Anywhere,
        };
        for index in 0..self.body.operands(id).len() {
            let operand = self.operand(id, index);
            let names_function = is_core && self.module.constants.function(operand).is_some();
            if !names_function {
                self.body.operands_mut(id)[index] = self.value_reaching(operand, reach)?;
            }
        }
        Ok(())
    }

    /// Debug info neither adds a cast nor refuses a module. It loses the value instead.
    fn debug_record(&mut self, id: InstId) {
        if !self.locals.keeps_records {
            self.locals.values[id].is_removed = true;
            return;
        }
        let operand = self.operand(id, 0);
        let kept = if self.module.constants.get(operand) == Some(&Constant::Undef) {
            None
        } else if self.module.types.space(self.type_of(operand)).is_some() {
            self.pointer_without_cast(operand)
        } else {
            self.value_as_it_is(operand).ok()
        };
        self.body.operands_mut(id)[0] =
            kept.unwrap_or_else(|| self.module.constants.intern(TypeId::I32, Constant::Undef));
    }
}

pub fn used_at_two_types() -> Error {
    Error::unsupported("a value is used at two types")
}

pub fn handle_as_address() -> Error {
    Error::unsupported("a handle is used as an address")
}
