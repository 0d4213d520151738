//! Sub-group functions that only some of the work-items need call: votes, ballots, shuffles and sums.

use rspirv::spirv::BuiltIn;
use rspirv::spirv::Capability::{
    GroupNonUniform, GroupNonUniformArithmetic as Arithmetic, GroupNonUniformBallot as Ballot,
    GroupNonUniformClustered as Clustered, GroupNonUniformShuffle as Shuffle,
    GroupNonUniformShuffleRelative as ShuffleRelative, GroupNonUniformVote as Vote,
};

use super::group::{arithmetic, group_operation};
use super::prelude::*;
use super::work_item;
use crate::error::Error;
use crate::ir::{BinaryOp, IntPredicate, Operands};
use crate::spirv::requirements::Version;

const BALLOT: Slot = Any(INTS.lanes(&[4]));
const TEST: &[Slot] = &[Predicate, Predicate];

pub static ROWS: &[Row] = &[
    row("sub_group_elect", &[Predicate], |c| plain(c, Spv::GroupNonUniformElect)).needs(GroupNonUniform),
    row("sub_group_non_uniform_all", TEST, |c| plain(c, Spv::GroupNonUniformAll)).needs(Vote),
    row("sub_group_non_uniform_any", TEST, |c| plain(c, Spv::GroupNonUniformAny)).needs(Vote),
    row("sub_group_non_uniform_all_equal", &[Predicate, T], |c| plain(c, Spv::GroupNonUniformAllEqual)).needs(Vote),
    row("sub_group_non_uniform_broadcast", &[T, T, INT], broadcast).needs(Ballot),
    row("sub_group_broadcast_first", &[T, T], |c| plain(c, Spv::GroupNonUniformBroadcastFirst)).needs(Ballot),
    row("sub_group_ballot", &[BALLOT, Predicate], |c| plain(c, Spv::GroupNonUniformBallot)).needs(Ballot),
    row("sub_group_inverse_ballot", &[Predicate, BALLOT], |c| plain(c, Spv::GroupNonUniformInverseBallot))
        .needs(Ballot),
    row("sub_group_ballot_bit_extract", &[Predicate, BALLOT, INT], |c| plain(c, Spv::GroupNonUniformBallotBitExtract))
        .needs(Ballot),
    row("sub_group_ballot_{bit_count,inclusive_scan,exclusive_scan}", &[INT, BALLOT], count_bits).needs(Ballot),
    row("sub_group_ballot_find_lsb", &[INT, BALLOT], |c| plain(c, Spv::GroupNonUniformBallotFindLSB)).needs(Ballot),
    row("sub_group_ballot_find_msb", &[INT, BALLOT], |c| plain(c, Spv::GroupNonUniformBallotFindMSB)).needs(Ballot),
    row("sub_group_shuffle", &[T, T, INT], |c| plain(c, Spv::GroupNonUniformShuffle)).needs(Shuffle),
    row("sub_group_shuffle_xor", &[T, T, INT], |c| plain(c, Spv::GroupNonUniformShuffleXor)).needs(Shuffle),
    row("sub_group_shuffle_up", &[T, T, INT], |c| plain(c, Spv::GroupNonUniformShuffleUp)).needs(ShuffleRelative),
    row("sub_group_shuffle_down", &[T, T, INT], |c| plain(c, Spv::GroupNonUniformShuffleDown)).needs(ShuffleRelative),
    row("sub_group_rotate", &[T, T, INT], rotate).needs(GroupNonUniform),
    row("sub_group_clustered_rotate", &[T, T, INT, INT], rotate).needs(GroupNonUniform),
    row("sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{add,mul,min,max}", &[T, T], combine)
        .needs(Arithmetic),
    row("sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{and,or,xor}", &[T, T], combine)
        .over(INTEGERS)
        .needs(Arithmetic),
    row(
        "sub_group_non_uniform_{reduce,scan_inclusive,scan_exclusive}_{logical_and,logical_or,logical_xor}",
        TEST,
        combine,
    )
    .needs(Arithmetic),
    row("sub_group_{clustered_reduce}_{add,mul,min,max}", &[T, T, INT], combine).needs(Clustered),
    row("sub_group_{clustered_reduce}_{and,or,xor}", &[T, T, INT], combine).over(INTEGERS).needs(Clustered),
    row("sub_group_{clustered_reduce}_{logical_and,logical_or,logical_xor}", &[Predicate, Predicate, INT], combine)
        .needs(Clustered),
];

