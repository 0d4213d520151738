//! An entry point may not be called. A kernel that another module calls gets a wrapper as its entry point.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, FunctionControl, Op};

use super::Binding;
use crate::spirv::module::{Code, Function, Id, Module, literal, result, used};

/// The body keeps its id, and so its debug info and the bindings to it.
pub fn wrap_called(module: &mut Module, bindings: &[Binding]) {
    let code = &mut module.code;
    let entries: HashSet<Id> = module
        .entry_points
        .iter()
        .map(|&entry| code[entry][2])
        .collect();
    let called: HashSet<Id> = bindings
        .iter()
        .map(|binding| binding.to)
        .filter(|id| entries.contains(id))
        .collect();
    // From each called kernel and each of its parameters, to the counterpart in the wrapper.
    let mut twins = HashMap::new();
    let kernels = module
        .functions
        .iter()
        .filter(|function| called.contains(&function.id));
    let wrappers: Vec<Function> = kernels
        .map(|kernel| wrapper(code, kernel, &mut twins))
        .collect();
    module.functions.extend(wrappers);

    for &inst in module.entry_points.iter().chain(&module.execution_modes) {
        if let Some(function) = code.uses_mut(inst).next()
            && let Some(&twin) = twins.get(function)
        {
            *function = twin;
        }
    }
    for section in [&mut module.names, &mut module.annotations] {
        let mut copies = Vec::new();
        for &inst in section.iter() {
            if let Some(&twin) = twins.get(&code[inst][1])
                && !code.decorates(inst, Decoration::LinkageAttributes)
            {
                copies.push(code.add_copy(inst, twin));
            }
        }
        section.extend(copies);
    }
}

fn wrapper(code: &mut Code, kernel: &Function, twins: &mut HashMap<Id, Id>) -> Function {
    let header = &code[code.definition(kernel.id)];
    let (void, signature) = (header[1], header[4]);
    let (header, id) = code.add_value(
        Op::Function,
        void,
        [literal(FunctionControl::NONE.bits()), used(signature)],
    );
    twins.insert(kernel.id, id);
    let mut insts = vec![header];
    let mut call = vec![used(kernel.id)];
    for parameter in kernel.parameters() {
        let (inst, twin) = code.add_value(Op::FunctionParameter, code[parameter][1], []);
        twins.insert(code[parameter][2], twin);
        insts.push(inst);
        call.push(used(twin));
    }
    let label = code.fresh_id();
    insts.extend([
        code.add(Op::Label, [result(label)]),
        code.add_value(Op::FunctionCall, void, call).0,
        code.add(Op::Return, []),
        code.add(Op::FunctionEnd, []),
    ]);
    Function { id, insts }
}
