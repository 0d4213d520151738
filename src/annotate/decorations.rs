//! Decorations that the input states by number, in `!spirv.Decorations` and `!spirv.ParameterDecorations`.

use hashbrown::{HashMap, HashSet};
use rspirv::dr::Operand;
use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::{self, Decoration as Kind};

use super::{may_repeat, number, set};
use crate::error::{Error, Result};
use crate::ir::{
    AnnotationKind, Body, CastOp, Constants, Decoration, Flags, Function, FunctionId, InstId,
    Metadata, Op, Origin, Site, TypeId,
};
use crate::spirv::capabilities::require_any;
use crate::spirv::requirements::{Requirements, Version};
use crate::spirv::{grammar, is_defined, words};

pub const ATTACHMENT: &str = "spirv.Decorations";

const CONVERSIONS_OF_FLOATS: [spirv::Op; 5] = {
    use spirv::Op::*;
    [ConvertFToU, ConvertFToS, ConvertSToF, ConvertUToF, FConvert]
};

pub fn apply_stated(
    function: &mut Function,
    id: FunctionId,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    let Function {
        metadata,
        decorations,
        parameters,
        body,
        ..
    } = function;
    add(
        decorations,
        metadata.get(ATTACHMENT).unwrap_or_default(),
        constants,
        requirements,
    )?;
    for (parameter, stated) in parameters.iter_mut().zip(
        metadata
            .get("spirv.ParameterDecorations")
            .unwrap_or_default(),
    ) {
        add(
            &mut parameter.decorations,
            stated.operands(),
            constants,
            requirements,
        )?;
    }
    if body
        .annotations
        .iter()
        .any(|annotation| annotation.kind == AnnotationKind::Decorations)
    {
        decorate_instructions(body, id, constants, requirements)?;
    }
    Ok(())
}

fn decorate_instructions(
    body: &mut Body,
    function: FunctionId,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    // Of the instructions that one was rewritten into, the last gives its value.
    let with_value = body
        .live()
        .filter(|&id| body[id].ty != TypeId::VOID && !matches!(body[id].op, Op::View { .. }));
    let results: HashMap<Origin, InstId> = with_value
        .filter_map(|id| Some((body[id].origin?, id)))
        .collect();
    for annotation in body
        .annotations
        .iter()
        .filter(|annotation| annotation.kind == AnnotationKind::Decorations)
    {
        let Some(&id) = results.get(&annotation.origin) else {
            continue;
        };
        let mut stated = Vec::new();
        let is_conversion = matches!(
            body[id].op,
            Op::Cast(
                CastOp::FpResize
                    | CastOp::FpToSi
                    | CastOp::FpToUi
                    | CastOp::SiToFp
                    | CastOp::UiToFp
            )
        ) || matches!(body[id].op, Op::Core(op) if CONVERSIONS_OF_FLOATS.contains(&op));
        add_to(
            &mut stated,
            is_conversion,
            annotation.node.operands(),
            constants,
            requirements,
        )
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
                (kind, _) => {
                    if kind == Kind::FPFastMathMode {
                        inst.flags = Flags::empty();
                    }
                    body.decorations.push((id, decoration));
                }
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

/// Adds the decorations of a list of nodes, each a kind and its operands.
pub fn add(
    decorations: &mut Vec<Decoration>,
    stated: &[Metadata],
    constants: &Constants,
    requirements: &mut Requirements,
) -> Result<()> {
    add_to(decorations, false, stated, constants, requirements)
}

fn add_to(
    decorations: &mut Vec<Decoration>,
    converts_floats: bool,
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
        if kind == Kind::FPRoundingMode && !converts_floats {
            return Err(Error::unsupported(
                "SPIR-V has a rounding mode only on a conversion to or from a float",
            ));
        }
        if is_available(kind, requirements)? {
            let literals = literals(OperandKind::Decoration, kind as u32, operands, constants)
                .ok_or_else(malformed)?;
            set(decorations, Decoration::new(kind, &literals));
        }
    }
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
            let taken = require_any(
                requirements,
                &Operand::Decoration(kind).required_capabilities(),
            );
            if kind > spirv::Decoration::MaxByteOffsetId {
                Ok(taken.is_ok())
            } else {
                taken.map(|()| true)
            }
        }
    }
}

/// The words for the operands of a decoration or an execution mode, if they are what the grammar lists.
pub fn literals(
    of: OperandKind,
    value: u32,
    operands: &[Metadata],
    constants: &Constants,
) -> Option<Vec<u32>> {
    let (mut literals, mut operands) = (Vec::new(), operands.iter());
    for parameter in grammar::parameters(of, value)? {
        let count = if parameter.quantifier == OperandQuantifier::One {
            1
        } else {
            operands.len()
        };
        for _ in 0..count {
            match (parameter.kind, operands.next()?) {
                (OperandKind::LiteralString, text) => {
                    words::push_string(
                        &mut literals,
                        text.as_text().filter(|text| !text.contains(&0))?,
                    );
                }
                (OperandKind::IdRef | OperandKind::IdScope, _) => return None,
                (kind, operand) => literals
                    .push(number(constants, operand).filter(|&value| is_defined(kind, value))?),
            }
        }
    }
    operands.next().is_none().then_some(literals)
}
