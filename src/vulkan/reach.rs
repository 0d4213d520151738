//! Keeps only what kernels call, since Vulkan has no linking, and refuses what a shader cannot be.

use rspirv::spirv::ExecutionMode;

use crate::drivers;
use crate::error::{Error, Result};
use crate::ir::{
    Body, FunctionId, Handle, IdVec, InstId, Linkage, Module, Op, Site, Subject, Type, TypeId,
};

pub fn keep_what_kernels_call(module: &mut Module) -> Result<()> {
    let mut pending = kernels(module);
    let mut is_reached = IdVec::filled(module.functions.len(), false);
    for &kernel in &pending {
        is_reached[kernel] = true;
        check_kernel(module, kernel).map_err(|error| error.at(Site::Function(kernel, None)))?;
    }
    refuse_declared_handles(module)?;
    while let Some(function) = pending.pop() {
        let body = &module.functions[function].body;
        for id in body.live() {
            check_instruction(module, body, id)
                .map_err(|error| error.at(Site::Function(function, body[id].origin)))?;
            if let Some(callee) = body.callee(&module.constants, id)
                && !std::mem::replace(&mut is_reached[callee], true)
            {
                pending.push(callee);
            }
        }
    }
    drivers::refuse_recursion(module)?;
    for (function, &is_reached) in module.functions.values_mut().zip(is_reached.values()) {
        function.linkage = Linkage::Internal;
        if !is_reached {
            function.body = Body::EMPTY;
        }
    }
    Ok(())
}

/// Those that the module defines.
pub fn kernels(module: &Module) -> Vec<FunctionId> {
    let is_defined_kernel = |&id: &FunctionId| {
        let function = &module.functions[id];
        function.is_kernel && !function.is_declaration()
    };
    module.functions.ids().filter(is_defined_kernel).collect()
}

/// Each caller with each of its callees.
pub fn calls(module: &Module) -> Vec<(FunctionId, FunctionId)> {
    let mut calls = Vec::new();
    for (caller, function) in module.functions.iter() {
        let callees = function.body.callees(&module.constants);
        calls.extend(callees.map(|callee| (caller, callee)));
    }
    calls
}

fn check_kernel(module: &Module, kernel: FunctionId) -> Result<()> {
    let function = &module.functions[kernel];
    let runs_by_itself = function
        .execution_modes
        .iter()
        .any(|(mode, _)| matches!(mode, ExecutionMode::Initializer | ExecutionMode::Finalizer));
    if runs_by_itself {
        return Err(Error::unsupported(
            "Vulkan runs no constructors or destructors of global variables",
        ));
    }
    let parameters = &module.types[function.signature].parameters;
    parameters.iter().try_for_each(|&ty| check_type(module, ty))
}

/// A kernel's pipe that is spelled as a pointer would pass for a buffer.
fn refuse_declared_handles(module: &Module) -> Result<()> {
    for claim in &module.hints.claims {
        if let Subject::Parameter(function, _) = claim.subject
            && module.functions[function].is_kernel
            && let Some(pointee) = module.types.pointee(claim.ty)
        {
            check_type(module, pointee)
                .map_err(|error| error.at(Site::Function(function, None)))?;
        }
    }
    Ok(())
}

fn check_instruction(module: &Module, body: &Body, id: InstId) -> Result<()> {
    if body[id].op == Op::Call {
        let callee = body.callee(&module.constants, id);
        if module.functions[callee.ok_or_else(no_function_pointers)?].is_declaration() {
            return Err(no_imports("function"));
        }
    }
    check_type(module, body[id].ty)
}

fn check_type(module: &Module, ty: TypeId) -> Result<()> {
    let (Type::Handle(handle) | Type::HandleBody(handle)) = module.types[ty] else {
        return Ok(());
    };
    let cause = match handle {
        Handle::Event | Handle::Image(_) | Handle::SampledImage(_) | Handle::Sampler => {
            return Ok(());
        }
        Handle::Pipe(_) | Handle::PipeStorage | Handle::ReserveId => "Vulkan has no pipes",
        Handle::DeviceEvent | Handle::Queue => "Vulkan has no device enqueue",
        Handle::Matrix(_) => "cooperative matrices are not supported for Vulkan",
    };
    Err(Error::unsupported(cause))
}

pub fn no_function_pointers() -> Error {
    Error::unsupported("Vulkan has no function pointers or indirect calls")
}

/// `kind` is "function" or "variable".
pub fn no_imports(kind: &str) -> Error {
    Error::unsupported(format!(
        "the {kind} is not defined, and Vulkan has no linking"
    ))
    .with_help("pass the module that defines it as a further input")
}
