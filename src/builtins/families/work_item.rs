//! Work-item queries, which read built-in variables.

use rspirv::spirv::BuiltIn;

use super::prelude::*;

pub static ROWS: &[Row] = &[
    variable("get_global_id", BuiltIn::GlobalInvocationId),
    variable("get_local_id", BuiltIn::LocalInvocationId),
    variable("get_group_id", BuiltIn::WorkgroupId),
    variable("get_global_offset", BuiltIn::GlobalOffset),
    variable("get_global_size", BuiltIn::GlobalSize),
    variable("get_local_size", BuiltIn::WorkgroupSize),
    variable("get_enqueued_local_size", BuiltIn::EnqueuedWorkgroupSize),
    variable("get_num_groups", BuiltIn::NumWorkgroups),
    variable("get_global_linear_id", BuiltIn::GlobalLinearId),
    variable("get_local_linear_id", BuiltIn::LocalInvocationIndex),
    variable("get_work_dim", BuiltIn::WorkDim),
    variable("get_sub_group_size", BuiltIn::SubgroupSize),
    variable("get_max_sub_group_size", BuiltIn::SubgroupMaxSize),
    variable("get_num_sub_groups", BuiltIn::NumSubgroups),
    variable("get_enqueued_num_sub_groups", BuiltIn::NumEnqueuedSubgroups),
    variable("get_sub_group_id", BuiltIn::SubgroupId),
    variable("get_sub_group_local_id", BuiltIn::SubgroupLocalInvocationId),
    variable("get_sub_group_eq_mask", BuiltIn::SubgroupEqMask),
    variable("get_sub_group_ge_mask", BuiltIn::SubgroupGeMask),
    variable("get_sub_group_gt_mask", BuiltIn::SubgroupGtMask),
    variable("get_sub_group_le_mask", BuiltIn::SubgroupLeMask),
    variable("get_sub_group_lt_mask", BuiltIn::SubgroupLtMask),
];
