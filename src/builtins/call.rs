//! One call of a builtin while it is lowered, and the steps that many lowerings share.

use hashbrown::HashMap;
use rspirv::spirv::{Op as Spv, Scope};

use super::demangle::SourceType;
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{Builder, CastOp, Flags, FunctionId, GlobalId, Op, Operands, TypeId, Types, Value};
use crate::limits;
use crate::operations::{self, Request};
use crate::spirv::requirements::Requirements;

/// For a format string outside constant memory, its copy there.
pub type FormatCopies = HashMap<GlobalId, GlobalId>;

pub struct Call<'a, 'm> {
    pub builder: &'a mut Builder<'m>,
    pub requirements: &'a mut Requirements,
    pub format_copies: &'a mut FormatCopies,
    pub callee: FunctionId,
    pub arguments: Operands,
    pub sources: &'a [SourceType],
    /// What the name has for each pair of braces in its pattern.
    pub choices: &'a [&'static str],
    /// The type that the lowering should give.
    pub result: TypeId,
    pub flags: Flags,
}

impl Call<'_, '_> {
    pub fn types(&self) -> &Types {
        &self.builder.module.types
    }

    pub fn types_mut(&mut self) -> &mut Types {
        &mut self.builder.module.types
    }

    pub fn argument_type(&self, index: usize) -> TypeId {
        self.builder.type_of(self.arguments[index])
    }

    /// The sign that an argument has in the source.
    pub fn sign(&self, index: usize) -> Sign {
        match self.sources.get(index) {
            Some(source) if source.is_signed() => Sign::Signed,
            _ => Sign::Unsigned,
        }
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        self.types()[self.types().scalar(ty)].is_float()
    }

    pub fn is_pointer(&self, ty: TypeId) -> bool {
        self.types().space(ty).is_some()
    }

    pub fn constant(&self, value: Value) -> Option<u64> {
        self.builder.module.constants.bits(value)
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.builder.number(TypeId::I32, number.into())
    }

    /// Writes an operation that takes the arguments as they are now, and gives the call's result.
    pub fn write(&mut self, op: Op) -> Result<Value> {
        let mut request = Request::new(op, self.result, &self.arguments);
        // The call's fast-math flags are for the functions of OpenCL.std.
        if matches!(op, Op::OpenCl(_)) {
            request.flags = self.flags;
        }
        operations::write(self.builder, self.requirements, request)
    }

    /// The same, with a scope before the arguments.
    pub fn write_in_scope(&mut self, op: Op, scope: Scope) -> Result<Value> {
        let scope = self.int(scope as u32);
        self.arguments.insert(0, scope);
        self.write(op)
    }

    /// Writes an operation with a result type and operands of its own.
    pub fn write_step(&mut self, op: Spv, result: TypeId, operands: &[Value]) -> Result<Value> {
        let request = Request::new(Op::Core(op), result, operands);
        operations::write(self.builder, self.requirements, request)
    }

    /// Stores a value with the alignment of its type.
    pub fn store(&mut self, pointer: Value, value: Value) {
        let align = self.types().align(self.builder.type_of(value)) as u32;
        self.builder.store(pointer, value, align, Flags::empty());
    }

    /// A view that an instruction demands, but that says nothing of what the pointer points to.
    pub fn reinterpret(&mut self, pointer: Value, pointee: TypeId) -> Value {
        let ty = self.builder.type_of(pointer);
        self.builder
            .push_flagged(Op::View { pointee }, ty, &[pointer], Flags::INVENTED)
    }

    /// A pointer before any casts and views.
    pub fn uncast(&self, mut pointer: Value) -> Value {
        let body = &self.builder.body;
        // Unreachable code may hold a cast of itself.
        for _ in 0..limits::NESTING {
            let Some(id) = pointer.as_inst() else {
                break;
            };
            if !matches!(
                body[id].op,
                Op::Cast(CastOp::Space | CastOp::Bitcast) | Op::View { .. }
            ) {
                break;
            }
            pointer = body.operands(id)[0];
        }
        pointer
    }

    /// The error for arguments that the builtin cannot take.
    pub fn misuse(&self, cause: &str) -> Error {
        let name = String::from_utf8_lossy(&self.builder.module.functions[self.callee].name);
        Error::invalid(format!("the builtin `{name}` {cause}"))
    }
}
