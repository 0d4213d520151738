//! Pipes. Clang lowers their functions to plain names, and appends a packet's size and alignment.

use super::group::in_group;
use super::prelude::*;

const QUERY_READ_END: &[OperandType] = &[INT, READ_PIPE, INT, INT];
const QUERY_WRITE_END: &[OperandType] = &[INT, WRITE_PIPE, INT, INT];

pub static ROWS: &[Row] = &[
    core("__read_pipe_2", Spv::ReadPipe),
    core("__write_pipe_2", Spv::WritePipe),
    core("__read_pipe_4", Spv::ReservedReadPipe),
    core("__write_pipe_4", Spv::ReservedWritePipe),
    core("__reserve_read_pipe", Spv::ReserveReadPipePackets),
    core("__reserve_write_pipe", Spv::ReserveWritePipePackets),
    core("__commit_read_pipe", Spv::CommitReadPipe),
    core("__commit_write_pipe", Spv::CommitWritePipe),
    core(
        "__{work,sub}_group_reserve_read_pipe",
        Spv::GroupReserveReadPipePackets,
    )
    .adapted_by(in_group),
    core(
        "__{work,sub}_group_reserve_write_pipe",
        Spv::GroupReserveWritePipePackets,
    )
    .adapted_by(in_group),
    core(
        "__{work,sub}_group_commit_read_pipe",
        Spv::GroupCommitReadPipe,
    )
    .adapted_by(in_group),
    core(
        "__{work,sub}_group_commit_write_pipe",
        Spv::GroupCommitWritePipe,
    )
    .adapted_by(in_group),
    core("__get_pipe_num_packets_ro", Spv::GetNumPipePackets).takes(QUERY_READ_END),
    core("__get_pipe_num_packets_wo", Spv::GetNumPipePackets).takes(QUERY_WRITE_END),
    core("__get_pipe_max_packets_ro", Spv::GetMaxPipePackets).takes(QUERY_READ_END),
    core("__get_pipe_max_packets_wo", Spv::GetMaxPipePackets).takes(QUERY_WRITE_END),
    core("is_valid_reserve_id", Spv::IsValidReserveId),
];
