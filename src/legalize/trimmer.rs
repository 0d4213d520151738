//! Gives a built-in block types of its own, without some of its members.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::Op;

use super::block_uses::Block;
use crate::spirv::module::{Code, Id, Inst, Module, MultiMap, Word, literal, result, used};

pub struct Trimmer<'m> {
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
    pub fn new(module: &'m mut Module) -> Self {
        let code = &module.code;
        let labels = module
            .names
            .iter()
            .chain(&module.annotations)
            .map(|&inst| (code[inst][1], inst));
        let labels = MultiMap::new(code.bound(), labels);
        let mut constants = HashMap::new();
        for &inst in &module.globals {
            if inst.op == Op::Constant
                && let Some(value) = code.constant(code[inst][2])
            {
                constants.insert((code[inst][1], value), code[inst][2]);
            }
        }
        Self {
            module,
            labels,
            copies: HashMap::new(),
            constants,
            superseded: Vec::new(),
        }
    }

    pub fn code(&self) -> &Code {
        &self.module.code
    }

    pub fn retype(&mut self, block: &Block, kept: &[usize]) {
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
        let id = code.fresh_id();
        let definition = code.definition(old);
        let copy = match inner {
            Some(inner) => {
                let copy = code.add_copy(definition, id);
                if let Some(part) = code.uses_mut(copy).next() {
                    *part = inner;
                }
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
    pub fn finish(self) {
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
            for &user in users.get(id) {
                if user.op == Op::TypePointer && users.get(code[user][1]).is_empty() {
                    dead.insert(code[user][1]);
                }
            }
            let is_dead = |&user: &Inst| code.result(user).is_some_and(|user| dead.contains(&user));
            if users.get(id).iter().all(is_dead) {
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
