//! The instructions of the extensions that we leave out: mostly those for FPGAs and video.

use super::friendly::{Friendly, PREFIX};
use crate::ir::{Signature, Types};
use crate::operations::signature::NUMBERS_AND_BOOLEANS;

const MOTION_ESTIMATION: &str = "SPV_INTEL_device_side_avc_motion_estimation";

/// The starts of names, with their extensions.
const NAMES: &[(&str, &str)] = &[
    ("__spirv_SubgroupAvc", MOTION_ESTIMATION),
    ("__spirv_VmeImageINTEL", MOTION_ESTIMATION),
    (
        "__spirv_ArbitraryFloat",
        "SPV_INTEL_arbitrary_precision_floating_point",
    ),
    ("__spirv_Fixed", "SPV_INTEL_arbitrary_precision_fixed_point"),
    ("__spirv_ReadPipeBlocking", "SPV_INTEL_blocking_pipes"),
    ("__spirv_WritePipeBlocking", "SPV_INTEL_blocking_pipes"),
    (
        "__spirv_CooperativeMatrixApplyFunction",
        "the part of SPV_INTEL_joint_matrix that takes function objects",
    ),
    (
        "__builtin_spirv_ClampConvertFP16ToInt4",
        "SPV_INTEL_fp_conversions",
    ),
    (
        "__builtin_spirv_ClampConvertBF16ToInt4",
        "SPV_INTEL_fp_conversions",
    ),
    ("__spirv_TaskSequence", "SPV_INTEL_task_sequence"),
    (
        "__builtin_spirv_StochasticRound",
        "SPV_INTEL_fp_conversions",
    ),
    (
        "__builtin_spirv_ClampStochasticRound",
        "SPV_INTEL_fp_conversions",
    ),
];

/// These take and give only numbers, so the grammar is enough where SPIR-V has their widths.
const ON_NUMBERS: [&[u8]; 5] = [
    b"__spirv_ArbitraryFloat",
    b"__spirv_Fixed",
    b"__spirv_SubgroupAvcMceGetDefault",
    b"__spirv_SubgroupAvcImeRefWindowSize",
    b"__spirv_SubgroupAvcImeAdjustRefOffset",
];

/// The extension that a function belongs to, if it is one of those. `name` is not mangled.
pub fn owner(name: &[u8], types: &Types, signature: &Signature) -> Option<&'static str> {
    let mut rows = NAMES.iter();
    let (_, owner) = rows.find(|(start, _)| name.starts_with(start.as_bytes()))?;
    (!follows_grammar(name, types, signature)).then_some(owner)
}

fn follows_grammar(name: &[u8], types: &Types, signature: &Signature) -> bool {
    let mut all = signature.parameters.iter().chain([&signature.result]);
    ON_NUMBERS.iter().any(|start| name.starts_with(start))
        && all.all(|&ty| NUMBERS_AND_BOOLEANS.contains(types, ty))
        && !matches!(Friendly::named(&name[PREFIX.len()..]), Friendly::Unknown)
}
