//! Gives a call's result and arguments the types of its operation's signature, or refuses them.

use rspirv::spirv::{Op as Spv, OpenclStd100Op as Std};
use smallvec::SmallVec;

use crate::builtins::arguments;
use crate::builtins::call::Call;
use crate::builtins::demangle::Base;
use crate::builtins::families::enqueue::block_kernel;
use crate::error::Result;
use crate::ir::{Handle, Op, Type, TypeId, Value};
use crate::operations::signature::{Class, INTEGERS, OperandType};
use crate::operations::{self, Operation};

/// The grammar has checked the number of arguments. Those beyond the signature pass, and so do all
/// types of an operation without a row.
pub fn fit(call: &mut Call, op: Op) -> Result<()> {
    let Some(operation) = operations::find(op) else {
        for index in 0..call.arguments.len() {
            call.arguments[index] = prepare(call, index, OperandType::Unchecked, TypeId::VOID)?;
        }
        return Ok(());
    };
    let generic = match generic_type(call, &operation) {
        Some(generic) => generic,
        None if op == Op::OpenCl(Std::prefetch) => TypeId::I8,
        None if matches!(op, Op::Core(Spv::GroupAsyncCopy | Spv::CopyMemory)) => {
            return Err(call.misuse("needs a mangled name that gives the type of the elements"));
        }
        None => TypeId::VOID,
    };
    for index in 0..call.arguments.len() {
        let expected = match operation.signature.get(index + 1) {
            Some(&expected) if is_boolean(&operation, expected) => OperandType::Predicate,
            Some(&expected) => expected,
            None => OperandType::Unchecked,
        };
        call.arguments[index] = prepare(call, index, expected, generic)?;
    }
    call.result = result_type(call, op, &operation);
    check(call, &operation, declared_types(call))
}

/// The types of the result and the arguments, in the order of a signature.
pub fn declared_types(call: &Call) -> SmallVec<[TypeId; 8]> {
    let arguments = (0..call.arguments.len()).map(|index| call.argument_type(index));
    [call.result].into_iter().chain(arguments).collect()
}

/// The type of the first `T`, or else what the mangled name has the first pointer to `T` point to.
fn generic_type(call: &mut Call, operation: &Operation) -> Option<TypeId> {
    let position_of = |wanted| {
        operation
            .signature
            .iter()
            .position(|&found| found == wanted)
    };
    if let Some(position) = position_of(OperandType::T) {
        return Some(declared_types(call)[position]);
    }
    let position = position_of(OperandType::To(&OperandType::T))?;
    call.sources.get(position - 1)?.value_type(call.types_mut())
}

fn is_boolean(operation: &Operation, operand: OperandType) -> bool {
    match operand {
        OperandType::Predicate | OperandType::Truth => true,
        OperandType::T => operation.class.is_some_and(Class::is_boolean),
        OperandType::AnyOf(class) => class.is_boolean(),
        _ => false,
    }
}

/// Where the signature does not say what a pointer stands for, the mangled name may.
fn prepare(call: &mut Call, index: usize, expected: OperandType, generic: TypeId) -> Result<Value> {
    let argument = call.arguments[index];
    if !call.is_pointer(call.argument_type(index)) {
        return Ok(arguments::prepare(call, index, expected, generic));
    }
    if call
        .builder
        .module
        .constants
        .function(call.uncast(argument))
        .is_some()
    {
        return block_kernel(call, argument);
    }
    let is_stated = matches!(
        expected,
        OperandType::To(_)
            | OperandType::Bytes
            | OperandType::GenericBytes
            | OperandType::Object(_)
    );
    if is_stated {
        return Ok(arguments::prepare(call, index, expected, generic));
    }
    let Some(source) = call.sources.get(index) else {
        return Ok(argument);
    };
    // Friendly names spell a handle as a pointer to it.
    if let Base::Handle(handle) = source.base {
        return Ok(call.builder.as_handle(argument, handle));
    }
    Ok(match source.value_type(call.types_mut()) {
        Some(pointee) => call.builder.view(argument, pointee),
        None => argument,
    })
}

/// The operation's own type, where the call has an integer for a boolean or a pointer for a handle.
fn result_type(call: &mut Call, op: Op, operation: &Operation) -> TypeId {
    let (declared, expected) = (call.result, operation.signature[0]);
    if is_boolean(operation, expected) && INTEGERS.contains(call.types(), declared) {
        return call.types_mut().shaped_like(declared, TypeId::BOOL);
    }
    if !call.is_pointer(declared) {
        return declared;
    }
    let handle = match (expected, op) {
        (OperandType::Object(handle), _) => handle,
        (_, Op::Core(opcode @ (Spv::SampledImage | Spv::Image))) => {
            match (opcode, call.types()[call.argument_type(0)]) {
                (Spv::SampledImage, Type::Handle(Handle::Image(image))) => {
                    Handle::SampledImage(image)
                }
                (Spv::Image, Type::Handle(Handle::SampledImage(image))) => Handle::Image(image),
                _ => return declared,
            }
        }
        _ => return declared,
    };
    call.types_mut().intern(Type::Handle(handle))
}

pub fn check(
    call: &mut Call,
    operation: &Operation,
    declared: SmallVec<[TypeId; 8]>,
) -> Result<()> {
    let misfit = |call: &Call, position| match position {
        0 => call.misuse("has a result of the wrong type"),
        _ => call.misuse(&format!("has the wrong type in argument {position}")),
    };
    let mut generic = TypeId::VOID;
    if let Some(position) = operation
        .signature
        .iter()
        .position(|&each| each == OperandType::T)
    {
        generic = declared[position];
        if operation
            .class
            .is_some_and(|class| !class.contains(call.types(), generic))
        {
            return Err(misfit(call, position));
        }
    }
    for (position, (expected, ty)) in operation.signature.iter().zip(declared).enumerate() {
        if !expected.fits(call.types_mut(), generic, ty) {
            return Err(misfit(call, position));
        }
    }
    Ok(())
}
