//! Decorations that the input states by number, in `!spirv.Decorations` and `!spirv.ParameterDecorations`.

use hashbrown::{HashMap, HashSet};
use rspirv::dr::Operand;
use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{self, Decoration as Kind, FPFastMathMode};

use super::{may_repeat, number, set};
use crate::error::{Error, Result};
use crate::ir::{
    AnnotationKind, Body, CastOp, Constants, Decoration, Flags, Function, FunctionId, InstId,
    Metadata, Op, Origin, Site, TypeId,
};
use crate::limits;
use crate::operations::enumerants;
use crate::operations::variables::Variable;
use crate::spirv::capabilities::require_any;
use crate::spirv::requirements::{Requirements, Version};
use crate::spirv::{grammar, words};

pub const ATTACHMENT: &str = "spirv.Decorations";

/// What is decorated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    /// A conversion to or from a float.
    FloatConversion,
    Other,
}

impl Target {
    fn of(op: Op) -> Self {
        use CastOp::{FpResize, FpToSi, FpToUi, SiToFp, UiToFp};
        use spirv::Op::{ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, FConvert};
        match op {
            Op::Cast(FpResize | FpToSi | FpToUi | SiToFp | UiToFp)
            | Op::Core(FConvert | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF) => {
                Self::FloatConversion
            }
            _ => Self::Other,
        }
    }
}

pub fn apply_stated(
    function: &mut Function,
    id: FunctionId,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    let stated = function.metadata.get(ATTACHMENT).unwrap_or_default();
    add(&mut function.decorations, stated, constants, requirements)?;

    let lists = function.metadata.get("spirv.ParameterDecorations");
    for (parameter, list) in function
        .parameters
        .iter_mut()
        .zip(lists.unwrap_or_default())
    {
        add(
            &mut parameter.decorations,
            list.operands(),
            constants,
            requirements,
        )?;
    }

    decorate_instructions(&mut function.body, id, constants, requirements)
}

pub fn decorate_instructions(
    body: &mut Body,
    function: FunctionId,
    constants: &Constants,
    requirements: &Requirements,
) -> Result<()> {
    let mut annotations = body.annotations.iter();
    if !annotations.any(|annotation| annotation.kind == AnnotationKind::Decorations) {
        return Ok(());
    }
    let results = results_by_origin(body);
    // A later stage may remove the instruction, so `emit` takes what its decorations need.
    let requirements = &mut requirements.clone();
    for annotation in &body.annotations {
        if annotation.kind != AnnotationKind::Decorations {
            continue;
        }
        let Some(&id) = results.get(&annotation.origin) else {
            continue;
        };
        let target = Target::of(body[id].op);
        let nodes = annotation.node.operands();
        let mut stated = Vec::new();
        add_to(&mut stated, target, nodes, constants, requirements)
            .map_err(|error| error.at(Site::Function(function, Some(annotation.origin))))?;
        for decoration in stated {
            // The instruction's flags and alignment would state these a second time.
            let inst = &mut body.insts[id];
            match (decoration.kind, &mut inst.op) {
                (Kind::NoSignedWrap, _) => inst.flags |= Flags::NO_SIGNED_WRAP,
                (Kind::NoUnsignedWrap, _) => inst.flags |= Flags::NO_UNSIGNED_WRAP,
                (Kind::Alignment, Op::Alloca { align, .. }) => {
                    *align = decoration.literals[0].max(*align)
                }
                (Kind::FPFastMathMode, _) => {
                    inst.flags = Flags::empty();
                    body.decorations.push((id, decoration));
                }
                _ => body.decorations.push((id, decoration)),
            }
        }
    }
    // A builtin's name may have said the same already.
    let mut seen = HashSet::new();
    body.decorations.retain(|(id, decoration)| {
        may_repeat(decoration.kind) || seen.insert((*id, decoration.kind))
    });
    Ok(())
}

/// Of the instructions that one of the input was rewritten into, the last gives its value.
fn results_by_origin(body: &Body) -> HashMap<Origin, InstId> {
    body.live()
        .filter(|&id| body[id].ty != TypeId::VOID && !matches!(body[id].op, Op::View { .. }))
        .filter_map(|id| Some((body[id].origin?, id)))
        .collect()
}

/// Adds the decorations of a list of nodes, each a kind and its operands.
pub fn add(
    decorations: &mut Vec<Decoration>,
    stated: &[Metadata],
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    add_to(decorations, Target::Other, stated, constants, requirements)?;
    // Only an instruction can wrap.
    decorations.retain(|each| !matches!(each.kind, Kind::NoSignedWrap | Kind::NoUnsignedWrap));
    Ok(())
}

