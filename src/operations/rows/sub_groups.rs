//! Operations that only some work-items of a sub-group need reach: votes, ballots, shuffles and sums.

use rspirv::spirv::Capability::{
    GroupNonUniformBallot as Ballots, GroupNonUniformShuffle as Shuffles,
    GroupNonUniformVote as Votes,
};
use rspirv::spirv::{BuiltIn, GroupOperation, Scope};

use super::prelude::*;
use crate::error::Error;
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Constant, IntPredicate, Operands};
use crate::operations::variables::Variable;
use crate::operations::{possible_numbers, write};

/// Gives the value of the work-item that the index leads to.
const EXCHANGE: Operation = takes(&[T, ScopeId, T, Index]).over(NUMBERS_AND_BOOLEANS);
/// The literal chooses among the reductions and the scans.
const COMBINATION: Operation = takes(&[T, ScopeId, Literal, T, ClusterSize])
    .since(Version::V1_3)
    .needs_by(combination_capability)
    .written_by(combine);

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::GroupNonUniformElect => {
            takes(&[Predicate, ScopeId]).needs(Capability::GroupNonUniform)
        }
        Spv::GroupNonUniformAll | Spv::GroupNonUniformAny => {
            takes(&[Predicate, ScopeId, Predicate]).needs(Votes)
        }
        Spv::GroupNonUniformAllEqual => takes(&[Predicate, ScopeId, T])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Votes),

        Spv::GroupNonUniformBroadcast => EXCHANGE.since(Version::V1_3).written_by(broadcast),
        Spv::GroupNonUniformBroadcastFirst => takes(&[T, ScopeId, T])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Ballots),
        Spv::GroupNonUniformBallot => takes(&[BALLOT, ScopeId, Predicate]).needs(Ballots),
        Spv::GroupNonUniformInverseBallot => takes(&[Predicate, ScopeId, BALLOT]).needs(Ballots),
        Spv::GroupNonUniformBallotBitExtract => {
            takes(&[Predicate, ScopeId, BALLOT, Index]).needs(Ballots)
        }
        Spv::GroupNonUniformBallotBitCount => {
            takes(&[Index, ScopeId, Literal, BALLOT]).needs(Ballots)
        }
        Spv::GroupNonUniformBallotFindLSB | Spv::GroupNonUniformBallotFindMSB => {
            takes(&[Index, ScopeId, BALLOT]).needs(Ballots)
        }

        Spv::GroupNonUniformShuffle | Spv::GroupNonUniformShuffleXor => EXCHANGE.needs(Shuffles),
        Spv::GroupNonUniformShuffleUp | Spv::GroupNonUniformShuffleDown => {
            EXCHANGE.needs(Capability::GroupNonUniformShuffleRelative)
        }
        Spv::GroupNonUniformQuadBroadcast | Spv::GroupNonUniformQuadSwap => EXCHANGE
            .needs(Capability::GroupNonUniformQuad)
            .provided(|exchange| {
                demand(
                    exchange.operands[2].as_constant().is_some(),
                    "takes a constant index",
                )
            }),
        Spv::GroupNonUniformRotateKHR => takes(&[T, ScopeId, T, Index, ClusterSize])
            .over(NUMBERS_AND_BOOLEANS)
            .since(Version::V1_3)
            .written_by(rotate),

        Spv::GroupNonUniformIAdd
        | Spv::GroupNonUniformIMul
        | Spv::GroupNonUniformSMin
        | Spv::GroupNonUniformUMin
        | Spv::GroupNonUniformSMax
        | Spv::GroupNonUniformUMax
        | Spv::GroupNonUniformBitwiseAnd
        | Spv::GroupNonUniformBitwiseOr
        | Spv::GroupNonUniformBitwiseXor => COMBINATION.over(INTEGERS),
        Spv::GroupNonUniformFAdd
        | Spv::GroupNonUniformFMul
        | Spv::GroupNonUniformFMin
        | Spv::GroupNonUniformFMax => COMBINATION.over(FLOATS),
        Spv::GroupNonUniformLogicalAnd
        | Spv::GroupNonUniformLogicalOr
        | Spv::GroupNonUniformLogicalXor => COMBINATION.over(BOOLEANS),

        // SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote, which came before the others.
        Spv::SubgroupBallotKHR => takes(&[BALLOT, Predicate]).needs(Capability::SubgroupBallotKHR),
        Spv::SubgroupFirstInvocationKHR => takes(&[T, T])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Capability::SubgroupBallotKHR),
        Spv::SubgroupReadInvocationKHR => takes(&[T, T, Index])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Capability::SubgroupBallotKHR),
        Spv::SubgroupAllKHR | Spv::SubgroupAnyKHR | Spv::SubgroupAllEqualKHR => {
            takes(&[Predicate, Predicate]).needs(Capability::SubgroupVoteKHR)
        }
        _ => return None,
    })
}

fn is_clustered(request: &Request) -> bool {
    request.operands[1] == Value::literal(GroupOperation::ClusteredReduce as u32)
}

fn combination_capability(_: &Builder, request: &Request) -> Option<Capability> {
    if is_clustered(request) {
        Some(Capability::GroupNonUniformClustered)
    } else {
        Some(Capability::GroupNonUniformArithmetic)
    }
}

