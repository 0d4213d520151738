//! Device enqueue: queues, events, ranges and the blocks that run as kernels.

use super::prelude::*;
use crate::ir::Handle;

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
        Spv::BuildNDRange => takes(&[Unchecked, Unchecked, Unchecked, Unchecked]),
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
        ]),
        Spv::GetKernelWorkGroupSize | Spv::GetKernelPreferredWorkGroupSizeMultiple => {
            takes(&[INT, KERNEL, Bytes, Index, Index])
        }
        Spv::GetKernelNDrangeSubGroupCount | Spv::GetKernelNDrangeMaxSubGroupSize => {
            takes(&[INT, RANGE, KERNEL, Bytes, Index, Index])
        }
        _ => return None,
    };
    Some(operation.needs(Capability::DeviceEnqueue))
}
