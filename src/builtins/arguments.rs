//! Converts between a call's types and an operation's.
//!
//! The input has an integer for a boolean, a pointer for a handle, and no pointees.

use super::call::Call;
use super::demangle::Base;
use crate::ir::intrinsics::Sign;
use crate::ir::{Builder, CastOp, IntPredicate, Space, Type, TypeId, Value};
use crate::operations::signature::{INTEGERS, OperandType};

/// An argument in the form that `expected` asks for. One that cannot take that form stays as it is.
pub fn prepare(call: &mut Call, index: usize, expected: OperandType, generic: TypeId) -> Value {
    let (argument, ty) = (call.arguments[index], call.argument_type(index));
    match expected {
        OperandType::Predicate if INTEGERS.contains(call.types(), ty) => {
            call.builder.icmp_with(IntPredicate::Ne, argument, 0)
        }
        OperandType::Size if is_size(ty) => {
            let size = call.types().size_type();
            call.builder.resize_as(argument, size, Sign::Unsigned)
        }
        _ if !call.is_pointer(ty) => argument,
        OperandType::To(pointee) => match pointee.exact(call.types_mut(), generic) {
            Some(pointee) => call.builder.view(argument, pointee),
            None => argument,
        },
        OperandType::Bytes => call.reinterpret(argument, TypeId::I8),
        OperandType::GenericBytes => {
            let pointer = as_generic(call.builder, argument);
            call.reinterpret(pointer, TypeId::I8)
        }
        OperandType::Object(handle) => call.builder.as_handle(argument, handle),
        OperandType::AnyImage => match call.sources.get(index).map(|source| source.base) {
            Some(Base::Handle(handle)) => call.builder.as_handle(argument, handle),
            _ => argument,
        },
        _ => argument,
    }
}

/// A call may have a `size_t` of either width, whatever the target's is.
pub fn is_size(ty: TypeId) -> bool {
    ty == TypeId::I32 || ty == TypeId::I64
}

pub fn as_generic(builder: &mut Builder, pointer: Value) -> Value {
    let generic = builder.module.types.pointer(Space::Generic);
    builder.cast(CastOp::Space, pointer, generic)
}

/// An operation's result in the type that the input gives the call. True is 1, but -1 in a vector.
pub fn result_as_declared(builder: &mut Builder, value: Value, declared: TypeId) -> Value {
    let ty = builder.type_of(value);
    if ty == declared {
        return value;
    }
    match builder.module.types[ty] {
        Type::Handle(_) => builder.handle_as(value, declared),
        Type::Vector {
            element: TypeId::BOOL,
            ..
        } => builder.cast(CastOp::SExt, value, declared),
        _ => builder.resize_as(value, declared, Sign::Unsigned),
    }
}
