//! What the values of enumerations and the bits of masks need, where the input chooses them by number.

use rspirv::dr::Operand;
use rspirv::grammar::OperandKind as Kind;
use rspirv::spirv;

use crate::error::{Error, Result};
use crate::spirv::capabilities::require_any;
use crate::spirv::grammar;
use crate::spirv::requirements::Requirements;

/// The values or single bits that a word holds. None if the grammar lacks one of them.
/// A number, and a kind that nothing for kernels takes, holds none.
fn split(kind: Kind, word: u32) -> Option<Vec<Operand>> {
    macro_rules! by_kind {
        (values: $($values:ident)*; masks: $($masks:ident)*;) => {
            match kind {
                $(Kind::$values => Some(vec![spirv::$values::from_u32(word)?.into()]),)*
                $(Kind::$masks => grammar::bits(word)
                    .map(|bit| spirv::$masks::from_bits(bit).map(Operand::from))
                    .collect(),)*
                _ => Some(Vec::new()),
            }
        };
    }
    by_kind! {
        values: AccessQualifier BuiltIn FPDenormMode FPOperationMode FPRoundingMode FunctionParameterAttribute
            GroupOperation HostAccessQualifier InitializationModeQualifier LoadCacheControl
            NamedMaximumNumberOfRegisters PackedVectorFormat StorageClass StoreCacheControl;
        masks: FPFastMathMode ImageOperands MatrixMultiplyAccumulateOperands MemoryAccess;
    }
}

/// Whether an operand of this kind may have this value.
pub fn is_defined(kind: Kind, word: u32) -> bool {
    split(kind, word).is_some()
}

/// Takes the capabilities of an operand, or gives the reason why it cannot be had.
///
/// Those that come with a later version and have no capability are left to the operation that takes
/// them: [`super::images`] drops them, and a dot product has its packed format wherever it exists.
pub fn require(requirements: &mut Requirements, kind: Kind, word: u32) -> Result<()> {
    let Some(parts) = split(kind, word) else {
        return Err(Error::invalid(format!("{word} is no {kind:?}")));
    };
    for part in parts {
        require_any(requirements, &part.required_capabilities())?;
    }
    Ok(())
}
