//! Copies between global and local memory by a whole work-group.

use super::prelude::*;
use crate::ir::Handle;

const EVENT: Slot = Object(Handle::Event);

pub static ROWS: &[Row] = &[
    row(
        "async_work_group_copy",
        &[EVENT, To(&T), To(&T), Size, EVENT],
        contiguous,
    ),
    row(
        "async_work_group_strided_copy",
        &[EVENT, To(&T), To(&T), Size, Size, EVENT],
        strided,
    ),
    row("wait_group_events", &[Void, INT, To(&EVENT)], |c| {
        c.scoped(Spv::GroupWaitEvents, Scope::Workgroup)
    }),
    row("prefetch", &[Void, To(&T), Size], |c| {
        c.extended(Std::prefetch)
    }),
];

fn contiguous(c: &mut Call) -> Result<Value> {
    let stride = c.b.number(c.argument_type(2), 1);
    c.arguments.insert(3, stride);
    strided(c)
}

fn strided(c: &mut Call) -> Result<Value> {
    c.scoped(Spv::GroupAsyncCopy, Scope::Workgroup)
}
