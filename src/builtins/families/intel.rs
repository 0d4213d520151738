//! `cl_intel_subgroups` and the extensions that build on it, and `cl_intel_bfloat16_conversions`.

use rspirv::spirv::Capability::{
    BFloat16ConversionINTEL as BFloat16, SubgroupBufferBlockIOINTEL as BufferBlocks,
    SubgroupBufferPrefetchINTEL as Prefetch, SubgroupImageBlockIOINTEL as ImageBlocks,
    SubgroupShuffleINTEL as Shuffle,
};

use super::prelude::*;

const BLOCK_READ: &str = "intel_sub_group_block_read{,_uc,_us,_ui,_ul}{,2,4,8,16}";
const BLOCK_WRITE: &str = "intel_sub_group_block_write{,_uc,_us,_ui,_ul}{,2,4,8,16}";
const POSITION: Slot = Any(INTS.lanes(&[2]));
const SHORTS: Slot = Lanes(TypeId::I16);

pub static ROWS: &[Row] = &[
    row("intel_sub_group_shuffle", &[T, T, INT], |c| {
        c.core(Spv::SubgroupShuffleINTEL)
    })
    .needs(Shuffle),
    row("intel_sub_group_shuffle_xor", &[T, T, INT], |c| {
        c.core(Spv::SubgroupShuffleXorINTEL)
    })
    .needs(Shuffle),
    row("intel_sub_group_shuffle_down", &[T, T, T, INT], |c| {
        c.core(Spv::SubgroupShuffleDownINTEL)
    })
    .needs(Shuffle),
    row("intel_sub_group_shuffle_up", &[T, T, T, INT], |c| {
        c.core(Spv::SubgroupShuffleUpINTEL)
    })
    .needs(Shuffle),
    row(BLOCK_READ, &[T, To(&Lane)], |c| {
        c.core(Spv::SubgroupBlockReadINTEL)
    })
    .over(INTEGERS)
    .needs(BufferBlocks),
    row(BLOCK_WRITE, &[Void, To(&Lane), T], |c| {
        c.core(Spv::SubgroupBlockWriteINTEL)
    })
    .over(INTEGERS)
    .needs(BufferBlocks),
    row(BLOCK_READ, &[T, Picture, POSITION], |c| {
        c.core(Spv::SubgroupImageBlockReadINTEL)
    })
    .over(INTEGERS)
    .needs(ImageBlocks),
    row(BLOCK_WRITE, &[Void, Picture, POSITION, T], |c| {
        c.core(Spv::SubgroupImageBlockWriteINTEL)
    })
    .over(INTEGERS)
    .needs(ImageBlocks),
    row(
        "intel_sub_group_block_prefetch_{uc,us,ui,ul}{,2,4,8,16}",
        &[Void, To(&T)],
        prefetch,
    )
    .over(INTEGERS.scalars())
    .needs(Prefetch),
    row(
        "intel_convert_bfloat16{,2,3,4,8,16}_as_ushort{,2,3,4,8,16}",
        &[SHORTS, T],
        |c| c.core(Spv::ConvertFToBF16INTEL),
    )
    .over(SINGLES)
    .needs(BFloat16),
    row(
        "intel_convert_as_bfloat16{,2,3,4,8,16}_float{,2,3,4,8,16}",
        &[T, SHORTS],
        |c| c.core(Spv::ConvertBF16ToFINTEL),
    )
    .over(SINGLES)
    .needs(BFloat16),
];

/// The instruction takes the number of bytes for each work-item.
fn prefetch(c: &mut Call) -> Result<Value> {
    let element_bytes = match c.choices[0] {
        "uc" => 1,
        "us" => 2,
        "ui" => 4,
        _ => 8,
    };
    let bytes = c.int(element_bytes * c.choices[1].parse().unwrap_or(1));
    Ok(c.emit(Spv::SubgroupBlockPrefetchINTEL, &[c.arguments[0], bytes]))
}
