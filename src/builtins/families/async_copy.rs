//! Copies between global and local memory by a whole work-group.

use super::prelude::*;

pub static ROWS: &[Row] = &[
    core("async_work_group_copy", Spv::GroupAsyncCopy)
        .takes(&[EVENT, To(&T), To(&T), Size, EVENT])
        .adapted_by(with_stride_one),
    core("async_work_group_strided_copy", Spv::GroupAsyncCopy).adapted_by(in_work_group),
    core("wait_group_events", Spv::GroupWaitEvents).adapted_by(in_work_group),
    opencl("prefetch", Std::prefetch),
];

fn with_stride_one(call: &mut Call, op: Op) -> Result<Value> {
    let stride = call.builder.number(call.argument_type(2), 1);
    call.arguments.insert(3, stride);
    in_work_group(call, op)
}

fn in_work_group(call: &mut Call, op: Op) -> Result<Value> {
    call.write_in_scope(op, Scope::Workgroup)
}
