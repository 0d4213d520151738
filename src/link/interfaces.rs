//! Has each entry point list the global variables that it now reaches, once each.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Op, StorageClass};

use crate::spirv::module::{Code, Id, Inst, Module, Role, Word, used};
use crate::spirv::requirements::Version;

/// A list of successors up to this long is copied into its callers', which spares each entry point the walk.
const SHORT_LIST: usize = 32;

pub fn complete(module: &mut Module) {
    let lists_all = module.version >= Version::V1_4.word();
    let mut graph = Graph::of(module);
    let code = &mut module.code;
    for entry in &mut module.entry_points {
        let mut operands: Vec<Word> = code.operands(*entry).collect();
        let name_end = operands
            .iter()
            .rposition(|&(role, _)| role == Role::Literal)
            .map_or(0, |last| last + 1);
        let listed = operands.split_off(name_end);
        let is_interface = |&id: &Id| {
            let variable = code.definition(id);
            variable.is_variable()
                && (lists_all
                    || [StorageClass::Input as u32, StorageClass::Output as u32]
                        .contains(&code[variable][3]))
        };
        let reached = graph
            .reachable(code, code[*entry][2])
            .into_iter()
            .filter(is_interface)
            .map(used);
        let mut seen = HashSet::new();
        operands.extend(
            listed
                .into_iter()
                .chain(reached)
                .filter(|&(_, id)| seen.insert(id)),
        );
        *entry = code.add(Op::EntryPoint, operands);
    }
}

/// Functions, global variables and the constants that may hold their addresses.
struct Graph {
    successors: HashMap<Id, Vec<Id>>,
    shortened: HashSet<Id>,
}

impl Graph {
    fn of(module: &Module) -> Self {
        let code = &module.code;
        let mut is_node = vec![false; code.bound()];
        module
            .functions
            .iter()
            .for_each(|function| is_node[function.id as usize] = true);
        let mut successors = HashMap::new();
        for &inst in module.globals.iter().filter(|inst| !inst.is_type()) {
            // Debug info names functions without calling them.
            let is_followed =
                |&id: &Id| is_node[id as usize] && !(inst.is_extended() && is_function(code, id));
            let next: Vec<Id> = code.uses(inst).filter(is_followed).collect();
            if let Some(id) = code
                .result(inst)
                .filter(|_| inst.is_variable() || !next.is_empty())
            {
                is_node[id as usize] = true;
                successors.insert(id, next);
            }
        }
        for function in &module.functions {
            let uses = function
                .insts
                .iter()
                .flat_map(|&inst: &Inst| code.uses(inst));
            successors.insert(
                function.id,
                uses.filter(|&id| is_node[id as usize]).collect(),
            );
        }
        Self {
            successors,
            shortened: HashSet::new(),
        }
    }

    fn reachable(&mut self, code: &Code, root: Id) -> Vec<Id> {
        self.shorten_from(code, root);
        let mut seen: HashSet<Id> = HashSet::from([root]);
        let mut reached = vec![root];
        let mut done = 0;
        while let Some(node) = reached.get(done) {
            reached.extend(
                self.successors[node]
                    .iter()
                    .filter(|&&next| seen.insert(next)),
            );
            done += 1;
        }
        reached
    }

    /// Callees first, replaces each successor that is no variable and has a short list by that list.
    fn shorten_from(&mut self, code: &Code, root: Id) {
        let mut stack = vec![(root, false)];
        while let Some((node, callees_done)) = stack.pop() {
            if callees_done {
                let mut seen = HashSet::new();
                let unique: Vec<&Id> = self.successors[&node]
                    .iter()
                    .filter(|&&next| seen.insert(next))
                    .collect();
                let expanded = unique
                    .into_iter()
                    .flat_map(|next| match &self.successors[next] {
                        list if list.len() <= SHORT_LIST
                            && !code.definition(*next).is_variable() =>
                        {
                            list.as_slice()
                        }
                        _ => std::slice::from_ref(next),
                    });
                seen.clear();
                let shortened = expanded
                    .copied()
                    .filter(|&next| seen.insert(next))
                    .collect();
                self.successors.insert(node, shortened);
            } else if self.shortened.insert(node) {
                stack.push((node, true));
                stack.extend(self.successors[&node].iter().map(|&next| (next, false)));
            }
        }
    }
}

fn is_function(code: &Code, id: Id) -> bool {
    code.definition(id).op == Op::Function
}
