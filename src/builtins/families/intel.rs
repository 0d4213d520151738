//! `cl_intel_subgroups` and the extensions that build on it, and `cl_intel_bfloat16_conversions`.

use super::prelude::*;

const BLOCK_READ: &str = "intel_sub_group_block_read{,_uc,_us,_ui,_ul}{,2,4,8,16}";
const BLOCK_WRITE: &str = "intel_sub_group_block_write{,_uc,_us,_ui,_ul}{,2,4,8,16}";

pub static ROWS: &[Row] = &[
    core("intel_sub_group_shuffle", Spv::SubgroupShuffleINTEL),
    core("intel_sub_group_shuffle_xor", Spv::SubgroupShuffleXorINTEL),
    core(
        "intel_sub_group_shuffle_down",
        Spv::SubgroupShuffleDownINTEL,
    ),
    core("intel_sub_group_shuffle_up", Spv::SubgroupShuffleUpINTEL),
    core(BLOCK_READ, Spv::SubgroupBlockReadINTEL).over(INTEGERS),
    core(BLOCK_WRITE, Spv::SubgroupBlockWriteINTEL).over(INTEGERS),
    core(BLOCK_READ, Spv::SubgroupImageBlockReadINTEL).over(INTEGERS),
    core(BLOCK_WRITE, Spv::SubgroupImageBlockWriteINTEL).over(INTEGERS),
    core(
        "intel_sub_group_block_prefetch_{uc,us,ui,ul}{,2,4,8,16}",
        Spv::SubgroupBlockPrefetchINTEL,
    )
    .takes(&[Void, To(&T)])
    .over(INTEGERS.scalars())
    .adapted_by(prefetch),
    core(
        "intel_convert_bfloat16{,2,3,4,8,16}_as_ushort{,2,3,4,8,16}",
        Spv::ConvertFToBF16INTEL,
    ),
    core(
        "intel_convert_as_bfloat16{,2,3,4,8,16}_float{,2,3,4,8,16}",
        Spv::ConvertBF16ToFINTEL,
    ),
];

/// The instruction takes the number of bytes for each work-item.
fn prefetch(call: &mut Call, op: Op) -> Result<Value> {
    let element_bytes = match call.choices[0] {
        "uc" => 1,
        "us" => 2,
        "ui" => 4,
        _ => 8,
    };
    let lanes = call.choices[1].parse().unwrap_or(1);
    let bytes = call.int(element_bytes * lanes);
    call.arguments.push(bytes);
    call.write(op)
}
