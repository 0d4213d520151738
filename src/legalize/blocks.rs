//! Removes the unused members of the built-in blocks that feed the rasterizer.
//!
//! Between earlier stages Vulkan requires the blocks to match member for member
//! (VUID-RuntimeSpirv-OpVariable-08746). Such a block may share its struct with one that is trimmed, so a trimmed
//! block gets types of its own, and the old ones go if nothing else uses them.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

use super::block_uses::{Block, BuiltIns};
use crate::spirv::module::{
    Code, Decorations, Id, Inst, Module, MultiMap, Word, literal, result, used,
};

pub fn trim(module: &mut Module, built_ins: &BuiltIns, changes: &mut Vec<String>) {
    if built_ins.blocks.is_empty() {
        return;
    }
    let feeds_rasterizer = rasterizer_inputs(module);
    let decorations = Decorations::of(module);
    let mut trimmer = Trimmer::new(module);
    for block in built_ins.blocks.iter().filter(|block| !block.escapes) {
        let code = &trimmer.module.code;
        let variable = code[block.variable][2];
        // Transform feedback captures all of a block that has an offset, and another module may use one with linkage.
        let is_pinned = [Decoration::Offset, Decoration::LinkageAttributes]
            .map(|pin| decorations.has(code, variable, pin));
        if feeds_rasterizer.get(&variable) != Some(&true) || is_pinned.contains(&true) {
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
    let (geometry, tessellation) = (
        holds(Geometry),
        holds(TessellationControl) || holds(TessellationEvaluation),
    );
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
        code.uses(entry)
            .filter(is_output)
            .for_each(|id| *verdicts.entry(id).or_insert(true) &= is_last);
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

struct Trimmer<'m> {
    module: &'m mut Module,
    /// The names and decorations of each id.
    labels: MultiMap<Inst>,
    /// The new type for an old one and the members that stay.
    copies: HashMap<(Id, Vec<usize>), Id>,
    constants: HashMap<(Id, u64), Id>,
    /// The types that were copied, each after those that it uses.
    superseded: Vec<Id>,
}

impl<'m> Trimmer<'m> {
    fn new(module: &'m mut Module) -> Self {
        let code = &module.code;
        let labels = module
            .names
            .iter()
            .chain(&module.annotations)
            .map(|&inst| (code[inst][1], inst));
        let labels = MultiMap::new(code.bound(), labels);
        let constants = (module.globals.iter().filter(|inst| inst.op == Op::Constant))
            .filter_map(|&inst| {
                Some((
                    (code[inst][1], code.constant(code[inst][2])?),
                    code[inst][2],
                ))
            })
            .collect();
        Self {
            module,
            labels,
            copies: HashMap::new(),
            constants,
            superseded: Vec::new(),
        }
    }

    fn retype(&mut self, block: &Block, kept: &[usize]) {
        let mut types = block.types.clone();
        let mut inner = None;
        for type_id in types.iter_mut().rev() {
            *type_id = self.copy_type(*type_id, kept, inner);
            inner = Some(*type_id);
        }
        for &(pointer, depth) in [(block.variable, 0)].iter().chain(&block.partial_chains) {
            let old = self.module.code[pointer][1];
            if self.module.code.pointee(old).is_some() {
                self.module.code[pointer][1] = self.copy_type(old, kept, Some(types[depth]));
            }
        }
        for selection in &block.selections {
            let position = kept.partition_point(|&member| member < selection.member);
            // The constant may serve elsewhere too, so the chain gets another.
            if position != selection.member {
                let old = self.module.code[selection.chain][selection.index];
                self.module.code[selection.chain][selection.index] =
                    self.constant_like(old, position as u32);
            }
        }
    }

    /// Copies the struct with only the `kept` members, or else an array or a pointer around `inner`.
    fn copy_type(&mut self, old: Id, kept: &[usize], inner: Option<Id>) -> Id {
        let key = (old, kept.to_vec());
        if let Some(&copy) = self.copies.get(&key) {
            return copy;
        }
        let Module {
            code,
            globals,
            names,
            annotations,
            ..
        } = &mut *self.module;
        let (id, definition) = (code.fresh_id(), code.definition(old));
        let copy = match inner {
            Some(inner) => {
                let copy = code.add_copy(definition, id);
                code.uses_mut(copy).take(1).for_each(|part| *part = inner);
                copy
            }
            None => {
                let members: Vec<Word> = kept
                    .iter()
                    .map(|&member| used(code[definition][2 + member]))
                    .collect();
                code.add(Op::TypeStruct, [result(id)].into_iter().chain(members))
            }
        };
        globals.push(copy);
        for &label in self.labels.get(old) {
            let section = if label.op.is_annotation() {
                &mut *annotations
            } else {
                &mut *names
            };
            section.extend(copy_label(code, label, id, kept));
        }
        self.copies.insert(key, id);
        self.superseded.push(old);
        id
    }

    fn constant_like(&mut self, model: Id, value: u32) -> Id {
        let Module { code, globals, .. } = &mut *self.module;
        let model = code.definition(model);
        *self
            .constants
            .entry((code[model][1], value.into()))
            .or_insert_with(|| {
                let words = [value, 0].into_iter().take(code[model].len() - 3);
                let (constant, id) =
                    code.add_value(Op::Constant, code[model][1], words.map(literal));
                globals.push(constant);
                id
            })
    }

    /// Removes the superseded types that nothing uses now, and the pointer types to them that nothing used before.
    fn finish(self) {
        let users = self.module.users();
        let Module {
            code,
            globals,
            names,
            annotations,
            ..
        } = self.module;
        let mut dead = HashSet::new();
        let mut visited = HashSet::new();
        let first_copies: Vec<Id> = self
            .superseded
            .into_iter()
            .filter(|&id| visited.insert(id))
            .collect();
        for id in first_copies.into_iter().rev() {
            let is_idle_pointer =
                |user: &&Inst| user.op == Op::TypePointer && users.get(code[**user][1]).is_empty();
            dead.extend(
                users
                    .get(id)
                    .iter()
                    .filter(is_idle_pointer)
                    .map(|&user| code[user][1]),
            );
            if users
                .get(id)
                .iter()
                .all(|&user| code.result(user).is_some_and(|user| dead.contains(&user)))
            {
                dead.insert(id);
            }
        }
        globals.retain(|&inst| code.result(inst).is_none_or(|id| !dead.contains(&id)));
        for section in [names, annotations] {
            section.retain(|&inst| !dead.contains(&code[inst][1]));
        }
    }
}

/// Repeats a name or a decoration on `target`, unless it is about a member that goes.
fn copy_label(code: &mut Code, label: Inst, target: Id, kept: &[usize]) -> Option<Inst> {
    let Some(member) = code.member(label) else {
        return Some(code.add_copy(label, target));
    };
    let position = kept.binary_search(&(member as usize)).ok()?;
    let copy = code.add_copy(label, target);
    code[copy][2] = position as u32;
    Some(copy)
}
