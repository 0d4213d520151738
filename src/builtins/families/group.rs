//! Functions that every work-item of a work-group or sub-group calls together.

use rspirv::spirv::GroupOperation;

use super::prelude::*;

const COMBINATIONS: Choice = ByWord(&[
    (
        "add",
        by_type(Spv::GroupFAdd, Spv::GroupIAdd, Spv::GroupIAdd),
    ),
    (
        "mul",
        by_type(Spv::GroupFMulKHR, Spv::GroupIMulKHR, Spv::GroupIMulKHR),
    ),
    (
        "min",
        by_type(Spv::GroupFMin, Spv::GroupSMin, Spv::GroupUMin),
    ),
    (
        "max",
        by_type(Spv::GroupFMax, Spv::GroupSMax, Spv::GroupUMax),
    ),
    ("and", Always(Core(Spv::GroupBitwiseAndKHR))),
    ("or", Always(Core(Spv::GroupBitwiseOrKHR))),
    ("xor", Always(Core(Spv::GroupBitwiseXorKHR))),
    ("logical_and", Always(Core(Spv::GroupLogicalAndKHR))),
    ("logical_or", Always(Core(Spv::GroupLogicalOrKHR))),
    ("logical_xor", Always(Core(Spv::GroupLogicalXorKHR))),
]);

pub static ROWS: &[Row] = &[
    core("{work,sub}_group_all", Spv::GroupAll).adapted_by(in_group),
    core("{work,sub}_group_any", Spv::GroupAny).adapted_by(in_group),
    core("work_group_broadcast", Spv::GroupBroadcast)
        .takes(&[T, T, Size, Size, Size])
        .optional(2)
        .adapted_by(broadcast),
    core("{sub,intel_sub}_group_broadcast", Spv::GroupBroadcast)
        .takes(&[T, T, INT])
        .adapted_by(in_group),
    chosen(
        "{work,sub,intel_sub}_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}",
        COMBINATIONS,
    )
    .adapted_by(combine),
    chosen(
        "{work}_group_{reduce,scan_inclusive,scan_exclusive}_{mul,and,or,xor}",
        COMBINATIONS,
    )
    .adapted_by(combine),
    chosen(
        "{work}_group_{reduce,scan_inclusive,scan_exclusive}_{logical_and,logical_or,logical_xor}",
        COMBINATIONS,
    )
    .adapted_by(combine),
];

/// Writes an operation in the scope that the name starts with.
pub fn in_group(call: &mut Call, op: Op) -> Result<Value> {
    let scope = match call.choices[0] {
        "work" => Scope::Workgroup,
        _ => Scope::Subgroup,
    };
    call.write_in_scope(op, scope)
}

/// SPIR-V takes the coordinates of the work-item as one vector.
fn broadcast(call: &mut Call, op: Op) -> Result<Value> {
    let dimensions = call.arguments.len() as u32 - 1;
    if dimensions > 1 {
        let size = call.argument_type(1);
        let ty = call.types_mut().vector(size, dimensions);
        call.arguments[1] = call.builder.construct(ty, &call.arguments[1..]);
        call.arguments.truncate(2);
    }
    call.write_in_scope(op, Scope::Workgroup)
}

/// The literal for a reduction or scan, by its word in a name.
pub fn group_operation(word: &str) -> Value {
    let operation = match word {
        "scan_inclusive" | "inclusive_scan" => GroupOperation::InclusiveScan,
        "scan_exclusive" | "exclusive_scan" => GroupOperation::ExclusiveScan,
        "clustered_reduce" => GroupOperation::ClusteredReduce,
        _ => GroupOperation::Reduce,
    };
    Value::literal(operation as u32)
}

fn combine(call: &mut Call, op: Op) -> Result<Value> {
    call.arguments.insert(0, group_operation(call.choices[1]));
    in_group(call, op)
}
