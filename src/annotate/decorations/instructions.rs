//! The decorations of instructions.
//!
//! A driver looks for a cache control on the very operand of an access, and `address` may put a chain or a cast in
//! between. So those, and whatever stands on a derived address, go to the uses: see `Body::operand_decorations`.

use std::collections::BTreeMap;
use std::iter;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{self, Decoration as Kind};

use super::targets::Target;
use crate::annotate::stated::{Operand, Stated};
use crate::annotate::{Context, may_repeat, set};
use crate::error::Result;
use crate::ir::{
    Annotation, AnnotationKind, Body, CastOp, Decoration, Flags, FunctionId, InstId, Op, Origin,
    Site, TypeId, Types,
};
use crate::operations::rounding;
use crate::warning::Warning;

/// Between a pointer and its use: a view, and a cast to the generic space and back.
const MAX_CASTS: usize = 3;

/// By instruction and position of the operand.
type OfOperands = BTreeMap<(InstId, usize), Vec<Decoration>>;

pub fn decorate(body: &mut Body, function: FunctionId, context: &mut Context) -> Result<()> {
    if !body
        .annotations
        .iter()
        .any(|each| each.kind.states_decorations())
    {
        return Ok(());
    }
    // A later stage may remove the instruction, so `emit` takes what its decorations need.
    let trial = &mut Context {
        requirements: &mut context.requirements.clone(),
        warnings: context.warnings,
        ..*context
    };
    apply_annotations(body, function, trial)?;
    // This need depends on the instruction, which `emit` does not look at.
    for (id, decoration) in &body.decorations {
        if decoration.kind == Kind::FPRoundingMode && rounding::can_round(body[*id].op) {
            rounding::require(context.types, context.requirements)
                .map_err(|error| error.at(Site::Function(function, body[*id].origin)))?;
        }
    }
    Ok(())
}

fn apply_annotations(body: &mut Body, function: FunctionId, context: &mut Context) -> Result<()> {
    let results = results_by_origin(body);
    let mut of_pointers = HashMap::new();
    for index in 0..body.annotations.len() {
        let annotation = &body.annotations[index];
        let made = results
            .get(&annotation.origin)
            .map_or(&[][..], Vec::as_slice);
        let (target, bearers) = bearers(body, made, context.types);
        let stated = of_result(annotation, target, function, context)?;
        for id in bearers {
            for decoration in stated.iter().cloned() {
                if target.is_derived_address() || is_cache_control(decoration.kind) {
                    set(of_pointers.entry(id).or_default(), decoration);
                } else {
                    attach(body, id, decoration);
                }
            }
        }
    }
    // A builtin's name may have said the same already.
    let mut seen = HashSet::new();
    body.decorations.retain(|(id, decoration)| {
        may_repeat(decoration.kind) || seen.insert((*id, decoration.kind))
    });

    let mut of_operands = OfOperands::new();
    for id in body.live().filter(|&id| accesses_memory(body[id].op)) {
        inherit(body, id, &of_pointers, &mut of_operands);
        add_own_cache_controls(body, id, function, context, &mut of_operands)?;
    }
    body.operand_decorations = of_operands.into_iter().collect();
    Ok(())
}

/// The values that each annotated instruction of the input was rewritten into, in order.
fn results_by_origin(body: &Body) -> HashMap<Origin, Vec<InstId>> {
    let origins = body.annotations.iter().map(|each| each.origin);
    let mut results: HashMap<_, _> = origins.map(|origin| (origin, Vec::new())).collect();
    for id in body.live() {
        if body[id].ty != TypeId::VOID
            && !matches!(body[id].op, Op::View { .. })
            && let Some(made) = body[id].origin.and_then(|origin| results.get_mut(&origin))
        {
            made.push(id);
        }
    }
    results
}

/// Which of the values that an instruction became take its decorations. That is the last, which is its result. But a
/// vector that the target lacks is computed lane by lane, and then each lane takes them.
fn bearers(body: &Body, made: &[InstId], types: &Types) -> (Target, Vec<InstId>) {
    let target = |id: InstId| Target::Result(body[id].op, body[id].ty);
    let is_computed = |&&id: &&InstId| !matches!(body[id].op, Op::Construct | Op::InsertValue);
    if let Some(&lane) = made.iter().rfind(is_computed)
        && target(lane).works_by_lanes(types)
    {
        let is_alike = |&id: &InstId| (body[id].op, body[id].ty) == (body[lane].op, body[lane].ty);
        return (
            target(lane),
            made.iter().copied().filter(is_alike).collect(),
        );
    }
    match made.last() {
        Some(&last) => (target(last), vec![last]),
        None => (Target::Nothing, Vec::new()),
    }
}

