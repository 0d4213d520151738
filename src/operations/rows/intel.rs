//! Intel's extensions.

use rspirv::spirv::Capability::{
    SubgroupBufferBlockIOINTEL as BufferBlocks, SubgroupBufferPrefetchINTEL as Prefetch,
    SubgroupImageBlockIOINTEL as ImageBlocks, SubgroupShuffleINTEL as Shuffles,
};

use super::prelude::*;

const POSITION: OperandType = AnyOf(INTS.lanes(&[2]));

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::SubgroupShuffleINTEL | Spv::SubgroupShuffleXorINTEL => takes(&[T, T, Index])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Shuffles),
        Spv::SubgroupShuffleDownINTEL | Spv::SubgroupShuffleUpINTEL => takes(&[T, T, T, Index])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Shuffles),
        Spv::SubgroupBlockReadINTEL => takes(&[T, To(&Lane)]).needs(BufferBlocks),
        Spv::SubgroupBlockWriteINTEL => takes(&[Void, To(&Lane), T])
            .accesses(Spaces::WRITE)
            .needs(BufferBlocks),
        Spv::SubgroupImageBlockReadINTEL => takes(&[T, AnyImage, POSITION]).needs(ImageBlocks),
        Spv::SubgroupImageBlockWriteINTEL => {
            takes(&[Void, AnyImage, POSITION, T]).needs(ImageBlocks)
        }
        Spv::SubgroupBlockPrefetchINTEL => takes(&[Void, Pointer, Index]).needs(Prefetch),
        Spv::RoundFToTF32INTEL => takes(&[T, T])
            .over(SINGLES)
            .needs(Capability::TensorFloat32RoundingINTEL),
        Spv::SaveMemoryINTEL => takes(&[Pointer]).needs(Capability::VariableLengthArrayINTEL),
        Spv::RestoreMemoryINTEL => {
            takes(&[Void, Pointer]).needs(Capability::VariableLengthArrayINTEL)
        }
        Spv::UCountLeadingZerosINTEL | Spv::UCountTrailingZerosINTEL => takes(&[T, T])
            .over(INTEGERS)
            .needs(Capability::IntegerFunctions2INTEL),
        _ if (Spv::AbsISubINTEL..=Spv::UMul32x16INTEL).contains(&op) => takes(&[T, T, T])
            .over(INTEGERS)
            .needs(Capability::IntegerFunctions2INTEL),
        Spv::BitwiseFunctionINTEL => takes(&[T, T, T, T, INT])
            .over(INTEGERS)
            .needs(Capability::TernaryBitwiseFunctionINTEL),
        _ => return None,
    })
}
