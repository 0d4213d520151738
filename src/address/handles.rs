//! Pointers that inference has found to be handles.

use crate::error::Result;
use crate::ir::{Inst, Module, Op, Rewrite, Type, Types};

/// `OpSelect` takes no handles.
pub fn branch_on_selects(module: &mut Module) -> Result<()> {
    if !module
        .types
        .iter()
        .any(|(_, ty)| matches!(ty, Type::Handle(_)))
    {
        return Ok(());
    }
    for function in module.functions.ids() {
        let mut insts = module.functions[function].body.insts.values();
        if !insts.any(|inst| selects_handle(&module.types, inst)) {
            continue;
        }
        module.rewrite(function, |builder, id| {
            if !selects_handle(&builder.module.types, &builder.body[id]) {
                return Ok(Rewrite::Keep);
            }
            let operands = builder.operands(id);
            let ty = builder.body[id].ty;
            builder
                .choose(ty, [operands[0], operands[1], operands[2]])
                .map(Rewrite::Replace)
        })?;
    }
    Ok(())
}

fn selects_handle(types: &Types, inst: &Inst) -> bool {
    inst.op == Op::Select && matches!(types[inst.ty], Type::Handle(_))
}
