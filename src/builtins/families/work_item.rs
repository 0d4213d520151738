//! Work-item queries, which read built-in variables.

use rspirv::spirv::BuiltIn;

use super::prelude::*;
use crate::builtins::variables::Variable;

const PER_DIMENSION: &[Slot] = &[Size, INT];
const MASK: &[Slot] = &[Any(INTS.lanes(&[4]))];

pub static ROWS: &[Row] = &[
    row("get_global_id", PER_DIMENSION, |c| {
        query(c, BuiltIn::GlobalInvocationId)
    }),
    row("get_local_id", PER_DIMENSION, |c| {
        query(c, BuiltIn::LocalInvocationId)
    }),
    row("get_group_id", PER_DIMENSION, |c| {
        query(c, BuiltIn::WorkgroupId)
    }),
    row("get_global_offset", PER_DIMENSION, |c| {
        query(c, BuiltIn::GlobalOffset)
    }),
    row("get_global_size", PER_DIMENSION, |c| {
        query(c, BuiltIn::GlobalSize)
    }),
    row("get_local_size", PER_DIMENSION, |c| {
        query(c, BuiltIn::WorkgroupSize)
    }),
    row("get_enqueued_local_size", PER_DIMENSION, |c| {
        query(c, BuiltIn::EnqueuedWorkgroupSize)
    }),
    row("get_num_groups", PER_DIMENSION, |c| {
        query(c, BuiltIn::NumWorkgroups)
    }),
    row("get_global_linear_id", &[Size], |c| {
        query(c, BuiltIn::GlobalLinearId)
    }),
    row("get_local_linear_id", &[Size], |c| {
        query(c, BuiltIn::LocalInvocationIndex)
    }),
    row("get_work_dim", &[Size], |c| query(c, BuiltIn::WorkDim)),
    row("get_sub_group_size", &[Size], |c| {
        query(c, BuiltIn::SubgroupSize)
    }),
    row("get_max_sub_group_size", &[Size], |c| {
        query(c, BuiltIn::SubgroupMaxSize)
    }),
    row("get_num_sub_groups", &[Size], |c| {
        query(c, BuiltIn::NumSubgroups)
    }),
    row("get_enqueued_num_sub_groups", &[Size], |c| {
        query(c, BuiltIn::NumEnqueuedSubgroups)
    }),
    row("get_sub_group_id", &[Size], |c| {
        query(c, BuiltIn::SubgroupId)
    }),
    row("get_sub_group_local_id", &[Size], |c| {
        query(c, BuiltIn::SubgroupLocalInvocationId)
    }),
    row("get_sub_group_{eq,ge,gt,le,lt}_mask", MASK, mask).needs(Capability::GroupNonUniformBallot),
];

pub fn load(c: &mut Call, builtin: BuiltIn) -> Result<Value> {
    variable(builtin).load(c.b, c.shared)
}

fn variable(builtin: BuiltIn) -> Variable {
    Variable::of(builtin).expect("rows name only variables that OpenCL has")
}

fn query(c: &mut Call, builtin: BuiltIn) -> Result<Value> {
    match c.arguments.first() {
        Some(&dimension) => variable(builtin).load_lane(c.b, c.shared, dimension),
        None => load(c, builtin),
    }
}

fn mask(c: &mut Call) -> Result<Value> {
    let builtin = match c.choices[0] {
        "eq" => BuiltIn::SubgroupEqMask,
        "ge" => BuiltIn::SubgroupGeMask,
        "gt" => BuiltIn::SubgroupGtMask,
        "le" => BuiltIn::SubgroupLeMask,
        _ => BuiltIn::SubgroupLtMask,
    };
    load(c, builtin)
}
