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
    /// Of a symbol or an instruction.
    Decorations,
    /// Any other that a symbol keeps, for later stages.
    Kept,
}

const KNOWN: [(&str, Kind); 17] = [
    ("tbaa", Kind::Tbaa),
    ("dbg", Kind::Debug),
    ("llvm.loop", Kind::Loop),
    ("nontemporal", Kind::Nontemporal),
    ("fpmath", Kind::FpMath),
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
    ("spirv.Decorations", Kind::Decorations),
    ("spirv.ParameterDecorations", Kind::Kept),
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
