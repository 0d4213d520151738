//! The kinds of attachment that we read. Each file gives them numbers of its own.

use crate::error::Result;
use crate::read::bitcode::codes::block;
use crate::read::bitcode::container::spells;
use crate::read::bitcode::outline::Outline;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tbaa,
    Debug,
    Loop,
    Nontemporal,
    FpMath,
    AliasScope,
    NoAlias,
    CacheControls,
    /// Of a symbol or an instruction.
    Decorations,
    /// Any other that a symbol keeps, for later stages.
    Kept,
    /// A symbol's, for FPGAs or ESIMD. With the name of its extension, after `SPV_INTEL_`.
    Unsupported(&'static str),
    /// The same, unless it is empty of meaning.
    BufferLocations,
}

const KNOWN: &[(&str, Kind)] = &[
    ("tbaa", Kind::Tbaa),
    ("dbg", Kind::Debug),
    ("llvm.loop", Kind::Loop),
    ("nontemporal", Kind::Nontemporal),
    ("fpmath", Kind::FpMath),
    ("alias.scope", Kind::AliasScope),
    ("noalias", Kind::NoAlias),
    ("spirv.DecorationCacheControlINTEL", Kind::CacheControls),
    ("kernel_arg_addr_space", Kind::Kept),
    ("kernel_arg_access_qual", Kind::Kept),
    ("kernel_arg_type", Kind::Kept),
    ("kernel_arg_base_type", Kind::Kept),
    ("kernel_arg_type_qual", Kind::Kept),
    ("kernel_arg_name", Kind::Kept),
    ("reqd_work_group_size", Kind::Kept),
    ("work_group_size_hint", Kind::Kept),
    ("vec_type_hint", Kind::Kept),
    ("intel_reqd_sub_group_size", Kind::Kept),
    ("max_work_group_size", Kind::Kept),
    ("max_global_work_dim", Kind::Kept),
    ("no_global_work_offset", Kind::Kept),
    ("RegisterAllocMode", Kind::Kept),
    ("spirv.Decorations", Kind::Decorations),
    ("spirv.ParameterDecorations", Kind::Kept),
    ("kernel_arg_buffer_location", Kind::BufferLocations),
    ("sycl_explicit_simd", Kind::Unsupported("vector_compute")),
    (
        "num_simd_work_items",
        Kind::Unsupported("kernel_attributes"),
    ),
    (
        "scheduler_target_fmax_mhz",
        Kind::Unsupported("kernel_attributes"),
    ),
    ("ip_interface", Kind::Unsupported("kernel_attributes")),
    ("stall_enable", Kind::Unsupported("fpga_cluster_attributes")),
    ("stall_free", Kind::Unsupported("fpga_cluster_attributes")),
    ("loop_fuse", Kind::Unsupported("loop_fuse")),
    ("prefer_dsp", Kind::Unsupported("fpga_dsp_control")),
    (
        "initiation_interval",
        Kind::Unsupported("fpga_invocation_pipelining_attributes"),
    ),
    (
        "max_concurrency",
        Kind::Unsupported("fpga_invocation_pipelining_attributes"),
    ),
    (
        "pipeline_kernel",
        Kind::Unsupported("fpga_invocation_pipelining_attributes"),
    ),
    ("io_pipe_id", Kind::Unsupported("io_pipes")),
];

/// The number of each row of `KNOWN`.
pub struct Kinds([Option<u64>; KNOWN.len()]);

impl Kinds {
    pub fn read(outline: &Outline) -> Result<Self> {
        let mut numbers = [None; KNOWN.len()];
        outline.for_each_record(block::METADATA_KINDS, |_, fields| {
            if let [number, spelled @ ..] = fields
                && let Some(row) = KNOWN.iter().position(|(name, _)| spells(spelled, name))
            {
                numbers[row] = Some(*number);
            }
            Ok(())
        })?;
        Ok(Self(numbers))
    }

    /// With its name.
    #[inline]
    pub fn get(&self, number: u64) -> Option<(&'static str, Kind)> {
        let row = self.0.iter().position(|&known| known == Some(number))?;
        Some(KNOWN[row])
    }
}
