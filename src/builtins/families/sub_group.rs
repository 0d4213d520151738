//! Sub-group functions that only some of the work-items need call: votes, ballots, shuffles and sums.

use super::group::group_operation;
use super::prelude::*;

const COMBINATIONS: Choice = ByWord(&[
    (
        "add",
        by_type(
            Spv::GroupNonUniformFAdd,
            Spv::GroupNonUniformIAdd,
            Spv::GroupNonUniformIAdd,
        ),
    ),
    (
        "mul",
        by_type(
            Spv::GroupNonUniformFMul,
            Spv::GroupNonUniformIMul,
            Spv::GroupNonUniformIMul,
        ),
    ),
    (
        "min",
        by_type(
            Spv::GroupNonUniformFMin,
            Spv::GroupNonUniformSMin,
            Spv::GroupNonUniformUMin,
        ),
    ),
    (
        "max",
        by_type(
            Spv::GroupNonUniformFMax,
            Spv::GroupNonUniformSMax,
            Spv::GroupNonUniformUMax,
        ),
    ),
    ("and", Always(Core(Spv::GroupNonUniformBitwiseAnd))),
    ("or", Always(Core(Spv::GroupNonUniformBitwiseOr))),
    ("xor", Always(Core(Spv::GroupNonUniformBitwiseXor))),
    ("logical_and", Always(Core(Spv::GroupNonUniformLogicalAnd))),
    ("logical_or", Always(Core(Spv::GroupNonUniformLogicalOr))),
    ("logical_xor", Always(Core(Spv::GroupNonUniformLogicalXor))),
]);

pub static ROWS: &[Row] = &[
    scoped("sub_group_elect", Spv::GroupNonUniformElect),
    scoped("sub_group_non_uniform_all", Spv::GroupNonUniformAll),
    scoped("sub_group_non_uniform_any", Spv::GroupNonUniformAny),
    scoped(
        "sub_group_non_uniform_all_equal",
        Spv::GroupNonUniformAllEqual,
    ),
    scoped(
        "sub_group_non_uniform_broadcast",
        Spv::GroupNonUniformBroadcast,
    ),
    scoped(
        "sub_group_broadcast_first",
        Spv::GroupNonUniformBroadcastFirst,
    ),
    scoped("sub_group_ballot", Spv::GroupNonUniformBallot),
    scoped(
        "sub_group_inverse_ballot",
        Spv::GroupNonUniformInverseBallot,
    ),
    scoped(
        "sub_group_ballot_bit_extract",
        Spv::GroupNonUniformBallotBitExtract,
    ),
    core(
        "sub_group_ballot_{bit_count,inclusive_scan,exclusive_scan}",
        Spv::GroupNonUniformBallotBitCount,
    )
    .adapted_by(combine),
    scoped(
        "sub_group_ballot_find_lsb",
        Spv::GroupNonUniformBallotFindLSB,
    ),
    scoped(
        "sub_group_ballot_find_msb",
        Spv::GroupNonUniformBallotFindMSB,
    ),
    scoped("sub_group_shuffle", Spv::GroupNonUniformShuffle),
    scoped("sub_group_shuffle_xor", Spv::GroupNonUniformShuffleXor),
    scoped("sub_group_shuffle_up", Spv::GroupNonUniformShuffleUp),
    scoped("sub_group_shuffle_down", Spv::GroupNonUniformShuffleDown),
    scoped("sub_group_rotate", Spv::GroupNonUniformRotateKHR),
    scoped("sub_group_clustered_rotate", Spv::GroupNonUniformRotateKHR).also_takes(CLUSTER_SIZE),
    combination(
        "sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{add,mul,min,max,and,or,xor}",
    ),
    combination(
        "sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{logical_and,logical_or,logical_xor}",
    ),
    combination("sub_group_{clustered_reduce}_{add,mul,min,max,and,or,xor}")
        .also_takes(CLUSTER_SIZE),
    combination("sub_group_{clustered_reduce}_{logical_and,logical_or,logical_xor}")
        .also_takes(CLUSTER_SIZE),
];

const CLUSTER_SIZE: &[OperandType] = &[INT];

pub const fn scoped(name: &'static str, op: Spv) -> Row {
    core(name, op).adapted_by(|call, op| call.write_in_scope(op, Scope::Subgroup))
}

const fn combination(name: &'static str) -> Row {
    chosen(name, COMBINATIONS).adapted_by(combine)
}

/// The name's first choice is the kind of reduction or scan.
fn combine(call: &mut Call, op: Op) -> Result<Value> {
    call.arguments.insert(0, group_operation(call.choices[0]));
    call.write_in_scope(op, Scope::Subgroup)
}
