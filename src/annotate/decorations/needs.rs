//! The versions, extensions and capabilities that decorations need, and which can be done without.

use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use rspirv::spirv::{self, Capability, Decoration as Kind, FPFastMathMode};

use crate::error::{Error, Result};
use crate::ir::Decoration;
use crate::operations::enumerants;
use crate::operations::variables::Variable;
use crate::spirv::capabilities::require_any;
use crate::spirv::requirements::{Requirements, Version};
use crate::spirv::{grammar, host_access};

/// Whether a program means the same without it, to its host too.
pub fn is_hint(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        RelaxedPrecision
            | Restrict
            | Constant
            | NonWritable
            | NonReadable
            | Uniform
            | UniformId
            | FPFastMathMode
            | Alignment
            | MaxByteOffset
            | NoSignedWrap
            | NoUnsignedWrap
            | UserSemantic
            | UserTypeGOOGLE
            | AliasScopeINTEL
            | NoAliasINTEL
            | CacheControlLoadINTEL
            | CacheControlStoreINTEL
    )
}

pub fn is_from_extension(kind: Kind) -> bool {
    kind > Kind::MaxByteOffsetId
}

/// Takes what a decoration of an instruction needs, which the options are known to allow.
pub fn require(decoration: &Decoration, requirements: &mut Requirements) -> Result<()> {
    require_kind(decoration.kind, requirements)?;
    keep_available_operands(&mut decoration.clone(), requirements)?;
    Ok(())
}

pub fn require_kind(kind: Kind, requirements: &mut Requirements) -> Result<()> {
    match kind {
        // These become an instruction's flags.
        Kind::NoSignedWrap | Kind::NoUnsignedWrap => Ok(()),
        Kind::MaxByteOffset => requirements.version(Version::V1_1),
        Kind::UserSemantic => requirements.version(Version::V1_4),
        Kind::InitModeALTERA => Err(Error::unsupported(
            "it belongs to SPV_INTEL_global_variable_fpga_decorations, and spirv-val cannot read its operand",
        )),
        Kind::HostAccessINTEL
            if !requirements.allows(Capability::GlobalVariableHostAccessINTEL)
                && requirements.unlisted_capability(host_access::DRAFT).is_ok() =>
        {
            Ok(())
        }
        _ => {
            let capabilities = Operand::Decoration(kind).required_capabilities();
            if is_from_extension(kind) && capabilities.is_empty() {
                return Err(Error::unsupported("it is for shaders"));
            }
            require_any(requirements, &capabilities)
        }
    }
}

/// Takes what the operands of a core decoration need, and says whether it stays. Extensions add only hints to them.
pub fn keep_available_operands(
    decoration: &mut Decoration,
    requirements: &mut Requirements,
) -> Result<bool> {
    let literals = &mut decoration.literals;
    match decoration.kind {
        Kind::FPFastMathMode => {
            literals[0] = available_fast_math(literals[0], requirements);
            Ok(true)
        }
        Kind::FuncParamAttr => {
            let kind = OperandKind::FunctionParameterAttribute;
            Ok(enumerants::require(requirements, kind, literals[0]).is_ok())
        }
        Kind::BuiltIn => {
            let name = spirv::BuiltIn::from_u32(literals[0]).expect("the operand is defined");
            if Variable::find(name).is_none() {
                return Err(Error::unsupported(format!(
                    "{name:?} is no built-in variable of OpenCL"
                )));
            }
            enumerants::require(requirements, OperandKind::BuiltIn, literals[0])?;
            Ok(true)
        }
        _ => Ok(true),
    }
}

fn available_fast_math(bits: u32, requirements: &mut Requirements) -> u32 {
    let mut mode = FPFastMathMode::from_bits_retain(bits);
    if !mode.contains(FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::ALLOW_REASSOC) {
        mode.remove(FPFastMathMode::ALLOW_TRANSFORM);
    }
    let is_available =
        |&bit: &u32| enumerants::require(requirements, OperandKind::FPFastMathMode, bit).is_ok();
    grammar::bits(mode.bits()).filter(is_available).sum()
}
