//! A weak import that no input defines has the address null.
//!
//! SPIR-V has no such import. One whose address the code may look at becomes null here. One that is
//! only called or accessed is of no use without a definition, and stays an import for a later link.

use hashbrown::HashSet;

use crate::ir::{Body, Constant, IntPredicate, Linkage, Module, Op, TypeId, Value};

pub fn settle(merged: &mut Module) {
    make_missing_null(merged);
    decide_tests_of_functions(merged);
}

fn make_missing_null(merged: &mut Module) {
    let observed = observed_imports(merged);
    if observed.is_empty() {
        return;
    }
    let replacements = merged.substitute_constants(|module, id| {
        let ty = module.constants.type_of(id);
        let is_missing = observed.contains(&Value::from(id));
        is_missing.then(|| module.constants.intern(ty, Constant::Null))
    });
    let replace = |value: &mut Value| *value = replacements.get(value).copied().unwrap_or(*value);
    for global in merged.globals.values_mut() {
        global.initializer.iter_mut().for_each(replace);
    }
    for function in merged.functions.values_mut() {
        let body = &mut function.body;
        for id in body.insts.ids() {
            let callees = usize::from(body[id].op == Op::Call);
            body.operands_mut(id)[callees..]
                .iter_mut()
                .for_each(replace);
        }
    }
    // SPIR-V cannot call null, and no sound program gets that far.
    for &address in &observed {
        if let Some(id) = merged.constants.function(address) {
            let function = &mut merged.functions[id];
            function.linkage = Linkage::Internal;
            function.body = unreachable_body(&merged.types[function.signature].parameters);
        }
    }
}

/// A function that is there is not null. Left to the device, that test would need function pointers.
fn decide_tests_of_functions(merged: &mut Module) {
    let Module {
        functions,
        constants,
        types,
        ..
    } = merged;
    let [zero, one] = [0, 1].map(|number| constants.number(types, TypeId::I32, number));
    for body in functions.values_mut().map(|function| &mut function.body) {
        for id in body.insts.ids() {
            let (Op::ICmp(IntPredicate::Eq | IntPredicate::Ne), &[left, right]) =
                (body[id].op, body.operands(id))
            else {
                continue;
            };
            if let [Some(Constant::Function(_)), Some(Constant::Null)]
            | [Some(Constant::Null), Some(Constant::Function(_))] =
                [constants.get(left), constants.get(right)]
            {
                body.operands_mut(id).copy_from_slice(&[one, zero]);
            }
        }
    }
}

fn observed_imports(module: &Module) -> HashSet<Value> {
    let is_weak_import = |value: &Value| match module.constants.get(*value) {
        Some(&Constant::Function(id)) => module.functions[id].linkage == Linkage::ExternWeak,
        Some(&Constant::Global(id)) => module.globals[id].linkage == Linkage::ExternWeak,
        _ => false,
    };
    let globals = module.globals.values();
    let mut stack: Vec<Value> = globals.filter_map(|global| global.initializer).collect();
    for body in module.functions.values().map(|function| &function.body) {
        for id in body.live() {
            let unobserved = match body[id].op {
                Op::Call | Op::Load(_) | Op::Store(_) | Op::Offset { .. } | Op::Debug(_) => 1,
                _ => 0,
            };
            let operands = body.operands(id)[unobserved..].iter().copied();
            stack.extend(operands.filter(|operand| operand.as_constant().is_some()));
        }
    }
    let mut visited = HashSet::new();
    while let Some(value) = stack.pop() {
        if visited.insert(value) {
            stack.extend(
                module
                    .constants
                    .get(value)
                    .into_iter()
                    .flat_map(Constant::operands),
            );
        }
    }
    visited.retain(is_weak_import);
    visited
}

fn unreachable_body(parameters: &[TypeId]) -> Body {
    let mut body = Body::default();
    for &ty in parameters {
        body.add(Op::Parameter, ty, &[], None);
    }
    let entry = body.add_block();
    let end = body.add(Op::Unreachable, TypeId::VOID, &[], None);
    body.blocks[entry].push(end);
    body
}
