//! Conversions that saturate, or that round in a given way. Vulkan has only the plain ones.

pub mod floats;

use hashbrown::HashMap;
use rspirv::spirv::{Decoration as Kind, FPRoundingMode, GlslStd450Op as Glsl, Op as Spv};

use super::glsl;
use crate::annotate;
use crate::error::Result;
use crate::ir::intrinsics::Sign::{self, Signed, Unsigned};
use crate::ir::{
    Builder, CastOp, Flags, FunctionId, InstId, Module, Op, Rewrite, Site, TypeId, Value,
};
use crate::spirv::requirements::Requirements;

/// What the decorations of a conversion ask for.
#[derive(Clone, Copy, Default)]
struct Modifiers {
    saturates: bool,
    rounding: Option<FPRoundingMode>,
}

#[derive(Clone, Copy)]
enum Conversion {
    Integers { from: Sign, to: Sign },
    ToInteger(Sign),
    ToFloat(Sign),
    Floats,
}

impl Conversion {
    fn of(op: Op) -> Option<Self> {
        let integers = |from, to| Self::Integers { from, to };
        Some(match op {
            Op::Core(Spv::SConvert) => integers(Signed, Signed),
            Op::Core(Spv::UConvert) => integers(Unsigned, Unsigned),
            Op::Core(Spv::SatConvertSToU) => integers(Signed, Unsigned),
            Op::Core(Spv::SatConvertUToS) => integers(Unsigned, Signed),
            Op::Core(Spv::ConvertFToS) | Op::Cast(CastOp::FpToSi) => Self::ToInteger(Signed),
            Op::Core(Spv::ConvertFToU) | Op::Cast(CastOp::FpToUi) => Self::ToInteger(Unsigned),
            Op::Core(Spv::ConvertSToF) | Op::Cast(CastOp::SiToFp) => Self::ToFloat(Signed),
            Op::Core(Spv::ConvertUToF) | Op::Cast(CastOp::UiToFp) => Self::ToFloat(Unsigned),
            Op::Core(Spv::FConvert) | Op::Cast(CastOp::FpResize) => Self::Floats,
            // These are emitted as `OpUConvert`.
            Op::Cast(CastOp::Trunc) => integers(Unsigned, Unsigned),
            _ => return None,
        })
    }
}

/// Leaves no `Core` conversion, and no decoration of a cast.
pub fn expand(
    module: &mut Module,
    requirements: &Requirements,
    function: FunctionId,
) -> Result<()> {
    let modifiers = take_modifiers(module, requirements, function)?;
    let is_unfit = |op, ty| match op {
        Op::Core(_) => Conversion::of(op).is_some(),
        Op::Cast(CastOp::FpResize) => ty == TypeId::F16,
        _ => false,
    };
    let mut insts = module.functions[function].body.insts.values();
    if modifiers.is_empty() && !insts.any(|inst| is_unfit(inst.op, module.types.scalar(inst.ty))) {
        return Ok(());
    }
    module.rewrite(function, |builder, id| {
        let inst = builder.body[id];
        let Some(conversion) = Conversion::of(inst.op) else {
            return Ok(Rewrite::Keep);
        };
        let modifiers = modifiers.get(&id).copied();
        if modifiers.is_none() && !is_unfit(inst.op, builder.module.types.scalar(inst.ty)) {
            return Ok(Rewrite::Keep);
        }
        let (mark, value) = (builder.body.insts.len(), builder.body.operands(id)[0]);
        let converted = convert(
            builder,
            conversion,
            modifiers.unwrap_or_default(),
            value,
            inst.ty,
        );
        Ok(builder.in_place(id, mark, Rewrite::Replace(converted)))
    })
}

/// From the names of builtins, and from the input's metadata.
fn take_modifiers(
    module: &mut Module,
    requirements: &Requirements,
    function: FunctionId,
) -> Result<HashMap<InstId, Modifiers>> {
    let body = &mut module.functions[function].body;
    let is_modifier = |kind| matches!(kind, Kind::SaturatedConversion | Kind::FPRoundingMode);
    let others = (body.decorations).extract_if(.., |(_, each)| !is_modifier(each.kind));
    let others = others.collect();
    annotate::decorate_instructions(module, function, requirements)?;
    let body = &mut module.functions[function].body;
    let mut modifiers = HashMap::<InstId, Modifiers>::new();
    for (id, decoration) in std::mem::replace(&mut body.decorations, others) {
        match decoration.kind {
            Kind::SaturatedConversion => modifiers.entry(id).or_default().saturates = true,
            Kind::FPRoundingMode => {
                let mode = FPRoundingMode::from_u32(decoration.literals[0]);
                modifiers.entry(id).or_default().rounding = mode;
            }
            Kind::NoContraction => body[id].flags.remove(Flags::CONTRACT | Flags::REASSOCIATE),
            kind => {
                let site = Site::Function(function, body[id].origin);
                let warning = annotate::lacked_by_target(kind);
                module
                    .warnings
                    .extend(warning.map(|warning| warning.at(site)));
            }
        }
    }
    Ok(modifiers)
}

fn convert(
    builder: &mut Builder,
    conversion: Conversion,
    modifiers: Modifiers,
    value: Value,
    ty: TypeId,
) -> Value {
    let float_rounding = modifiers.rounding.unwrap_or(FPRoundingMode::RTE);
    match conversion {
        Conversion::Integers { from, to } if modifiers.saturates || from != to => {
            saturate_integer(builder, value, from, ty, to)
        }
        Conversion::Integers { from, .. } => builder.resize_as(value, ty, from),
        Conversion::ToInteger(sign) => {
            let whole = match modifiers.rounding {
                None | Some(FPRoundingMode::RTZ) => value,
                Some(FPRoundingMode::RTE) => glsl(builder, Glsl::RoundEven, &[value]),
                Some(FPRoundingMode::RTP) => glsl(builder, Glsl::Ceil, &[value]),
                Some(FPRoundingMode::RTN) => glsl(builder, Glsl::Floor, &[value]),
            };
            match sign {
                _ if modifiers.saturates => builder.saturate_to_integer(whole, ty, sign),
                Signed => builder.cast(CastOp::FpToSi, whole, ty),
                Unsigned => builder.cast(CastOp::FpToUi, whole, ty),
            }
        }
        Conversion::ToFloat(sign) => floats::of_integer(builder, value, sign, ty, float_rounding),
        Conversion::Floats => floats::resize(builder, value, ty, float_rounding),
    }
}

fn saturate_integer(
    builder: &mut Builder,
    value: Value,
    from: Sign,
    ty: TypeId,
    to: Sign,
) -> Value {
    let types = &builder.module.types;
    let (from_bits, to_bits) = (builder.width(value), types.bits(types.scalar(ty)));
    let magnitude_bits = |bits, sign| bits - u32::from(sign == Signed);
    let (least, greatest) = builder.bounds(builder.type_of(value), to_bits, to);
    let mut clamped = value;
    if from == Signed && (to == Unsigned || to_bits < from_bits) {
        clamped = glsl(builder, Glsl::SMax, &[clamped, least]);
    }
    if magnitude_bits(to_bits, to) < magnitude_bits(from_bits, from) {
        let min = match from {
            Signed => Glsl::SMin,
            Unsigned => Glsl::UMin,
        };
        clamped = glsl(builder, min, &[clamped, greatest]);
    }
    builder.resize_as(clamped, ty, from)
}