fn add_to(
    decorations: &mut Vec<Decoration>,
    target: Target,
    stated: &[Metadata],
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    for node in stated {
        let malformed = || {
            Error::invalid(format!(
                "an entry of !{ATTACHMENT} is not a decoration and its operands"
            ))
        };
        let (kind, operands) = node.operands().split_first().ok_or_else(malformed)?;
        let kind = number(constants, kind).ok_or_else(malformed)?;
        // What the grammar does not know belongs to an extension that we cannot declare.
        let Some(kind) = Kind::from_u32(kind) else {
            continue;
        };
        if kind == Kind::FPRoundingMode && target != Target::FloatConversion {
            return Err(Error::unsupported(
                "SPIR-V has a rounding mode only on a conversion to or from a float",
            ));
        }
        if is_available(kind, requirements)? {
            let mut literals = literals(OperandKind::Decoration, kind as u32, operands, constants)
                .ok_or_else(malformed)?;
            if keep_available_operands(kind, &mut literals, requirements)? {
                set(decorations, Decoration::new(kind, &literals));
            }
        }
    }
    Ok(())
}

/// Takes what a decoration of an instruction needs, which the options are known to allow.
pub fn require(decoration: &Decoration, requirements: &mut Requirements) -> Result<()> {
    is_available(decoration.kind, requirements)?;
    keep_available_operands(
        decoration.kind,
        &mut decoration.literals.clone(),
        requirements,
    )?;
    Ok(())
}

/// Takes what a decoration needs. Those of later versions and of extensions are hints, and are dropped otherwise.
fn is_available(kind: Kind, requirements: &mut Requirements) -> Result<bool> {
    match kind {
        // Linkage and specialization follow from the IR itself, and wrapping goes through the instruction's flags.
        Kind::LinkageAttributes | Kind::SpecId => Ok(false),
        Kind::NoSignedWrap | Kind::NoUnsignedWrap => Ok(true),
        Kind::MaxByteOffset => Ok(requirements.try_version(Version::V1_1)),
        Kind::UserSemantic => Ok(requirements.try_version(Version::V1_4)),
        _ => {
            let capabilities = Operand::Decoration(kind).required_capabilities();
            let is_from_extension = kind > Kind::MaxByteOffsetId;
            // An extension's decoration without a capability is one for shaders.
            if is_from_extension && capabilities.is_empty() {
                return Ok(false);
            }
            match require_any(requirements, &capabilities) {
                Ok(()) => Ok(true),
                Err(_) if is_from_extension => Ok(false),
                Err(error) => Err(error),
            }
        }
    }
}

/// Takes what the operands of a core decoration need, and says whether it stays. Extensions add only hints to them.
fn keep_available_operands(
    kind: Kind,
    literals: &mut [u32],
    requirements: &mut Requirements,
) -> Result<bool> {
    match kind {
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

/// The words for the operands of a decoration or an execution mode, if they are what the grammar lists.
pub fn literals(
    of: OperandKind,
    value: u32,
    operands: &[Metadata],
    constants: &Constants,
) -> Option<Vec<u32>> {
    let mut literals = Vec::new();
    let mut operands = operands.iter();
    for parameter in grammar::parameters(of, value)? {
        let count = if parameter.quantifier == OperandQuantifier::One {
            1
        } else {
            operands.len()
        };
        for _ in 0..count {
            match (parameter.kind, operands.next()?) {
                (OperandKind::LiteralString, text) => {
                    let text = text.as_text()?;
                    if text.contains(&0) || text.len() > limits::NAME_BYTES {
                        return None;
                    }
                    words::push_string(&mut literals, text);
                }
                (OperandKind::IdRef | OperandKind::IdScope, _) => return None,
                (kind, operand) => {
                    let value = number(constants, operand)?;
                    if !enumerants::is_defined(kind, value) {
                        return None;
                    }
                    literals.push(value);
                }
            }
        }
    }
    if operands.len() > 0 {
        return None;
    }
    Some(literals)
}

pub fn warn_of_unknown(
    metadata: &crate::ir::Attachments,
    site: Site,
    constants: &Constants,
    warnings: &mut crate::warning::Warnings,
) {
    let stated = metadata.get(ATTACHMENT).unwrap_or_default().iter();
    for kind in stated.filter_map(|node| number(constants, node.operands().first()?)) {
        if Kind::from_u32(kind).is_none() {
            let warning =
                crate::warning::Warning::new(format!("the unknown decoration {kind} is dropped"));
            warnings.add(warning.with_help("it may be from a newer SPIR-V").at(site));
        }
    }
}
