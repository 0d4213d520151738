//! `cl_khr_extended_bit_ops`.

use super::prelude::*;

pub static ROWS: &[Row] = &[
    core("bitfield_insert", Spv::BitFieldInsert),
    core("bitfield_extract_signed", Spv::BitFieldSExtract),
    core("bitfield_extract_unsigned", Spv::BitFieldUExtract),
    core("bit_reverse", Spv::BitReverse),
];
