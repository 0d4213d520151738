//! Removes the unused members of the built-in blocks that feed the rasterizer.
//!
//! Between earlier stages Vulkan requires the blocks to match member for member
//! (VUID-RuntimeSpirv-OpVariable-08746). Such a block may share its struct with one that is trimmed, so a trimmed
//! block gets types of its own, and the old ones go if nothing else uses them.

use hashbrown::HashMap;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

use super::block_uses::{Block, BuiltIns};
use super::trimmer::Trimmer;
use crate::spirv::module::{Decorations, Id, Inst, Module};

pub fn trim(module: &mut Module, built_ins: &BuiltIns, changes: &mut Vec<String>) {
    if built_ins.blocks.is_empty() {
        return;
    }
    let feeds_rasterizer = rasterizer_inputs(module);
    let decorations = Decorations::of(module);
    let mut trimmer = Trimmer::new(module);
    for block in built_ins.blocks.iter().filter(|block| !block.escapes) {
        let code = trimmer.code();
        let variable = code[block.variable][2];
        // Transform feedback captures all of a block that has an offset, and another module may use one with linkage.
        let is_pinned = decorations.has(code, variable, Decoration::Offset)
            || decorations.has(code, variable, Decoration::LinkageAttributes);
        let is_last = feeds_rasterizer.get(&variable) == Some(&true);
        if is_pinned || !is_last {
            continue;
        }
        let kept = kept_members(block);
        if kept.len() < block.members.len() {
            changes.push(describe(block, variable, &kept));
            trimmer.retype(block, &kept);
        }
    }
    trimmer.finish();
}

/// For each output variable of an entry point, whether all the stages that list it come last before the rasterizer.
fn rasterizer_inputs(module: &Module) -> HashMap<Id, bool> {
    use ExecutionModel::*;
    let code = &module.code;
    let model = |entry: Inst| ExecutionModel::from_u32(code[entry][1]);
    let holds = |stage| {
        module
            .entry_points
            .iter()
            .any(|&entry| model(entry) == Some(stage))
    };
    let geometry = holds(Geometry);
    let tessellation = holds(TessellationControl) || holds(TessellationEvaluation);
    let mut verdicts = HashMap::new();
    for &entry in &module.entry_points {
        let is_last = match model(entry) {
            Some(Geometry | MeshEXT | MeshNV) => true,
            Some(TessellationEvaluation) => !geometry,
            Some(Vertex) => !geometry && !tessellation,
            _ => false,
        };
        let is_output = |&id: &Id| {
            code.defined_as(id, Op::Variable)
                .is_some_and(|words| words[3] == StorageClass::Output as u32)
        };
        for id in code.uses(entry).filter(is_output) {
            *verdicts.entry(id).or_insert(true) &= is_last;
        }
    }
    verdicts
}

/// In order, and never none: failing all else, the member that asks least of a device stays.
fn kept_members(block: &Block) -> Vec<usize> {
    let all = 0..block.members.len();
    let pinned = all
        .clone()
        .filter(|&index| block.members[index].captured || block.members[index].built_in.is_none());
    let mut kept: Vec<usize> = pinned
        .chain(block.selections.iter().map(|selection| selection.member))
        .collect();
    kept.sort_unstable();
    kept.dedup();
    if kept.is_empty() {
        kept.extend(all.min_by_key(|&index| {
            match block.members[index].built_in.and_then(BuiltIn::from_u32) {
                Some(BuiltIn::Position) => 0,
                Some(BuiltIn::ClipDistance | BuiltIn::CullDistance) => 2,
                _ => 1,
            }
        }));
    }
    kept
}

fn describe(block: &Block, variable: Id, kept: &[usize]) -> String {
    let removed = block
        .members
        .iter()
        .enumerate()
        .filter(|(index, _)| kept.binary_search(index).is_err());
    let name = |number| {
        BuiltIn::from_u32(number)
            .map_or_else(|| format!("BuiltIn {number}"), |known| format!("{known:?}"))
    };
    let names: Vec<String> = removed
        .filter_map(|(_, member)| member.built_in.map(name))
        .collect();
    format!(
        "remove the unused {} from the built-in block %{variable}",
        names.join(", ")
    )
}
