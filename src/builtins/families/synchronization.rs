//! Barriers, fences and clocks.

use super::prelude::*;
use crate::builtins::memory_model::{
    ACQUIRE, ACQUIRE_RELEASE, READ_WRITE, RELAXED, RELEASE, SEQUENTIAL,
};

const FLAGS: &[OperandType] = &[Void, INT];
const FLAGS_AND_SCOPE: &[OperandType] = &[Void, INT, INT];

pub static ROWS: &[Row] = &[
    custom("barrier", FLAGS, work_group_barrier),
    custom("work_group_barrier", FLAGS_AND_SCOPE, work_group_barrier).optional(1),
    custom("sub_group_barrier", FLAGS_AND_SCOPE, sub_group_barrier).optional(1),
    split(
        "intel_work_group_barrier_arrive",
        Spv::ControlBarrierArriveINTEL,
    ),
    split(
        "intel_work_group_barrier_wait",
        Spv::ControlBarrierWaitINTEL,
    ),
    custom("mem_fence", FLAGS, |call| fence(call, ACQUIRE_RELEASE)),
    custom("read_mem_fence", FLAGS, |call| fence(call, ACQUIRE)),
    custom("write_mem_fence", FLAGS, |call| fence(call, RELEASE)),
    custom("atomic_work_item_fence", &[Void, INT, INT, INT], c11_fence),
    core(
        "clock_read_{device,work_group,sub_group}",
        Spv::ReadClockKHR,
    )
    .takes(&[Scalar(TypeId::I64)])
    .adapted_by(clock),
    core(
        "clock_read_hilo_{device,work_group,sub_group}",
        Spv::ReadClockKHR,
    )
    .takes(&[AnyOf(INTS.lanes(&[2]))])
    .adapted_by(clock),
];

const fn split(name: &'static str, half: Spv) -> Row {
    core(name, half)
        .takes(FLAGS_AND_SCOPE)
        .optional(1)
        .adapted_by(|call, op| {
            let is_arrival = op == Core(Spv::ControlBarrierArriveINTEL);
            barrier(
                call,
                op,
                Scope::Workgroup,
                if is_arrival { RELEASE } else { ACQUIRE },
            )
        })
}

fn work_group_barrier(call: &mut Call) -> Result<Value> {
    barrier(
        call,
        Core(Spv::ControlBarrier),
        Scope::Workgroup,
        SEQUENTIAL,
    )
}

fn sub_group_barrier(call: &mut Call) -> Result<Value> {
    barrier(call, Core(Spv::ControlBarrier), Scope::Subgroup, SEQUENTIAL)
}

fn barrier(call: &mut Call, op: Op, group: Scope, order: u32) -> Result<Value> {
    let flags = call.arguments[0];
    let order = match call.constant(flags) {
        Some(0) => call.int(RELAXED),
        _ => call.int(order),
    };
    let execution = call.int(group as u32);
    let memory = call.scope(1, group);
    let semantics = call.fence_semantics(flags, order);
    call.arguments = [execution, memory, semantics][..].into();
    call.write(op)
}

/// A fence of OpenCL C 1.x, whose scope is the work-group.
fn fence(call: &mut Call, order: u32) -> Result<Value> {
    let order = call.int(order);
    let scope = call.int(Scope::Workgroup as u32);
    let semantics = call.fence_semantics(call.arguments[0], order);
    call.write_step(Spv::MemoryBarrier, TypeId::VOID, &[scope, semantics])
}

fn c11_fence(call: &mut Call) -> Result<Value> {
    let order = call.order(1, &READ_WRITE);
    let scope = call.scope(2, Scope::Device);
    let semantics = call.fence_semantics(call.arguments[0], order);
    call.write_step(Spv::MemoryBarrier, TypeId::VOID, &[scope, semantics])
}

fn clock(call: &mut Call, op: Op) -> Result<Value> {
    let scope = match call.choices[0] {
        "device" => Scope::Device,
        "work_group" => Scope::Workgroup,
        _ => Scope::Subgroup,
    };
    call.write_in_scope(op, scope)
}
