//! One call of a builtin while it is lowered, and the steps that many lowerings share.

use hashbrown::HashMap;
use rspirv::spirv::{self, BuiltIn, Capability, OpenclStd100Op, Scope};

use super::demangle::{Base, SourceType};
use crate::error::{Error, Result};
use crate::ir::{
    Builder, CastOp, Constant, Decoration, Flags, FunctionId, GlobalId, Module, Op, Operands, Type,
    TypeId, Types, Value,
};
use crate::spirv::requirements::Requirements;

/// What outlives a call.
pub struct Shared<'r> {
    pub requirements: &'r mut Requirements,
    pub variables: Vec<(BuiltIn, GlobalId)>,
    /// For a format string outside constant memory, its copy there.
    pub constant_copies: HashMap<GlobalId, GlobalId>,
    /// The functions that lowerings have added, by purpose and types.
    helpers: HashMap<(&'static str, [TypeId; 2]), FunctionId>,
}

impl<'r> Shared<'r> {
    pub fn new(requirements: &'r mut Requirements) -> Self {
        Self {
            requirements,
            variables: Vec::new(),
            constant_copies: HashMap::new(),
            helpers: HashMap::new(),
        }
    }
}

pub struct Call<'a, 'm, 'r> {
    pub b: &'a mut Builder<'m>,
    pub shared: &'a mut Shared<'r>,
    pub callee: FunctionId,
    pub arguments: Operands,
    pub sources: &'a [SourceType],
    /// What the name has for each pair of braces in its pattern.
    pub choices: &'a [&'static str],
    /// The type that the lowering should give.
    pub result: TypeId,
    pub flags: Flags,
}

impl Call<'_, '_, '_> {
    pub fn types(&mut self) -> &mut Types {
        &mut self.b.module.types
    }

    pub fn require(&mut self, capability: Capability) -> Result<()> {
        self.shared.requirements.capability(capability)
    }

    /// Takes a capability for which the lowering has a fallback, if the options allow it.
    pub fn can_use(&mut self, capability: Capability) -> bool {
        self.shared.requirements.try_capability(capability)
    }

    pub fn argument_type(&self, index: usize) -> TypeId {
        self.b.type_of(self.arguments[index])
    }

    /// Whether an argument, or what it points to, has a signed type in the source.
    pub fn is_signed(&self, index: usize) -> bool {
        self.sources
            .get(index)
            .is_some_and(|source| matches!(source.base, Base::Signed(_)))
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        let types = &self.b.module.types;
        matches!(types[types.scalar(ty)], Type::Float(_))
    }

    pub fn constant(&self, value: Value) -> Option<u64> {
        self.b.module.constants.bits(value)
    }

    /// The numbers that a value chooses among.

    pub fn possible_constants(&self, value: Value) -> Option<Vec<u64>> {
        const MAX_VALUES: usize = 64;
        let mut constants = self.b.body.possible_constants(value, MAX_VALUES)?;
        constants
            .retain(|&mut choice| self.b.module.constants.get(choice) != Some(&Constant::Undef));
        if constants.is_empty() {
            return None;
        }
        constants
            .iter()
            .map(|&choice| self.constant(choice))
            .collect()
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.b.number(TypeId::I32, number.into())
    }

    /// A SPIR-V instruction with the call's result type.
    pub fn emit(&mut self, op: spirv::Op, operands: &[Value]) -> Value {
        self.b.push(Op::Core(op), self.result, operands)
    }

    /// A SPIR-V instruction that takes the arguments as they are.
    pub fn core(&mut self, op: spirv::Op) -> Result<Value> {
        Ok(self.b.push(Op::Core(op), self.result, &self.arguments))
    }

    /// A SPIR-V instruction that takes a scope and then the arguments.
    pub fn scoped(&mut self, op: spirv::Op, scope: Scope) -> Result<Value> {
        let scope = self.int(scope as u32);
        self.arguments.insert(0, scope);
        self.core(op)
    }

    /// An OpenCL.std instruction that takes the arguments as they are.
    pub fn extended(&mut self, op: OpenclStd100Op) -> Result<Value> {
        Ok(self
            .b
            .push_flagged(Op::OpenCl(op), self.result, &self.arguments, self.flags))
    }

    /// One of two OpenCL.std instructions, by the sign of the first argument.
    pub fn by_sign(&mut self, signed: OpenclStd100Op, unsigned: OpenclStd100Op) -> Result<Value> {
        self.extended(if self.is_signed(0) { signed } else { unsigned })
    }

    pub fn decorate(&mut self, value: Value, kind: spirv::Decoration, literals: &[u32]) {
        self.b.body.decorations.extend(
            value
                .as_inst()
                .map(|id| (id, Decoration::new(kind, literals))),
        );
    }

    /// A view that an instruction demands, but that says nothing of what the pointer points to.
    pub fn reinterpret(&mut self, pointer: Value, pointee: TypeId) -> Value {
        self.b.push_flagged(
            Op::View { pointee },
            self.b.type_of(pointer),
            &[pointer],
            Flags::INVENTED,
        )
    }

    /// A pointer before any casts and views.
    pub fn uncast(&self, mut pointer: Value) -> Value {
        // Unreachable code may hold a cast of itself.
        for _ in 0..crate::limits::NESTING {
            match pointer.as_inst().map(|id| (id, self.b.body[id].op)) {
                Some((id, Op::Cast(CastOp::Space | CastOp::Bitcast) | Op::View { .. })) => {
                    pointer = self.b.body.operands(id)[0];
                }
                _ => break,
            }
        }
        pointer
    }

    /// The function that `add` puts into the module the first time that it is needed for these types.
    pub fn helper(
        &mut self,
        purpose: &'static str,
        types: [TypeId; 2],
        add: impl FnOnce(&mut Module) -> Result<FunctionId>,
    ) -> Result<FunctionId> {
        if let Some(&function) = self.shared.helpers.get(&(purpose, types)) {
            return Ok(function);
        }
        let function = add(self.b.module)?;
        self.shared.helpers.insert((purpose, types), function);
        Ok(function)
    }

    /// The error for arguments that the builtin cannot take.
    pub fn misuse(&self, cause: &str) -> Error {
        let name = String::from_utf8_lossy(&self.b.module.functions[self.callee].name);
        Error::invalid(format!("the builtin `{name}` {cause}"))
    }

    /// A lowering's result in the type that the input gives the call. True is 1, but -1 in a vector.
    pub fn as_declared(&mut self, value: Value, declared: TypeId) -> Value {
        let ty = self.b.type_of(value);
        if ty == declared {
            value
        } else if matches!(self.types()[ty], Type::Handle(_)) {
            self.b.handle_as(value, declared)
        } else {
            let is_mask = ty != TypeId::BOOL && self.types().scalar(ty) == TypeId::BOOL;
            self.b.resize(value, declared, is_mask)
        }
    }
}
