//! Has each entry point list the global variables that it now reaches, once each.

use hashbrown::HashSet;
use rspirv::spirv::{Op, StorageClass};

use crate::reach::connected;
use crate::spirv::module::{Code, Id, Inst, Module, Role, Word, used};
use crate::spirv::requirements::Version;

pub fn complete(module: &mut Module) {
    let variables = interface_variables(module);
    let edges = references(module);
    let code = &mut module.code;
    // Several entry points may share a function.
    let mut functions: Vec<usize> = module
        .entry_points
        .iter()
        .map(|&entry| code[entry][2] as usize)
        .collect();
    functions.sort_unstable();
    functions.dedup();
    let pairs = connected(code.bound(), &edges, &functions, &variables);

    for entry in &mut module.entry_points {
        let function = code[*entry][2] as usize;
        let first = pairs.partition_point(|&(start, _)| functions[start] < function);
        let own = pairs[first..]
            .iter()
            .take_while(|&&(start, _)| functions[start] == function);
        let reached = own.map(|&(_, goal)| variables[goal] as Id);
        *entry = with_variables(code, *entry, reached);
    }
}

/// Before SPIR-V 1.4, an interface lists only inputs and outputs.
fn interface_variables(module: &Module) -> Vec<usize> {
    let lists_all = module.version >= Version::V1_4.word();
    let mut variables = Vec::new();
    for &inst in module.globals.iter().filter(|inst| inst.is_variable()) {
        let words = &module.code[inst];
        let class = StorageClass::from_u32(words[3]);
        if lists_all || matches!(class, Some(StorageClass::Input | StorageClass::Output)) {
            variables.push(words[2] as usize);
        }
    }
    variables
}

/// The edges between functions, global variables and the constants that may hold their addresses.
fn references(module: &Module) -> Vec<(usize, usize)> {
    let code = &module.code;
    let mut is_node = vec![false; code.bound()];
    for function in &module.functions {
        is_node[function.id as usize] = true;
    }
    let mut edges = Vec::new();
    for &inst in module.globals.iter().filter(|inst| !inst.is_type()) {
        let Some(id) = code.result(inst) else {
            continue;
        };
        let earlier_edges = edges.len();
        for target in code.uses(inst) {
            // Debug info names functions without calling them.
            let is_described = inst.is_extended() && code.definition(target).op == Op::Function;
            if is_node[target as usize] && !is_described {
                edges.push((id as usize, target as usize));
            }
        }
        if inst.is_variable() || edges.len() > earlier_edges {
            is_node[id as usize] = true;
        }
    }
    let mut last_user = vec![None; code.bound()];
    for function in &module.functions {
        for target in function.insts.iter().flat_map(|&inst| code.uses(inst)) {
            let target = target as usize;
            if is_node[target] && last_user[target] != Some(function.id) {
                last_user[target] = Some(function.id);
                edges.push((function.id as usize, target));
            }
        }
    }
    edges
}

/// A copy of an entry point that also lists these variables.
fn with_variables(code: &mut Code, entry: Inst, variables: impl Iterator<Item = Id>) -> Inst {
    let mut operands: Vec<Word> = code.operands(entry).collect();
    let last_of_name = operands
        .iter()
        .rposition(|&(role, _)| role == Role::Literal);
    let listed = operands.split_off(last_of_name.map_or(0, |last| last + 1));
    let mut seen = HashSet::new();
    for (role, id) in listed.into_iter().chain(variables.map(used)) {
        if seen.insert(id) {
            operands.push((role, id));
        }
    }
    code.add(Op::EntryPoint, operands)
}
