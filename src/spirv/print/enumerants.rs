//! The assembler's names for values of enumerations and bits of masks.

use std::fmt::Write;

use rspirv::grammar::OperandKind as Kind;
use rspirv::grammar::opencl_debuginfo_100::ExtOperandKind as DebugKind;
use rspirv::spirv;

use crate::spirv::grammar;

// rspirv lacks the enumerations of OpenCL.DebugInfo.100. Each list is in order of value, or of bit.
const DEBUG_FLAGS: &str = "FlagIsProtected FlagIsPrivate FlagIsLocal FlagIsDefinition FlagFwdDecl FlagArtificial \
    FlagExplicit FlagPrototyped FlagObjectPointer FlagStaticMember FlagIndirectVariable FlagLValueReference \
    FlagRValueReference FlagIsOptimized FlagIsEnumClass FlagTypePassByValue FlagTypePassByReference";
const DEBUG_ENCODINGS: &str =
    "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar";
const DEBUG_COMPOSITES: &str = "Class Structure Union";
const DEBUG_QUALIFIERS: &str = "ConstType VolatileType RestrictType AtomicType";
const DEBUG_OPERATIONS: &str =
    "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment";
const DEBUG_IMPORTS: &str = "ImportedModule ImportedDeclaration";

/// Fails for a value that has no name.
pub fn print(text: &mut String, kind: Kind, value: u32) -> Option<()> {
    macro_rules! by_kind {
        (values: $($values:ident)*; masks: $($masks:ident)*;) => {
            match kind {
                $(Kind::$values => write!(text, "{:?}", spirv::$values::from_u32(value)?).ok(),)*
                $(Kind::$masks => mask(text, value, |text, bit| {
                    camel_case(text, spirv::$masks::from_bits(bit)?.iter_names().next()?.0)
                }),)*
                Kind::Dim => text.write_str(format!("{:?}", spirv::Dim::from_u32(value)?).strip_prefix("Dim")?).ok(),
                Kind::OpenclDebuginfo100(kind) => debug_info(text, kind, value),
                _ => None,
            }
        };
    }
    by_kind! {
        values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass
            SamplerAddressingMode SamplerFilterMode ImageFormat FPRoundingMode FPDenormMode FPOperationMode
            LinkageType AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn
            GroupOperation Capability PackedVectorFormat InitializationModeQualifier LoadCacheControl
            StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding;
        masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess;
    }
}

fn debug_info(text: &mut String, kind: DebugKind, value: u32) -> Option<()> {
    let nth = |text: &mut String, list: &str, index: u32| {
        text.write_str(list.split(' ').nth(index as usize)?).ok()
    };
    match kind {
        DebugKind::DebugInfoFlags => mask(text, value, |text, bit| {
            nth(text, DEBUG_FLAGS, bit.trailing_zeros())
        }),
        DebugKind::DebugBaseTypeAttributeEncoding => nth(text, DEBUG_ENCODINGS, value),
        DebugKind::DebugCompositeType => nth(text, DEBUG_COMPOSITES, value),
        DebugKind::DebugTypeQualifier => nth(text, DEBUG_QUALIFIERS, value),
        DebugKind::DebugOperation => nth(text, DEBUG_OPERATIONS, value),
        DebugKind::DebugImportedEntity => nth(text, DEBUG_IMPORTS, value),
    }
}

fn mask(
    text: &mut String,
    value: u32,
    print_bit: impl Fn(&mut String, u32) -> Option<()>,
) -> Option<()> {
    if value == 0 {
        return text.write_str("None").ok();
    }
    for bit in grammar::bits(value) {
        print_bit(text, bit)?;
        text.push('|');
    }
    text.pop().map(drop)
}

/// Undoes rspirv's spelling of a bit as a Rust constant.
fn camel_case(text: &mut String, constant: &str) -> Option<()> {
    for word in constant.split('_') {
        match word {
            "NAN" => text.push_str("NaN"),
            "NSZ" | "EXT" | "INTEL" | "ALTERA" => text.push_str(word),
            _ => {
                let (first, rest) = word.split_at_checked(1)?;
                text.push_str(first);
                text.extend(rest.chars().map(|letter| letter.to_ascii_lowercase()));
            }
        }
    }
    Some(())
}