fn plain(c: &mut Call, op: Spv) -> Result<Value> {
    c.scoped(op, Scope::Subgroup)
}

/// Before SPIR-V 1.5 the instruction takes only a constant index. A shuffle takes any.
fn broadcast(c: &mut Call) -> Result<Value> {
    if c.constant(c.arguments[1]).is_some() || c.shared.requirements.try_version(Version::V1_5) {
        return plain(c, Spv::GroupNonUniformBroadcast);
    }
    c.require(Shuffle)?;
    let Some(lanes) = c.b.module.types.lanes(c.result) else {
        return plain(c, Spv::GroupNonUniformShuffle);
    };
    // OpenCL shuffles only scalars.
    let (scope, element) = (
        c.int(Scope::Subgroup as u32),
        c.b.module.types.scalar(c.result),
    );
    let shuffled: Operands = (0..lanes)
        .map(|lane| {
            let lane = c.b.extract(c.arguments[0], lane);
            c.b.push(
                Op::Core(Spv::GroupNonUniformShuffle),
                element,
                &[scope, lane, c.arguments[1]],
            )
        })
        .collect();
    Ok(c.b.construct(c.result, &shuffled))
}

fn count_bits(c: &mut Call) -> Result<Value> {
    c.arguments.insert(0, group_operation(c.choices[0]));
    plain(c, Spv::GroupNonUniformBallotBitCount)
}

/// An instruction whose third argument, if it has one, is the size of a cluster. SPIR-V takes only
/// a constant there, so a choice among several sizes becomes a choice among their results.
fn clustered(c: &mut Call, op: Spv) -> Result<Value> {
    let [first, second, size] = c.arguments[..] else {
        return plain(c, op);
    };
    let sizes = c
        .possible_constants(size)
        .filter(|sizes| sizes.iter().all(|size| size.is_power_of_two()));
    let scope = c.int(Scope::Subgroup as u32);
    let result = sizes.into_iter().flatten().fold(None, |others, candidate| {
        let candidate = c.int(candidate as u32);
        let result = c.emit(op, &[scope, first, second, candidate]);
        Some(others.map_or(result, |others| {
            let is_chosen = c.b.icmp(IntPredicate::Eq, size, candidate);
            c.b.select(is_chosen, result, others)
        }))
    });
    result
        .ok_or_else(|| Error::unsupported("the size of a cluster must be a constant power of two"))
}

fn combine(c: &mut Call) -> Result<Value> {
    let (_, op) = arithmetic(c, c.choices[1]);
    c.arguments.insert(0, group_operation(c.choices[0]));
    clustered(c, op)
}

/// Without `SPV_KHR_subgroup_rotate`, a shuffle from the work-item that is `delta` further round the cluster.
fn rotate(c: &mut Call) -> Result<Value> {
    if c.can_use(Capability::GroupNonUniformRotateKHR) {
        return clustered(c, Spv::GroupNonUniformRotateKHR);
    }
    c.require(Shuffle)?;
    let size = if c.arguments.len() == 3 {
        c.arguments.remove(2)
    } else {
        work_item::load(c, BuiltIn::SubgroupMaxSize)?
    };
    let own = work_item::load(c, BuiltIn::SubgroupLocalInvocationId)?;
    let within = c.b.binary_with(BinaryOp::Sub, size, 1);
    let moved = c.b.binary(BinaryOp::Add, own, c.arguments[1]);
    c.arguments[1] = c.b.push(
        Op::OpenCl(Std::bitselect),
        TypeId::I32,
        &[own, moved, within],
    );
    plain(c, Spv::GroupNonUniformShuffle)
}
