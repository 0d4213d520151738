//! Barriers, fences and clocks.

use super::prelude::*;
use crate::builtins::memory_model::{
    ACQUIRE, ACQUIRE_RELEASE, READ_WRITE, RELAXED, RELEASE, SEQUENTIAL,
};

pub static ROWS: &[Row] = &[
    row("barrier", &[Void, INT], |c| barrier(c, Scope::Workgroup)),
    row("work_group_barrier", &[Void, INT, INT], |c| {
        barrier(c, Scope::Workgroup)
    })
    .optional(1),
    row("sub_group_barrier", &[Void, INT, INT], |c| {
        barrier(c, Scope::Subgroup)
    })
    .optional(1),
    row("mem_fence", &[Void, INT], |c| {
        work_group_fence(c, ACQUIRE_RELEASE)
    }),
    row("read_mem_fence", &[Void, INT], |c| {
        work_group_fence(c, ACQUIRE)
    }),
    row("write_mem_fence", &[Void, INT], |c| {
        work_group_fence(c, RELEASE)
    }),
    row(
        "atomic_work_item_fence",
        &[Void, INT, INT, INT],
        atomic_fence,
    ),
    row(
        "clock_read_{device,work_group,sub_group}",
        &[Scalar(TypeId::I64)],
        clock,
    )
    .needs(Capability::ShaderClockKHR),
    row(
        "clock_read_hilo_{device,work_group,sub_group}",
        &[Any(INTS.lanes(&[2]))],
        clock,
    )
    .needs(Capability::ShaderClockKHR),
];

fn barrier(c: &mut Call, group: Scope) -> Result<Value> {
    let flags = c.arguments[0];
    let order = c.int(if c.constant(flags) == Some(0) {
        RELAXED
    } else {
        SEQUENTIAL
    });
    let operands = [
        c.int(group as u32),
        c.scope(1, group),
        c.fence_semantics(flags, order),
    ];
    Ok(c.emit(Spv::ControlBarrier, &operands))
}

fn work_group_fence(c: &mut Call, order: u32) -> Result<Value> {
    let order = c.int(order);
    let operands = [
        c.int(Scope::Workgroup as u32),
        c.fence_semantics(c.arguments[0], order),
    ];
    Ok(c.emit(Spv::MemoryBarrier, &operands))
}

fn atomic_fence(c: &mut Call) -> Result<Value> {
    let order = c.order(1, &READ_WRITE);
    let operands = [
        c.scope(2, Scope::Device),
        c.fence_semantics(c.arguments[0], order),
    ];
    Ok(c.emit(Spv::MemoryBarrier, &operands))
}

fn clock(c: &mut Call) -> Result<Value> {
    let scope = match c.choices[0] {
        "device" => Scope::Device,
        "work_group" => Scope::Workgroup,
        _ => Scope::Subgroup,
    };
    c.scoped(Spv::ReadClockKHR, scope)
}
