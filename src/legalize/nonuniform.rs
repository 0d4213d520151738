//! Decorates the operand of each access to a descriptor that a non-uniform index picked
//! (VUID-RuntimeSpirv-None-10148 and VUID-RuntimeSpirv-subgroupSize-10149).
//!
//! A handle is a value that stands for a descriptor picked at run time: a pointer, an image, a sampler.

use std::collections::BTreeSet;

use hashbrown::HashSet;
use rspirv::spirv::{Capability, Decoration, Op};

use super::descriptors::{self, Pick};
use super::varying::{Flow, Varying};
use crate::spirv::module::{Decorations, Id, Inst, Module, literal, string_operand, used};
use crate::spirv::requirements::Version;

const EXTENSION: &str = "SPV_EXT_descriptor_indexing";

pub fn decorate_accesses(module: &mut Module, changes: &mut Vec<String>) {
    let decorated: HashSet<Id> = module
        .decorated(Decoration::NonUniform)
        .map(|inst| module.code[inst][1])
        .collect();
    if decorated.is_empty() {
        return;
    }
    let (operands, capabilities) = requirements(module, &decorated);
    let before = changes.len();
    for id in operands.into_iter().filter(|id| !decorated.contains(id)) {
        let operands = [used(id), literal(Decoration::NonUniform as u32)];
        let decoration = module.code.add(Op::Decorate, operands);
        module.annotations.push(decoration);
        let op = module.code.definition(id).op;
        changes.push(format!("decorate the Op{op:?} %{id} with NonUniform"));
    }
    for capability in capabilities {
        if module.add_capability(capability) {
            changes.push(format!("add the capability {capability:?}"));
        }
    }
    let has_extension = module
        .extensions
        .iter()
        .any(|&inst| module.code.string(inst, 1) == EXTENSION.as_bytes());
    if changes.len() > before && module.version < Version::V1_5.word() && !has_extension {
        let name = string_operand(EXTENSION.as_bytes());
        module.extensions.push(module.code.add(Op::Extension, name));
        changes.push(format!("add the extension {EXTENSION}"));
    }
}

/// The operands that must be decorated, and the capabilities that go with them.
fn requirements(module: &Module, decorated: &HashSet<Id>) -> (BTreeSet<Id>, Vec<Capability>) {
    let decorations = Decorations::of(module);
    let picks: Vec<Pick> = module
        .function_instructions()
        .filter_map(|inst| descriptors::pick(&module.code, &decorations, inst))
        .collect();
    let flow = Flow::of(module);
    let handles = derived_handles(&flow, picks.iter().map(|pick| pick.pointer));

    // Handles are what gets decorated here. Were they sources too, a second run could find more to do.
    let varying = Varying::of(
        module,
        &flow,
        decorated.iter().copied().filter(|id| !handles.contains(id)),
    );
    let by_index = picks
        .iter()
        .filter(|pick| pick.indices.iter().any(|&index| varying.contains(index)));
    // Where no varying index explains the decoration of a handle, it says that the descriptor itself varies.
    let by_decoration = decorated
        .iter()
        .copied()
        .filter(|&id| handles.contains(&id) && !varying.contains(id));
    let nonuniform = derived_handles(
        &flow,
        by_index.map(|pick| pick.pointer).chain(by_decoration),
    );
    let is_accessed = |&handle: &Id| {
        flow.users
            .get(handle)
            .iter()
            .any(|&user| accesses(&flow, user, handle))
    };
    let operands: BTreeSet<Id> = nonuniform.into_iter().filter(is_accessed).collect();

    let capabilities = capabilities(&flow, &picks, &operands);
    (operands, capabilities)
}

/// The capability of each pick from which one of these operands derives.
fn capabilities(flow: &Flow, picks: &[Pick], operands: &BTreeSet<Id>) -> Vec<Capability> {
    let mut capabilities: Vec<Capability> = picks.iter().map(|pick| pick.capability).collect();
    capabilities.sort_unstable();
    capabilities.dedup();
    capabilities.retain(|&capability| {
        let of_kind = picks
            .iter()
            .filter(|pick| pick.capability == capability)
            .map(|pick| pick.pointer);
        let handles = derived_handles(flow, of_kind);
        handles.iter().any(|handle| operands.contains(handle))
    });
    capabilities
}

/// The given handles and all that derive from them. A function stands for its result, a variable for its content.
fn derived_handles(flow: &Flow, starts: impl Iterator<Item = Id>) -> HashSet<Id> {
    let mut pending: Vec<Id> = starts.collect();
    let mut handles = HashSet::new();
    while let Some(handle) = pending.pop() {
        if !handles.insert(handle) {
            continue;
        }
        for &user in flow.users.get(handle) {
            let words = &flow.code[user];
            match user.op {
                Op::FunctionCall if words[3] == handle => pending.push(words[2]),
                Op::FunctionCall => {
                    for (argument, parameter) in flow.arguments(user) {
                        if argument == handle {
                            pending.push(parameter);
                        }
                    }
                }
                Op::ReturnValue => pending.extend(flow.function_of(user)),
                Op::Store if words[2] == handle => pending.extend(flow.local_root(words[1])),
                _ => pending.extend(handle_result(flow, user)),
            }
        }
    }
    handles
}

fn handle_result(flow: &Flow, inst: Inst) -> Option<Id> {
    let code = flow.code;
    code.result(inst).filter(|&id| {
        code.type_of(id)
            .is_some_and(|type_id| descriptors::is_handle_type(code, type_id))
    })
}

/// Whether `user` reads, writes or queries the resource, as opposed to passing the handle on.
fn accesses(flow: &Flow, user: Inst, handle: Id) -> bool {
    match user.op {
        _ if flow.local_root(handle).is_some() || flow.code.is_debug_info(user) => false,
        Op::FunctionCall | Op::ReturnValue | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => false,
        Op::Store => flow.code[user][1] == handle,
        _ => handle_result(flow, user).is_none(),
    }
}
