//! Gives constants their pointees. One that holds pointers is made at each type that its uses need.

use hashbrown::HashMap;

use super::Addresser;
use super::instructions::used_at_two_types;
use super::paths::{Distance, Want};
use super::views::Reach;
use crate::error::{Error, Result};
use crate::ir::{
    CastOp, Constant, FunctionId, GlobalId, IdVec, Module, Site, Space, Type, TypeId, Value,
};

pub struct State {
    typed: HashMap<(Value, TypeId), Value>,
    /// The address of each variable that is used.
    addresses: IdVec<GlobalId, Option<Value>>,
    /// The used variables whose initializers have no pointees yet.
    pub pending: Vec<GlobalId>,
    /// The constants that most chains are made of.
    small_indices: [Option<Value>; 64],
}

impl State {
    pub fn new(module: &Module) -> Self {
        Self {
            typed: HashMap::new(),
            addresses: IdVec::filled(module.globals.len(), None),
            pending: Vec::new(),
            small_indices: [None; 64],
        }
    }
}

impl Addresser<'_> {
    /// Runs after the functions. A variable that nothing uses must not cause a refusal.
    pub(super) fn initializers(&mut self, used: &[GlobalId]) -> Result<()> {
        for &id in used {
            self.global_address(id);
        }
        for id in self.module.globals.ids() {
            if self.module.globals[id].is_public_definition() {
                self.global_address(id);
            }
        }
        while let Some(id) = self.constants.pending.pop() {
            if let Some(initializer) = self.module.globals[id].initializer {
                let typed = self.constant_as(initializer, self.module.globals[id].storage);
                self.module.globals[id].initializer =
                    Some(typed.map_err(|error| error.at(Site::Global(id)))?);
            }
        }
        for (global, address) in self
            .module
            .globals
            .values_mut()
            .zip(self.constants.addresses.values())
        {
            if address.is_none() && global.initializer.is_some() {
                global.initializer = Some(
                    self.module
                        .constants
                        .intern(global.storage, Constant::Undef),
                );
            }
        }
        Ok(())
    }

    pub(super) fn global_address(&mut self, id: GlobalId) -> Value {
        *self.constants.addresses[id].get_or_insert_with(|| {
            self.constants.pending.push(id);
            let global = &self.module.globals[id];
            let ty = self.module.types.pointer_to(global.space, global.storage);
            self.module.constants.intern(ty, Constant::Global(id))
        })
    }

    pub(super) fn function_address(&mut self, id: FunctionId, space: Space) -> Result<Value> {
        self.require_function_pointers()?;
        let pointee = self
            .module
            .types
            .intern(Type::Function(self.module.functions[id].signature));
        let ty = self.module.types.pointer_to(space, pointee);
        Ok(self.module.constants.intern(ty, Constant::Function(id)))
    }

    /// An index of a chain. Runtimes need a struct's to have 32 bits.
    #[inline]
    pub(super) fn index_constant(&mut self, number: i64) -> Value {
        let Module {
            types, constants, ..
        } = &mut *self.module;
        let ty = if i32::try_from(number).is_ok() {
            TypeId::I32
        } else {
            types.size_type()
        };
        match self.constants.small_indices.get_mut(number as usize) {
            Some(known) => *known.get_or_insert_with(|| constants.number(types, ty, number)),
            None => constants.number(types, ty, number),
        }
    }

    /// `ty` differs from the constant's own type at most in pointees and handles.
    pub(super) fn constant_as(&mut self, value: Value, ty: TypeId) -> Result<Value> {
        let id = value
            .as_constant()
            .expect("the parts of a constant are constants");
        if matches!(
            self.module.constants[id],
            Constant::Bits(_) | Constant::Data(_)
        ) {
            return Ok(value);
        }
        if let Some(&known) = self.constants.typed.get(&(value, ty)) {
            return Ok(known);
        }
        let typed = match self.module.constants[id].clone() {
            constant @ (Constant::Undef | Constant::Null) => {
                self.module.constants.intern(ty, constant)
            }
            Constant::Composite(parts) => self.composite(parts, ty)?,
            Constant::Global(_) | Constant::Function(_) => self.constant_address(value, 0, ty)?,
            Constant::Offset { base, bytes } => self.constant_address(base, bytes, ty)?,
            Constant::Cast(op, operand) => self.constant_cast(op, operand, ty)?,
            Constant::Binary(op, left, right) => {
                let binary = Constant::Binary(
                    op,
                    self.constant_as(left, ty)?,
                    self.constant_as(right, ty)?,
                );
                self.module.constants.intern(ty, binary)
            }
            _ if self.type_of(value) == ty => value,
            _ => return Err(used_at_two_types()),
        };
        self.constants.typed.insert((value, ty), typed);
        Ok(typed)
    }

    fn composite(&mut self, mut parts: Box<[Value]>, ty: TypeId) -> Result<Value> {
        for (index, part) in (0..).zip(&mut parts) {
            let member = self
                .module
                .types
                .part(ty, index)
                .expect("the type has each part");
            *part = self.constant_as(*part, member.ty)?;
        }
        Ok(self.module.constants.intern(ty, Constant::Composite(parts)))
    }

    fn constant_cast(&mut self, op: CastOp, operand: Value, ty: TypeId) -> Result<Value> {
        let own = self.type_of(operand);
        let operand_type = match (op, self.module.types.space(own), self.module.types[ty]) {
            (CastOp::Space, Some(from), Type::Pointer { space, .. }) if from == space => {
                return self.constant_as(operand, ty);
            }
            (
                CastOp::Space,
                Some(from),
                Type::Pointer {
                    pointee: Some(pointee),
                    ..
                },
            ) => self.module.types.pointer_to(from, pointee),
            (_, _, Type::Handle(_)) => return Err(address_as_handle()),
            _ => self.concrete(own),
        };
        let operand = self.constant_as(operand, operand_type)?;
        Ok(self
            .module
            .constants
            .intern(ty, Constant::Cast(op, operand)))
    }

    /// The result is always an operation, since a composite of SPIR-V cannot hold a variable.
    fn constant_address(&mut self, base: Value, bytes: i64, ty: TypeId) -> Result<Value> {
        let Type::Pointer {
            space,
            pointee: Some(pointee),
        } = self.module.types[ty]
        else {
            return Err(address_as_handle());
        };
        let byte_pointer = self.module.types.pointer_to(space, TypeId::I8);
        let mut pointer = match self.module.constants.get(base) {
            Some(&Constant::Global(global)) => self.global_address(global),
            Some(&Constant::Function(function)) => self.function_address(function, space)?,
            _ => self.constant_as(base, byte_pointer)?,
        };
        if let Some(path) = self.path(
            pointer,
            &Distance::of(bytes),
            Want::Exactly(pointee),
            Reach::Anywhere,
        ) {
            return Ok(self.constant_chain(
                pointer,
                path.steps.iter().map(|step| step.constant),
                ty,
            ));
        }
        if bytes != 0 {
            pointer = self.constant_bitcast(pointer, byte_pointer);
            pointer = self.constant_chain(pointer, [bytes], byte_pointer);
        }
        Ok(self.constant_bitcast(pointer, ty))
    }

    fn constant_bitcast(&mut self, pointer: Value, ty: TypeId) -> Value {
        if self.type_of(pointer) == ty {
            return pointer;
        }
        self.module
            .constants
            .intern(ty, Constant::Cast(CastOp::Bitcast, pointer))
    }

    fn constant_chain(
        &mut self,
        base: Value,
        indices: impl IntoIterator<Item = i64>,
        ty: TypeId,
    ) -> Value {
        let mut operands = vec![base];
        operands.extend(indices.into_iter().map(|index| self.index_constant(index)));
        self.module
            .constants
            .intern(ty, Constant::Chain(operands.into()))
    }
}

fn address_as_handle() -> Error {
    Error::unsupported("a constant address is used as a handle")
}
