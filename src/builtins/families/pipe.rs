//! Pipes. Clang lowers their functions to plain names, and appends a packet's size and alignment.

use super::group::in_group;
use super::prelude::*;
use crate::ir::{CastOp, Handle, Space};

const READ_END: Slot = Object(Handle::Pipe(0));
const WRITE_END: Slot = Object(Handle::Pipe(1));
const RESERVATION: Slot = Object(Handle::ReserveId);

const RESERVE_READ: &[Slot] = &[RESERVATION, READ_END, INT, INT, INT];
const RESERVE_WRITE: &[Slot] = &[RESERVATION, WRITE_END, INT, INT, INT];
const COMMIT_READ: &[Slot] = &[Void, READ_END, RESERVATION, INT, INT];
const COMMIT_WRITE: &[Slot] = &[Void, WRITE_END, RESERVATION, INT, INT];

/// The capability comes with the types.
pub static ROWS: &[Row] = &[
    row("__read_pipe_2", &[INT, READ_END, Pointer, INT, INT], |c| {
        transfer(c, Spv::ReadPipe)
    }),
    row(
        "__write_pipe_2",
        &[INT, WRITE_END, Pointer, INT, INT],
        |c| transfer(c, Spv::WritePipe),
    ),
    row(
        "__read_pipe_4",
        &[INT, READ_END, RESERVATION, INT, Pointer, INT, INT],
        |c| transfer(c, Spv::ReservedReadPipe),
    ),
    row(
        "__write_pipe_4",
        &[INT, WRITE_END, RESERVATION, INT, Pointer, INT, INT],
        |c| transfer(c, Spv::ReservedWritePipe),
    ),
    row("__reserve_read_pipe", RESERVE_READ, |c| {
        c.core(Spv::ReserveReadPipePackets)
    }),
    row("__reserve_write_pipe", RESERVE_WRITE, |c| {
        c.core(Spv::ReserveWritePipePackets)
    }),
    row("__commit_read_pipe", COMMIT_READ, |c| {
        c.core(Spv::CommitReadPipe)
    }),
    row("__commit_write_pipe", COMMIT_WRITE, |c| {
        c.core(Spv::CommitWritePipe)
    }),
    row("__{work,sub}_group_reserve_read_pipe", RESERVE_READ, |c| {
        in_group(c, Spv::GroupReserveReadPipePackets)
    }),
    row(
        "__{work,sub}_group_reserve_write_pipe",
        RESERVE_WRITE,
        |c| in_group(c, Spv::GroupReserveWritePipePackets),
    ),
    row("__{work,sub}_group_commit_read_pipe", COMMIT_READ, |c| {
        in_group(c, Spv::GroupCommitReadPipe)
    }),
    row("__{work,sub}_group_commit_write_pipe", COMMIT_WRITE, |c| {
        in_group(c, Spv::GroupCommitWritePipe)
    }),
    row(
        "__get_pipe_num_packets_ro",
        &[INT, READ_END, INT, INT],
        |c| c.core(Spv::GetNumPipePackets),
    ),
    row(
        "__get_pipe_num_packets_wo",
        &[INT, WRITE_END, INT, INT],
        |c| c.core(Spv::GetNumPipePackets),
    ),
    row(
        "__get_pipe_max_packets_ro",
        &[INT, READ_END, INT, INT],
        |c| c.core(Spv::GetMaxPipePackets),
    ),
    row(
        "__get_pipe_max_packets_wo",
        &[INT, WRITE_END, INT, INT],
        |c| c.core(Spv::GetMaxPipePackets),
    ),
    row("is_valid_reserve_id", &[Predicate, RESERVATION], |c| {
        c.core(Spv::IsValidReserveId)
    }),
];

/// Drivers implement one function for every type of packet, which takes a generic pointer to bytes.
fn transfer(c: &mut Call, op: Spv) -> Result<Value> {
    let packet = c.arguments.len() - 3;
    let generic = c.types().pointer(Space::Generic);
    let pointer = c.b.cast(CastOp::Space, c.arguments[packet], generic);
    c.arguments[packet] = c.reinterpret(pointer, TypeId::I8);
    c.core(op)
}
