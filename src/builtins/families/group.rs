//! Functions that every work-item of a work-group or sub-group calls together.

use rspirv::spirv::GroupOperation;

use super::prelude::*;

pub static ROWS: &[Row] = &[
    row("{work,sub}_group_all", &[Predicate, Predicate], |c| {
        in_group(c, Spv::GroupAll)
    })
    .needs(Capability::Groups),
    row("{work,sub}_group_any", &[Predicate, Predicate], |c| {
        in_group(c, Spv::GroupAny)
    })
    .needs(Capability::Groups),
    row("work_group_broadcast", &[T, T, Size, Size, Size], broadcast)
        .optional(2)
        .needs(Capability::Groups),
    row("{sub,intel_sub}_group_broadcast", &[T, T, INT], |c| {
        in_group(c, Spv::GroupBroadcast)
    })
    .needs(Capability::Groups),
    row(
        "{work,sub,intel_sub}_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}",
        &[T, T],
        combine,
    )
    .needs(Capability::Groups),
    row(
        "{work}_group_{reduce,scan_inclusive,scan_exclusive}_{mul}",
        &[T, T],
        combine,
    )
    .needs(Capability::GroupUniformArithmeticKHR),
    row(
        "{work}_group_{reduce,scan_inclusive,scan_exclusive}_{and,or,xor}",
        &[T, T],
        combine,
    )
    .over(INTEGERS)
    .needs(Capability::GroupUniformArithmeticKHR),
    row(
        "{work}_group_{reduce,scan_inclusive,scan_exclusive}_{logical_and,logical_or,logical_xor}",
        &[Predicate, Predicate],
        combine,
    )
    .needs(Capability::GroupUniformArithmeticKHR),
];

/// An instruction in the scope that the name starts with.
pub fn in_group(c: &mut Call, op: Spv) -> Result<Value> {
    c.scoped(
        op,
        if c.choices[0].starts_with("work") {
            Scope::Workgroup
        } else {
            Scope::Subgroup
        },
    )
}

/// SPIR-V takes the coordinates of the work-item as one vector.
fn broadcast(c: &mut Call) -> Result<Value> {
    if c.arguments.len() > 2 {
        let ty =
            c.b.module
                .types
                .vector(c.argument_type(1), c.arguments.len() as u32 - 1);
        c.arguments[1] = c.b.construct(ty, &c.arguments[1..]);
        c.arguments.truncate(2);
    }
    c.scoped(Spv::GroupBroadcast, Scope::Workgroup)
}

/// The literal for a reduction or scan, by its word in a name.
pub fn group_operation(word: &str) -> Value {
    Value::literal(match word {
        "scan_inclusive" | "inclusive_scan" => GroupOperation::InclusiveScan,
        "scan_exclusive" | "exclusive_scan" => GroupOperation::ExclusiveScan,
        "clustered_reduce" => GroupOperation::ClusteredReduce,
        _ => GroupOperation::Reduce,
    } as u32)
}

/// The uniform and the non-uniform instruction that combine the first argument as `word` says.
pub fn arithmetic(c: &Call, word: &str) -> (Spv, Spv) {
    match (word, c.is_float(c.result), c.is_signed(0)) {
        ("add", true, _) => (Spv::GroupFAdd, Spv::GroupNonUniformFAdd),
        ("add", ..) => (Spv::GroupIAdd, Spv::GroupNonUniformIAdd),
        ("mul", true, _) => (Spv::GroupFMulKHR, Spv::GroupNonUniformFMul),
        ("mul", ..) => (Spv::GroupIMulKHR, Spv::GroupNonUniformIMul),
        ("min", true, _) => (Spv::GroupFMin, Spv::GroupNonUniformFMin),
        ("min", _, true) => (Spv::GroupSMin, Spv::GroupNonUniformSMin),
        ("min", ..) => (Spv::GroupUMin, Spv::GroupNonUniformUMin),
        ("max", true, _) => (Spv::GroupFMax, Spv::GroupNonUniformFMax),
        ("max", _, true) => (Spv::GroupSMax, Spv::GroupNonUniformSMax),
        ("max", ..) => (Spv::GroupUMax, Spv::GroupNonUniformUMax),
        ("and", ..) => (Spv::GroupBitwiseAndKHR, Spv::GroupNonUniformBitwiseAnd),
        ("or", ..) => (Spv::GroupBitwiseOrKHR, Spv::GroupNonUniformBitwiseOr),
        ("xor", ..) => (Spv::GroupBitwiseXorKHR, Spv::GroupNonUniformBitwiseXor),
        ("logical_and", ..) => (Spv::GroupLogicalAndKHR, Spv::GroupNonUniformLogicalAnd),
        ("logical_or", ..) => (Spv::GroupLogicalOrKHR, Spv::GroupNonUniformLogicalOr),
        _ => (Spv::GroupLogicalXorKHR, Spv::GroupNonUniformLogicalXor),
    }
}

fn combine(c: &mut Call) -> Result<Value> {
    let (op, _) = arithmetic(c, c.choices[2]);
    c.arguments.insert(0, group_operation(c.choices[1]));
    in_group(c, op)
}
