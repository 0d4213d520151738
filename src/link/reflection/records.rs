//! Edits the instructions of the reflection.

use hashbrown::HashSet;
use rspirv::spirv::{NonsemanticClspvreflectionOp as Fact, Op};

use crate::reflect::interface;
use crate::spirv::module::{Inst, Module, literal};

/// The word of an `OpExtInst` that holds the first operand.
const FIRST_OPERAND: usize = 5;

fn records(module: &Module) -> Vec<(Inst, Fact)> {
    let (code, set) = (&module.code, interface::instruction_set(module));
    let insts = module.globals.iter().chain(&module.epilogue).copied();
    insts
        .filter(|&inst| inst.is_extended() && Some(code[inst][3]) == set)
        .filter_map(|inst| Some((inst, Fact::from_u32(code[inst][4])?)))
        .collect()
}

/// Replaces the numbers that `positions` gives for each kind of record. [`interface::read`] has checked them.
pub fn renumber(
    module: &mut Module,
    positions: impl Fn(Fact) -> &'static [usize],
    new: impl Fn(u32) -> u32,
) {
    for (record, fact) in records(module) {
        let code = &mut module.code;
        for &position in positions(fact) {
            let old = code[record][FIRST_OPERAND + position];
            if let (Some(ty), Some(number)) = (code.type_of(old), code.constant(old)) {
                let (constant, id) =
                    code.add_value(Op::Constant, ty, [literal(new(number as u32))]);
                module.globals.push(constant);
                code[record][FIRST_OPERAND + position] = id;
            }
        }
    }
}

/// Leaves one of each record that several inputs had. Equal constants and strings have been merged.
pub fn drop_repeats(module: &mut Module) {
    let mut seen = HashSet::new();
    let mut repeats = HashSet::new();
    for (record, fact) in records(module) {
        let is_named_by_others = matches!(fact, Fact::Kernel | Fact::ArgumentInfo);
        if !is_named_by_others && !seen.insert(&module.code[record][4..]) {
            repeats.insert(record);
        }
    }
    for section in [&mut module.globals, &mut module.epilogue] {
        section.retain(|inst| !repeats.contains(inst));
    }
}