/// OpenCL takes the size of a cluster only for a clustered reduction, and elsewhere it means nothing.
fn combine(builder: &mut Builder, _: &mut Requirements, mut request: Request) -> Result<Value> {
    if !is_clustered(&request) {
        request.operands.truncate(3);
    } else if request.operands.len() == 3 {
        return Err(Error::invalid(
            "a clustered reduction needs the size of a cluster",
        ));
    }
    for_each_cluster_size(builder, request)
}

/// The size of a cluster must be a constant, so a choice among sizes becomes a choice among results.
fn for_each_cluster_size(builder: &mut Builder, mut request: Request) -> Result<Value> {
    let Some(&size) = request.operands.get(3) else {
        return Ok(request.push(builder));
    };
    if let Some(Constant::Specialization { .. }) = builder.module.constants.get(size) {
        return Ok(request.push(builder));
    }
    let bad_size = || Error::unsupported("the size of a cluster must be a constant power of two");
    let mut chosen = None;
    for candidate in possible_numbers(builder, size).ok_or_else(bad_size)? {
        if !candidate.is_power_of_two() {
            return Err(bad_size());
        }
        let candidate = builder.number(builder.type_of(size), candidate as i64);
        request.operands[3] = candidate;
        let mut result = request.push(builder);
        if let Some(others) = chosen {
            let is_chosen = builder.icmp(IntPredicate::Eq, size, candidate);
            result = builder.select(is_chosen, result, others);
        }
        chosen = Some(result);
    }
    chosen.ok_or_else(bad_size)
}

/// Before SPIR-V 1.5 a broadcast takes only a constant index. A shuffle takes any.
fn broadcast(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    let is_constant = builder.module.constants.bits(request.operands[2]).is_some();
    if is_constant || requirements.try_version(Version::V1_5) {
        requirements.capability(Ballots)?;
        return Ok(request.push(builder));
    }
    shuffle(builder, requirements, &request, request.operands[2])
}

/// Fetches from the work-item that is further round the cluster or the sub-group by the third operand.
fn rotate(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: Request,
) -> Result<Value> {
    const NATIVE: Capability = Capability::GroupNonUniformRotateKHR;
    let cluster_size = request.operands.get(3).copied();
    // A shuffle stays within its sub-group, but takes any size of cluster.
    let can_shuffle =
        builder.module.constants.bits(request.operands[0]) == Some(Scope::Subgroup as u64);
    let has_constant_size = cluster_size.is_none_or(|size| size.as_constant().is_some());
    if !can_shuffle || (has_constant_size && requirements.allows(NATIVE)) {
        requirements.capability(NATIVE)?;
        return for_each_cluster_size(builder, request);
    }
    let own = Variable::known(BuiltIn::SubgroupLocalInvocationId).load(builder, requirements)?;
    let distance = builder.resize_as(request.operands[2], TypeId::I32, Sign::Unsigned);
    let source = match cluster_size {
        Some(size) => round_cluster(builder, own, distance, size),
        None => {
            let size = Variable::known(BuiltIn::SubgroupMaxSize).load(builder, requirements)?;
            round_sub_group(builder, own, distance, size)
        }
    };
    shuffle(builder, requirements, &request, source)
}

/// The size of a cluster is a power of two.
fn round_cluster(builder: &mut Builder, own: Value, distance: Value, size: Value) -> Value {
    let size = builder.resize_as(size, TypeId::I32, Sign::Unsigned);
    let within_cluster = builder.binary_with(BinaryOp::Sub, size, 1);
    let moved = builder.binary(BinaryOp::Add, own, distance);
    builder.opencl(Std::bitselect, &[own, moved, within_cluster])
}

/// The size of a sub-group may be any number, and a negative distance goes backward.
fn round_sub_group(builder: &mut Builder, own: Value, distance: Value, size: Value) -> Value {
    let under_one_turn = builder.binary(BinaryOp::SRem, distance, size);
    let forward = builder.binary(BinaryOp::Add, under_one_turn, size);
    let moved = builder.binary(BinaryOp::Add, own, forward);
    builder.binary(BinaryOp::URem, moved, size)
}

/// Fetches the request's value from the work-item `source`. OpenCL shuffles only scalars.
fn shuffle(
    builder: &mut Builder,
    requirements: &mut Requirements,
    request: &Request,
    source: Value,
) -> Result<Value> {
    let (scope, value) = (request.operands[0], request.operands[1]);
    let mut shuffle_scalar = |builder: &mut Builder, scalar| {
        let op = Op::Core(Spv::GroupNonUniformShuffle);
        let request = Request::new(op, builder.type_of(scalar), &[scope, scalar, source]);
        write(builder, requirements, request)
    };
    let Some(lanes) = builder.module.types.lanes(request.result) else {
        return shuffle_scalar(builder, value);
    };
    let mut shuffled = Operands::new();
    for index in 0..lanes {
        let lane = builder.extract(value, index);
        shuffled.push(shuffle_scalar(builder, lane)?);
    }
    Ok(builder.construct(request.result, &shuffled))
}
