//! Makes one of equal types, constants, strings, resources and built-in inputs.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, DebuginfoOp, Decoration, Op, StorageClass};

use super::{Binding, Origins, workgroup_size};
use crate::error::Result;
use crate::spirv::module::{Code, Compare, Decorations, Id, Inst, Module, literal, used};

pub fn equal_globals(module: &mut Module, origins: &Origins) -> Result<()> {
    let decorations = Decorations::of(module);
    // Producers of kernels differ in whether they add Constant, Alignment and linkage, none of which matters.
    let for_built_ins = if module.declares(Capability::Kernel) {
        Compare::ByBuiltIn
    } else {
        Compare::Whole
    };
    let replacements = module.equal_definitions(&decorations, |inst| match inst.op {
        _ if inst.is_variable() => {
            compare_variable(&module.code, &decorations, inst, for_built_ins)
        }
        Op::ExtInstImport | Op::String | Op::Undef => Compare::Whole,
        op if inst.is_type() || op.is_constant() => Compare::Whole,
        _ => Compare::Identity,
    });
    workgroup_size::localize(module, origins, &replacements)?;
    module.replace(replacements);
    Ok(())
}

fn compare_variable(
    code: &Code,
    decorations: &Decorations,
    variable: Inst,
    for_built_ins: Compare,
) -> Compare {
    let has = |decoration| decorations.has(code, code[variable][2], decoration);
    if has(Decoration::BuiltIn) && code[variable][3] == StorageClass::Input as u32 {
        for_built_ins
    } else if has(Decoration::Binding) && !has(Decoration::LinkageAttributes) {
        Compare::Whole
    } else {
        Compare::Identity
    }
}

/// Marks the copies that go as optimized out, so that the one that stays is not described twice.
pub fn detach_debug_info(module: &mut Module, bindings: &[Binding]) {
    let leaving: HashSet<Id> = bindings.iter().map(|binding| binding.from).collect();
    let code = &mut module.code;
    let mut none_by_set = HashMap::new();
    let mut added = Vec::new();
    for &inst in module.globals.iter().filter(|inst| inst.is_extended()) {
        if code.uses(inst).any(|id| leaving.contains(&id)) && is_debug_set(code, code[inst][3]) {
            let (void, set) = (code[inst][1], code[inst][3]);
            let none = *none_by_set.entry(set).or_insert_with(|| {
                // The instruction has this number in every debug info set.
                let (inst, id) = code.add_value(
                    Op::ExtInst,
                    void,
                    [used(set), literal(DebuginfoOp::DebugInfoNone as u32)],
                );
                added.push(inst);
                id
            });
            for id in code.uses_mut(inst).filter(|id| leaving.contains(*id)) {
                *id = none;
            }
        }
    }
    module.globals.splice(..0, added);
}

fn is_debug_set(code: &Code, set: Id) -> bool {
    String::from_utf8_lossy(&code.string(code.definition(set), 2)).contains("DebugInfo")
}
