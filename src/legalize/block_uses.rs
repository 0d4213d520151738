//! Finds the variables that are built-ins or blocks of them, and which of those built-ins the code uses.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, Decoration, Op};

use crate::limits;
use crate::spirv::module::{Code, Decorations, Id, Inst, Module, MultiMap};

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub built_in: Option<u32>,
    /// Transform feedback captures it, whether or not it is written.
    pub captured: bool,
}

/// A variable that holds a struct with `BuiltIn` members, or arrays of one.
pub struct Block {
    pub variable: Inst,
    /// The arrays from the outside in, and then the struct.
    pub types: Vec<Id>,
    pub members: Rc<[Member]>,
    /// Something uses it as a whole, and so uses every member.
    pub escapes: bool,
    pub selections: Vec<Selection>,
    /// The access chains that stop short of a member, each with the index in `types` of what it points to.
    pub partial_chains: Vec<(Inst, usize)>,
}

/// An access chain whose word at `index` selects `member`.
pub struct Selection {
    pub chain: Inst,
    pub index: usize,
    pub member: usize,
}

#[derive(Default)]
pub struct BuiltIns {
    pub blocks: Vec<Block>,
    /// The built-ins that are read or written, in a block or on their own.
    pub accessed: HashSet<u32>,
}

pub fn find(module: &Module) -> BuiltIns {
    let mut found = BuiltIns::default();
    // A kernel has neither blocks nor clip distances.
    if module.declares(Capability::Kernel) {
        return found;
    }
    let code = &module.code;
    let decorations = Decorations::of(module);
    let users = module.users();
    let mut structs = HashMap::new();
    for &variable in module.globals.iter().filter(|inst| inst.op == Op::Variable) {
        let id = code[variable][2];
        let initialized = code[variable].len() > 4;
        if let Some(&[built_in]) = decorations.find(code, id, Decoration::BuiltIn)
            && (initialized || is_accessed(code, &users, id))
        {
            found.accessed.insert(built_in);
        }
        let types = code
            .pointee(code[variable][1])
            .map(|pointee| nested_types(code, pointee))
            .unwrap_or_default();
        let Some(&innermost) = types.last() else {
            continue;
        };
        let members = structs
            .entry(innermost)
            .or_insert_with(|| built_in_members(code, &decorations, innermost));
        if let Some(members) = members.clone() {
            let mut block = Block {
                variable,
                types,
                members,
                escapes: initialized,
                selections: vec![],
                partial_chains: vec![],
            };
            block.trace(code, &users);
            found.accessed.extend(
                block
                    .accessed_members(code, &users)
                    .filter_map(|member| member.built_in),
            );
            found.blocks.push(block);
        }
    }
    found
}

/// A type, and then the element of each array on the way in.
pub fn nested_types(code: &Code, outermost: Id) -> Vec<Id> {
    let element = |&id: &Id| {
        code.defined_as(id, Op::TypeArray)
            .or(code.defined_as(id, Op::TypeRuntimeArray))
            .map(|words| words[2])
    };
    std::iter::successors(Some(outermost), element)
        .take(limits::NESTING as usize)
        .collect()
}

fn built_in_members(code: &Code, decorations: &Decorations, structure: Id) -> Option<Rc<[Member]>> {
    let mut members =
        vec![Member::default(); code.defined_as(structure, Op::TypeStruct)?.len() - 2];
    for &inst in decorations
        .on(structure)
        .iter()
        .filter(|inst| inst.op == Op::MemberDecorate)
    {
        let member = members.get_mut(code[inst][2] as usize)?;
        match Decoration::from_u32(code[inst][3]) {
            Some(Decoration::BuiltIn) => member.built_in = Some(code[inst][4]),
            Some(Decoration::Offset) => member.captured = true,
            _ => {}
        }
    }
    if members.iter().all(|member| member.built_in.is_none()) {
        return None;
    }
    Some(members.into())
}

/// Debug info neither reads nor writes.
fn real_users(code: &Code, users: &MultiMap<Inst>, id: Id) -> impl Iterator<Item = Inst> {
    let users = users.get(id).iter().copied();
    users.filter(|&user| !code.is_debug_info(user))
}

fn is_chain_from(code: &Code, user: Inst, pointer: Id) -> bool {
    matches!(user.op, Op::AccessChain | Op::InBoundsAccessChain)
        && code[user][3] == pointer
        && code.uses(user).filter(|&id| id == pointer).count() == 1
}

/// Whether anything is done with a pointer other than to compute more pointers from it.
fn is_accessed(code: &Code, users: &MultiMap<Inst>, pointer: Id) -> bool {
    let mut pointers = vec![pointer];
    while let Some(pointer) = pointers.pop() {
        for user in real_users(code, users, pointer) {
            if !is_chain_from(code, user, pointer) {
                return true;
            }
            pointers.push(code[user][2]);
        }
    }
    false
}

impl Block {
    fn accessed_members(
        &self,
        code: &Code,
        users: &MultiMap<Inst>,
    ) -> impl Iterator<Item = &Member> {
        let selected = self
            .selections
            .iter()
            .filter(|selection| is_accessed(code, users, code[selection.chain][2]));
        let whole = if self.escapes { &self.members[..] } else { &[] };
        selected
            .map(|selection| &self.members[selection.member])
            .chain(whole)
    }

    fn trace(&mut self, code: &Code, users: &MultiMap<Inst>) {
        let mut pointers = vec![(code[self.variable][2], 0)];
        while let Some((pointer, depth)) = pointers.pop() {
            for user in real_users(code, users, pointer) {
                if !is_chain_from(code, user, pointer) {
                    self.escapes = true;
                    continue;
                }
                let words = &code[user];
                let index = 4 + (self.types.len() - 1 - depth);
                let Some(&selector) = words.get(index) else {
                    let depth = depth + words.len() - 4;
                    self.partial_chains.push((user, depth));
                    pointers.push((words[2], depth));
                    continue;
                };
                match code.constant(selector) {
                    Some(member) if member < self.members.len() as u64 => {
                        self.selections.push(Selection {
                            chain: user,
                            index,
                            member: member as usize,
                        });
                    }
                    _ => self.escapes = true,
                }
            }
        }
    }
}
