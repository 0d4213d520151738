//! Pointers that inference has found to be handles.

use super::Addresser;
use super::paths::Want;
use crate::error::{Error, Result};
use crate::ir::{Access, Flags, Handle, Inst, Module, Op, Rewrite, Type, TypeId, Types, Value};

impl Addresser<'_> {
    /// Turns a handle into a pointer or back, as `CLK_NULL_EVENT` does. SPIR-V has no such cast,
    /// so the bits go through memory.
    pub(super) fn reinterpret(
        &mut self,
        value: Value,
        handle: Handle,
        ty: TypeId,
    ) -> Result<Value> {
        if matches!(
            handle,
            Handle::Image(_) | Handle::SampledImage(_) | Handle::Sampler
        ) {
            return Err(Error::unsupported(
                "an image or sampler is also used as a pointer, or as another kind of handle",
            ));
        }
        let stored = self.value_as_it_is(value)?;
        let variable = self.temporary(self.type_of(stored));
        let access = Access {
            align: self.module.types.align(ty) as u32,
            tag: None,
        };
        self.insert(
            value,
            Op::Store(access),
            TypeId::VOID,
            &[variable, stored],
            Flags::empty(),
        );
        let variable = self.bitcast(value, variable, Want::Exactly(ty));
        Ok(self.insert(value, Op::Load(access), ty, &[variable], Flags::empty()))
    }
}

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