fn of_result(
    annotation: &Annotation,
    target: Target,
    function: FunctionId,
    context: &mut Context,
) -> Result<Vec<Decoration>> {
    let site = Site::Function(function, Some(annotation.origin));
    let mut decorations = Vec::new();
    if annotation.kind == AnnotationKind::Decorations {
        context.add_list(&mut decorations, annotation.node.operands(), target, site)?;
    }
    for entry in Stated::in_annotation(annotation.node.as_text().unwrap_or_default()) {
        // Any text is a valid annotation, so none is an error.
        let outcome = match entry {
            Ok(stated) => context
                .add(&mut decorations, stated, target, site)
                .map_err(Warning),
            Err(word) => Err(Warning::new(format!(
                "the annotation `{}` is dropped: llvm2spv does not translate for FPGAs",
                word.escape_ascii()
            ))),
        };
        if let Err(warning) = outcome {
            context.warnings.add(warning.at(site));
        }
    }
    Ok(decorations)
}

/// What an instruction also has as a flag or an alignment is merged with that, or `emit` would write it twice.
fn attach(body: &mut Body, id: InstId, decoration: Decoration) {
    let inst = &mut body.insts[id];
    match (decoration.kind, &mut inst.op) {
        (Kind::NoSignedWrap, _) => inst.flags |= Flags::NO_SIGNED_WRAP,
        (Kind::NoUnsignedWrap, _) => inst.flags |= Flags::NO_UNSIGNED_WRAP,
        (Kind::Alignment, Op::Alloca { align, .. }) => *align = decoration.literals[0].max(*align),
        (Kind::FPFastMathMode, _) => {
            inst.flags &= Flags::VOLATILE | Flags::NONTEMPORAL;
            body.decorations.push((id, decoration));
        }
        _ => body.decorations.push((id, decoration)),
    }
}

fn is_cache_control(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::CacheControlLoadINTEL | Kind::CacheControlStoreINTEL
    )
}

fn accesses_memory(op: Op) -> bool {
    match op {
        // Drivers need to see the variable itself.
        Op::Core(spirv::Op::LifetimeStart | spirv::Op::LifetimeStop) => false,
        _ => matches!(
            op,
            Op::Load(_) | Op::Store(_) | Op::Call | Op::Core(_) | Op::OpenCl(_)
        ),
    }
}

/// Gives each address that an instruction uses the decorations of that pointer.
fn inherit(
    body: &Body,
    user: InstId,
    of_pointers: &HashMap<InstId, Vec<Decoration>>,
    of_operands: &mut OfOperands,
) {
    let uncast = |&id: &InstId| match body[id].op {
        Op::View { .. } | Op::Cast(CastOp::Space) => body.operands(id)[0].as_inst(),
        _ => None,
    };
    for (position, operand) in body.operands(user).iter().enumerate() {
        if matches!((body[user].op, position), (Op::Store(_), 1) | (Op::Call, 0)) {
            continue;
        }
        let mut pointers = iter::successors(operand.as_inst(), uncast).take(1 + MAX_CASTS);
        if let Some(decorations) = pointers.find_map(|id| of_pointers.get(&id)) {
            of_operands.insert((user, position), decorations.clone());
        }
    }
}

/// An entry of `!spirv.DecorationCacheControlINTEL` ends in the position of a call's argument.
fn add_own_cache_controls(
    body: &Body,
    user: InstId,
    function: FunctionId,
    context: &mut Context,
    of_operands: &mut OfOperands,
) -> Result<()> {
    let site = Site::Function(function, body[user].origin);
    let own = body.annotations_of(user);
    let lists = own.filter(|annotation| annotation.kind == AnnotationKind::CacheControls);
    for node in lists.flat_map(|annotation| annotation.node.operands()) {
        let Some(mut stated) = Stated::of_node(node.operands(), context.constants) else {
            continue;
        };
        let position = match (body[user].op, stated.operands.pop()) {
            (Op::Load(_) | Op::Store(_), _) => 0,
            (Op::Call, Some(Operand::Number(argument))) => (argument as usize).saturating_add(1),
            (_, Some(Operand::Number(argument))) => argument as usize,
            _ => continue,
        };
        if Kind::from_u32(stated.number).is_some_and(is_cache_control)
            && let Some(&pointer) = body.operands(user).get(position)
        {
            let target = Target::Parameter(body.type_of(context.constants, pointer));
            let decorations = of_operands.entry((user, position)).or_default();
            context.add(decorations, stated, target, site)?;
        }
    }
    Ok(())
}
