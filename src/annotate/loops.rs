//! Unroll and dependency hints.
//!
//! LLVM puts them on a loop's back edge. SPIR-V wants an `OpLoopMerge` in the header, which must
//! also name a merge block of its own, although kernels have no structured control flow.

use rspirv::spirv::{self, LoopControl};

use super::number;
use crate::ir::{
    AnnotationKind, BlockId, Body, Constants, FunctionId, IdVec, Metadata, Op, Operands, Site,
    TypeId, Value,
};
use crate::spirv::requirements::{Requirements, Version};
use crate::warning::{Warning, Warnings};

/// How the controls of SPV_INTEL_fpga_loop_controls start, after `llvm.loop.`.
const FOR_FPGAS: [&str; 8] = [
    "coalesce.",
    "fusion.disable",
    "ii.",
    "intel.max_reinvocation_delay.",
    "intel.pipelining.",
    "intel.speculated.",
    "max_concurrency.",
    "max_interleaving.",
];

pub fn warn_of_fpga_controls(body: &Body, function: FunctionId, warnings: &mut Warnings) {
    let loops = body.annotations.iter();
    for annotation in loops.filter(|each| each.kind == AnnotationKind::Loop) {
        let hints = annotation.node.operands().iter();
        for name in hints.filter_map(|hint| hint.operands().first()?.as_text()) {
            let stem = name.strip_prefix(b"llvm.loop.").unwrap_or_default();
            if FOR_FPGAS
                .iter()
                .any(|start| stem.starts_with(start.as_bytes()))
            {
                let warning = Warning::new(format!(
                    "`{}` is dropped: llvm2spv does not write SPV_INTEL_fpga_loop_controls",
                    name.escape_ascii()
                ));
                warnings.add(warning.at(Site::Function(function, Some(annotation.origin))));
            }
        }
    }
}

pub fn add_controls(body: &mut Body, constants: &Constants, requirements: &mut Requirements) {
    let mut annotations = body.annotations.iter();
    if !annotations.any(|annotation| annotation.kind == AnnotationKind::Loop) {
        return;
    }
    let mut positions = IdVec::<BlockId, usize>::filled(body.blocks.len(), 0);
    for (position, &block) in body.order.iter().enumerate() {
        positions[block] = position;
    }
    let mut is_merge = IdVec::<BlockId, bool>::filled(body.blocks.len(), false);
    for position in 0..body.order.len() {
        let latch = body.order[position];
        let Some(hints) = hints(body, latch) else {
            continue;
        };
        // Blocks follow their dominators, so a back edge goes up. The innermost loop starts last.
        let earlier = body
            .successors(latch)
            .filter(|&block| positions[block] <= position);
        let header = match earlier.max_by_key(|&block| positions[block]) {
            Some(header) if has_room_for_merge(body, header) => header,
            _ => continue,
        };
        let Some(control) = control(hints, constants, requirements) else {
            continue;
        };
        let exit = body
            .successors(latch)
            .chain(body.successors(header))
            .find(|&block| positions[block] > position && !is_merge[block]);
        let merge = exit.unwrap_or_else(|| unreachable_block(body));
        *is_merge.entry(merge) = true;
        let mut operands = Operands::from_slice(&[merge.into(), latch.into()]);
        operands.extend(control);
        insert_merge(body, header, &operands);
    }
}

fn insert_merge(body: &mut Body, header: BlockId, operands: &[Value]) {
    let end = body.blocks[header].len() - 1;
    let origin = body[body.blocks[header][end]].origin;
    let op = Op::Core(spirv::Op::LoopMerge);
    let id = body.add(op, TypeId::VOID, operands, origin);
    body.blocks[header].insert(end, id);
}

/// The mask and operands of an `OpLoopMerge` for the hints on a latch, if it has any that SPIR-V knows.
pub fn latch_control(
    body: &Body,
    latch: BlockId,
    constants: &Constants,
    requirements: &mut Requirements,
) -> Option<Operands> {
    control(hints(body, latch)?, constants, requirements)
}

fn hints(body: &Body, latch: BlockId) -> Option<&[Metadata]> {
    let mut own = body.annotations_of(*body.blocks[latch].last()?);
    let annotation = own.find(|annotation| annotation.kind == AnnotationKind::Loop)?;
    Some(annotation.node.operands())
}

/// A header holds one `OpLoopMerge`, and only in front of a branch.
fn has_room_for_merge(body: &Body, header: BlockId) -> bool {
    let mut ops = body.blocks[header].iter().rev().map(|&id| body[id].op);
    matches!(ops.next(), Some(Op::Branch | Op::BranchIf))
        && ops.next() != Some(Op::Core(spirv::Op::LoopMerge))
}

fn unreachable_block(body: &mut Body) -> BlockId {
    let block = body.add_block();
    let end = body.add(Op::Unreachable, TypeId::VOID, &[], None);
    body.blocks[block].push(end);
    block
}

/// The mask and its operands, if any hint is left.
fn control(
    hints: &[Metadata],
    constants: &Constants,
    requirements: &mut Requirements,
) -> Option<Operands> {
    let find = |name: &str| {
        hints
            .iter()
            .map(Metadata::operands)
            .find(|hint| hint.first().and_then(Metadata::as_text) == Some(name.as_bytes()))
    };
    let count = |name| {
        number(constants, find(name)?.get(1)?).filter(|&count| (1..1 << 29).contains(&count))
    };
    let mut mask = LoopControl::NONE;
    let mut operands = Operands::new();
    // The operands go in the order of their bits.
    if let Some(length) = count("llvm.loop.ivdep.safelen")
        && requirements.try_version(Version::V1_1)
    {
        mask |= LoopControl::DEPENDENCY_LENGTH;
        operands.push(Value::literal(length));
    } else if find("llvm.loop.ivdep.enable").is_some() && requirements.try_version(Version::V1_1) {
        mask |= LoopControl::DEPENDENCY_INFINITE;
    }
    let factor = count("llvm.loop.unroll.count");
    if find("llvm.loop.unroll.disable").is_some() || factor == Some(1) {
        mask |= LoopControl::DONT_UNROLL;
    } else if let Some(factor) = factor
        && requirements.try_version(Version::V1_4)
    {
        mask |= LoopControl::PARTIAL_COUNT;
        operands.push(Value::literal(factor));
    } else if find("llvm.loop.unroll.enable").is_some() || find("llvm.loop.unroll.full").is_some() {
        mask |= LoopControl::UNROLL;
    }
    if mask.is_empty() {
        return None;
    }
    operands.insert(0, Value::literal(mask.bits()));
    Some(operands)
}
