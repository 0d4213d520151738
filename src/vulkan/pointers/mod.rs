//! Removes the pointers that Vulkan has no values for: private, local and generic ones.
//!
//! 1. [`copies`] turns copies of memory into loads and stores.
//! 2. [`flow`] traces the pointers of each function, and [`instances`] finds which [`variables`] each may reach. A
//!    function is copied for each choice of them that its callers pass, unless [`staging`] spares that.
//! 3. [`regions`] gives the variables their types. One keeps its own if every access fits that ([`layout`]).
//!    Otherwise it is an array of the one type that is accessed, or else of words ([`survey`]).
//! 4. [`lower`] writes each access as a variable and indices.
//!
//! Where a pointer is needed as a value, it is an `i64`: a tag for its space, the number of its region, and an offset
//! in the low half. Null is zero, and a global address stands for itself, so no cast changes the bits. A generic
//! pointer that can only be a global one becomes a global pointer.
//!
//! Afterwards there is no generic pointer, copy of memory or lifetime marker. A private or local pointer is a variable
//! or an `Element` of one, just before the access that uses it. No such variable holds a pointer, and one that other
//! functions access is in the space `Invocation`.

mod access;
mod address;
mod atomics;
mod calls;
mod congruence;
mod copies;
mod erasure;
mod flow;
mod instances;
mod layout;
mod lower;
mod regions;
mod staging;
mod survey;
mod values;
mod variables;

use crate::error::Result;
use crate::ir::{FunctionId, Module};
use crate::operations::atomics::LONG_WORDS;
use crate::spirv::requirements::Requirements;
use flow::{Context, Flow, Flows};
use regions::Regions;
use staging::Staging;
use values::Values;

pub use copies::expand as expand_copies;

/// Copies have been expanded.
pub fn remove(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    let order = calls::callers_first(module);
    for &function in &order {
        copies::copy_arguments(module, function)?;
    }
    let mut context = Context::new(module);
    let flows = trace(module, &mut context, &order)?;
    if flows.values().all(|flow| !flow.is_affected) {
        return Ok(());
    }
    let Context {
        mut erasure,
        mut variables,
        locals,
    } = context;
    let instances = instances::find(module, &order, &flows, &mut variables)?;
    let program = (&order[..], &flows, &instances);
    let regions = Regions::new(module, &mut erasure, &mut variables, program);
    if regions.needs_long_atomics {
        requirements.capability(LONG_WORDS)?;
    }
    erasure::narrow_generic_parts(&mut module.types);
    let mut values = Values::new(erasure, &regions, &locals);
    for instance in instances.values() {
        values.retype_signature(module, &flows[instance.original], instance);
    }
    for instance in instances.values() {
        let flow = &flows[instance.original];
        for (&(call, _), &callee) in flow.calls.iter().zip(&instance.callees) {
            let address = module.address_of_function(instances[callee].function);
            module.functions[instance.function].body.operands_mut(call)[0] = address;
        }
        if flow.is_affected {
            lower::instance(module, &mut values, flow, instance)?;
        }
    }
    Ok(())
}

fn trace(module: &mut Module, context: &mut Context, order: &[FunctionId]) -> Result<Flows> {
    let mut flows: Flows = module.functions.ids().map(|_| Flow::default()).collect();
    for &function in order.iter().rev() {
        flows[function] = Flow::of(module, context, &flows, function)?;
    }
    let mut staging = Staging::new(module, order, &flows);
    for &function in order {
        let added = staging.stage_calls(module, function, &flows[function], &context.variables)?;
        if !added.is_empty() {
            flows[function] = Flow::of(module, context, &flows, function)?;
        }
        for (stage, alloca) in added {
            let variable = flows[function].variable(alloca);
            let variable = variable.expect("each alloca is a variable");
            staging.overlay(&mut context.variables, stage, variable);
        }
    }
    Ok(flows)
}
