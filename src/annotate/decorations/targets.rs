//! What each decoration may stand on.

use rspirv::spirv::{self, Decoration as Kind, FunctionParameterAttribute as Attribute};

use super::is_hint;
use crate::ir::{CastOp, Decoration, Op, Type, TypeId, Types};
use crate::operations::rounding;

#[derive(Clone, Copy)]
pub enum Target {
    Global,
    /// With the type of its result.
    Function(TypeId),
    Parameter(TypeId),
    Result(Op, TypeId),
    /// An instruction that has no result, or that has been rewritten into none.
    Nothing,
}

impl Target {
    /// An address that `address` spells anew for each use, so that only the uses can be decorated.
    pub fn is_derived_address(self) -> bool {
        matches!(
            self,
            Self::Result(Op::Offset { .. } | Op::Cast(CastOp::Space), _)
        )
    }

    /// A conversion, or arithmetic on floats.
    pub fn works_by_lanes(self, types: &Types) -> bool {
        let is_arithmetic = matches!(self, Self::Result(Op::Binary(_) | Op::OpenCl(_), _));
        self.conversion().is_some() || (is_arithmetic && self.computes_with_floats(types))
    }

    pub fn suits(self, decoration: &Decoration, types: &Types) -> bool {
        use Kind::*;
        if matches!(self, Self::Nothing) || (self.is_derived_address() && !is_hint(decoration.kind))
        {
            return false;
        }
        match decoration.kind {
            // These are for types and constants, or for the resources of shaders.
            SpecId | CPacked | NonWritable | NonReadable => false,
            BuiltIn | Constant | HostAccessINTEL => matches!(self, Self::Global),
            Restrict | Aliased | Volatile | Coherent => self.declares_memory(types),
            Alignment => self.is_pointer(types) && decoration.literals[0].is_power_of_two(),
            MaxByteOffset | CacheControlLoadINTEL | CacheControlStoreINTEL => {
                self.is_pointer(types)
            }
            FuncParamAttr => self.takes_attribute(decoration.literals[0], types),
            Uniform => !matches!(self, Self::Function(_)),
            ReferencedIndirectlyINTEL => matches!(self, Self::Function(_)),
            NoSignedWrap | NoUnsignedWrap => matches!(self, Self::Result(Op::Binary(_), _)),
            FPFastMathMode | FPMaxErrorDecorationINTEL => self.computes_with_floats(types),
            FPRoundingMode if matches!(self, Self::Result(op, _) if rounding::can_round(op)) => {
                true
            }
            FPRoundingMode => self
                .conversion()
                .is_some_and(|ends| ends.contains(&Number::Float)),
            SaturatedConversion => matches!(self.conversion(), Some([_, Number::Integer])),
            SaturatedToLargestFloat8NormalConversionEXT => false,
            _ => true,
        }
    }

    fn is_pointer(self, types: &Types) -> bool {
        match self {
            Self::Global => true,
            Self::Parameter(ty) | Self::Result(_, ty) => types.space(ty).is_some(),
            Self::Function(_) | Self::Nothing => false,
        }
    }

    fn declares_memory(self, types: &Types) -> bool {
        match self {
            Self::Result(op, _) => matches!(op, Op::Alloca { .. }),
            _ => self.is_pointer(types),
        }
    }

    fn takes_attribute(self, attribute: u32, types: &Types) -> bool {
        let (Self::Function(ty) | Self::Parameter(ty)) = self else {
            return false;
        };
        match Attribute::from_u32(attribute) {
            Some(Attribute::Zext | Attribute::Sext) => matches!(types[ty], Type::Int(_)),
            Some(Attribute::NoAlias) => types.space(ty).is_some(),
            _ => self.is_pointer(types),
        }
    }

    fn computes_with_floats(self, types: &Types) -> bool {
        match self {
            Self::Result(Op::FCmp(_), _) => true,
            Self::Result(_, ty) => matches!(types[types.scalar(ty)], Type::Float(_)),
            _ => false,
        }
    }

    /// What is converted to what.
    fn conversion(self) -> Option<[Number; 2]> {
        use CastOp::{FpResize, FpToSi, FpToUi, SExt, SiToFp, Trunc, UiToFp, ZExt};
        use Number::{Float, Integer};
        use spirv::Op::{
            ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, FConvert, SConvert, UConvert,
        };
        let Self::Result(op, _) = self else {
            return None;
        };
        Some(match op {
            Op::Cast(FpResize) | Op::Core(FConvert) => [Float, Float],
            Op::Cast(FpToSi | FpToUi) | Op::Core(ConvertFToS | ConvertFToU) => [Float, Integer],
            Op::Cast(SiToFp | UiToFp) | Op::Core(ConvertSToF | ConvertUToF) => [Integer, Float],
            Op::Cast(Trunc | ZExt | SExt) | Op::Core(SConvert | UConvert) => [Integer, Integer],
            _ => return None,
        })
    }
}

#[derive(PartialEq)]
enum Number {
    Integer,
    Float,
}
