//! Pipes. The last two operands of most operations are a packet's size and alignment.

use super::prelude::*;
use crate::ir::{Handle, Space};

const RESERVATION: OperandType = Object(Handle::ReserveId);
/// Drivers implement one function for every type of packet, which takes a generic pointer to bytes.
const PACKET: OperandType = GenericBytes;

pub(super) fn row(op: Spv) -> Option<Operation> {
    let transfer =
        |signature| takes(signature).accesses(Spaces::only("pipe's packet", &[Space::Generic]));
    let operation = match op {
        Spv::ReadPipe => transfer(&[INT, READ_PIPE, PACKET, INT, INT]),
        Spv::WritePipe => transfer(&[INT, WRITE_PIPE, PACKET, INT, INT]),
        Spv::ReservedReadPipe => transfer(&[INT, READ_PIPE, RESERVATION, INT, PACKET, INT, INT]),
        Spv::ReservedWritePipe => transfer(&[INT, WRITE_PIPE, RESERVATION, INT, PACKET, INT, INT]),
        Spv::ReserveReadPipePackets => takes(&[RESERVATION, READ_PIPE, INT, INT, INT]),
        Spv::ReserveWritePipePackets => takes(&[RESERVATION, WRITE_PIPE, INT, INT, INT]),
        Spv::CommitReadPipe => takes(&[Void, READ_PIPE, RESERVATION, INT, INT]),
        Spv::CommitWritePipe => takes(&[Void, WRITE_PIPE, RESERVATION, INT, INT]),
        Spv::GroupReserveReadPipePackets => {
            takes(&[RESERVATION, ScopeId, READ_PIPE, INT, INT, INT])
        }
        Spv::GroupReserveWritePipePackets => {
            takes(&[RESERVATION, ScopeId, WRITE_PIPE, INT, INT, INT])
        }
        Spv::GroupCommitReadPipe => takes(&[Void, ScopeId, READ_PIPE, RESERVATION, INT, INT]),
        Spv::GroupCommitWritePipe => takes(&[Void, ScopeId, WRITE_PIPE, RESERVATION, INT, INT]),
        Spv::GetNumPipePackets | Spv::GetMaxPipePackets => {
            takes(&[INT, Opaque, INT, INT]).provided(|query| is_pipe(query, query.type_of(0)))
        }
        Spv::CreatePipeFromPipeStorage => {
            let operation =
                takes(&[Opaque, Object(Handle::PipeStorage)]).needs(Capability::PipeStorage);
            return Some(operation.provided(|creation| is_pipe(creation, creation.result)));
        }
        Spv::IsValidReserveId => takes(&[Predicate, RESERVATION]),
        _ => return None,
    };
    Some(operation.needs(Capability::Pipes))
}

fn is_pipe(instance: &Instance, ty: TypeId) -> Verdict {
    demand(
        matches!(instance.handle(ty), Some(Handle::Pipe(_))),
        "works on a pipe",
    )
}
