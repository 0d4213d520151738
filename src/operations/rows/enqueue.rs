//! Device enqueue: queues, events, ranges and the blocks that run as kernels.

use super::prelude::*;
use crate::ir::{Handle, Type};

const DEVICE_EVENT: OperandType = Object(Handle::DeviceEvent);
/// Drivers take a range by address, though the specification has it by value.
const RANGE: OperandType = Unchecked;
/// The function that a block runs as. Its literal follows, with that one's size and alignment.
const KERNEL: OperandType = Unchecked;

pub(super) fn row(op: Spv) -> Option<Operation> {
    let operation = match op {
        Spv::GetDefaultQueue => takes(&[QUEUE]),
        Spv::CreateUserEvent => takes(&[DEVICE_EVENT]),
        Spv::RetainEvent | Spv::ReleaseEvent => takes(&[Void, DEVICE_EVENT]),
        Spv::IsValidEvent => takes(&[Predicate, DEVICE_EVENT]),
        Spv::SetUserEventStatus => takes(&[Void, DEVICE_EVENT, INT]),
        Spv::CaptureEventProfilingInfo => takes(&[Void, DEVICE_EVENT, Index, Bytes]),
        Spv::BuildNDRange => takes(&[Unchecked, T, T, T]).provided(builds_range),
        Spv::EnqueueMarker => takes(&[INT, QUEUE, INT, DEVICE_EVENTS, DEVICE_EVENTS]),
        Spv::EnqueueKernel => takes(&[
            INT,
            QUEUE,
            Index,
            RANGE,
            INT,
            DEVICE_EVENTS,
            DEVICE_EVENTS,
            KERNEL,
            Bytes,
            Index,
            Index,
            Rest,
        ])
        .provided(|enqueue| {
            is_range(enqueue, 2)?;
            is_kernel(enqueue, 6)?;
            has_local_sizes(enqueue, 10)
        }),
        Spv::GetKernelWorkGroupSize | Spv::GetKernelPreferredWorkGroupSizeMultiple => {
            takes(&[INT, KERNEL, Bytes, Index, Index]).provided(|query| is_kernel(query, 0))
        }
        Spv::GetKernelNDrangeSubGroupCount | Spv::GetKernelNDrangeMaxSubGroupSize => {
            takes(&[INT, RANGE, KERNEL, Bytes, Index, Index]).provided(|query| {
                is_range(query, 0)?;
                is_kernel(query, 1)
            })
        }
        _ => return None,
    };
    Some(operation.needs(Capability::DeviceEnqueue))
}

fn builds_range(range: &Instance) -> Verdict {
    let (types, sizes) = (range.types(), range.type_of(0));
    let size = match types[sizes] {
        Type::Array {
            element,
            len: 2 | 3,
            ..
        } => element,
        _ => sizes,
    };
    demand(
        INTEGERS.scalars().contains(types, size),
        "takes sizes, or arrays of two or three",
    )?;
    demand(types.as_struct(range.result).is_some(), "gives a struct")
}

fn is_range(instance: &Instance, operand: usize) -> Verdict {
    let (types, ty) = (instance.types(), instance.type_of(operand));
    demand(
        types.space(ty).is_some() || types.as_struct(ty).is_some(),
        "takes a struct or its address as the range",
    )
}

fn is_kernel(instance: &Instance, operand: usize) -> Verdict {
    let function = instance
        .module
        .constants
        .function(instance.operands[operand]);
    demand(
        function.is_some(),
        "takes a function of this module as the block",
    )
}

fn has_local_sizes(enqueue: &Instance, first: usize) -> Verdict {
    let types = enqueue.types();
    let mut sizes = (first..enqueue.operands.len()).map(|operand| enqueue.type_of(operand));
    demand(
        sizes.all(|ty| types.space(ty).is_some() || INTEGERS.scalars().contains(types, ty)),
        "takes integers or their addresses as the sizes of local memory",
    )
}
