//! What each consumer of SPIR-V takes, and the rewrites that step around their readers' faults.
//!
//! [`work_around`] changes only the form of a module, so it runs last, on the exact types that
//! `address` leaves, and keeps its promises. `docs/drivers.md` lists every known fault.

mod constructs;
mod null_addresses;
mod pointer_arrays;
mod profiles;
mod recursion;
mod scopes;
mod switch_edges;

use rspirv::spirv;

use crate::error::Result;
use crate::ir::{Attributes, Body, InstId, Module, Op};
pub use profiles::{Driver, Profile};
pub use recursion::refuse as refuse_recursion;

/// Refuses what the driver lacks, or puts an equivalent in its place.
pub fn fit_features(module: &mut Module, profile: &Profile) -> Result<()> {
    if !profile.has_recursion {
        recursion::refuse(module)?;
    }
    if !profile.has_device_barrier || !profile.has_cross_device_scope {
        for function in module.functions.ids() {
            scopes::fit(module, function, profile)?;
        }
    }
    Ok(())
}

pub fn work_around(module: &mut Module, profile: &Profile) {
    for function in module.functions.values_mut() {
        switch_edges::join_repeated(&mut function.body);
    }
    null_addresses::compute(module);
    if profile.must_inline_aggregates {
        allow_inlining_of_aggregates(module);
    }
    if profile.has_old_reader {
        pointer_arrays::wrap_elements(module);
        for function in module.functions.values_mut() {
            constructs::insert_parts(&mut function.body, &mut module.constants);
            drop_lifetime_markers(&mut function.body);
        }
    }
}

fn allow_inlining_of_aggregates(module: &mut Module) {
    for function in module.functions.values_mut() {
        let signature = &module.types[function.signature];
        let mut passed = signature.parameters.iter().chain([&signature.result]);
        if passed.any(|&ty| module.types.is_aggregate(ty)) {
            function.attributes.remove(Attributes::NO_INLINE);
        }
    }
}

/// An old reader ends a lifetime through the cast that it made for a start, which need not dominate the end.
fn drop_lifetime_markers(body: &mut Body) {
    let markers = [spirv::Op::LifetimeStart, spirv::Op::LifetimeStop].map(Op::Core);
    for insts in body.blocks.values_mut() {
        insts.retain(|&id| !markers.contains(&body.insts[id].op));
    }
}

/// Shows `rewrite` each instruction, with a list that takes the new ones that go before it.
fn expand(body: &mut Body, mut rewrite: impl FnMut(&mut Body, InstId, &mut Vec<InstId>)) {
    for position in 0..body.order.len() {
        let block = body.order[position];
        let mut insts = Vec::with_capacity(body.blocks[block].len());
        for id in std::mem::take(&mut body.blocks[block]) {
            rewrite(body, id, &mut insts);
            insts.push(id);
        }
        body.blocks[block] = insts;
    }
}
